package io.freshet.core.port;

import java.time.Instant;
import java.time.InstantSource;
import org.jspecify.annotations.Nullable;

/**
 * One poll of a platform. Polls can overlap, and a slow one must not undo what a later one stored.
 */
public record Survey(Instant start, InstantSource clock) {
  public static Survey begin(InstantSource clock) {
    return new Survey(clock.instant(), clock);
  }

  /** A start that is still to come was dated by another clock, and shows nothing. */
  public boolean isOvertakenBy(@Nullable Instant otherStart) {
    return otherStart != null && otherStart.isAfter(start) && !otherStart.isAfter(clock.instant());
  }
}
