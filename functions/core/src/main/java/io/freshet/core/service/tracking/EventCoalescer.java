package io.freshet.core.service.tracking;

import io.freshet.core.model.event.Hint;
import io.freshet.core.model.facts.TableFacts;
import io.freshet.core.port.Mutex;
import io.freshet.core.port.Workers;
import io.freshet.core.store.FactStore;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;

/**
 * Collapses a burst of events for one table. A read that goes past the version it was asked for has
 * done the work of the events for the versions after it, which are still on their way.
 */
public final class EventCoalescer {
  private static final Duration EVENTS_TAKE = Duration.ofMinutes(1);

  private final class Table {
    final Mutex reading = workers.newMutex();

    /** A worker is waiting for its turn to read. */
    boolean awaited;

    /** An event was left to the waiting worker, which therefore must read. */
    boolean owed;

    /**
     * Until this instant, the last read covers the versions above {@code after}, up to {@code
     * upTo}.
     */
    Instant until = Instant.MIN;

    long after;
    long upTo;
  }

  private final Map<String, Table> tables = new ConcurrentHashMap<>();
  private final FactStore facts;
  private final InstantSource clock;
  private final Workers workers;

  public EventCoalescer(FactStore facts, InstantSource clock, Workers workers) {
    this.workers = workers;
    this.facts = facts;
    this.clock = clock;
  }

  /**
   * Does the work unless that is needless, and returns whether the hint was about a table. A table
   * that is created again starts at version 0, whose event is never passed over.
   */
  public boolean follow(Hint hint, Supplier<List<TableTracker.ReadResult>> work) {
    Table table = tables.computeIfAbsent(hint.id(), id -> new Table());
    synchronized (table) {
      // A read that has not begun will see this commit too, so one table never ties up more than
      // two workers.
      if (table.awaited && !hint.isFolder()) {
        table.owed = true;
        return true;
      }
      table.awaited = true;
    }
    return table.reading.get(() -> follow(table, hint, work));
  }

  private boolean follow(Table table, Hint hint, Supplier<List<TableTracker.ReadResult>> work) {
    Instant now = clock.instant();
    boolean owed;
    synchronized (table) {
      owed = table.owed;
      table.owed = false;
      table.awaited = false;
    }
    if (!owed
        && now.isBefore(table.until)
        && hint.version().stream()
            .anyMatch(
                version ->
                    version > table.after
                        && version <= table.upTo
                        && isStored(hint.id(), version))) {
      return true;
    }
    table.until = Instant.MIN;
    List<TableTracker.ReadResult> outcomes = work.get();
    if (!hint.isFolder() && outcomes.size() == 1 && outcomes.get(0).verifiedVersion().isPresent()) {
      table.after = hint.version().getAsLong();
      table.upTo = outcomes.get(0).verifiedVersion().getAsLong();
      table.until = now.plus(EVENTS_TAKE);
    } else {
      tables.remove(hint.id());
    }
    return !outcomes.isEmpty();
  }

  /** Another instance may have seen the table created again, and stored a shorter log. */
  private boolean isStored(String id, long version) {
    return facts
        .tables()
        .get(id)
        .map(TableFacts::log)
        .filter(log -> log.head().version() >= version)
        .isPresent();
  }
}
