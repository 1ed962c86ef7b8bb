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
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A state store that keeps a copy of some partitions, so that a reader need not list them each
 * time. Writers name the rows that they changed in a journal, and a reader fetches only those.
 *
 * <p>The copy can lag: a writer may die before it publishes. So every call of the store itself
 * still goes to the store, and a row that it finds changed is fetched again for the copy too.
 */
public final class CachingStateStore implements StateStore {
  /**
   * How long after its time an entry can still appear: a slow write, and two clocks' difference.
   */
  private static final Duration LATE = Duration.ofMinutes(1);

  private static final Duration KEPT = Duration.ofMinutes(30);
  private static final int APPENDS = 5;

  /** More rows than this are cheaper to list than to fetch. */
  private static final int MOST_ROWS = 200;

  private record Place(String partition, String key) {}

  /** It has no rows if there were too many to name. */
  private record Entry(List<Place> rows) {}

  /** The rows by partition and key. It is the same object for as long as nothing changes. */
  public record Copy(Map<String, SortedMap<String, Row>> partitions) {
    public SortedMap<String, Row> of(String partition) {
      return partitions.getOrDefault(partition, Collections.emptySortedMap());
    }
  }

  private final StateStore store;
  private final Set<String> cached;
  private final InstantSource clock;
  private final Rows<Entry> journal;
  private final Workers workers;
  private final Set<Place> outdated = ConcurrentHashMap.newKeySet();
  private final Set<Place> unshared = ConcurrentHashMap.newKeySet();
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
    journal = Partition.JOURNAL.open(store, Entry.class);
  }

  /** The copy, with every change that has been published or was made here. */
  public Copy current() {
    return syncing.get(this::follow);
  }

  private Copy follow() {
    Instant now = clock.instant();
    if (now.isBefore(syncedAt) || now.minus(KEPT).plus(LATE.multipliedBy(2)).isAfter(syncedAt)) {
      return reloaded();
    }
    List<Stored<Entry>> entries = entriesSince(syncedAt);
    List<Entry> unseen =
        entries.stream()
            .filter(entry -> !applied.contains(entry.key()))
            .map(Stored::value)
            .toList();
    unseen.forEach(entry -> outdated.addAll(entry.rows()));
    boolean whole =
        outdated.size() > MOST_ROWS || unseen.stream().anyMatch(entry -> entry.rows().isEmpty());
    return sync(now, entries, whole);
  }

  /** The copy, read anew, and so with changes that nobody published too. */
  public Copy reloaded() {
    return syncing.get(
        () -> {
          Instant now = clock.instant();
          return sync(now, entriesSince(now), true);
        });
  }

  private List<Stored<Entry>> entriesSince(Instant time) {
    return journal.list(new Range(Times.wire(time.minus(LATE)), null, Integer.MAX_VALUE));
  }

  private Copy sync(Instant now, List<Stored<Entry>> entries, boolean whole) {
    drain(
        outdated,
        places -> {
          Copy next = whole ? listAll() : fetch(places);
          boolean same =
              whole
                  ? next.equals(copy)
                  : places.stream()
                      .allMatch(
                          place ->
                              Objects.equals(
                                  next.of(place.partition()).get(place.key()),
                                  copy.of(place.partition()).get(place.key())));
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

  private Copy fetch(List<Place> places) {
    Map<String, SortedMap<String, Row>> partitions = new HashMap<>(copy.partitions());
    places.stream()
        .map(Place::partition)
        .distinct()
        .forEach(partition -> partitions.put(partition, new TreeMap<>(copy.of(partition))));
    List<Optional<Row>> rows =
        workers.map(places, place -> store.get(place.partition(), place.key()));
    for (int i = 0; i < places.size(); i++) {
      Row row = rows.get(i).orElse(null);
      requireNonNull(partitions.get(places.get(i).partition()))
          .compute(places.get(i).key(), (key, old) -> row);
    }
    return new Copy(partitions);
  }

  /** Empties a set that others add to, and fills it again if the work on its places fails. */
  private static void drain(Set<Place> pending, Consumer<List<Place>> work) {
    List<Place> places =
        pending.stream()
            .sorted(Comparator.comparing(Place::partition).thenComparing(Place::key))
            .toList();
    places.forEach(pending::remove);
    try {
      work.accept(places);
    } catch (RuntimeException e) {
      pending.addAll(places);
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
                places -> {
                  if (!places.isEmpty()) {
                    append(new Entry(places.size() > MOST_ROWS ? List.of() : places));
                  }
                }));
  }

  /** Readers may have looked past an entry that was slow to arrive, so it is written again. */
  private void append(Entry entry) {
    for (int attempt = 0; attempt < APPENDS; attempt++) {
      Instant time = clock.instant();
      journal.put(Times.wire(time) + "-" + UUID.randomUUID(), entry);
      if (clock.instant().isBefore(time.plus(LATE.dividedBy(2)))) {
        return;
      }
    }
  }

  /** Counts rows as written here. */
  public void touch(String partition, Collection<String> keys) {
    if (cached.contains(partition)) {
      List<Place> places = keys.stream().map(key -> new Place(partition, key)).toList();
      outdated.addAll(places);
      unshared.addAll(places);
    }
  }

  public void prune() {
    journal.deleteRange("", Times.wire(clock.instant().minus(KEPT)));
  }

  private void compare(String partition, String key, @Nullable Row row) {
    if (cached.contains(partition) && !Objects.equals(copy.of(partition).get(key), row)) {
      outdated.add(new Place(partition, key));
    }
  }

  /** A write that fails may still have taken effect. */
  private <T> T writing(String partition, Collection<String> keys, Supplier<T> write) {
    try {
      return write.get();
    } finally {
      touch(partition, keys);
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
    return writing(partition, List.of(key), () -> store.putIf(partition, key, value, tag));
  }

  @Override
  public void putAll(String partition, Map<String, String> values) {
    writing(
        partition,
        values.keySet(),
        () -> {
          store.putAll(partition, values);
          return true;
        });
  }

  @Override
  public boolean deleteIf(String partition, String key, String tag) {
    return writing(partition, List.of(key), () -> store.deleteIf(partition, key, tag));
  }

  @Override
  public void deleteAll(String partition, Collection<String> keys) {
    writing(
        partition,
        keys,
        () -> {
          store.deleteAll(partition, keys);
          return true;
        });
  }
}
