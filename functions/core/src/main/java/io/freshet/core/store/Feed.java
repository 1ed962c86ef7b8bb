package io.freshet.core.store;

import io.freshet.core.model.alert.Cursor;
import io.freshet.core.model.alert.Entry;
import io.freshet.core.model.alert.Incident;
import io.freshet.core.model.alert.LatestEntries;
import io.freshet.core.model.alert.Posted;
import io.freshet.core.model.common.FreshetException;
import io.freshet.core.model.common.StorageException;
import io.freshet.core.model.common.Times;
import io.freshet.core.port.Budget;
import io.freshet.core.port.StateStore;
import io.freshet.core.port.Workers;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * An append-only list of batches, numbered without gaps. A writer takes the next number with a
 * create-if-absent, so a reader that has seen batch n has seen all before it. A writer that loses
 * decides again from what the winner wrote, so no change is announced twice.
 */
public final class Feed {
  private static final int BATCH_ENTRIES = 100;
  private static final int BATCH_CHARACTERS = 200_000;
  private static final int PAGE = 20;
  private static final int ATTEMPTS = 100;
  private static final int BATCHES_INDEXED = 50;

  private record Batch(List<Entry> entries) {}

  /** Batches up to {@code indexed} are in the index, and those up to {@code pruned} are gone. */
  private record Marks(long indexed, Cursor pruned) {
    static final Marks NONE = new Marks(0, Cursor.START);

    Marks atLeast(long batch, Cursor cursor) {
      return new Marks(Math.max(indexed, batch), Collections.max(List.of(pruned, cursor)));
    }
  }

  /** A reader's position is older than the retention, so it has missed entries. */
  public static final class ExpiredCursorException extends FreshetException {
    ExpiredCursorException() {
      super(
          "The changes after this cursor are past the retention and have been pruned. Start again"
              + " without a cursor.");
    }
  }

  private final Rows<Batch> batches;
  private final Rows<Posted> index;
  private final Rows<Marks> marks;
  private final Rows<Incident> resolved;
  private final Workers workers;

  /** The latest entries as they were last read, and how far the feed had been pruned then. */
  private record Known(LatestEntries latest, Cursor pruned) {}

  private volatile @Nullable Known known;

  public Feed(StateStore store, Workers workers) {
    this.workers = workers;
    batches = Partition.CHANGES.open(store, Batch.class);
    index = Partition.LATEST_CHANGES.open(store, Posted.class);
    marks = Partition.META.open(store, Marks.class);
    resolved = Partition.INCIDENTS.open(store, Incident.class);
  }

  private static String key(long batch) {
    return String.format(Locale.ROOT, "%016d", batch);
  }

  private Marks marks() {
    return marks.get(Partition.Meta.FEED).orElse(Marks.NONE);
  }

  private List<Posted> from(long batch, int limit) {
    List<Posted> posted = new ArrayList<>();
    for (Stored<Batch> row : batches.list(new StateStore.Range(key(batch), null, limit))) {
      List<Entry> entries = row.value().entries();
      for (int i = 0; i < entries.size(); i++) {
        posted.add(new Posted(new Cursor(Long.parseLong(row.key()), i + 1), entries.get(i)));
      }
    }
    return posted;
  }

  /** The position after the newest entry. */
  public Cursor end() {
    Marks known = marks();
    List<Posted> tail = from(known.indexed(), Integer.MAX_VALUE);
    return tail.isEmpty() ? known.pruned() : tail.get(tail.size() - 1).cursor();
  }

  /** The position before the oldest entry that is kept. */
  public Cursor start() {
    return marks().pruned();
  }

  /**
   * The entries after a position, oldest first. Fewer than the limit means that there are no more.
   */
  public List<Posted> after(Cursor cursor, int limit) {
    List<Posted> found = new ArrayList<>();
    for (long batch = cursor.batch(); found.size() < limit; ) {
      List<Posted> page = from(batch, PAGE);
      if (page.isEmpty()) {
        break;
      }
      page.stream().filter(posted -> posted.cursor().compareTo(cursor) > 0).forEach(found::add);
      batch = page.get(page.size() - 1).cursor().batch() + 1;
    }
    // This is checked last, because pruning moves the mark before it deletes.
    if (cursor.compareTo(start()) < 0) {
      throw new ExpiredCursorException();
    }
    return found.subList(0, Math.min(limit, found.size()));
  }

  /** It reads only the batches that are new to this instance, until pruning has removed some. */
  public LatestEntries latest() {
    Marks now = marks();
    LatestEntries latest =
        Optional.ofNullable(known)
            .filter(before -> before.pruned().equals(now.pruned()))
            .flatMap(before -> following(before.latest()))
            .orElseGet(() -> fromIndex(now.indexed()));
    known = new Known(latest, now.pruned());
    return latest;
  }

  /** It is empty if the batch that was the newest is no longer there. */
  private Optional<LatestEntries> following(LatestEntries before) {
    List<Posted> tail = from(before.head(), Integer.MAX_VALUE);
    if (tail.isEmpty() || tail.get(0).cursor().batch() != before.head()) {
      return Optional.empty();
    }
    long head = tail.get(tail.size() - 1).cursor().batch();
    if (head == before.head()) {
      return Optional.of(before);
    }
    Map<String, Entry> entries = new TreeMap<>(before.bySubject());
    tail.stream()
        .filter(next -> next.cursor().batch() > before.head())
        .forEach(next -> entries.put(next.entry().subject(), next.entry()));
    return Optional.of(new LatestEntries(head, entries));
  }

  private LatestEntries fromIndex(long indexed) {
    Map<String, Posted> posted = index.all();
    List<Posted> tail = from(indexed + 1, Integer.MAX_VALUE);
    tail.forEach(next -> posted.merge(next.entry().subject(), next, Feed::newer));
    Map<String, Entry> entries = new TreeMap<>();
    posted.forEach((subject, last) -> entries.put(subject, last.entry()));
    return new LatestEntries(
        tail.isEmpty() ? indexed : tail.get(tail.size() - 1).cursor().batch(), entries);
  }

  private static Posted newer(Posted a, Posted b) {
    return a.cursor().compareTo(b.cursor()) >= 0 ? a : b;
  }

  /**
   * Appends the entries that {@code decide} returns, and returns whether there were any. It is
   * called again after a lost race, and must read the facts each time, so that an older change
   * never follows a newer one.
   */
  public boolean append(Function<LatestEntries, List<Entry>> decide) {
    boolean appended = false;
    for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
      LatestEntries latest = latest();
      List<Entry> entries = decide.apply(latest);
      appended |= !entries.isEmpty();
      if (write(latest.head(), entries)) {
        updateIndex();
        return appended;
      }
    }
    throw StorageException.unavailable(
        "Too many workers are writing changes at once. The next pass writes them.", null);
  }

  private boolean write(long head, List<Entry> entries) {
    long batch = head;
    for (int from = 0; from < entries.size(); ) {
      int to = from;
      for (int size = 0;
          to < entries.size() && to - from < BATCH_ENTRIES && size < BATCH_CHARACTERS;
          to++) {
        size += entries.get(to).toString().length();
      }
      if (batches
          .putIf(key(++batch), new Batch(List.copyOf(entries.subList(from, to))), null)
          .isEmpty()) {
        return false;
      }
      from = to;
    }
    return true;
  }

  /** The index only saves reading the whole feed, so a worker may safely die while updating it. */
  private void updateIndex() {
    List<Posted> tail = from(marks().indexed() + 1, BATCHES_INDEXED);
    if (tail.isEmpty()) {
      return;
    }
    workers.each(
        tail,
        next -> {
          Incident incident = next.entry().incident();
          if (incident != null && incident.resolvedAt() != null) {
            resolved.put(Times.wire(incident.resolvedAt()) + "-" + incident.id(), incident);
          }
          index.update(
              next.entry().subject(), stored -> stored.map(last -> newer(last, next)).orElse(next));
        });
    long head = tail.get(tail.size() - 1).cursor().batch();
    marks.update(
        Partition.Meta.FEED, stored -> stored.orElse(Marks.NONE).atLeast(head, Cursor.START));
  }

  /** The incidents that have ended and are within the retention. */
  public Collection<Incident> resolvedIncidents() {
    return resolved.all().values();
  }

  /**
   * Deletes entries older than the cutoff, and returns whether there was time for all.
   *
   * @param isSettled whether a subject's latest entry can be forgotten without changing what is
   *     announced next
   */
  public boolean prune(Instant cutoff, Predicate<Entry> isSettled, Budget budget) {
    List<Stored<Posted>> settled =
        index.list(StateStore.Range.ALL).stream()
            .filter(row -> isSettled.test(row.value().entry()))
            .toList();
    if (!budget.spendOn(settled, workers, index::deleteIf).isEmpty()
        || !resolved.deleteRange("", Times.wire(cutoff), budget)) {
      return false;
    }
    long indexed = marks().indexed();
    do {
      List<Stored<Batch>> old =
          batches.list(new StateStore.Range("", key(indexed + 1), PAGE)).stream()
              .takeWhile(row -> row.value().entries().get(0).time().isBefore(cutoff))
              .toList();
      if (old.isEmpty()) {
        return true;
      }
      Stored<Batch> last = old.get(old.size() - 1);
      Cursor pruned = new Cursor(Long.parseLong(last.key()), last.value().entries().size());
      marks.update(Partition.Meta.FEED, stored -> stored.orElseThrow().atLeast(0, pruned));
      batches.deleteAll(old.stream().map(Stored::key).toList());
    } while (!budget.isSpent());
    return false;
  }
}
