package io.freshet.core.store;

import io.freshet.core.port.StateStore;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Holds state in memory, for commands that store nothing. */
public final class MemoryStore implements StateStore {
  private final Map<String, NavigableMap<String, Row>> partitions = new HashMap<>();
  private long writes;

  private NavigableMap<String, Row> rows(String partition) {
    return partitions.computeIfAbsent(partition, name -> new TreeMap<>());
  }

  @Override
  public synchronized Optional<Row> get(String partition, String key) {
    return Optional.ofNullable(rows(partition).get(key));
  }

  @Override
  public synchronized List<Row> list(String partition, Range range) {
    String until = range.until();
    return rows(partition).tailMap(range.from()).values().stream()
        .takeWhile(row -> until == null || row.key().compareTo(until) < 0)
        .limit(range.limit())
        .toList();
  }

  @Override
  public synchronized Optional<String> putIf(
      String partition, String key, String value, @Nullable String tag) {
    return Objects.equals(get(partition, key).map(Row::tag).orElse(null), tag)
        ? Optional.of(put(partition, key, value))
        : Optional.empty();
  }

  @Override
  public synchronized void putAll(String partition, Map<String, String> values) {
    values.forEach((key, value) -> put(partition, key, value));
  }

  private String put(String partition, String key, String value) {
    StateStore.requireFits(key, value);
    String tag = Long.toString(++writes);
    rows(partition).put(key, new Row(key, value, tag));
    return tag;
  }

  @Override
  public synchronized boolean deleteIf(String partition, String key, String tag) {
    if (get(partition, key).filter(row -> !row.tag().equals(tag)).isPresent()) {
      return false;
    }
    rows(partition).remove(key);
    return true;
  }

  @Override
  public synchronized void deleteAll(String partition, Collection<String> keys) {
    keys.forEach(rows(partition)::remove);
  }
}
