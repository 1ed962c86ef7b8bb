package io.freshet.core.service.tracking;

import io.freshet.core.model.asset.AssetIds;
import io.freshet.core.model.common.Glob;
import io.freshet.core.model.common.StorageException;
import io.freshet.core.model.config.Config;
import io.freshet.core.model.config.LakeConfig;
import io.freshet.core.model.event.Hint;
import io.freshet.core.model.facts.Facts;
import io.freshet.core.model.facts.TableFacts;
import io.freshet.core.model.lake.TableLayout;
import io.freshet.core.port.LakeFiles;
import io.freshet.core.port.OpenLakes;
import io.freshet.core.port.ReadMode;
import io.freshet.core.port.StepSizes;
import io.freshet.core.port.Workers;
import io.freshet.core.store.FactStore;
import io.freshet.core.store.Stored;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Reads the tables that a hint points at, by the same rules as discovery. */
public record HintFollower(
    Config config,
    OpenLakes lakes,
    FactStore facts,
    TableTracker tracker,
    StepSizes sizes,
    Workers workers) {

  /** Returns a result for each table that was read, and none if the hint points at no table. */
  public List<TableTracker.ReadResult> follow(Hint hint) {
    LakeConfig lake = config.lake(hint.lake()).filter(hint::fits).orElse(null);
    if (lake == null) {
      return List.of();
    }
    LakeFiles files = lakes.files(lake.name());
    Stored<TableFacts> row = facts.tables().stored(hint.id()).orElse(null);
    boolean known = row != null && row.value().path().equals(hint.path());
    if (!known && !isWhereTablesAre(files, hint.path())) {
      return List.of();
    }
    if (known || !hint.isFolder()) {
      return List.of(
          tracker.track(
              TableFacts.unread(lake.name(), hint.path()),
              row,
              TableTracker.Occasion.ON_DEMAND,
              hint.isFolder()
                  ? ReadMode.NEXT_COMMITS
                  : new ReadMode.LookFor(hint.version().getAsLong())));
    }
    Set<String> paths = new TreeSet<>();
    for (Stored<TableFacts> below : facts.tables().startingWith(hint.id())) {
      TableFacts table = below.value();
      if (table.lake().equals(lake.name())
          && (hint.path().isEmpty() || table.path().startsWith(hint.path() + "/"))) {
        paths.add(table.path());
      }
    }
    Discovery.Reach reach =
        new Discovery.Reach(Set.copyOf(paths)::contains, path -> true, sizes.rows());
    paths.addAll(Discovery.below(hint.path(), files, lake, reach, workers).tables());
    // The rest of a very large folder is left to the passes, which share their work out.
    return workers.map(
        paths.stream().limit(sizes.rows()).toList(),
        path -> tracker.track(lake.name(), path, ReadMode.NEXT_COMMITS));
  }

  /**
   * Reads the lake's tables that some pattern may match, unless they are known. Throws if some may
   * have been missed.
   */
  public List<TableTracker.ReadResult> findNew(
      LakeConfig lake, Collection<Glob> patterns, Facts known) {
    LakeFiles files = lakes.files(lake.name());
    Predicate<String> isKnown =
        path ->
            Optional.ofNullable(known.tables().get(AssetIds.ofTable(lake.name(), path)))
                .filter(table -> table.path().equals(path))
                .isPresent();
    Predicate<String> mayMatch =
        path ->
            Stream.of(TableLayout.folders(path), TableLayout.shortFolders(path))
                .map(folders -> AssetIds.of(lake.name(), folders))
                .anyMatch(id -> patterns.stream().anyMatch(glob -> glob.mayMatchFrom(id)));
    Discovery.Found found =
        Discovery.below(
            Discovery.tablesFolder(files),
            files,
            lake,
            new Discovery.Reach(isKnown, mayMatch, Integer.MAX_VALUE),
            workers);
    if (!found.warnings().isEmpty()) {
      throw StorageException.unavailable(found.warnings().get(0), null);
    }
    return workers.map(
        found.tables().stream().filter(isKnown.negate()).toList(),
        path -> tracker.track(lake.name(), path, ReadMode.NEXT_COMMITS));
  }

  /**
   * Discovery looks neither beside a Tables folder nor inside a table, so an event must not add a
   * table from there.
   */
  private static boolean isWhereTablesAre(LakeFiles files, String path) {
    if (!TableLayout.isInTables(path) && files.isFolder(TableLayout.TABLES)) {
      return false;
    }
    for (int slash = path.indexOf('/'); slash > 0; slash = path.indexOf('/', slash + 1)) {
      String parent = path.substring(0, slash);
      if (!parent.equals(TableLayout.TABLES) && files.isFolder(TableLayout.logOf(parent))) {
        return false;
      }
    }
    return true;
  }
}
