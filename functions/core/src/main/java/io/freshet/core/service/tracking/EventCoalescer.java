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
 * Turns a burst of events for one table into few reads. A read often finds later versions than its
 * event named, and the events for those need no read of their own.
 */
public final class EventCoalescer {
  /** An event arrives within this long of its commit, so an older read covers no event. */
  private static final Duration EVENT_DELAY = Duration.ofMinutes(1);

  private final class Table {
    final Mutex reading = workers.newMutex();

    /** A worker is waiting for its turn to read. */
    boolean hasWaiter;

    /** An event was left to the waiting worker, which therefore must read. */
    boolean mustRead;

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
   * Reads the table unless another read covers the hint, and returns whether the hint was about a
   * table. The event for version 0 is never skipped, because the table may have been created again.
   */
  public boolean follow(Hint hint, Supplier<List<TableTracker.ReadResult>> work) {
    Table table = tables.computeIfAbsent(hint.id(), id -> new Table());
    synchronized (table) {
      // The waiting worker will see this commit too. So one table never ties up more than two
      // workers.
      if (table.hasWaiter && !hint.isFolder()) {
        table.mustRead = true;
        return true;
      }
      table.hasWaiter = true;
    }
    return table.reading.get(() -> follow(table, hint, work));
  }

  private boolean follow(Table table, Hint hint, Supplier<List<TableTracker.ReadResult>> work) {
    Instant now = clock.instant();
    boolean mustRead;
    synchronized (table) {
      mustRead = table.mustRead;
      table.mustRead = false;
      table.hasWaiter = false;
    }
    if (!mustRead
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
    List<TableTracker.ReadResult> results = work.get();
    if (!hint.isFolder() && results.size() == 1 && results.get(0).verifiedVersion().isPresent()) {
      table.after = hint.version().getAsLong();
      table.upTo = results.get(0).verifiedVersion().getAsLong();
      table.until = now.plus(EVENT_DELAY);
    } else {
      tables.remove(hint.id());
    }
    return !results.isEmpty();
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
