package io.freshet.core.rules.gate;

import io.freshet.core.model.calendar.Period;
import io.freshet.core.model.calendar.Window;
import io.freshet.core.model.config.GateConfig;
import io.freshet.core.model.gate.GateDay;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * How one period went, as a row in the list of a gate's days.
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
  /** Summarizes a period that can still change. */
  public static DaySummary of(GateStatus status) {
    return of(status.gate(), status.period(), status.state(), status.day(), status.isLate());
  }

  /** Summarizes a period that can no longer change, from its stored day alone. */
  public static DaySummary stored(
      GateConfig gate, Period period, boolean isOpen, @Nullable GateDay day) {
    return of(gate, period, GateStatus.State.of(gate, period, isOpen, day, null), day, true);
  }

  private static DaySummary of(
      GateConfig gate,
      Period period,
      GateStatus.State state,
      @Nullable GateDay day,
      boolean lateIfShut) {
    Window window = gate.periods().window(period);
    Instant deadline = state == GateStatus.State.CLOSED ? null : gate.deadlineIn(period);
    return day != null && day.isOpen()
        ? new DaySummary(window, deadline, state, day.marker().late(), day.marker().readyAt())
        : new DaySummary(window, deadline, state, deadline != null && lateIfShut, null);
  }

  /** Whether the day counts toward the on-time rate, because its outcome is known. */
  public boolean counts() {
    return readyAt != null || late || state == GateStatus.State.MISSED;
  }
}
