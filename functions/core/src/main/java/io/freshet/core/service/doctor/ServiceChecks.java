package io.freshet.core.service.doctor;

import io.freshet.core.model.common.Times;
import io.freshet.core.model.lake.FabricItems;
import io.freshet.core.model.lake.LakeAddress;
import io.freshet.core.rules.staleness.Assessment;
import io.freshet.core.service.alert.Outbox;
import io.freshet.core.service.assessment.Assessor;
import io.freshet.core.service.doctor.Finding.Check;
import io.freshet.core.service.gate.GateQueries;
import io.freshet.core.store.ServiceHealthStore;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Judges Freshet's own health, for {@code /health} and for the doctor. */
public record ServiceChecks(
    Assessor assessor,
    GateQueries gates,
    ServiceHealthStore store,
    Outbox outbox,
    InstantSource clock) {

  /**
   * The service is down when passes have stopped, and degraded when anything else needs a look.
   *
   * @param hostErrors what the host has found wrong with its own settings
   */
  public ServiceHealth health(List<String> hostErrors) {
    Assessment assessment = assessor.current();
    ServiceHealthStore.LastPass pass = store.lastPass().orElse(null);
    ServiceHealthStore.Events events = store.events();
    boolean stopped = pass == null || assessment.asOf().isAfter(pass.overdueAt());

    List<String> warnings = new ArrayList<>(assessment.blindSpots());
    if (stopped) {
      warnings.add(
          0,
          (pass == null ? "No pass has finished yet." : "Passes have stopped.")
              + " Check the SnapshotFreshness timer and its log.");
    }
    store
        .whyUnwritable(assessment.asOf())
        .ifPresent(
            cause ->
                warnings.add(
                    0,
                    "The state cannot be written, so no commit is tracked and no gate can open. "
                        + cause));
    Optional.ofNullable(pass).ifPresent(last -> warnings.addAll(last.problems()));
    warnings.addAll(events.stopped(assessment.facts(), assessment.asOf()).values());
    warnings.addAll(assessment.fabricWarnings());
    warnings.addAll(assessment.coverage().get().manifestWarnings());
    warnings.addAll(outbox.problems());

    List<String> configErrors = new ArrayList<>(hostErrors);
    configErrors.addAll(assessment.idleRules());
    gates.current(assessment).forEach(gate -> configErrors.addAll(gate.configProblems()));

    boolean clean = warnings.isEmpty() && configErrors.isEmpty() && assessment.unknowns() == 0;
    return new ServiceHealth(
        stopped
            ? ServiceHealth.State.DOWN
            : clean ? ServiceHealth.State.OK : ServiceHealth.State.DEGRADED,
        assessment,
        pass == null ? null : pass.endedAt(),
        events,
        store.lineageEvents().get(),
        configErrors,
        warnings);
  }

  /** The doctor's findings on passes, events and receivers. */
  public List<Finding> findings(Assessment assessment) {
    List<Finding> findings = new ArrayList<>(List.of(passes()));
    findings.addAll(events(store.events(), assessment));
    findings.addAll(LineageChecks.events(store.lineageEvents().get()));
    outbox
        .problems()
        .forEach(problem -> findings.add(Finding.failed(Check.NOTIFY, "receivers", problem)));
    return findings;
  }

  private Finding passes() {
    ServiceHealthStore.LastPass pass = store.lastPass().orElse(null);
    if (pass == null) {
      return Finding.warning(
          Check.PASSES,
          "timer",
          "No pass has used this state yet. Start freshet run or freshet serve, or wait for the"
              + " timer in Azure.");
    }
    String last = "The last pass ended at " + Times.spoken(pass.endedAt(), clock.instant()) + ".";
    return clock.instant().isAfter(pass.overdueAt())
        ? Finding.warning(
            Check.PASSES, "timer", last + " Passes have stopped: check whatever starts them.")
        : Finding.ok(Check.PASSES, "timer", last);
  }

  private static List<Finding> events(ServiceHealthStore.Events events, Assessment assessment) {
    Map<String, String> stopped = events.stopped(assessment.facts(), assessment.asOf());
    return assessment.config().lakes().stream()
        .map(
            lake -> {
              Instant last = events.lastByLake().get(lake.name());
              if (stopped.containsKey(lake.name())) {
                return Finding.warning(Check.EVENTS, lake.name(), stopped.get(lake.name()));
              } else if (last != null) {
                return Finding.ok(
                    Check.EVENTS,
                    lake.name(),
                    "The last event came at " + Times.spoken(last, assessment.asOf()) + ".");
              } else if (lake.address().kind() == LakeAddress.Kind.FOLDER) {
                return Finding.ok(
                    Check.EVENTS,
                    lake.name(),
                    "A folder needs none: passes read it, and freshet serve watches it.");
              }
              boolean needsAlias =
                  lake.address().kind() == LakeAddress.Kind.ONE_LAKE
                      && assessment
                          .facts()
                          .fabricInfoOf(lake.name())
                          .links()
                          .namesWith(lake)
                          .stream()
                          .noneMatch(link -> FabricItems.isGuid(link.address().container()));
              return Finding.warning(
                  Check.EVENTS,
                  lake.name(),
                  "No event has come, so commits show only at the next pass. That works. To be"
                      + " quicker, connect the lake's events"
                      + (needsAlias
                          ? ", and add its address with both GUIDs under aliases, since OneLake"
                              + " events carry no names."
                          : "."));
            })
        .toList();
  }

  public boolean hasHadAPass() {
    return store.lastPass().isPresent();
  }
}
