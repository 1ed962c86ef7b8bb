package io.freshet.core.model.common;

import java.lang.ref.SoftReference;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/** Keeps values that can be worked out again, until they have gone unused or memory runs short. */
public final class SoftCache<K, V> {
  private final Map<K, SoftReference<V>> values = new ConcurrentHashMap<>();

  /** The keys whose values have gone are removed each time that the cache has doubled. */
  private volatile int sweepAt;

  public Optional<V> get(K key) {
    return Optional.ofNullable(values.get(key)).map(SoftReference::get);
  }

  public void put(K key, V value) {
    values.put(key, new SoftReference<>(value));
    if (values.size() > sweepAt) {
      values.values().removeIf(other -> other.refersTo(null));
      sweepAt = 2 * values.size();
    }
  }
}
