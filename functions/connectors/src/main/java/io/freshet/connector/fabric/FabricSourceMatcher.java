package io.freshet.connector.fabric;

import com.fasterxml.jackson.databind.JsonNode;
import io.freshet.core.model.facts.Facts;
import io.freshet.core.model.facts.SourceMatcher;

/** Matches the entries of {@code fabric.source.entities} to tables. It makes no call to Fabric. */
public final class FabricSourceMatcher implements SourceMatcher {
  @Override
  public boolean namesOneTable(JsonNode entity) {
    return SourceEntity.of(entity).isPresent();
  }

  @Override
  public Index index(Facts facts) {
    return new SourceResolver(facts);
  }
}
