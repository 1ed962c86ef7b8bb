package io.freshet.core.store;

import static java.util.Objects.requireNonNull;

import io.freshet.core.port.StateStore;
import io.freshet.core.port.Workers;
import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Works out which rows of one copied partition must be read again, and reads them. */
final class PartitionFollower {
  /** Listing a partition is cheaper than fetching this share of its rows one by one. */
  private static final int SHARE_FETCHED = 8;

  private static final int ALWAYS_FETCHED = 200;

  private final Rows<?> rows;
  private final StateStore store;
  private final Workers workers;
  private final int pageSize;
  private final Set<String> outdated = ConcurrentHashMap.newKeySet();

  /** The writes that have been named and may still take effect, each with its last moment. */
  private final Map<Journal.Note, Instant> awaited = new HashMap<>();

  /**
   * The keys that a named write may still create if their rows go, oldest first, each with its last
   * moment.
   */
  private final Map<String, Instant> awaitedIfGone = new LinkedHashMap<>();

  /** Where the next page of the audit starts, and the keys that its earlier pages held. */
  private String auditFrom = "";

  private Set<String> audited = new HashSet<>();

  PartitionFollower(Rows<?> rows, StateStore store, Workers workers, int pageSize) {
    this.rows = rows;
    this.store = store;
    this.workers = workers;
    this.pageSize = pageSize;
  }

  /** This alone may be called from any thread. */
  void readAgain(String key) {
    outdated.add(key);
  }

  void take(Journal.Note note, Instant now) {
    outdated.add(note.key());
    if (note.replaces() == null) {
      awaited.remove(new Journal.Note(note.partition(), note.key(), Journal.ANY));
    } else {
      awaited.put(note, now.plus(Journal.TIME_TO_WRITE));
    }
  }

  /** Reads the rows that may have changed or, if {@code whole}, all of them. */
  StateCopy update(StateCopy copy, boolean whole, Instant now) {
    // A conditional write can take effect only while the row has the tag that it replaces.
    awaited.forEach(
        (note, until) -> {
          if (Journal.ANY.equals(note.replaces())
              ? now.isAfter(until)
              : copy.tagOf(note.partition(), note.key()).equals(note.replaces())) {
            outdated.add(note.key());
          }
        });
    List<String> keys = outdated.stream().sorted().toList();
    keys.forEach(outdated::remove);
    try {
      int most = Math.max(ALWAYS_FETCHED, copy.of(rows.partition()).size() / SHARE_FETCHED);
      StateCopy next = whole || keys.size() > most ? listAll(copy) : fetch(copy, keys);
      forgetWritesThatAreOver(next, now);
      return next;
    } catch (RuntimeException e) {
      outdated.addAll(keys);
      throw e;
    }
  }

  /**
   * A tag is never used again, so a write whose row has moved on is over, unless it creates the
   * row.
   */
  private void forgetWritesThatAreOver(StateCopy copy, Instant now) {
    awaited.values().removeIf(now::isAfter);
    for (Journal.Note write : List.copyOf(awaited.keySet())) {
      if (!Journal.ANY.equals(write.replaces())
          && !copy.tagOf(write.partition(), write.key()).equals(write.replaces())) {
        Instant until = requireNonNull(awaited.remove(write));
        if (Journal.ABSENT.equals(write.replaces())) {
          awaitedIfGone.put(write.key(), until);
        }
      }
    }
    Iterator<Instant> oldestFirst = awaitedIfGone.values().iterator();
    while (oldestFirst.hasNext() && now.isAfter(oldestFirst.next())) {
      oldestFirst.remove();
    }
  }

  /**
   * Lists the next page, which is all of a small partition. In time, this finds the changes that
   * the journal lacks, such as a row that a person has deleted.
   */
  StateCopy audit(StateCopy copy) {
    Map<String, Optional<Stored<?>>> listed = new LinkedHashMap<>();
    Optional<String> next = listPage(auditFrom, listed);
    audited.addAll(listed.keySet());
    StateCopy after = copy.with(rows.partition(), listed);
    if (next.isEmpty()) {
      Set<String> seen = audited;
      after =
          fetch(
              after,
              after.of(rows.partition()).keySet().stream()
                  .filter(key -> !seen.contains(key))
                  .toList());
      audited = new HashSet<>();
    }
    auditFrom = next.orElse("");
    return after;
  }

  private StateCopy listAll(StateCopy copy) {
    Map<String, Optional<Stored<?>>> listed = new LinkedHashMap<>();
    Optional<String> from = Optional.of("");
    while (from.isPresent()) {
      from = listPage(from.get(), listed);
    }
    copy.of(rows.partition()).keySet().forEach(key -> listed.putIfAbsent(key, Optional.empty()));
    return apply(copy, listed);
  }

  /** Returns the key at which the next page starts. Only a page's text is in memory at a time. */
  private Optional<String> listPage(String from, Map<String, Optional<Stored<?>>> into) {
    List<StateStore.Row> page =
        store.list(rows.partition(), new StateStore.Range(from, null, pageSize));
    page.forEach(row -> into.put(row.key(), Optional.of(rows.decode(row))));
    return page.size() < pageSize ? Optional.empty() : Optional.of(page.get(pageSize - 1).key());
  }

  private StateCopy fetch(StateCopy copy, List<String> keys) {
    List<Optional<Stored<?>>> read =
        workers.map(keys, key -> store.get(rows.partition(), key).map(rows::decode));
    Map<String, Optional<Stored<?>>> byKey = new LinkedHashMap<>();
    for (int i = 0; i < keys.size(); i++) {
      byKey.put(keys.get(i), read.get(i));
    }
    return apply(copy, byKey);
  }

  private StateCopy apply(StateCopy copy, Map<String, Optional<Stored<?>>> read) {
    List<String> gone =
        read.keySet().stream().filter(key -> requireNonNull(read.get(key)).isEmpty()).toList();
    rows.forget(gone);
    for (String key : gone) {
      Optional.ofNullable(awaitedIfGone.remove(key))
          .ifPresent(
              until -> awaited.put(new Journal.Note(rows.partition(), key, Journal.ABSENT), until));
    }
    return copy.with(rows.partition(), read);
  }
}
