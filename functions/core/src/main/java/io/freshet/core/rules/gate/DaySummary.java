package io.freshet.core.rules.gate;

import io.freshet.core.model.calendar.Window;
import io.freshet.core.model.config.GateConfig;
import io.freshet.core.model.gate.GateDay;
import java.time.Instant;
import java.time.LocalDate;
import org.jspecify.annotations.Nullable;

/**
 * How one business date went, as a row in the list of a gate's days.
 *
 * @param deadline null on a closed day
 * @param readyAt null unless the gate opened
 */
public record DaySummary(
    Window window,
    @Nullable Instant deadline,
    GateStatus.State state,
    boolean late,
    @Nullable Instant readyAt) {

  /** Summarizes a date that can still change. */
  public static DaySummary of(GateStatus status) {
    return of(status.gate(), status.date(), status.day(), status);
  }

  /** Summarizes a date that can no longer change, from its stored day alone. */
  public static DaySummary stored(GateConfig gate, LocalDate date, @Nullable GateDay day) {
    return of(gate, date, day, null);
  }

  private static DaySummary of(
      GateConfig gate, LocalDate date, @Nullable GateDay day, @Nullable GateStatus live) {
    GateStatus.State state = GateStatus.State.of(gate, date, day, live);
    Window window = gate.calendar().window(date);
    Instant deadline = state == GateStatus.State.CLOSED ? null : gate.deadlineOn(date);
    if (day != null && day.isOpen()) {
      return new DaySummary(window, deadline, state, day.marker().late(), day.marker().readyAt());
    }
    return new DaySummary(
        window, deadline, state, live == null ? deadline != null : live.isLate(), null);
  }

  /** Whether the day counts toward the on-time rate, because its outcome is known. */
  public boolean counts() {
    return readyAt != null || late || state == GateStatus.State.MISSED;
  }
}
