package io.freshet.core.store;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.TextNode;
import io.freshet.core.model.asset.AssetIds;
import io.freshet.core.model.common.Json;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;

/**
 * Finds and replaces the asset ids in a reported list of sources. Fabric's source entities name
 * lakehouses and not lakes, so they are left as they are.
 */
final class SourceIds {
  private SourceIds() {}

  /** The names of the lakes that the ids start with. */
  static List<String> lakesIn(String json) {
    return entries(parse(json)).stream()
        .flatMap(JsonNode::valueStream)
        .filter(JsonNode::isTextual)
        .map(id -> AssetIds.lake(id.asText()))
        .distinct()
        .toList();
  }

  static String replace(String json, UnaryOperator<String> change) {
    JsonNode list = parse(json);
    entries(list)
        .ifPresent(
            entries -> {
              for (int i = 0; i < entries.size(); i++) {
                if (entries.get(i).isTextual()) {
                  entries.set(i, TextNode.valueOf(change.apply(entries.get(i).asText())));
                }
              }
            });
    return list.toString();
  }

  private static JsonNode parse(String json) {
    return Json.parse("A reported list of sources", json);
  }

  /** The array may be wrapped in an object with one key. */
  private static Optional<ArrayNode> entries(JsonNode list) {
    JsonNode inner = list.isObject() && list.size() == 1 ? list.elements().next() : list;
    return inner instanceof ArrayNode array ? Optional.of(array) : Optional.empty();
  }
}
