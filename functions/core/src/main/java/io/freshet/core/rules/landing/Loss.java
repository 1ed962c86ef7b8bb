package io.freshet.core.rules.landing;

import io.freshet.core.model.facts.Commit;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A commit that rolled a load back, or that took all the loaded rows away and left the table not
 * landed.
 *
 * @param keeps the version of the newest load that it left, or -1
 * @param stillLanded whether what it left is enough
 * @param madeUpAt when a later load, or a RESTORE that brought one back, had the table landed again
 */
public record Loss(
    Commit commit, Instant time, long keeps, boolean stillLanded, @Nullable Instant madeUpAt) {
  Loss madeUp(Instant at) {
    return new Loss(commit, time, keeps, stillLanded, at);
  }
}
