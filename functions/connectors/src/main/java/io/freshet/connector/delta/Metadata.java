package io.freshet.connector.delta;

import com.fasterxml.jackson.databind.JsonNode;
import io.freshet.core.model.common.Json;
import io.freshet.core.model.facts.DateColumn;
import io.freshet.core.port.BrokenLogException;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/**
 * What we keep of a {@code metaData} action.
 *
 * @param schema as the log has it. It is never stored, so it is empty for metadata that comes from
 *     stored facts.
 */
record Metadata(
    String tableId,
    Map<String, String> properties,
    Map<String, String> partitionColumns,
    String schema) {
  private static final Set<String> DATE_TYPES =
      Set.of("date", "timestamp", "timestamp_ntz", "string", "integer", "long");

  /** This leaves room for the lineage of a view with hundreds of sources in one stored row. */
  private static final int MAX_CHARACTERS = 150_000;

  private static final String PHYSICAL_NAME = "delta.columnMapping.physicalName";

  Metadata {
    properties = new TreeMap<>(properties);
    if (size(properties) > MAX_CHARACTERS) {
      properties
          .keySet()
          .removeIf(key -> !key.startsWith("fabric.source.") && !key.startsWith("delta.enable"));
    }
    if (size(properties) > MAX_CHARACTERS) {
      throw new BrokenLogException(
          "Its lineage property is over the limit of "
              + MAX_CHARACTERS
              + " characters. Shorten it, or exclude the table.");
    }
  }

  static Metadata of(
      String tableId,
      Map<String, String> properties,
      List<String> partitionColumns,
      String schema) {
    Map<String, String> physicalNames = new TreeMap<>();
    partitionColumns.forEach(column -> physicalNames.put(column, column));
    if (!partitionColumns.isEmpty() && schema.contains(PHYSICAL_NAME)) {
      // With column mapping, commits name a partition column by an alias from the schema.
      for (JsonNode field : Json.parse("Its schema", schema).path("fields")) {
        String name = field.path("name").asText();
        physicalNames.replace(name, field.path("metadata").path(PHYSICAL_NAME).asText(name));
      }
    }
    return new Metadata(tableId, properties, physicalNames, schema);
  }

  DateColumn dateColumn(String name) {
    return Json.parse("Its schema", schema)
        .path("fields")
        .valueStream()
        .filter(
            field ->
                field.path("name").asText().equalsIgnoreCase(name)
                    && DATE_TYPES.contains(field.path("type").asText()))
        .map(
            field ->
                new DateColumn(
                    field.path("metadata").path(PHYSICAL_NAME).asText(field.path("name").asText()),
                    field.path("type").asText().equals("timestamp_ntz"),
                    null))
        .findFirst()
        .orElse(new DateColumn(null, false, null));
  }

  private static long size(Map<String, String> properties) {
    return properties.entrySet().stream()
        .mapToLong(property -> property.getKey().length() + property.getValue().length() + 6L)
        .sum();
  }
}
