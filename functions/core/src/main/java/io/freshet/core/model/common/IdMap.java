package io.freshet.core.model.common;

import static java.util.Objects.requireNonNull;

import java.util.AbstractMap;
import java.util.AbstractSet;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * An immutable map, sorted by its keys. A version of it with other values shares its keys, so it is
 * quick to make and quick to compare with the earlier one, however many entries they have.
 */
public final class IdMap<V> extends AbstractMap<String, V> {
  private final List<String> keys;
  private final Map<String, Integer> positions;
  private final List<V> values;

  private IdMap(List<String> keys, Map<String, Integer> positions, List<V> values) {
    this.keys = keys;
    this.positions = positions;
    this.values = values;
  }

  public static <V> IdMap<V> of(Map<String, V> entries) {
    if (entries instanceof IdMap<V> same) {
      return same;
    }
    List<String> keys = entries.keySet().stream().sorted().toList();
    Map<String, Integer> positions = new HashMap<>(2 * keys.size());
    List<V> values = new ArrayList<>(keys.size());
    for (String key : keys) {
      positions.put(key, values.size());
      values.add(requireNonNull(entries.get(key)));
    }
    return new IdMap<>(keys, positions, values);
  }

  /** Puts the values that are present, and removes the keys whose value is empty. */
  public IdMap<V> with(Map<String, Optional<V>> changes) {
    if (changes.isEmpty()) {
      return this;
    }
    if (changes.entrySet().stream()
        .allMatch(change -> change.getValue().isPresent() == containsKey(change.getKey()))) {
      List<V> next = new ArrayList<>(values);
      changes.forEach(
          (key, value) ->
              value.ifPresent(own -> next.set(requireNonNull(positions.get(key)), own)));
      return new IdMap<>(keys, positions, next);
    }
    Map<String, V> next = new LinkedHashMap<>(this);
    changes.forEach((key, value) -> next.compute(key, (same, old) -> value.orElse(null)));
    return of(next);
  }

  /** The keys that have come or gone, or whose value is another object. */
  @SuppressWarnings("ReferenceEquality") // Comparing the values themselves is what this avoids.
  public Set<String> changedSince(IdMap<V> earlier) {
    Set<String> changed = new LinkedHashSet<>();
    boolean sameKeys = keys == earlier.keys;
    for (int i = 0; this != earlier && i < keys.size(); i++) {
      if (values.get(i) != (sameKeys ? earlier.values.get(i) : earlier.get(keys.get(i)))) {
        changed.add(keys.get(i));
      }
    }
    if (!sameKeys) {
      earlier.keys.stream().filter(key -> !containsKey(key)).forEach(changed::add);
    }
    return changed;
  }

  @Override
  public @Nullable V get(Object key) {
    Integer position = positions.get(key);
    return position == null ? null : values.get(position);
  }

  @Override
  public boolean containsKey(Object key) {
    return positions.containsKey(key);
  }

  @Override
  public List<V> values() {
    return Collections.unmodifiableList(values);
  }

  @Override
  public Set<Map.Entry<String, V>> entrySet() {
    return new AbstractSet<>() {
      @Override
      public Iterator<Map.Entry<String, V>> iterator() {
        return IntStream.range(0, keys.size())
            .mapToObj(i -> Map.entry(keys.get(i), values.get(i)))
            .iterator();
      }

      @Override
      public int size() {
        return keys.size();
      }
    };
  }
}
