package io.freshet.core.service.doctor;

import io.freshet.core.Freshet;
import io.freshet.core.model.common.StorageException;
import io.freshet.core.model.common.Times;
import io.freshet.core.model.common.Words;
import io.freshet.core.model.config.Config;
import io.freshet.core.model.lake.LakeAddress;
import io.freshet.core.port.Ports;
import io.freshet.core.port.StateStore;
import io.freshet.core.rules.gate.GateStatus;
import io.freshet.core.rules.staleness.Assessment;
import io.freshet.core.service.doctor.Finding.Check;
import io.freshet.core.service.tracking.LakeScanner;
import io.freshet.core.store.FactStore;
import io.freshet.core.store.MemoryStore;
import io.freshet.core.store.Partition;
import io.freshet.core.store.ServiceHealthStore;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;

/** Runs every check. It reads the lakes afresh, and leaves the stored facts as they are. */
public final class Doctor {
  private static final Duration INTERVAL = Duration.ofMinutes(5);

  private Doctor() {}

  /**
   * Takes the ports and not a running Freshet, because one cannot start on a broken state store.
   */
  public static List<Finding> examine(Config config, Ports ports, LakeScanner.Progress progress) {
    List<Finding> findings = new ArrayList<>();
    findings.add(
        Finding.ok(
            Check.CONFIG,
            "file",
            "It has "
                + Words.count(config.lakes().size(), "lake")
                + ", "
                + (config.platforms().isEmpty()
                    ? ""
                    : Words.count(config.platforms().size(), "platform") + ", ")
                + Words.count(config.gates().size(), "gate")
                + " and "
                + Words.count(config.rules().size(), "rule")
                + "."));
    StateStore scratch = new MemoryStore();
    Freshet live = null;
    try {
      live = new Freshet(config, ports);
      tryWriting(ports.state());
      // Reading the facts shows a damaged row.
      live.assessment();
      // Reported lineage is the one fact about the graph that the lakes do not hold.
      new FactStore(ports.state(), ports.clock(), ports.workers())
          .copyLineageTo(new FactStore(scratch, ports.clock(), ports.workers()));
      findings.add(Finding.ok(Check.STATE, "store", "It can be read and written."));
    } catch (StorageException e) {
      live = null;
      findings.add(Finding.failed(Check.STATE, "store", e.getMessage()));
    }
    Freshet trial = new Freshet(config, ports.on(scratch));
    Assessment assessment = trial.catchUp(new LakeScanner.Options(INTERVAL, true, progress));
    List<GateStatus> gates = trial.gates().today(assessment);
    findings.addAll(LakeChecks.run(assessment, gates, ports.lakes()));
    assessment
        .lostLineage()
        .forEach(lost -> findings.add(Finding.warning(Check.LINEAGE, lost.lake(), lost.text())));
    findings.addAll(PlatformChecks.run(assessment, gates, ports.platforms()));
    if (live != null) {
      findings.add(passes(live));
      findings.addAll(events(live.serviceHealth().events(), assessment));
      live.outbox()
          .problems()
          .forEach(problem -> findings.add(Finding.failed(Check.NOTIFY, "receivers", problem)));
    }
    return findings;
  }

  private static void tryWriting(StateStore store) {
    String key = UUID.randomUUID().toString();
    store.putAll(Partition.DOCTOR.storedName(), Map.of(key, "{}"));
    store.deleteAll(Partition.DOCTOR.storedName(), List.of(key));
  }

  private static Finding passes(Freshet live) {
    ServiceHealthStore.LastPass pass = live.serviceHealth().lastPass().orElse(null);
    if (pass == null) {
      return Finding.warning(
          Check.PASSES,
          "timer",
          "No pass has used this state yet. Start freshet run or freshet serve, or wait for the"
              + " timer in Azure.");
    }
    String last = "The last pass ended at " + Times.spoken(pass.endedAt(), live.now()) + ".";
    return live.now().isAfter(pass.overdueAt())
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
                          .noneMatch(
                              link -> link.address().container().matches("[\\p{XDigit}-]{36}"));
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
}
