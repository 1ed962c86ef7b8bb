package io.freshet.core.rules.gate;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.freshet.core.model.calendar.Period;
import io.freshet.core.model.calendar.Window;
import io.freshet.core.model.config.GateConfig;
import io.freshet.core.model.gate.GateDay;
import io.freshet.core.model.gate.GateRecord;
import io.freshet.core.model.gate.Marker;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * How one period went, as a row in the list of a gate's days.
 *
 * @param deadline null on a closed day
 * @param late whether the marker came after the deadline, or has not come by then
 * @param readyAt null unless the gate opened
 * @param markerAt when the marker was out, which can be long after the gate was ready
 * @param held whether a hold was in force at some time before the marker
 * @param counts whether it counts toward the on-time rate. That needs a known outcome, and a
 *     deadline that came after Freshet first saw the gate.
 */
public record DaySummary(
    Window window,
    @Nullable Instant deadline,
    GateStatus.State state,
    boolean late,
    @Nullable Instant readyAt,
    @Nullable Instant markerAt,
    boolean forced,
    boolean held,
    boolean counts) {

  /** Summarizes a period that can still change. */
  public static DaySummary of(GateStatus status) {
    return of(
        status.gate(),
        status.period(),
        status.state(),
        status.day(),
        status.record(),
        status.isLate());
  }

  /** Summarizes a period that can no longer change, from what is stored alone. */
  public static DaySummary stored(
      GateConfig gate, Period period, boolean isOpen, @Nullable GateDay day, GateRecord record) {
    return of(
        gate, period, GateStatus.State.of(gate, period, isOpen, day, null), day, record, true);
  }

  /** Summarizes what the logs alone show of a period that Freshet has no record of. */
  public static DaySummary replayed(GateDecision decision) {
    return new DaySummary(
        decision.window(),
        decision.gate().deadlineIn(decision.window().period()),
        decision.readyAt() == null ? GateStatus.State.MISSED : GateStatus.State.READY,
        decision.isLate(),
        decision.readyAt(),
        null,
        false,
        false,
        false);
  }

  private static DaySummary of(
      GateConfig gate,
      Period period,
      GateStatus.State state,
      @Nullable GateDay day,
      GateRecord record,
      boolean lateIfShut) {
    Window window = gate.periods().window(period);
    Instant deadline = state == GateStatus.State.CLOSED ? null : gate.deadlineIn(period);
    Marker marker = day != null && day.isOpen() ? day.marker() : null;
    Instant markerAt = day == null ? null : day.publishedAt();
    // If Freshet first saw the gate after its deadline, no marker could have been on time.
    boolean wasWatched = deadline != null && !record.firstSeen().isAfter(deadline);
    boolean late =
        marker == null
            ? deadline != null && lateIfShut
            : marker.late() || (wasWatched && requireNonNull(markerAt).isAfter(deadline));
    return new DaySummary(
        window,
        deadline,
        state,
        late,
        marker == null ? null : marker.readyAt(),
        markerAt,
        marker != null && marker.forcedBecause() != null,
        state != GateStatus.State.CLOSED
            && record.wasHeldBetween(window.start(), requireNonNullElse(markerAt, window.end())),
        wasWatched && (marker != null || late || state == GateStatus.State.MISSED));
  }

  public boolean isOnTime() {
    return counts && markerAt != null && !late;
  }
}
