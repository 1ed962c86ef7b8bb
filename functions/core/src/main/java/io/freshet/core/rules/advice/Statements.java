package io.freshet.core.rules.advice;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.freshet.core.model.asset.AssetIds;
import io.freshet.core.model.asset.AssetKind;
import io.freshet.core.model.config.LakeConfig;
import io.freshet.core.model.facts.Facts;
import io.freshet.core.model.facts.TableFacts;
import io.freshet.core.model.facts.Traits;
import io.freshet.core.model.lake.LakeAddress;
import io.freshet.core.model.lake.TableLayout;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Writes the Spark SQL of each fix. Every name is quoted, so that none can end a statement. */
final class Statements {
  private static final String REPLACE_VIEW = "CREATE OR REPLACE MATERIALIZED LAKE VIEW ";

  private final Facts facts;
  private final Map<String, String> catalogIds = new HashMap<>();

  Statements(Facts facts) {
    this.facts = facts;
    facts.aliases().forEach((alias, id) -> catalogIds.put(id, alias));
  }

  /** A materialized lake view gets its properties only by being created again. */
  String enable(String id, List<String> features, boolean isLakeView) {
    String list = features.stream().map(name -> "'" + name + "' = 'true'").collect(joining(", "));
    return isLakeView
        ? "%s%s <its other clauses> TBLPROPERTIES (%s, <its other properties>) AS <its query>;"
            .formatted(REPLACE_VIEW, nameOf(id), list)
        : "ALTER TABLE " + nameOf(id) + " SET TBLPROPERTIES (" + list + ");";
  }

  String addRefreshHints(List<String> views) {
    String rest =
        " <its (CONSTRAINT ...) group, if any> (REFRESH_HINT row_key UNIQUE (<key columns>)) <its"
            + " other clauses> AS <its query>;";
    return "SET spark.materialized.lake.views.dv.auto.create.enabled = true;\n"
        + views.stream().map(view -> REPLACE_VIEW + nameOf(view) + rest).collect(joining("\n"));
  }

  String dropRowFilter(String id) {
    return "ALTER TABLE " + nameOf(id) + " DROP ROW FILTER;";
  }

  String dropMask(String id, String column) {
    return "ALTER TABLE " + nameOf(id) + " ALTER COLUMN " + quote(column) + " DROP MASK;";
  }

  String castToDecimal(Traits.FloatSum sum) {
    return sum.function() + "(CAST(" + quote(sum.column()) + " AS DECIMAL(38, 6)))";
  }

  String dropSchedule(String id, AssetKind kind) {
    String type = kind == AssetKind.STREAMING_TABLE ? "STREAMING TABLE " : "MATERIALIZED VIEW ";
    return "ALTER " + type + nameOf(id) + " DROP SCHEDULE;";
  }

  String explain(String id) {
    return "EXPLAIN CREATE MATERIALIZED VIEW " + nameOf(id) + " AS <its query>;";
  }

  /** The id by which a catalog knows a lake's table, and otherwise its own. */
  String catalogId(String id) {
    return catalogIds.getOrDefault(id, id);
  }

  /** Names an asset as its catalog or its lakehouse does, or else by its folder. */
  private String nameOf(String id) {
    TableFacts table = requireNonNull(facts.tables().get(id));
    LakeConfig lake = facts.config().lake(table.lake()).orElse(null);
    if (lake == null
        || catalogIds.containsKey(id)
        || TableLayout.isInTables(table.path())
        || !TableLayout.itemOf(table.path()).isEmpty()) {
      return AssetIds.split(catalogId(id)).stream()
          .skip(1)
          .map(Statements::quote)
          .collect(joining("."));
    }
    LakeAddress at = lake.address().child(table.path());
    if (at.kind() == LakeAddress.Kind.FOLDER) {
      return "delta." + quote(at.path());
    }
    String host = at.endpoint().replaceFirst("^https?://", "").replace(".blob.", ".dfs.");
    return "delta." + quote("abfss://" + at.container() + "@" + host + "/" + at.path());
  }

  private static String quote(String identifier) {
    return "`" + identifier.replace("`", "``") + "`";
  }
}
