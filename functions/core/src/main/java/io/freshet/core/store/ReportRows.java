package io.freshet.core.store;

import io.freshet.core.model.asset.AssetIds;
import io.freshet.core.model.facts.Places;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A partition of reports, which stay with their lake when it is renamed.
 *
 * <p>A row stays under the id that it was reported for, and a reader works out its current id. Only
 * when another lake has taken the name and needs the key is the row set aside, under a key that
 * starts with its place.
 */
final class ReportRows<T extends ReportRows.Placed> {
  private static final Pattern ASIDE = Pattern.compile("^@\\p{XDigit}{16}:");

  /** A row that says which lake it is about. */
  interface Placed {
    /** See {@link Places}. It is null for a platform's asset, and in an earlier release's row. */
    @Nullable String place();
  }

  private final Rows<T> rows;

  ReportRows(CachingStateStore store, Partition partition, Class<T> type) {
    rows = store.copying(partition.open(store, type).remembered());
  }

  Rows<T> rows() {
    return rows;
  }

  void copyTo(ReportRows<T> other, UnaryOperator<T> change) {
    Map<String, T> all = rows.all();
    all.replaceAll((key, row) -> change.apply(row));
    other.rows.putAll(all);
  }

  /** The id that the row under a key was reported for. */
  static String reportedId(String key) {
    return key.startsWith("@") ? ASIDE.matcher(key).replaceFirst("") : key;
  }

  /** Where a row goes when another lake needs its key. */
  static String asideKey(String id, Placed row, Places places) {
    return "@" + places.origin(AssetIds.lake(id), row.place()) + ":" + id;
  }

  /**
   * Visits the rows of configured lakes and platforms. After a rename, an id can have several. If a
   * lake takes another's name, its rows count under that name only after a pass has scanned it.
   */
  void forEach(StateCopy copy, Places places, BiConsumer<String, T> visit) {
    rows.in(copy)
        .forEach(
            (key, row) ->
                places
                    .idNow(reportedId(key), row.value().place())
                    .filter(id -> id.equals(key) || !places.holdsOtherTables(AssetIds.lake(id)))
                    .ifPresent(id -> visit.accept(id, row.value())));
  }

  /** Changes an asset's row. A row about another lake's table counts as absent. */
  void update(String id, Places places, Function<Optional<T>, T> change) {
    String lake = AssetIds.lake(id);
    rows.update(
        id,
        stored -> {
          stored
              .filter(row -> places.isRenamed(lake, row.place()))
              .ifPresent(row -> rows.putAll(Map.of(asideKey(id, row, places), row)));
          return change.apply(stored.filter(row -> places.isInPlace(lake, row.place())));
        });
  }

  /** Deletes the row of an id that is long gone, unless it went because its lake was renamed. */
  void forget(String id, Places places) {
    if (rows.get(id).filter(row -> !places.isRenamed(AssetIds.lake(id), row.place())).isPresent()) {
      rows.deleteAll(List.of(id));
    }
  }
}
