package io.freshet.core.service.tracking;

import io.freshet.core.model.asset.AssetIds;
import io.freshet.core.model.common.StorageException;
import io.freshet.core.model.config.LakeConfig;
import io.freshet.core.model.lake.FabricItems;
import io.freshet.core.model.lake.LakeAddress;
import io.freshet.core.model.lake.TableLayout;
import io.freshet.core.port.LakeFiles;
import io.freshet.core.port.Workers;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;

/** Finds the tables below a folder. It never lists a table's own folder, where data files lie. */
public final class Discovery {
  /**
   * What a search found.
   *
   * @param warnings the folders that could not be searched, each with the cause
   * @param unvisited the folders that were left for another search
   */
  public record Found(Set<String> tables, List<String> warnings, List<String> unvisited) {
    static Found of(Set<String> tables) {
      return new Found(tables, List.of(), List.of());
    }
  }

  /**
   * How far a search goes.
   *
   * @param known whether a folder is known to be a table, so that it costs no call
   * @param wanted whether a folder is worth a look
   * @param widest it stops at a level that has more unknown folders than this
   */
  public record Reach(Predicate<String> known, Predicate<String> wanted, int widest) {
    public static Reach beyond(Predicate<String> known) {
      return new Reach(known, path -> true, Integer.MAX_VALUE);
    }
  }

  static final int MOST_WARNINGS = 20;

  private final LakeFiles files;
  private final LakeConfig lake;
  private final Reach reach;
  private final Set<String> tables = ConcurrentHashMap.newKeySet();
  private final Set<String> warnings = ConcurrentHashMap.newKeySet();

  private Discovery(LakeFiles files, LakeConfig lake, Reach reach) {
    this.files = files;
    this.lake = lake;
    this.reach = reach;
  }

  /** Searches from a folder down. It throws if that folder cannot be read. */
  public static Found below(
      String folder, LakeFiles files, LakeConfig lake, Reach reach, Workers workers) {
    Discovery search = new Discovery(files, lake, reach);
    return search.descend(
        search.unknownOf(List.of(folder)).isEmpty() ? List.of() : search.visit(folder), workers);
  }

  /** Goes on with the folders that another search left. */
  static Found resume(
      List<String> unvisited, LakeFiles files, LakeConfig lake, Reach reach, Workers workers) {
    Discovery search = new Discovery(files, lake, reach);
    return search.descend(search.visitAll(unvisited, workers), workers);
  }

  private Found descend(List<String> folders, Workers workers) {
    List<String> level = unknownOf(folders);
    while (!level.isEmpty() && level.size() <= reach.widest()) {
      level = unknownOf(visitAll(level, workers));
    }
    return new Found(
        new TreeSet<>(tables), warnings.stream().sorted().limit(MOST_WARNINGS).toList(), level);
  }

  /** Notes the folders that are known tables, and returns those that must be visited. */
  private List<String> unknownOf(List<String> folders) {
    List<String> unknown = new ArrayList<>();
    for (String folder : folders.stream().filter(reach.wanted()).toList()) {
      if (reach.known().test(folder)) {
        add(folder);
      } else {
        unknown.add(folder);
      }
    }
    return unknown;
  }

  private List<String> visitAll(List<String> level, Workers workers) {
    return workers.map(level, this::visitOrWarn).stream().flatMap(List::stream).toList();
  }

  /**
   * Tells an outage from a lake whose tables were dropped. An unmounted share or a wrong address
   * answers "absent" to everything, so the folder that holds the tables must still be there.
   */
  static void requireReachable(LakeFiles files, boolean hadTablesFolder) {
    if (hadTablesFolder ? !files.isFolder(TableLayout.TABLES) : files.list("", "").isEmpty()) {
      throw StorageException.unavailable(
          (hadTablesFolder ? "The lake's Tables folder is missing" : "The lake's folder is empty")
              + ", so its tables are taken to be out of reach and not dropped. Check its address,"
              + " and that it is mounted.",
          null);
    }
  }

  /** An empty Tables folder is plausible after one table is dropped, but not after several. */
  static void requireSomeTables(LakeFiles files, BooleanSupplier hadSeveral) {
    if (files.isFolder(TableLayout.TABLES)
        && files.list(TableLayout.TABLES, "").isEmpty()
        && hadSeveral.getAsBoolean()) {
      throw StorageException.unavailable(
          "The lake's Tables folder is empty, so its tables are taken to be out of reach and not"
              + " dropped. Check that it is mounted.",
          null);
    }
  }

  private List<String> visitOrWarn(String folder) {
    try {
      return visit(folder);
    } catch (StorageException e) {
      if (!e.isRefusal()) {
        warnings.add(
            "Tables in " + lake.name() + ":" + folder + " may be missing. " + e.getMessage());
      } else {
        // It may be a table. As one, it shows as unknown with the cause, and can be excluded.
        add(folder);
      }
      return List.of();
    }
  }

  /** Notes the folder if it is a table, and otherwise returns the folders to visit next. */
  private List<String> visit(String folder) {
    if (files.isFolder(TableLayout.logOf(folder))) {
      add(folder);
      return List.of();
    }
    if (!TableLayout.canHoldTables(folder)) {
      return List.of();
    }
    return files.list(folder, "").stream()
        .filter(LakeFiles.Entry::folder)
        .map(entry -> LakeAddress.join(folder, entry.name()))
        .map(path -> isItem(path) ? path + "/" + TableLayout.TABLES : path)
        .filter(path -> !lake.isWorkspace() || !TableLayout.itemOf(path).isEmpty())
        .filter(TableLayout::canBeTable)
        .toList();
  }

  private boolean isItem(String path) {
    return path.equals(TableLayout.lakehouseOf(path))
        || (lake.isWorkspace() && !path.contains("/") && FabricItems.nameOf(path).isPresent());
  }

  private void add(String path) {
    if (!lake.excludes(AssetIds.ofTable(lake.name(), path))) {
      tables.add(path);
    }
  }

  /** The folder that holds the lake's tables: {@code Tables} if there is one, else the root. */
  public static String tablesFolder(LakeFiles files) {
    return files.isFolder(TableLayout.TABLES) ? TableLayout.TABLES : "";
  }
}
