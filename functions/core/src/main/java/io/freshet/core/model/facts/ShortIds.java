package io.freshet.core.model.facts;

import io.freshet.core.model.asset.AssetIds;
import io.freshet.core.model.common.Texts;
import io.freshet.core.model.lake.FabricItems;
import io.freshet.core.model.lake.TableLayout;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The second ids, without a suffix or {@code Tables}, of the tables of warehouses and the like. */
final class ShortIds {
  private ShortIds() {}

  /**
   * Each with the table's own id. An item has none if another has its name, even one with no table
   * just now.
   */
  static Map<String, String> of(Facts facts) {
    Map<String, String> ids = new HashMap<>();
    Map<String, List<String>> namesByLake = new HashMap<>();
    facts
        .tables()
        .forEach(
            (id, table) -> {
              String item = TableLayout.itemOf(table.path());
              if (!item.equals(TableLayout.lakehouseOf(table.path()))
                  && Collections.frequency(
                          namesByLake.computeIfAbsent(
                              table.lake(), lake -> itemNames(facts.fabricInfoOf(lake))),
                          nameOf(item))
                      == 1) {
                ids.put(AssetIds.of(table.lake(), TableLayout.shortFolders(table.path())), id);
              }
            });
    return ids;
  }

  /** As Fabric lists them, so a lake that is only a folder has none. */
  private static List<String> itemNames(FabricLakeInfo notes) {
    return notes.links().names().stream()
        .map(LakeLinks.Link::path)
        .distinct()
        .map(ShortIds::nameOf)
        .toList();
  }

  private static String nameOf(String folder) {
    return Texts.fold(FabricItems.nameOf(folder).orElse(folder));
  }
}
