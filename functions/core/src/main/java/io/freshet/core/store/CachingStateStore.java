package io.freshet.core.store;

import static java.util.Objects.requireNonNullElse;

import io.freshet.core.port.Mutex;
import io.freshet.core.port.StateStore;
import io.freshet.core.port.StepSizes;
import io.freshet.core.port.Workers;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A state store that keeps a copy of some partitions, so that a reader need not list them each
 * time. Writers name their rows in the {@link Journal}, and a reader fetches only those.
 *
 * <p>The methods of {@link StateStore} never answer from the copy, and a row that they find changed
 * is fetched again for it.
 */
final class CachingStateStore implements StateStore {
  private final StateStore store;
  private final InstantSource clock;
  private final Workers workers;
  private final StepSizes sizes;
  private final Journal journal;
  private final Map<String, PartitionFollower> followers = new TreeMap<>();
  private final Mutex syncing;
  private volatile StateCopy copy = StateCopy.EMPTY;
  private volatile Instant syncedAt = Instant.MIN;
  private Set<String> applied = Set.of();

  CachingStateStore(StateStore store, InstantSource clock, Workers workers, StepSizes sizes) {
    this.store = store;
    this.clock = clock;
    this.workers = workers;
    this.sizes = sizes;
    journal = new Journal(store, clock, workers);
    syncing = workers.newMutex();
  }

  /** Adds a partition to the copy. Call it before this store is used. */
  <T> Rows<T> copying(Rows<T> rows) {
    followers.put(rows.partition(), new PartitionFollower(rows, store, workers, sizes.rows()));
    return rows;
  }

  Journal journal() {
    return journal;
  }

  /** Whether {@link #current} would read only what has changed. */
  boolean hasCopy() {
    return journal.reachesBackTo(syncedAt);
  }

  /** How many rows a partition had when it was last read. It makes no call. */
  int knownRows(Rows<?> rows) {
    return rows.in(copy).size();
  }

  /** Returns the copy, with every write that ended before this call. */
  StateCopy current() {
    return audited(partition -> false);
  }

  /**
   * Like {@link #current}, and also {@linkplain PartitionFollower#audit audits} some partitions.
   */
  StateCopy audited(Predicate<String> partitions) {
    return syncing.get(() -> sync(partitions));
  }

  private StateCopy sync(Predicate<String> toAudit) {
    Instant now = clock.instant();
    boolean anew = !hasCopy();
    Instant since =
        anew ? now.minus(Journal.TIME_TO_WRITE) : now.isBefore(syncedAt) ? now : syncedAt;
    Journal.Found found = journal.since(since, applied);
    // The end of a write must come after its beginning, and entries of one moment have no order.
    found.notes().stream()
        .sorted(Comparator.comparing(note -> note.replaces() == null))
        .forEach(
            note -> follower(note.partition()).ifPresent(follower -> follower.take(note, now)));
    boolean whole = anew || found.unnamed();
    followers.forEach(
        (partition, follower) -> {
          if (!whole && toAudit.test(partition)) {
            copy = follower.audit(copy);
          }
          copy = follower.update(copy, whole, now);
        });
    applied = found.keys();
    syncedAt = now;
    return copy;
  }

  private Optional<PartitionFollower> follower(String partition) {
    return Optional.ofNullable(followers.get(partition));
  }

  private void compare(String partition, String key, String tag) {
    if (!syncedAt.equals(Instant.MIN) && !copy.tagOf(partition, key).equals(tag)) {
      follower(partition).ifPresent(follower -> follower.readAgain(key));
    }
  }

  private void name(String partition, Collection<String> keys, @Nullable String replaces) {
    if (followers.containsKey(partition)) {
      journal.add(keys.stream().map(key -> new Journal.Note(partition, key, replaces)).toList());
    }
  }

  /** Readers stop waiting for a write that is long in coming, so a slow one is named again. */
  private <T> T named(String partition, String key, String replaces, Supplier<T> write) {
    Instant start = clock.instant();
    name(partition, List.of(key), replaces);
    T result = write.get();
    if (clock.instant().isAfter(start.plus(Journal.LATE))) {
      name(partition, List.of(key), null);
    }
    return result;
  }

  @Override
  public Optional<Row> get(String partition, String key) {
    Optional<Row> row = store.get(partition, key);
    compare(partition, key, row.map(Row::tag).orElse(Journal.ABSENT));
    return row;
  }

  @Override
  public List<Row> list(String partition, Range range) {
    List<Row> rows = store.list(partition, range);
    rows.forEach(row -> compare(partition, row.key(), row.tag()));
    return rows;
  }

  @Override
  public Optional<String> putIf(String partition, String key, String value, @Nullable String tag) {
    return named(
        partition,
        key,
        requireNonNullElse(tag, Journal.ABSENT),
        () -> store.putIf(partition, key, value, tag));
  }

  @Override
  public void putAll(String partition, Map<String, String> values) {
    name(partition, values.keySet(), Journal.ANY);
    store.putAll(partition, values);
    name(partition, values.keySet(), null);
  }

  @Override
  public boolean deleteIf(String partition, String key, String tag) {
    return named(partition, key, tag, () -> store.deleteIf(partition, key, tag));
  }

  @Override
  public void deleteAll(String partition, Collection<String> keys) {
    name(partition, keys, Journal.ANY);
    store.deleteAll(partition, keys);
    name(partition, keys, null);
  }
}
