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
 */
public record UnconsumedChange(
    String source, Instant time, @Nullable Commit commit, Health.@Nullable Trouble fault) {}
