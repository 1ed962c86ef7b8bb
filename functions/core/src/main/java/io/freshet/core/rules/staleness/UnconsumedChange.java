package io.freshet.core.rules.staleness;

import io.freshet.core.model.facts.Commit;
import io.freshet.core.model.facts.Health;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A change to a source that a view has not consumed.
 *
 * @param commit null when the table was swapped for one with older commits, or has a fault
 * @param fault set if the source itself missed rows
 * @param earliest the view has been stale since no earlier than this. It is before {@code time} if
 *     older changes may lie in commits that have not been read.
 */
public record UnconsumedChange(
    String source,
    Instant time,
    @Nullable Commit commit,
    Health.@Nullable Trouble fault,
    Instant earliest) {

  UnconsumedChange orAsEarlyAs(Instant bound) {
    return bound.isBefore(earliest)
        ? new UnconsumedChange(source, time, commit, fault, bound)
        : this;
  }

  boolean isOnlyABound() {
    return earliest.isBefore(time);
  }
}
