package io.freshet.core.model.config;

import io.freshet.core.model.calendar.DatePattern;
import io.freshet.core.model.calendar.Moment;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What a gate waits for beyond its sources' loads, and when it needs each source.
 *
 * @param quietFor how long a source must have had no data commit
 * @param freshWithin how old a source's newest load may be
 * @param due the only dates on which a source is required
 */
public record WaitConfig(
    @Nullable Moment notBefore,
    PerSource<Duration> quietFor,
    PerSource<Duration> freshWithin,
    PerSource<List<DatePattern>> due) {
  public static final WaitConfig NONE =
      new WaitConfig(null, PerSource.none(), PerSource.none(), PerSource.none());

  public Duration longestQuiet() {
    return quietFor.entries().stream()
        .map(Map.Entry::getValue)
        .max(Comparator.naturalOrder())
        .orElse(Duration.ZERO);
  }
}
