package io.freshet.core.service.assessment;

import io.freshet.core.model.config.Config;
import io.freshet.core.model.config.GateConfig;
import io.freshet.core.model.facts.SourceMatcher;
import io.freshet.core.port.Mutex;
import io.freshet.core.port.StateStore;
import io.freshet.core.port.Workers;
import io.freshet.core.rules.staleness.Assessment;
import io.freshet.core.rules.staleness.Reassessment;
import io.freshet.core.store.FactStore;
import java.time.Instant;
import java.time.InstantSource;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * Derives the verdicts from the facts. Each answer reflects every write that ended before it was
 * asked for.
 */
public final class Assessor {
  private final Config config;
  private final FactStore facts;
  private final ScopedAssessor scoped;
  private final InstantSource clock;
  private final Reassessment reassessment;
  private final Mutex judging;
  private final AtomicLong roundsBegun = new AtomicLong();

  /** The last round that ended. It is guarded by {@link #judging}. */
  private @Nullable Round last;

  private record Round(long number, Assessment assessment) {}

  public Assessor(
      Config config,
      FactStore facts,
      StateStore state,
      SourceMatcher matcher,
      InstantSource clock,
      Workers workers) {
    this.config = config;
    this.facts = facts;
    this.clock = clock;
    scoped = new ScopedAssessor(config, facts, state, matcher, clock);
    reassessment = new Reassessment(matcher);
    judging = workers.newMutex();
  }

  /** Every asset's verdict. Callers that wait together share one round of reading and judging. */
  public Assessment current() {
    long tooEarly = roundsBegun.get();
    return judging.get(
        () -> {
          if (last == null || last.number() <= tooEarly) {
            long number = roundsBegun.incrementAndGet();
            // The clock is read first, so that every commit up to it is either stored or still
            // unread.
            Instant now = clock.instant();
            last = new Round(number, reassessment.of(facts.load(config), now));
          }
          return last.assessment();
        });
  }

  /** An assessment that is good for this gate, and may lack the assets that it does not rest on. */
  public Assessment forGate(GateConfig gate) {
    return scoped.forGate(gate).orElseGet(this::current);
  }

  /** An assessment that is good for one asset and its upstream, and may lack the others. */
  public Assessment forAsset(String typed) {
    return scoped.forAsset(typed).orElseGet(this::current);
  }

  /** Stores what lets a new instance answer for one gate or asset without reading all facts. */
  public void index(Assessment all) {
    scoped.index(all);
  }
}
