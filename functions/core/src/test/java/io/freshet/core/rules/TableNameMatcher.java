package io.freshet.core.rules;

import com.fasterxml.jackson.databind.JsonNode;
import io.freshet.core.model.asset.AssetIds;
import io.freshet.core.model.facts.Facts;
import io.freshet.core.model.facts.SourceMatcher;
import java.util.List;

/** Stands in for a connector's matcher. An entity means every table with its {@code tableName}. */
public final class TableNameMatcher implements SourceMatcher {
  @Override
  public boolean namesOneTable(JsonNode entity) {
    return entity.has("tableName");
  }

  @Override
  public Index index(Facts facts) {
    return (view, entity) -> {
      String name = entity.path("tableName").asText();
      List<String> ids =
          facts.tables().keySet().stream().filter(id -> AssetIds.name(id).equals(name)).toList();
      return new Match(name, ids, ids, null);
    };
  }
}
