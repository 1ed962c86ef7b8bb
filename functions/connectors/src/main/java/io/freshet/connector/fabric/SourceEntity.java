package io.freshet.connector.fabric;

import com.fasterxml.jackson.databind.JsonNode;
import io.freshet.core.model.asset.AssetIds;
import io.freshet.core.model.common.Texts;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A source as Fabric names it. Only {@code tableName} is a documented key, so the rest is gathered
 * tolerantly.
 *
 * @param items names or GUIDs of the lakehouse
 * @param workspaces names or GUIDs of its workspace
 * @param loose values under unknown keys, which are matched by value alone
 */
record SourceEntity(
    String table,
    @Nullable String schema,
    List<String> items,
    List<String> workspaces,
    List<String> loose) {

  private static final Pattern TABLE = Pattern.compile("tablename");
  private static final Pattern SCHEMA = Pattern.compile("schema(name)?");
  private static final Pattern ITEM =
      Pattern.compile("(artifact|item|lakehouse)(name|displayname|id|guid|objectid)?");
  private static final Pattern WORKSPACE =
      Pattern.compile("workspace(name|displayname|id|guid|objectid)?");
  private static final Pattern NOT_A_LETTER = Pattern.compile("[^a-z]");
  private static final Set<String> GENERIC = Set.of("name", "displayname", "id", "guid");

  /** Reads one entry of {@code fabric.source.entities}. Empty if it names no table. */
  static Optional<SourceEntity> of(JsonNode entry) {
    List<Map.Entry<String, String>> values = new ArrayList<>();
    flatten("", entry, values);
    Set<String> tables = new LinkedHashSet<>();
    String schema = null;
    List<String> items = new ArrayList<>();
    List<String> workspaces = new ArrayList<>();
    List<String> loose = new ArrayList<>();
    for (Map.Entry<String, String> pair : values) {
      String key = pair.getKey();
      String value = pair.getValue();
      if (TABLE.matcher(key).matches()) {
        tables.add(value);
      } else if (SCHEMA.matcher(key).matches()) {
        schema = value;
      } else if (ITEM.matcher(key).matches()) {
        items.add(value);
      } else if (WORKSPACE.matcher(key).matches()) {
        workspaces.add(value);
      } else if (key.equals("namespace") && AssetIds.split(value).size() == 3) {
        List<String> parts = AssetIds.split(value);
        workspaces.add(parts.get(0));
        items.add(parts.get(1));
        schema = parts.get(2);
      } else if (key.equals("namespace")) {
        // Two parts could be workspace and item, or item and schema.
        loose.addAll(AssetIds.split(value));
      } else {
        loose.add(value);
      }
    }
    return tables.size() == 1
        ? Optional.of(new SourceEntity(tables.iterator().next(), schema, items, workspaces, loose))
        : Optional.empty();
  }

  private static void flatten(String key, JsonNode node, List<Map.Entry<String, String>> values) {
    if (node.isObject()) {
      for (Map.Entry<String, JsonNode> field : node.properties()) {
        String name = NOT_A_LETTER.matcher(Texts.fold(field.getKey())).replaceAll("");
        flatten(GENERIC.contains(name) ? key + name : name, field.getValue(), values);
      }
    } else if (node.isArray()) {
      node.forEach(element -> flatten(key, element, values));
    } else if (node.isTextual() && !node.asText().isBlank()) {
      values.add(Map.entry(key, node.asText()));
    }
  }

  /** The name as Fabric gave it, in the form of an id. */
  String spelled() {
    List<String> parts = new ArrayList<>();
    workspaces.stream().findFirst().ifPresent(parts::add);
    items.stream().findFirst().ifPresent(parts::add);
    if (schema != null) {
      parts.add(schema);
    }
    parts.add(table);
    return AssetIds.join(parts);
  }
}
