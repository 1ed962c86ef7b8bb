package io.freshet.core.rules.lineage;

import com.fasterxml.jackson.databind.JsonNode;
import io.freshet.core.model.common.FreshetException;
import io.freshet.core.model.common.Json;
import java.util.ArrayList;
import java.util.List;

/** A JSON list of sources: asset ids, or Fabric's source entities. */
public final class SourceList {
  /** The most characters that one view's list may have. */
  public static final int MAX_LENGTH = 100_000;

  private SourceList() {}

  /**
   * The entries, each an id or an object that names one table. The error starts with {@code what}.
   */
  public static List<JsonNode> parse(String what, String json) {
    List<JsonNode> entries = new ArrayList<>();
    collect(what, Json.parse(what, json), entries);
    return entries;
  }

  private static void collect(String what, JsonNode node, List<JsonNode> entries) {
    if (node.isObject() && node.size() == 1 && node.elements().next().isArray()) {
      collect(what, node.elements().next(), entries);
    } else if (node.isObject() && SourceName.of(node).isPresent()) {
      entries.add(node);
    } else if (node.isArray()) {
      for (JsonNode entry : node) {
        boolean id = entry.isTextual() && !entry.asText().isBlank();
        if (!id && !(entry.isObject() && SourceName.of(entry).isPresent())) {
          throw new FreshetException(
              what + " has an entry that is neither an asset id nor an object with one tableName.");
        }
        entries.add(entry);
      }
    } else {
      throw new FreshetException(what + " is not a JSON array of sources.");
    }
  }
}
