package io.freshet.core.model.common;

import java.lang.ref.SoftReference;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/** Keeps values that can be worked out again, until they have gone unused or memory runs short. */
public final class SoftCache<K, V> {
  private final Map<K, SoftReference<V>> values = new ConcurrentHashMap<>();

  public Optional<V> get(K key) {
    return Optional.ofNullable(values.get(key)).map(SoftReference::get);
  }

  public void put(K key, V value) {
    if (values.put(key, new SoftReference<>(value)) == null) {
      values.values().removeIf(other -> other.refersTo(null));
    }
  }
}
