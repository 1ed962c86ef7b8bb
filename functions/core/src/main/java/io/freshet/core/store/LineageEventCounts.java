package io.freshet.core.store;

import static java.util.Objects.requireNonNull;

import io.freshet.core.model.common.Times;
import io.freshet.core.port.StateStore;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicReference;

/**
 * Counts OpenLineage events, for {@code /health} and the doctor. It counts in memory, so that a
 * burst costs few writes.
 */
public final class LineageEventCounts {
  private static final Duration WRITE_INTERVAL = Duration.ofSeconds(30);
  private static final int NAMESPACES_KEPT = 20;

  /**
   * The events so far.
   *
   * @param unmatched the newest namespaces that matched nothing in the config, each with when it
   *     last came
   */
  public record Counts(long accepted, long ignored, Map<String, Instant> unmatched) {
    static final Counts NONE = new Counts(0, 0, Map.of());

    Counts plus(Counts more) {
      Map<String, Instant> all = new TreeMap<>(unmatched);
      more.unmatched.forEach((namespace, time) -> all.merge(namespace, time, Times::latest));
      all.keySet()
          .retainAll(
              all.entrySet().stream()
                  .sorted(Map.Entry.<String, Instant>comparingByValue().reversed())
                  .limit(NAMESPACES_KEPT)
                  .map(Map.Entry::getKey)
                  .toList());
      return new Counts(accepted + more.accepted, ignored + more.ignored, all);
    }
  }

  private final Rows<Counts> rows;
  private final AtomicReference<Counts> unwritten = new AtomicReference<>(Counts.NONE);
  private volatile Set<String> written = Set.of();
  private volatile Instant writtenAt = Instant.MIN;

  LineageEventCounts(StateStore store) {
    rows = Partition.META.open(store, Counts.class);
  }

  public Counts get() {
    return rows.get(Partition.Meta.LINEAGE_EVENTS)
        .orElse(Counts.NONE)
        .plus(requireNonNull(unwritten.get()));
  }

  public void add(Counts more, Instant now) {
    unwritten.accumulateAndGet(more, Counts::plus);
    // A new namespace is written at once, since someone who is setting up will ask the doctor next.
    if (!written.containsAll(more.unmatched().keySet())
        || now.isAfter(writtenAt.plus(WRITE_INTERVAL))) {
      writtenAt = now;
      write();
    }
  }

  void write() {
    Counts more = unwritten.getAndSet(Counts.NONE);
    if (!more.equals(Counts.NONE)) {
      written =
          rows.update(
                  Partition.Meta.LINEAGE_EVENTS, stored -> stored.orElse(Counts.NONE).plus(more))
              .unmatched()
              .keySet();
    }
  }
}
