package io.freshet.core.service.assessment;

import io.freshet.core.model.config.Config;
import io.freshet.core.model.facts.Facts;
import io.freshet.core.model.facts.SourceMatcher;
import io.freshet.core.rules.lineage.LineageBuilder;
import io.freshet.core.rules.staleness.Assessment;
import io.freshet.core.store.FactStore;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Derives the verdicts from the facts, and reuses the lineage while that has not changed. */
public final class Assessor {
  private static final Duration RECENT = Duration.ofSeconds(1);

  private final Config config;
  private final FactStore facts;
  private final SourceMatcher matcher;
  private final InstantSource clock;
  private volatile @Nullable Assessment last;

  public Assessor(Config config, FactStore facts, SourceMatcher matcher, InstantSource clock) {
    this.config = config;
    this.facts = facts;
    this.matcher = matcher;
    this.clock = clock;
  }

  public Assessment current() {
    return derive(facts::load, Duration.ZERO);
  }

  /** Like {@link #current}, but the verdicts on unchanged facts may be a second old. */
  public Assessment recent() {
    return derive(facts::load, RECENT);
  }

  /** Reads every row again. A decision that is stored for good must not use a lagging cache. */
  public Assessment reloaded() {
    return derive(facts::reload, Duration.ZERO);
  }

  @SuppressWarnings("ReferenceEquality") // Unchanged facts are the same object.
  private Assessment derive(Function<Config, Facts> load, Duration mayBeOlder) {
    // The clock is read first, so that every commit up to it is either stored or still unread.
    Instant now = clock.instant();
    Facts loaded = load.apply(config);
    Assessment known = last;
    if (known == null
        || (known.facts() != loaded && !LineageBuilder.buildsTheSame(known.facts(), loaded))) {
      known = Assessment.of(loaded, LineageBuilder.build(loaded, matcher), now);
    } else if (known.facts() != loaded
        || now.isBefore(known.asOf())
        || now.isAfter(known.asOf().plus(mayBeOlder))) {
      known = Assessment.of(loaded, known.lineage(), now);
    }
    last = known;
    return known;
  }
}
