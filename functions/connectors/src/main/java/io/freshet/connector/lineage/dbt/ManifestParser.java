package io.freshet.connector.lineage.dbt;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.freshet.core.model.asset.AssetIds;
import io.freshet.core.model.common.FreshetException;
import io.freshet.core.model.common.Json;
import io.freshet.core.model.common.Words;
import io.freshet.core.model.config.Rule;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Reads a manifest as a stream, and keeps only the few fields of each node that lineage needs. Most
 * of the file is SQL and docs.
 */
final class ManifestParser {
  private static final int OLDEST_VERSION = 7;
  private static final Pattern SCHEMA =
      Pattern.compile(".*/dbt/([a-z-]+)/v(\\d{1,4})(?:\\.json|/.*)?");
  private static final Set<String> KEPT =
      Set.of(
          "resource_type",
          "database",
          "schema",
          "name",
          "alias",
          "identifier",
          "depends_on",
          "config",
          "meta",
          "source_meta",
          "freshness");

  /** Python writes NaN and Infinity as they are, wherever a project has one in its settings. */
  private static final ObjectMapper MAPPER =
      JsonMapper.builder().enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS).build();

  /**
   * A source, seed, snapshot or model.
   *
   * @param parents the unique ids of the nodes that it reads
   * @param holdsRows false for a view or an ephemeral model
   */
  record Entry(String name, List<String> parents, boolean holdsRows, Rule.Defaults defaults) {}

  private ManifestParser() {}

  /** The enabled nodes, by unique id. */
  static Map<String, Entry> parse(InputStream in) throws IOException {
    Map<String, Entry> entries = new LinkedHashMap<>();
    String schema = "";
    boolean hasNodes = false;
    try (JsonParser parser = MAPPER.createParser(in)) {
      for (boolean isObject = parser.nextToken() == JsonToken.START_OBJECT;
          isObject && parser.nextToken() == JsonToken.FIELD_NAME; ) {
        String field = parser.currentName();
        boolean holdsFields = parser.nextToken() == JsonToken.START_OBJECT;
        if (holdsFields && field.equals("metadata")) {
          schema =
              fieldsOf(parser, Set.of("dbt_schema_version")).path("dbt_schema_version").asText();
          requireReadable(schema);
        } else if (holdsFields && (field.equals("nodes") || field.equals("sources"))) {
          hasNodes |= field.equals("nodes");
          addNodes(parser, entries);
        } else {
          parser.skipChildren();
        }
      }
    }
    requireReadable(hasNodes ? schema : "");
    return entries;
  }

  private static void requireReadable(String schema) {
    Matcher named = SCHEMA.matcher(schema);
    if (!named.matches() || !named.group(1).equals("manifest")) {
      throw new FreshetException(
          (named.matches()
                  ? "It is dbt's " + named.group(1) + " file, and not a manifest."
                  : "It is not a dbt manifest.")
              + " Name the manifest.json that dbt writes to its target folder.");
    }
    if (Integer.parseInt(named.group(2)) < OLDEST_VERSION) {
      throw new FreshetException(
          "It has version "
              + named.group(2)
              + ", and Freshet reads 7 and later. Write it with dbt 1.3 or later.");
    }
  }

  private static void addNodes(JsonParser parser, Map<String, Entry> entries) throws IOException {
    while (parser.nextToken() == JsonToken.FIELD_NAME) {
      String id = parser.currentName();
      if (parser.nextToken() != JsonToken.START_OBJECT) {
        throw new FreshetException(
            "Its node "
                + Words.quote(id)
                + " is not a JSON object. Write it again with dbt parse.");
      }
      JsonNode node = fieldsOf(parser, KEPT);
      if (isRelation(node.path("resource_type").asText())
          && node.at("/config/enabled").asBoolean(true)) {
        entries.put(id, entryOf(id, node));
      }
    }
  }

  static boolean isRelation(String resourceType) {
    return Set.of("model", "seed", "snapshot", "source").contains(resourceType);
  }

  private static JsonNode fieldsOf(JsonParser parser, Set<String> wanted) throws IOException {
    ObjectNode fields = Json.object();
    while (parser.nextToken() == JsonToken.FIELD_NAME) {
      String name = parser.currentName();
      parser.nextToken();
      if (wanted.contains(name)) {
        fields.set(name, MAPPER.readTree(parser));
      } else {
        parser.skipChildren();
      }
    }
    return fields;
  }

  private static Entry entryOf(String id, JsonNode node) {
    Optional<String> table = firstText(node, "/identifier", "/alias", "/name");
    Optional<String> schema = firstText(node, "/schema");
    Optional<String> database = firstText(node, "/database");
    boolean holdsRows =
        !Set.of("view", "ephemeral", "metric_view")
            .contains(node.at("/config/materialized").asText());
    if (holdsRows && (table.isEmpty() || schema.isEmpty())) {
      throw new FreshetException(
          "Its node "
              + Words.quote(id)
              + " has no schema or no name. Write it again with dbt parse.");
    }
    // Projects quote a name themselves where their adapter would not.
    List<String> parts =
        Stream.of(
                database.flatMap(any -> firstText(node, "/config/workspace_name")),
                database,
                schema,
                table)
            .flatMap(Optional::stream)
            .map(part -> part.replaceFirst("(?s)^[`\"\\[](.+)[`\"\\]]$", "$1"))
            .toList();
    String owner =
        firstText(
                node,
                "/config/meta/owner",
                "/meta/owner",
                "/config/meta/owner/name",
                "/meta/owner/name",
                "/source_meta/owner")
            .orElse(null);
    return new Entry(
        Words.cut(AssetIds.join(parts), AssetIds.MAX_LENGTH),
        node.at("/depends_on/nodes").valueStream().map(JsonNode::asText).toList(),
        holdsRows,
        new Rule.Defaults(maxAge(node), owner == null ? null : Words.cut(owner, 200)));
  }

  private static Optional<String> firstText(JsonNode node, String... pointers) {
    return Stream.of(pointers)
        .map(node::at)
        .filter(JsonNode::isTextual)
        .map(JsonNode::asText)
        .filter(text -> !text.isBlank())
        .findFirst();
  }

  /** A source with no limit has a null count and period. */
  private static @Nullable Duration maxAge(JsonNode node) {
    JsonNode limit =
        node.at(node.has("freshness") ? "/freshness/error_after" : "/config/freshness/error_after");
    Duration period =
        Map.of(
                "minute",
                Duration.ofMinutes(1),
                "hour",
                Duration.ofHours(1),
                "day",
                Duration.ofDays(1))
            .get(limit.path("period").asText());
    long count = limit.path("count").asLong();
    return period == null || count <= 0
        ? null
        : Collections.min(
            List.of(
                period.multipliedBy(Math.min(count, Integer.MAX_VALUE)), Duration.ofDays(3_650)));
  }
}
