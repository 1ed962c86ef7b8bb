package io.freshet.core.store;

import static java.util.Objects.requireNonNullElse;

import io.freshet.core.model.asset.AssetIds;
import io.freshet.core.model.asset.AssetIndex;
import io.freshet.core.model.common.FreshetException;
import io.freshet.core.model.facts.Places;
import io.freshet.core.model.facts.ReportedLineage;
import io.freshet.core.port.Workers;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Stores the sources that are reported for views, with the places of the lakes that they name. */
final class LineageReports {
  private static final int MAX_VIEWS = 100_000;
  private static final int MAX_LENGTH = 50_000_000;

  /** No configured lake can have this in its name, so a source under it is external. */
  static final String LEFT_BEHIND = " (old address)";

  /**
   * One view's report.
   *
   * @param sourcePlaces by name, the place of each configured lake that the sources name
   */
  private record Sources(
      String json,
      @Nullable String place,
      @Nullable Map<String, String> sourcePlaces,
      @Nullable Instant at)
      implements ReportRows.Placed {
    boolean saysTheSameAs(Sources other) {
      return json.equals(other.json)
          && Objects.equals(place, other.place)
          && Objects.equals(sourcePlaces, other.sourcePlaces);
    }
  }

  /** A report replaces the ones before it, but its writer may die before it has deleted them. */
  private static final Comparator<Stored<Sources>> OLDEST_FIRST =
      Comparator.comparing(row -> requireNonNullElse(row.value().at(), Instant.MIN));

  private final ReportRows<Sources> sources;
  private final Workers workers;

  LineageReports(CachingStateStore store, Workers workers) {
    this.workers = workers;
    sources = new ReportRows<>(store, Partition.LINEAGE, Sources.class);
  }

  Rows<?> rows() {
    return sources.rows();
  }

  void forget(String id, Places places) {
    sources.forget(id, places);
  }

  /** Copies every row, and returns the names of the lakes that the views were reported in. */
  Set<String> copyTo(LineageReports other) {
    Map<String, Sources> all = sources.rows().all();
    other.sources.rows().putAll(all);
    Set<String> lakes = new TreeSet<>();
    all.keySet().forEach(key -> lakes.add(AssetIds.lake(ReportRows.reportedId(key))));
    return lakes;
  }

  ReportedLineage in(StateCopy copy, Places places, Collection<String> everyName) {
    Map<String, Stored<Sources>> counted = new HashMap<>();
    Map<String, String> json = new TreeMap<>();
    List<ReportedLineage.Report> reports = new ArrayList<>();
    // An earlier release stored no places, so its rows refer to each lake's first address.
    Map<String, String> firstPlaces = placesOf(everyName, name -> places.origin(name, null));
    for (Stored<Sources> row : sources.rows().in(copy).values()) {
      String reportedId = ReportRows.reportedId(row.key());
      String id = places.idNow(reportedId, row.value().place()).orElse(null);
      Set<String> moved = new TreeSet<>();
      if (id != null && outranks(row, counted.get(id), id)) {
        counted.put(id, row);
        Map<String, String> named = requireNonNullElse(row.value().sourcePlaces(), firstPlaces);
        json.put(id, withCurrentIds(row.value().json(), named, places, moved));
      }
      reports.add(new ReportedLineage.Report(reportedId, id, row.value().at(), moved));
    }
    return new ReportedLineage(json, reports);
  }

  private static boolean outranks(Stored<Sources> row, @Nullable Stored<Sources> other, String id) {
    int order = other == null ? 1 : OLDEST_FIRST.compare(row, other);
    return order > 0 || (order == 0 && row.key().equals(id));
  }

  /**
   * Puts the sources under their lakes' present names. One whose lake was pointed elsewhere must
   * not be taken for the table that has its id now, so it becomes external.
   *
   * @param moved receives the names of the lakes that were pointed elsewhere
   */
  private static String withCurrentIds(
      String json, Map<String, String> named, Places places, Set<String> moved) {
    Map<String, String> changed = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    named.forEach(
        (name, place) -> {
          if (!places.isInPlace(name, place)) {
            changed.put(name, place);
          }
        });
    if (changed.isEmpty()) {
      return json;
    }
    return SourceIds.replace(
        json,
        id -> {
          String name = AssetIds.lake(id);
          String place = changed.get(name);
          Optional<String> now = place == null ? Optional.of(id) : places.idNow(id, place);
          if (now.isPresent() || places.current(name) == null) {
            return now.orElse(id);
          }
          moved.add(name);
          return Places.inLake(name + LEFT_BEHIND, id);
        });
  }

  private static Map<String, String> placesOf(
      Collection<String> names, Function<String, @Nullable String> placeOf) {
    Map<String, String> byName = new TreeMap<>();
    for (String name : names) {
      String place = placeOf.apply(name);
      if (place != null) {
        byName.put(name, place);
      }
    }
    return byName;
  }

  /** See {@link FactStore#reportSources}. */
  Set<String> replace(
      StateCopy copy,
      Places places,
      AssetIndex tables,
      Map<String, String> jsonByView,
      Set<String> withdrawn,
      Instant now) {
    Map<String, Stored<Sources>> stored = sources.rows().in(copy);
    Map<String, Sources> written = new TreeMap<>();
    jsonByView.forEach(
        (id, json) -> {
          Map<String, String> named = placesOf(SourceIds.lakesIn(json), places::current);
          Sources next = new Sources(json, places.current(AssetIds.lake(id)), named, now);
          Stored<Sources> before = stored.get(id);
          if (before == null || !before.value().saysTheSameAs(next)) {
            written.put(id, next);
          }
        });
    Set<String> changed = new TreeSet<>(written.keySet());
    Map<String, Sources> aside = new TreeMap<>();
    List<Stored<Sources>> deleted = new ArrayList<>();
    for (Stored<Sources> row : stored.values()) {
      String reportedId = ReportRows.reportedId(row.key());
      Optional<String> current = places.idNow(reportedId, row.value().place());
      String typed = current.orElse(reportedId);
      String id = tables.find(typed).orElse(typed);
      boolean replaced = current.isPresent() && jsonByView.containsKey(id);
      if (withdrawn.contains(id) || (replaced && !row.key().equals(id))) {
        deleted.add(row);
        changed.add(id);
      } else if (current.isPresent() && !replaced && written.containsKey(row.key())) {
        aside.put(ReportRows.asideKey(reportedId, row.value(), places), row.value());
      }
    }
    deleted.removeIf(row -> written.containsKey(row.key()) || aside.containsKey(row.key()));
    if (!written.isEmpty()) {
      requireRoom(stored, deleted, List.of(aside, written));
    }
    sources.rows().putAll(aside);
    sources.rows().putAll(written);
    // After two lakes have swapped names, a report for the other one may just have taken the key.
    workers.each(deleted, row -> sources.rows().deleteIf(row));
    return changed;
  }

  /** Every instance holds all reported lineage in memory, even that of views which do not exist. */
  private static void requireRoom(
      Map<String, Stored<Sources>> stored,
      List<Stored<Sources>> deleted,
      List<Map<String, Sources>> written) {
    Map<String, Sources> all = new HashMap<>();
    stored.forEach((key, row) -> all.put(key, row.value()));
    deleted.forEach(row -> all.remove(row.key()));
    written.forEach(all::putAll);
    long length = all.values().stream().mapToLong(row -> row.json().length()).sum();
    if (all.size() > MAX_VIEWS || length > MAX_LENGTH) {
      throw new FreshetException(
          "This would take the reported lineage past the limit of 100,000 views or 50,000,000"
              + " characters. Withdraw some with an empty list of sources.");
    }
  }
}
