package io.freshet.connector.rest;

import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;

/** A cache whose entries expire, for answers that seldom change. A failure is not cached. */
public final class ExpiringCache<K, V> {
  private record Kept<V>(V value, Instant until) {}

  private final Map<K, Kept<V>> kept = new ConcurrentHashMap<>();
  private final Duration life;
  private final InstantSource clock;
  private volatile Instant sweepAt = Instant.MIN;

  public ExpiringCache(Duration life, InstantSource clock) {
    this.life = life;
    this.clock = clock;
  }

  public V get(K key, Supplier<V> ask) {
    Instant now = clock.instant();
    if (now.isAfter(sweepAt)) {
      sweepAt = now.plus(life);
      kept.values().removeIf(old -> !now.isBefore(old.until()));
    }
    Kept<V> known = kept.get(key);
    if (known == null || !now.isBefore(known.until())) {
      known = new Kept<>(ask.get(), now.plus(life));
      kept.put(key, known);
    }
    return known.value();
  }

  public void forget(K key) {
    kept.remove(key);
  }
}
