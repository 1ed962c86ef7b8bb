package io.freshet.core.store;

import static java.util.Objects.requireNonNull;

import io.freshet.core.model.common.Times;
import io.freshet.core.port.Mutex;
import io.freshet.core.port.StateStore;
import io.freshet.core.port.Workers;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A state store that keeps a copy of some partitions, so that a reader need not list them each
 * time. Writers name the rows that they changed in a journal, and a reader fetches only those.
 *
 * <p>The copy can lag: a writer may die before it writes to the journal. So the methods of {@link
 * StateStore} never answer from the copy, and a row that they find changed is fetched again for it.
 */
public final class CachingStateStore implements StateStore {
  /**
   * A slow write and a clock that is off can make a journal entry appear this long after its time.
   */
  private static final Duration LATE = Duration.ofMinutes(1);

  private static final Duration KEPT = Duration.ofMinutes(30);
  private static final int APPENDS = 5;

  /** More rows than this are cheaper to list than to fetch. */
  private static final int MOST_ROWS = 200;

  private record RowId(String partition, String key) {}

  /** The rows that one writer changed. The list is empty if there were too many to name. */
  private record JournalEntry(List<RowId> rows) {}

  /** The rows by partition and key. It is the same object for as long as nothing changes. */
  public record Copy(Map<String, SortedMap<String, Row>> partitions) {
    public SortedMap<String, Row> of(String partition) {
      return partitions.getOrDefault(partition, Collections.emptySortedMap());
    }

    private @Nullable Row row(RowId id) {
      return of(id.partition()).get(id.key());
    }
  }

  private final StateStore store;
  private final Set<String> cached;
  private final InstantSource clock;
  private final Rows<JournalEntry> journal;
  private final Workers workers;
  private final Set<RowId> outdated = ConcurrentHashMap.newKeySet();
  private final Set<RowId> unshared = ConcurrentHashMap.newKeySet();
  private final Mutex syncing;
  private final Mutex sharing;
  private volatile Copy copy = new Copy(Map.of());
  private Instant syncedAt = Instant.MIN;
  private Set<String> applied = Set.of();

  public CachingStateStore(
      StateStore store, Set<Partition> cached, InstantSource clock, Workers workers) {
    this.workers = workers;
    sharing = workers.newMutex();
    syncing = workers.newMutex();
    this.store = store;
    this.cached = new TreeSet<>(cached.stream().map(Partition::storedName).toList());
    this.clock = clock;
    journal = Partition.JOURNAL.open(store, JournalEntry.class);
  }

  /** Returns the copy, with every change that is in the journal or was made by this instance. */
  public Copy current() {
    return syncing.get(this::follow);
  }

  private Copy follow() {
    Instant now = clock.instant();
    if (now.isBefore(syncedAt) || now.minus(KEPT).plus(LATE.multipliedBy(2)).isAfter(syncedAt)) {
      return reloaded();
    }
    List<Stored<JournalEntry>> entries = entriesSince(syncedAt);
    List<JournalEntry> unseen =
        entries.stream()
            .filter(entry -> !applied.contains(entry.key()))
            .map(Stored::value)
            .toList();
    unseen.forEach(entry -> outdated.addAll(entry.rows()));
    boolean whole =
        outdated.size() > MOST_ROWS || unseen.stream().anyMatch(entry -> entry.rows().isEmpty());
    return sync(now, entries, whole);
  }

  /** Reads the whole copy again, so that it also has the changes that are in no journal entry. */
  public Copy reloaded() {
    return syncing.get(
        () -> {
          Instant now = clock.instant();
          return sync(now, entriesSince(now), true);
        });
  }

  private List<Stored<JournalEntry>> entriesSince(Instant time) {
    return journal.list(new Range(Times.wire(time.minus(LATE)), null, Integer.MAX_VALUE));
  }

  private Copy sync(Instant now, List<Stored<JournalEntry>> entries, boolean whole) {
    drain(
        outdated,
        ids -> {
          Copy next = whole ? listAll() : fetch(ids);
          boolean same =
              whole
                  ? next.equals(copy)
                  : ids.stream().allMatch(id -> Objects.equals(next.row(id), copy.row(id)));
          copy = same ? copy : next;
        });
    syncedAt = now;
    applied = entries.stream().map(Stored::key).collect(Collectors.toSet());
    return copy;
  }

  private Copy listAll() {
    Map<String, SortedMap<String, Row>> partitions = new HashMap<>();
    for (String partition : cached) {
      partitions.put(
          partition,
          store.list(partition, Range.ALL).stream()
              .collect(
                  Collectors.toMap(Row::key, row -> row, (first, again) -> again, TreeMap::new)));
    }
    return new Copy(partitions);
  }

  private Copy fetch(List<RowId> ids) {
    Map<String, SortedMap<String, Row>> partitions = new HashMap<>(copy.partitions());
    ids.stream()
        .map(RowId::partition)
        .distinct()
        .forEach(partition -> partitions.put(partition, new TreeMap<>(copy.of(partition))));
    List<Optional<Row>> rows = workers.map(ids, id -> store.get(id.partition(), id.key()));
    for (int i = 0; i < ids.size(); i++) {
      Row row = rows.get(i).orElse(null);
      requireNonNull(partitions.get(ids.get(i).partition()))
          .compute(ids.get(i).key(), (key, old) -> row);
    }
    return new Copy(partitions);
  }

  /** Empties a set that others add to, and fills it again if the work on those rows fails. */
  private static void drain(Set<RowId> pending, Consumer<List<RowId>> work) {
    List<RowId> ids =
        pending.stream()
            .sorted(Comparator.comparing(RowId::partition).thenComparing(RowId::key))
            .toList();
    ids.forEach(pending::remove);
    try {
      work.accept(ids);
    } catch (RuntimeException e) {
      pending.addAll(ids);
      throw e;
    }
  }

  /**
   * Tells other instances of the rows that were written here. Once it returns, they can see them.
   */
  public void shareChanges() {
    sharing.run(
        () ->
            drain(
                unshared,
                ids -> {
                  if (!ids.isEmpty()) {
                    append(new JournalEntry(ids.size() > MOST_ROWS ? List.of() : ids));
                  }
                }));
  }

  /** Readers may have looked past an entry that was slow to arrive, so it is written again. */
  private void append(JournalEntry entry) {
    for (int attempt = 0; attempt < APPENDS; attempt++) {
      Instant time = clock.instant();
      journal.put(Times.wire(time) + "-" + UUID.randomUUID(), entry);
      if (clock.instant().isBefore(time.plus(LATE.dividedBy(2)))) {
        return;
      }
    }
  }

  /** Notes that rows may have changed. Even a write that failed may have taken effect. */
  public void touch(String partition, Collection<String> keys) {
    if (cached.contains(partition)) {
      List<RowId> ids = keys.stream().map(key -> new RowId(partition, key)).toList();
      outdated.addAll(ids);
      unshared.addAll(ids);
    }
  }

  public void prune() {
    journal.deleteRange("", Times.wire(clock.instant().minus(KEPT)));
  }

  private void compare(String partition, String key, @Nullable Row row) {
    if (cached.contains(partition) && !Objects.equals(copy.of(partition).get(key), row)) {
      outdated.add(new RowId(partition, key));
    }
  }

  @Override
  public Optional<Row> get(String partition, String key) {
    Optional<Row> row = store.get(partition, key);
    compare(partition, key, row.orElse(null));
    return row;
  }

  @Override
  public List<Row> list(String partition, Range range) {
    List<Row> rows = store.list(partition, range);
    rows.forEach(row -> compare(partition, row.key(), row));
    return rows;
  }

  @Override
  public Optional<String> putIf(String partition, String key, String value, @Nullable String tag) {
    try {
      return store.putIf(partition, key, value, tag);
    } finally {
      touch(partition, List.of(key));
    }
  }

  @Override
  public void putAll(String partition, Map<String, String> values) {
    try {
      store.putAll(partition, values);
    } finally {
      touch(partition, values.keySet());
    }
  }

  @Override
  public boolean deleteIf(String partition, String key, String tag) {
    try {
      return store.deleteIf(partition, key, tag);
    } finally {
      touch(partition, List.of(key));
    }
  }

  @Override
  public void deleteAll(String partition, Collection<String> keys) {
    try {
      store.deleteAll(partition, keys);
    } finally {
      touch(partition, keys);
    }
  }
}
