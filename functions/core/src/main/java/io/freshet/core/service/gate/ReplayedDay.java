package io.freshet.core.service.gate;

import io.freshet.core.model.calendar.Period;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a gate would have done in one period.
 *
 * @param missing for an unknown day, the sources whose logs cannot tell
 * @param lastSource the source that the gate waited for longest
 * @param causes why the missing sources did not count, where that is more than having had no load
 */
public record ReplayedDay(
    Period period,
    State state,
    boolean late,
    List<String> missing,
    @Nullable Instant readyAt,
    @Nullable String lastSource,
    List<String> causes) {
  /** How the day went. */
  public enum State {
    READY,
    WAITING,
    MISSED,
    CLOSED,
    UNKNOWN
  }

  /** Whether the day counts toward the on-time rate, because its result can no longer change. */
  public boolean counts() {
    return state == State.READY || state == State.MISSED || late;
  }

  public boolean isOnTime() {
    return state == State.READY && !late;
  }
}
