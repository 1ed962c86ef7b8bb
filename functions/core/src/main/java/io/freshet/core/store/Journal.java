package io.freshet.core.store;

import io.freshet.core.model.common.Times;
import io.freshet.core.port.Budget;
import io.freshet.core.port.Mutex;
import io.freshet.core.port.StateStore;
import io.freshet.core.port.Workers;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Queue;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Tells instances which rows to read again. A writer names a row before it writes it, so no write
 * can go unnamed, even if its writer dies at once.
 */
final class Journal {
  /** This stands for the tag of a row that does not exist. */
  static final String ABSENT = "";

  /** This stands for the tag that a write without a condition replaces. */
  static final String ANY = "*";

  /** A slow write and a clock that is off can make an entry appear this long after its time. */
  static final Duration LATE = Duration.ofMinutes(1);

  /** A write that has not taken effect this long after it was named never will. */
  static final Duration TIME_TO_WRITE = Duration.ofMinutes(2);

  private static final Duration KEPT = Duration.ofMinutes(30);
  private static final int APPENDS = 5;
  private static final int ROWS_PER_ENTRY = 200;

  /**
   * A row that is named.
   *
   * @param replaces the tag that the coming write replaces, or null if the write is over
   */
  record Note(String partition, String key, @Nullable String replaces) {}

  /** An earlier release left the list empty if it had changed too many rows to name. */
  private record Entry(List<Note> rows) {}

  /**
   * What a listing found.
   *
   * @param keys of all the entries, whether seen before or not
   * @param unnamed whether rows have changed that no note names
   */
  record Found(Set<String> keys, List<Note> notes, boolean unnamed) {}

  private final StateStore store;
  private final Rows<Entry> entries;
  private final InstantSource clock;
  private final Mutex appending;
  private final Queue<Waiting> waiting = new ConcurrentLinkedQueue<>();

  /** One writer's notes. It is guarded by {@link #appending}. */
  private static final class Waiting {
    final List<Note> notes;
    boolean written;

    Waiting(List<Note> notes) {
      this.notes = notes;
    }
  }

  Journal(StateStore store, InstantSource clock, Workers workers) {
    this.store = store;
    this.clock = clock;
    entries = Partition.JOURNAL.open(store, Entry.class);
    appending = workers.newMutex();
  }

  /**
   * Once it returns, every instance can see the notes. Writers that come together share an entry.
   */
  void add(List<Note> notes) {
    Waiting own = new Waiting(notes);
    waiting.add(own);
    appending.run(
        () -> {
          if (!own.written) {
            Set<Waiting> group = new LinkedHashSet<>(List.of(own));
            Stream.generate(waiting::poll).takeWhile(Objects::nonNull).forEach(group::add);
            append(group.stream().flatMap(each -> each.notes.stream()).toList());
            group.forEach(each -> each.written = true);
          }
        });
  }

  /** Readers may have looked past an entry that was slow to arrive, so it is written again. */
  private void append(List<Note> notes) {
    for (int attempt = 0; attempt < APPENDS; attempt++) {
      Instant time = clock.instant();
      String key = Times.wire(time) + "-" + UUID.randomUUID();
      Map<String, Entry> parts = new TreeMap<>();
      for (int from = 0; from < notes.size(); from += ROWS_PER_ENTRY) {
        parts.put(
            key + "-" + from,
            new Entry(notes.subList(from, Math.min(notes.size(), from + ROWS_PER_ENTRY))));
      }
      entries.putAll(parts);
      if (clock.instant().isBefore(time.plus(LATE.dividedBy(2)))) {
        return;
      }
    }
  }

  /** Whether {@link #since} would still find everything since an instant. */
  boolean reachesBackTo(Instant time) {
    Instant now = clock.instant();
    return time.isAfter(now.minus(KEPT).plus(LATE.multipliedBy(2)))
        && time.isBefore(now.plus(LATE.dividedBy(2)));
  }

  /** The entries that can have appeared since an instant. Those seen before are not decoded. */
  Found since(Instant time, Set<String> seen) {
    String from = Times.wire(time.minus(LATE));
    Set<String> keys =
        seen.stream()
            .filter(key -> key.compareTo(from) >= 0)
            .collect(Collectors.toCollection(HashSet::new));
    List<Note> notes = new ArrayList<>();
    boolean unnamed = false;
    StateStore.Range range = new StateStore.Range(from, null, Integer.MAX_VALUE, seen);
    for (StateStore.Row row : store.list(entries.partition(), range)) {
      if (keys.add(row.key())) {
        List<Note> named = entries.decode(row).value().rows();
        notes.addAll(named);
        unnamed |= named.isEmpty();
      }
    }
    return new Found(keys, notes, unnamed);
  }

  boolean prune(Budget budget) {
    return entries.deleteRange("", Times.wire(clock.instant().minus(KEPT)), budget);
  }
}
