package io.freshet.core.store;

import static java.util.Objects.requireNonNull;

import io.freshet.core.model.common.Texts;
import io.freshet.core.model.facts.DateColumn;
import io.freshet.core.model.facts.LogFacts;
import io.freshet.core.model.facts.TableFacts;
import io.freshet.core.port.StateStore;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Stores what a table's schema says of the columns that gates name. The facts leave schemas out, as
 * they are large.
 */
public final class DateColumns {
  /**
   * A column that was found is looked for again after this long, in case it was dropped and added.
   */
  private static final Duration KEPT = Duration.ofHours(12);

  /** One that was not is looked for sooner, but not at each commit of a stream. */
  private static final Duration ABSENCE_KEPT = Duration.ofMinutes(10);

  private record Found(
      String epoch,
      long version,
      Instant at,
      @Nullable String nameInLog,
      boolean isLocal,
      @Nullable String problem) {
    DateColumn column() {
      return new DateColumn(nameInLog, isLocal, problem);
    }
  }

  private record Columns(Map<String, Found> byName) {}

  private final Rows<Columns> rows;

  DateColumns(StateStore store) {
    rows = Partition.DATE_COLUMNS.open(store, Columns.class);
  }

  /** A reader that cannot look goes by the last answer, and has none if there was none. */
  public Optional<DateColumn> of(
      TableFacts table, String name, CommitHistory.Backfill backfill, Instant now) {
    LogFacts log = requireNonNull(table.log());
    String key = Texts.fold(name);
    Optional<Found> known =
        rows.get(table.id())
            .map(row -> row.byName().get(key))
            .filter(found -> found.epoch().equals(log.identity().epoch()));
    if (backfill.isSpent()
        || known
            .filter(
                found ->
                    found.version() == log.head().version()
                        || now.isBefore(
                            found.at().plus(found.nameInLog() == null ? ABSENCE_KEPT : KEPT)))
            .isPresent()) {
      return known.map(Found::column);
    }
    DateColumn column = backfill.dateColumn(table, name);
    Found found =
        new Found(
            log.identity().epoch(),
            log.head().version(),
            now,
            column.nameInLog(),
            column.isLocal(),
            column.problem());
    rows.update(
        table.id(),
        row -> {
          Map<String, Found> all = new TreeMap<>(row.map(Columns::byName).orElse(Map.of()));
          all.put(key, found);
          return new Columns(all);
        });
    return Optional.of(column);
  }

  void forget(String id) {
    rows.deleteAll(List.of(id));
  }
}
