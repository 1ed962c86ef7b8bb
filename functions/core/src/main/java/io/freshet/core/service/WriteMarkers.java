package io.freshet.core.service;

import io.freshet.core.model.common.FreshetException;
import io.freshet.core.model.config.Config;
import io.freshet.core.model.config.GateConfig;
import io.freshet.core.model.event.Message;
import io.freshet.core.model.gate.GateRecord;
import io.freshet.core.port.Workers;
import io.freshet.core.rules.gate.GateStatus;
import io.freshet.core.rules.staleness.Assessment;
import io.freshet.core.service.alert.Announcer;
import io.freshet.core.service.assessment.Assessor;
import io.freshet.core.service.gate.GateControl;
import io.freshet.core.service.gate.GateRunner;
import io.freshet.core.service.gate.MarkerTimes;
import io.freshet.core.service.gate.RefreshStarter;
import io.freshet.core.store.FactStore;
import java.time.Instant;
import java.time.LocalDate;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The use case of the marker function: it checks a gate, publishes its marker if it opens, and
 * starts what follows from that.
 */
public record WriteMarkers(
    Assessor assessor,
    GateRunner runner,
    GateControl control,
    FactStore facts,
    RefreshStarter refreshes,
    Announcer announcer,
    Config config,
    Workers workers) {

  /**
   * Checks one gate, and announces what has changed. A gate that has left the config is skipped.
   */
  public void check(Message.GateCheck request) {
    config
        .gate(request.gate())
        .ifPresent(
            gate ->
                announcer.announceIfChanged(gate, check(gate, assessor.current(), request.due())));
  }

  private List<GateStatus> check(GateConfig gate, Assessment assessment, @Nullable Instant due) {
    List<GateStatus> statuses = runner.check(gate, assessment, due);
    MarkerTimes.update(gate, statuses, assessment, facts);
    facts.shareChanges();
    refreshes.queueIfDue(gate, statuses, assessment);
    return statuses;
  }

  /**
   * Checks every gate for a pass, which announces once for all. Returns why any could not be
   * served.
   */
  List<String> checkAll(Assessment assessment) {
    return workers.map(config.gates(), gate -> tryCheck(gate, assessment)).stream()
        .flatMap(Optional::stream)
        .toList();
  }

  private Optional<String> tryCheck(GateConfig gate, Assessment assessment) {
    try {
      check(gate, assessment, null);
      return Optional.empty();
    } catch (FreshetException e) {
      return Optional.of("The gate " + gate.name() + " could not be served. " + e.getMessage());
    }
  }

  /**
   * Does what a person asks of a gate, and then checks it. Returns what failed after the act, if
   * anything.
   */
  public Optional<String> control(
      GateRecord.Control action, GateConfig gate, LocalDate date, String reason) {
    control.apply(action, gate, date, reason, assessor.current());
    Optional<String> problem = tryCheck(gate, assessor.current());
    try {
      announcer.announce();
    } catch (FreshetException e) {
      // The act is stored, so it must not be reported as failed. The next pass announces it.
      return problem.or(() -> Optional.of("This is done, but not announced. " + e.getMessage()));
    }
    return problem;
  }
}
