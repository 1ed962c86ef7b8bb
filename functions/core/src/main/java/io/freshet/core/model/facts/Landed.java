package io.freshet.core.model.facts;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A stretch of time in which a table counted as landed.
 *
 * @param empty whether all it had was a load with no rows
 * @param until when that ended, if it has
 * @param restored whether a RESTORE ended it
 */
public record Landed(Instant from, boolean empty, @Nullable Instant until, boolean restored) {
  public boolean lasts() {
    return until == null;
  }

  public Landed ended(Instant time, boolean byRestore) {
    return new Landed(from, empty, time, byRestore);
  }
}
