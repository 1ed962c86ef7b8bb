package io.freshet.core.store;

import io.freshet.core.model.common.IdMap;
import io.freshet.core.model.common.StorageException;
import io.freshet.core.port.Budget;
import io.freshet.core.port.StateStore;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** One partition of the state store, holding records of one type. {@link Partition} opens it. */
public final class Rows<T> {
  private static final int ATTEMPTS = 50;
  private static final int PAGE = 1_000;
  private static final int SPARE = 50_000;

  private final StateStore store;
  private final String partition;
  private final Class<T> type;
  private final @Nullable Map<String, Stored<T>> decoded;
  private final @Nullable Function<StateStore.Row, T> standIn;

  Rows(
      StateStore store,
      String partition,
      Class<T> type,
      boolean remembers,
      @Nullable Function<StateStore.Row, T> standIn) {
    this.store = store;
    this.partition = partition;
    this.type = type;
    this.decoded = remembers ? new ConcurrentHashMap<>() : null;
    this.standIn = standIn;
  }

  /** Decodes an unchanged row only once, which suits rows that are read far more than written. */
  Rows<T> remembered() {
    return new Rows<>(store, partition, type, true, standIn);
  }

  /**
   * Reads a stand-in for a row with an unknown enum constant, where reading would otherwise fail.
   * No conditional write or delete replaces such a row.
   */
  Rows<T> withStandIn(Function<StateStore.Row, T> make) {
    return new Rows<>(store, partition, type, decoded != null, make);
  }

  /** Whether a value can be stored, with room left for what is added to it later. */
  public static boolean fits(Object value) {
    return StoredJson.write(value).length() <= StateStore.MAX_VALUE_LENGTH - SPARE;
  }

  public Optional<Stored<T>> stored(String key) {
    return store.get(partition, key).map(this::decode);
  }

  public Optional<T> get(String key) {
    return stored(key).map(Stored::value);
  }

  public List<Stored<T>> list(StateStore.Range range) {
    return store.list(partition, range).stream().map(this::decode).toList();
  }

  public Map<String, T> all() {
    Map<String, T> values = new TreeMap<>();
    list(StateStore.Range.ALL).forEach(row -> values.put(row.key(), row.value()));
    return values;
  }

  /** Returns this partition's rows from a copy, without a storage call. */
  @SuppressWarnings("unchecked") // A copy holds a partition's rows as these Rows decoded them.
  IdMap<Stored<T>> in(StateCopy copy) {
    return (IdMap<Stored<T>>) (IdMap<?>) copy.of(partition);
  }

  String partition() {
    return partition;
  }

  /** The rows whose keys start with a text, in key order. */
  public List<Stored<T>> startingWith(String prefix) {
    List<Stored<T>> found = new ArrayList<>();
    for (String from = prefix; ; ) {
      List<StateStore.Row> page = store.list(partition, new StateStore.Range(from, null, PAGE));
      List<StateStore.Row> own =
          page.stream().takeWhile(row -> row.key().startsWith(prefix)).toList();
      String last = found.isEmpty() ? null : from;
      own.stream().filter(row -> !row.key().equals(last)).map(this::decode).forEach(found::add);
      if (own.size() < PAGE) {
        return found;
      }
      from = own.get(PAGE - 1).key();
    }
  }

  /** Writes unless the row changed since it was read as {@code previous}, or as absent. */
  public Optional<Stored<T>> putIf(String key, T value, @Nullable Stored<T> previous) {
    requireUnderstood(previous);
    return store
        .putIf(partition, key, encode(value), previous == null ? null : previous.tag())
        .map(tag -> remember(new Stored<>(key, value, tag, false)));
  }

  public void put(String key, T value) {
    putAll(Map.of(key, value));
  }

  public void putAll(Map<String, T> values) {
    if (!values.isEmpty()) {
      Map<String, String> texts = new LinkedHashMap<>();
      values.forEach((key, value) -> texts.put(key, encode(value)));
      store.putAll(partition, texts);
    }
  }

  /**
   * Reads, changes and writes a row, and retries after a lost race. An equal value is not written.
   */
  public T update(String key, Function<Optional<T>, T> change) {
    for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
      Optional<Stored<T>> before = stored(key);
      T after = change.apply(before.map(Stored::value));
      if (before.map(row -> row.value().equals(after)).orElse(false)
          || putIf(key, after, before.orElse(null)).isPresent()) {
        return after;
      }
    }
    throw StorageException.unavailable(
        "Too many writers are changing '" + key + "' at once. Try again.", null);
  }

  public boolean deleteIf(Stored<T> row) {
    requireUnderstood(row);
    forget(List.of(row.key()));
    return store.deleteIf(partition, row.key(), row.tag());
  }

  public void deleteAll(Collection<String> keys) {
    if (!keys.isEmpty()) {
      forget(keys);
      store.deleteAll(partition, keys);
    }
  }

  /** Deletes the keys from {@code from} up to, and not including, {@code until}. */
  public void deleteRange(String from, @Nullable String until) {
    deleteRange(from, until, Budget.UNLIMITED);
  }

  /** Deletes at least a page of them, and returns whether there was time for all. */
  public boolean deleteRange(String from, @Nullable String until, Budget budget) {
    List<StateStore.Row> rows;
    do {
      rows = store.list(partition, new StateStore.Range(from, until, PAGE));
      deleteAll(rows.stream().map(StateStore.Row::key).toList());
    } while (rows.size() == PAGE && !budget.isSpent());
    return rows.size() < PAGE;
  }

  private String encode(T value) {
    return Packed.pack(StoredJson.write(value));
  }

  Stored<T> decode(StateStore.Row row) {
    Stored<T> known = decoded == null ? null : decoded.get(row.key());
    if (known != null && known.tag().equals(row.tag())) {
      return known;
    }
    T value = StoredJson.read(partition, row, type).orElse(null);
    if (value != null) {
      return remember(new Stored<>(row.key(), value, row.tag(), false));
    }
    if (standIn == null) {
      throw fromLaterRelease(row.key());
    }
    return remember(new Stored<>(row.key(), standIn.apply(row), row.tag(), true));
  }

  private void requireUnderstood(@Nullable Stored<T> row) {
    if (row != null && row.standIn()) {
      throw fromLaterRelease(row.key());
    }
  }

  private StorageException fromLaterRelease(String key) {
    return StorageException.unavailable(
        "The stored row '%s' in '%s' was written by a later release. Upgrade Freshet."
            .formatted(key, partition),
        null);
  }

  private Stored<T> remember(Stored<T> row) {
    if (decoded != null) {
      decoded.put(row.key(), row);
    }
    return row;
  }

  void forget(Collection<String> keys) {
    if (decoded != null) {
      keys.forEach(decoded::remove);
    }
  }
}
