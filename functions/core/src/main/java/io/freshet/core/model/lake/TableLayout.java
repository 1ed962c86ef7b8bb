package io.freshet.core.model.lake;

import java.util.List;
import java.util.stream.Stream;

/** Which folders of a lake can be tables. Discovery and events follow the same rules. */
public final class TableLayout {
  public static final String TABLES = "Tables";
  public static final String LOG = "_delta_log";

  private static final String LAKEHOUSE = ".Lakehouse";
  private static final int MAX_DEPTH = 10;

  /** Azure Storage's own limit. */
  private static final int MAX_PATH_LENGTH = 1_024;

  private TableLayout() {}

  public static boolean isInTables(String path) {
    return path.equals(TABLES) || path.startsWith(TABLES + "/");
  }

  /** The lakehouse folder that a path is in, if the lake is a workspace. Otherwise it is empty. */
  public static String lakehouseOf(String path) {
    int slash = path.indexOf('/');
    int end = slash < 0 ? path.length() : slash;
    return end > LAKEHOUSE.length()
            && path.regionMatches(true, end - LAKEHOUSE.length(), LAKEHOUSE, 0, LAKEHOUSE.length())
        ? path.substring(0, end)
        : "";
  }

  /**
   * Like {@link #lakehouseOf}, for warehouses, SQL databases and mirrors too. Any folder may be
   * named like {@code data.warehouse}, so only one with the path in its {@code Tables} is taken for
   * an item.
   */
  public static String itemOf(String path) {
    int slash = path.indexOf('/');
    return slash > 0
            && path.startsWith(TABLES, slash + 1)
            && isInTables(path.substring(slash + 1))
            && FabricItems.nameOf(path.substring(0, slash)).isPresent()
        ? path.substring(0, slash)
        : lakehouseOf(path);
  }

  /** The parts of a table's id. Only a lakehouse loses its suffix, so same-named items differ. */
  public static List<String> folders(String path) {
    return folders(path, lakehouseOf(path));
  }

  /** The parts of a table's name in Fabric, without any item's suffix or {@code Tables}. */
  public static List<String> shortFolders(String path) {
    return folders(path, itemOf(path));
  }

  private static List<String> folders(String path, String item) {
    List<String> parts = path.isEmpty() ? List.of() : List.of(path.split("/", -1));
    if (item.isEmpty()) {
      return isInTables(path) ? parts.subList(1, parts.size()) : parts;
    }
    return Stream.concat(
            Stream.of(item.substring(0, item.lastIndexOf('.'))), parts.stream().skip(2))
        .toList();
  }

  public static String logOf(String path) {
    return LakeAddress.join(path, LOG);
  }

  /** Whether a folder can be a table, going by its path alone. */
  public static boolean canBeTable(String path) {
    List<String> folders = folders(path);
    String lakehouse = lakehouseOf(path);
    return path.length() <= MAX_PATH_LENGTH
        && path.codePoints().noneMatch(c -> c == 0 || Character.getType(c) == Character.SURROGATE)
        && folders.size() <= MAX_DEPTH
        && (lakehouse.isEmpty()
            || isInTables(path.substring(Math.min(path.length(), lakehouse.length() + 1))))
        && folders.stream()
            .noneMatch(name -> name.isEmpty() || name.startsWith(".") || name.equals(LOG))
        && folders.stream()
            .limit(Math.max(0, folders.size() - 1))
            .noneMatch(TableLayout::holdsOnlyData);
  }

  /** Whether to look inside a folder that is not a table. */
  public static boolean canHoldTables(String path) {
    return canBeTable(LakeAddress.join(path, "table"));
  }

  /** Partition folders and Spark's scratch folder hold data files, which are never listed. */
  private static boolean holdsOnlyData(String name) {
    return name.indexOf('=') > 0 || name.equals("_temporary");
  }
}
