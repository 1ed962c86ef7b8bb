package io.freshet.core.model.facts;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A stretch in which a table counted as landed.
 *
 * @param empty whether its only load had no rows
 * @param until when the load was undone, or null if it still counts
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
