package io.freshet.core.rules.staleness;

import io.freshet.core.model.verdict.Timeliness;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * Whether an asset meets its rule, and why.
 *
 * @param dueAt the moment at which it became late, or next will
 */
public record Timing(
    Timeliness timeliness,
    @Nullable String reason,
    @Nullable Instant dueAt,
    @Nullable String owner) {
  static final Timing NO_RULE = new Timing(Timeliness.NO_RULE, null, null, null);
}
