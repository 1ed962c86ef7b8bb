package io.freshet.core.service.gate;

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
import java.time.LocalDate;
import java.util.Optional;

/** What a person can do to a gate. Each act is kept with its reason. */
public record GateControl(GateStore store, GateQueries gates, GateRunner runner) {

  /**
   * Holds and releases are for the gate as a whole. Forcing and signalling again are for a date.
   */
  public void apply(
      GateRecord.Control control,
      GateConfig gate,
      LocalDate date,
      String typedReason,
      Assessment assessment) {
    String reason = Words.requireReason(typedReason);
    Instant now = assessment.asOf();
    LocalDate today = gate.today(now);
    boolean forOneDate =
        control == GateRecord.Control.FORCE || control == GateRecord.Control.RESIGNAL;
    if (forOneDate ? date.isAfter(today) : !date.equals(today)) {
      throw new FreshetException(
          forOneDate
              ? date + " has not begun: the gate's date is " + today + "."
              : "A hold lasts from now until it is released, so it takes no date.");
    }
    GateStatus status = gates.status(gate, date, assessment);
    refusal(control, status)
        .ifPresent(
            why -> {
              throw new ConflictException("The gate " + gate.name() + " " + why);
            });
    Assessment current =
        forOneDate ? runner.verifySourcesIfPossible(gate, status, assessment) : assessment;
    if (control == GateRecord.Control.RESIGNAL) {
      runner.requireSourcesRead(gate, date, current);
    }
    store.update(
        gate, now, record -> record.with(new GateRecord.Action(control, date, reason, now)));
    if (control == GateRecord.Control.FORCE) {
      runner.force(gate, date, current);
    } else if (control == GateRecord.Control.RESIGNAL) {
      runner.resignal(gate, status, reason, current);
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
                  ? "is already open for " + status.date() + ". To signal again, use resignal."
                  : null;
          case RESIGNAL -> {
            if (day == null || !open) {
              yield "has no marker for " + status.date() + " to repeat. To open it, use force.";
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
