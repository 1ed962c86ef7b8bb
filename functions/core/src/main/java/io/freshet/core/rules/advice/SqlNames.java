package io.freshet.core.rules.advice;

import io.freshet.core.model.asset.AssetIds;
import io.freshet.core.model.config.LakeConfig;
import io.freshet.core.model.facts.TableFacts;
import io.freshet.core.model.lake.LakeAddress;
import io.freshet.core.model.lake.TableLayout;
import io.freshet.core.rules.staleness.Assessment;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.Collectors;

/** Writes an asset's name as Spark SQL takes it, so that no name can end a statement. */
final class SqlNames {
  private final Assessment assessment;
  private final Map<String, String> catalogIds = new HashMap<>();

  SqlNames(Assessment assessment) {
    this.assessment = assessment;
    assessment.facts().aliases().forEach((alias, id) -> catalogIds.put(id, alias));
  }

  static String quote(String identifier) {
    return "`" + identifier.replace("`", "``") + "`";
  }

  /** The id by which a catalog knows a lake's table, and otherwise its own. */
  String catalogId(String id) {
    return catalogIds.getOrDefault(id, id);
  }

  /** By its catalog's name, by its name in its lakehouse, or else by its folder. */
  String of(String id) {
    TableFacts table = assessment.table(id).orElseThrow();
    LakeConfig lake = assessment.config().lake(table.lake()).orElse(null);
    if (lake != null
        && !catalogIds.containsKey(id)
        && !TableLayout.isInTables(table.path())
        && TableLayout.itemOf(table.path()).isEmpty()) {
      LakeAddress at = lake.address().child(table.path());
      return "delta."
          + quote(
              at.kind() == LakeAddress.Kind.FOLDER
                  ? at.path()
                  : "abfss://"
                      + at.container()
                      + "@"
                      + at.endpoint().replaceFirst("^https?://", "").replace(".blob.", ".dfs.")
                      + "/"
                      + at.path());
    }
    return AssetIds.split(catalogId(id)).stream()
        .skip(1)
        .map(SqlNames::quote)
        .collect(Collectors.joining("."));
  }
}
