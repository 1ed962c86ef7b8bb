package io.freshet.core.store;

import io.freshet.core.model.asset.AssetIds;
import io.freshet.core.model.common.Essential;
import io.freshet.core.model.common.IdMap;
import io.freshet.core.model.common.Texts;
import io.freshet.core.model.facts.Places;
import io.freshet.core.model.facts.QueryRun;
import io.freshet.core.port.Budget;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Gathers the events of Spark's runs by their ids, and stores the runs under the tables that they
 * write.
 */
public final class QueryRunStore {

  /** A job can write to a place that never becomes a table. */
  private static final Duration KEPT_WITHOUT_TABLE = Duration.ofDays(8);

  /** A run, with the ids of the tables that its events have named as outputs. */
  public record Gathered(QueryRun run, @Essential List<String> outputs) {
    public Gathered join(Gathered other) {
      return new Gathered(
          run.join(other.run),
          Stream.concat(outputs.stream(), other.outputs.stream()).distinct().sorted().toList());
    }
  }

  /**
   * One table's runs, oldest first.
   *
   * @param lakePlaces by name, the place of each lake that their ids name
   */
  private record Runs(List<QueryRun> runs, @Nullable String place, Map<String, String> lakePlaces)
      implements ReportRows.Placed {
    /**
     * The runs under their lakes' present names. A lake that was pointed elsewhere has other tables
     * under the same ids.
     */
    List<QueryRun> current(Places places) {
      if (lakePlaces.entrySet().stream()
          .allMatch(lake -> places.isInPlace(lake.getKey(), lake.getValue()))) {
        return runs;
      }
      UnaryOperator<String> rename =
          id ->
              Optional.ofNullable(lakePlaces.get(AssetIds.lake(id)))
                  .map(
                      at ->
                          places
                              .idNow(id, at)
                              .orElse(
                                  Places.inLake(
                                      AssetIds.lake(id) + LineageReports.LEFT_BEHIND, id)))
                  .orElse(id);
      return runs.stream().map(run -> run.withIds(rename)).toList();
    }
  }

  private final Rows<Gathered> events;
  private final ReportRows<Runs> runs;
  private final Supplier<Places> places;

  QueryRunStore(CachingStateStore store, Supplier<Places> places) {
    this.places = places;
    events = Partition.RUN_EVENTS.open(store, Gathered.class);
    runs = new ReportRows<>(store, Partition.QUERY_RUNS, Runs.class);
  }

  /**
   * Joins some events with those that came today or yesterday. The day is in the key, so that old
   * rows go as one range.
   */
  public Gathered gather(Gathered part, Instant now) {
    String id = part.run().id();
    Gathered today = events.update(key(now, id), known -> known.map(part::join).orElse(part));
    return today.run().startedAt() != null && today.run().endedAt() != null
        ? today
        : events.get(key(now.minus(Duration.ofDays(1)), id)).map(today::join).orElse(today);
  }

  private static String key(Instant time, String runId) {
    return LocalDate.ofInstant(time, ZoneOffset.UTC) + ":" + runId;
  }

  /**
   * Adds runs to a table's.
   *
   * @param settle takes all its runs, oldest first, and gives them back with what its log shows of
   *     each
   */
  public void add(String table, List<QueryRun> added, UnaryOperator<List<QueryRun>> settle) {
    Places now = places.get();
    runs.update(
        Texts.fold(table),
        now,
        row -> {
          List<QueryRun> known = row.map(own -> own.current(now)).orElse(List.of());
          List<QueryRun> kept = RunRetention.keep(settle.apply(joined(known, added)));
          Map<String, String> lakePlaces = new TreeMap<>();
          kept.stream()
              .flatMap(QueryRun::ids)
              .map(AssetIds::lake)
              .distinct()
              .forEach(
                  lake ->
                      Optional.ofNullable(now.current(lake))
                          .ifPresent(at -> lakePlaces.put(lake, at)));
          return new Runs(kept, now.current(AssetIds.lake(table)), lakePlaces);
        });
  }

  private static List<QueryRun> joined(List<QueryRun> some, List<QueryRun> more) {
    Map<String, QueryRun> byId = new HashMap<>();
    Stream.concat(some.stream(), more.stream())
        .forEach(run -> byId.merge(run.id(), run, QueryRun::join));
    return byId.values().stream().sorted(QueryRun.OLDEST_FIRST).toList();
  }

  Rows<?> rows() {
    return runs.rows();
  }

  Map<String, List<QueryRun>> in(StateCopy copy, Places places) {
    Map<String, List<QueryRun>> byTable = new HashMap<>();
    runs.forEach(
        copy,
        places,
        (id, row) -> byTable.merge(Texts.fold(id), row.current(places), QueryRunStore::joined));
    return IdMap.of(byTable);
  }

  /** Copies the runs that had begun, or ended, by an instant. */
  void copyTo(QueryRunStore other, Instant until) {
    runs.copyTo(
        other.runs,
        row ->
            new Runs(
                row.runs().stream().filter(run -> !run.time().isAfter(until)).toList(),
                row.place(),
                row.lakePlaces()));
  }

  /**
   * Deletes old events, and the runs of what has long been no table. It returns whether there was
   * time for all.
   */
  boolean prune(StateCopy copy, Predicate<String> isKnown, Instant now, Budget budget) {
    for (Stored<Runs> row : runs.rows().in(copy).values()) {
      boolean old =
          row.value().runs().stream()
              .allMatch(run -> run.time().plus(KEPT_WITHOUT_TABLE).isBefore(now));
      // The rows of a lake that has left the config stay, in case it returns.
      if (old
          && places
              .get()
              .idNow(ReportRows.reportedId(row.key()), row.value().place())
              .filter(isKnown.negate())
              .isPresent()) {
        runs.rows().deleteIf(row);
        if (budget.isSpent()) {
          return false;
        }
      }
    }
    return events.deleteRange("", key(now.minus(Duration.ofDays(1)), ""), budget);
  }
}
