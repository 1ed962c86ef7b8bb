package io.freshet.core.rules.landing;

import io.freshet.core.model.facts.Commit;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A commit that rolled a load back, or that took all the loaded rows away and left the table not
 * landed.
 *
 * @param keeps the version of the newest load that the commit left, or -1 if it left none
 * @param stillLanded whether the rows that it left are enough
 * @param madeUpAt when a later load, or a RESTORE that brought one back, landed the table again
 */
public record Loss(
    Commit commit, Instant time, long keeps, boolean stillLanded, @Nullable Instant madeUpAt) {
  Loss madeUp(Instant at) {
    return new Loss(commit, time, keeps, stillLanded, at);
  }
}
