package io.freshet.core.service.gate;

import io.freshet.core.model.calendar.Period;
import io.freshet.core.model.common.ConflictException;
import io.freshet.core.model.common.FreshetException;
import io.freshet.core.model.common.Words;
import io.freshet.core.model.config.GateConfig;
import io.freshet.core.model.gate.GateDay;
import io.freshet.core.model.gate.GateRecord;
import io.freshet.core.rules.gate.GateStatus;
import io.freshet.core.rules.staleness.Assessment;
import io.freshet.core.store.GateStore;
import java.time.Instant;
import java.util.Optional;

/** What a person can do to a gate. Each act is kept with its reason. */
public record GateControl(GateStore store, GateQueries gates, GateRunner runner) {

  /**
   * Holds and releases are for the gate as a whole. Forcing and signalling again are for a period.
   */
  public void apply(
      GateRecord.Control control,
      GateConfig gate,
      Period period,
      String typedReason,
      Assessment assessment) {
    String reason = Words.requireReason(typedReason);
    Instant now = assessment.asOf();
    Period current = gate.current(now);
    boolean forOnePeriod =
        control == GateRecord.Control.FORCE || control == GateRecord.Control.RESIGNAL;
    if (forOnePeriod ? period.compareTo(current) > 0 : !period.equals(current)) {
      throw new FreshetException(
          forOnePeriod
              ? period
                  + " has not begun: the gate's "
                  + (gate.isDaily() ? "date" : "period")
                  + " is "
                  + current
                  + "."
              : "A hold lasts from now until it is released, so it takes no date.");
    }
    GateStatus status = gates.status(gate, period, assessment);
    refusal(control, status)
        .ifPresent(
            why -> {
              throw new ConflictException("The gate " + gate.name() + " " + why);
            });
    Assessment verified =
        forOnePeriod ? runner.verifySourcesIfPossible(gate, status, assessment) : assessment;
    if (control == GateRecord.Control.RESIGNAL) {
      runner.requireSourcesRead(gate, period, verified);
    }
    store.update(
        gate, now, record -> record.with(new GateRecord.Action(control, period, reason, now)));
    if (control == GateRecord.Control.FORCE) {
      runner.force(gate, period, verified);
    } else if (control == GateRecord.Control.RESIGNAL) {
      runner.resignal(gate, status, reason, verified);
    }
  }

  private static Optional<String> refusal(GateRecord.Control control, GateStatus status) {
    GateDay day = status.day();
    boolean open = status.marker().isPresent();
    return Optional.ofNullable(
        switch (control) {
          case HOLD -> null;
          case RELEASE -> status.record().hold().isPresent() ? null : "is not held.";
          case FORCE ->
              open
                  ? "is already open for " + status.period() + ". To signal again, use resignal."
                  : null;
          case RESIGNAL -> {
            if (day == null || !open) {
              yield "has no marker for " + status.period() + " to repeat. To open it, use force.";
            }
            if (day.isShadow()) {
              yield "is a shadow gate, and writes no markers.";
            }
            yield day.unpublished().isPresent()
                ? "is still writing its last signal. "
                    + status.publishProblem().orElse("Try again shortly.")
                : null;
          }
        });
  }
}
