package io.freshet.connector.fabric;

import static io.freshet.core.model.lake.FabricItems.isGuid;

import io.freshet.core.model.common.Texts;
import io.freshet.core.model.config.LakeConfig;
import io.freshet.core.model.facts.Facts;
import io.freshet.core.model.facts.LakeLinks;
import io.freshet.core.model.lake.FabricItems;
import io.freshet.core.model.lake.LakeAddress;
import java.util.HashSet;
import java.util.Set;

/** The names and GUIDs by which lineage can refer to a lakehouse, in lower case. */
record LakehouseNames(Set<String> items, Set<String> workspaces) {

  /** Takes the lakehouse's folder if the lake is a whole workspace, and otherwise an empty one. */
  static LakehouseNames of(String lakeName, String lakehouse, Facts facts) {
    LakeConfig lake = facts.config().lake(lakeName).orElseThrow();
    Set<String> items = new HashSet<>();
    Set<String> workspaces = new HashSet<>();
    items.add(fold(lakehouse.isEmpty() ? lake.name() : lakehouse));
    if (lakehouse.isEmpty()) {
      lake.otherNames().forEach(name -> items.add(fold(name)));
    }
    for (LakeLinks.Link link : facts.fabricInfoOf(lakeName).links().namesWith(lake)) {
      LakeAddress address = link.address();
      if (link.path().equalsIgnoreCase(lakehouse)) {
        items.add(fold(address.lastName()));
      }
      if (address.kind() == LakeAddress.Kind.ONE_LAKE) {
        workspaces.add(fold(address.container()));
      }
    }
    return new LakehouseNames(items, workspaces);
  }

  private static String fold(String name) {
    return Texts.fold(FabricItems.nameOf(name).orElse(name));
  }

  boolean isItem(String name) {
    return items.contains(fold(name));
  }

  boolean isWorkspace(String name) {
    return workspaces.contains(fold(name));
  }

  /** Whether it is in another workspace. A name is compared with names, and a GUID with GUIDs. */
  boolean isOutside(String workspace) {
    return !isWorkspace(workspace)
        && workspaces.stream().anyMatch(own -> isGuid(own) == isGuid(workspace));
  }

  /** Whether it is known by another GUID. Names can repeat, and GUIDs cannot. */
  boolean isOtherThan(String item) {
    return isGuid(item) && !isItem(item) && items.stream().anyMatch(FabricItems::isGuid);
  }
}
