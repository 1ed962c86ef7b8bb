package io.freshet.core.rules.lineage;

import com.fasterxml.jackson.databind.JsonNode;
import io.freshet.core.model.common.FreshetException;
import io.freshet.core.model.common.Json;
import io.freshet.core.model.facts.SourceMatcher;
import java.util.List;

/** Reads a view's sources from JSON. Each is an asset id or a source entity. */
public final class SourceList {
  /** The most characters that one view's list may have. */
  public static final int MAX_LENGTH = 100_000;

  private SourceList() {}

  /** Throws if it is not such a list, with a message that starts with {@code what}. */
  public static List<JsonNode> parse(String what, String json, SourceMatcher matcher) {
    JsonNode list = Json.parse(what, json);
    if (list.isObject() && list.size() == 1 && list.elements().next().isArray()) {
      list = list.elements().next();
    } else if (list.isObject() && matcher.namesOneTable(list)) {
      return List.of(list);
    } else if (!list.isArray()) {
      throw new FreshetException(what + " is not a JSON array of sources.");
    }
    for (JsonNode entry : list) {
      boolean id = entry.isTextual() && !entry.asText().isBlank();
      if (!id && !(entry.isObject() && matcher.namesOneTable(entry))) {
        throw new FreshetException(
            what + " has an entry that is neither an asset id nor an object with one tableName.");
      }
    }
    return list.valueStream().toList();
  }
}
