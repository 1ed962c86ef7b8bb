package io.freshet.flows;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.freshet.core.model.common.Json;
import io.freshet.testkit.ApiDescription;
import io.freshet.testkit.Connector;
import io.freshet.testkit.JsonFiles;
import io.freshet.testkit.Schemas;
import io.freshet.testkit.Shared;
import java.util.Map;
import java.util.TreeMap;
import java.util.TreeSet;
import org.junit.jupiter.api.Test;

/** The schemas that flows read are derived from openapi.json. {@code -Dregenerate} writes them. */
class FlowSchemasTest {
  private static final String PARSE_JSON = "infra/power-automate/parse-json/";

  /** The keywords that each reader gets, and what it calls them. */
  private static final Map<String, String> IN_CONNECTOR =
      Map.of(
          "title",
          "x-ms-summary",
          "description",
          "description",
          "format",
          "format",
          "required",
          "required");

  private static final Map<String, String> IN_PARSE_JSON =
      Map.of("title", "title", "required", "required");

  @Test
  void theConnectorsDefinitionsAreCurrent() {
    ObjectNode connector = Connector.DEFINITION.deepCopy();
    ObjectNode definitions = connector.putObject("definitions");
    for (String ref : new TreeSet<>(connector.path("paths").findValuesAsText("$ref"))) {
      if (ref.startsWith("#/definitions/")) {
        String name = ref.substring("#/definitions/".length());
        definitions.set(name, forFlows(ApiDescription.schema(name), IN_CONNECTOR));
      }
    }

    assertCurrent(Connector.FILE, connector);
  }

  @Test
  void theParseJsonSchemasAreCurrent() {
    Map<String, JsonNode> schemas = new TreeMap<>();
    Map.of(
            "staleness", "/staleness",
            "lineage", "/lineage",
            "refresh-plan", "/refresh-plan",
            "gates", "/gates",
            "gate", "/gates/{name}",
            "changes", "/changes",
            "incidents", "/incidents",
            "health", "/health")
        .forEach(
            (name, path) ->
                schemas.put(
                    name + ".json",
                    ApiDescription.operation("GET", ApiDescription.PREFIX + path).answer()));
    schemas.put("notification.json", ApiDescription.schema("Notification"));

    schemas.forEach(
        (file, schema) -> assertCurrent(PARSE_JSON + file, forFlows(schema, IN_PARSE_JSON)));
    assertThat(Shared.ROOT.resolve(PARSE_JSON).toFile().list())
        .containsExactlyInAnyOrderElementsOf(schemas.keySet());
  }

  private static void assertCurrent(String file, JsonNode expected) {
    if (Boolean.getBoolean("regenerate")) {
      JsonFiles.write(file, expected);
    }
    assertThat(JsonFiles.read(file).equals(expected))
        .as("whether %s matches openapi.json (run this test with -Dregenerate)", file)
        .isTrue();
  }

  /** A flow keeps its copy of a schema, so enums are left out: a new value would fail its runs. */
  private static ObjectNode forFlows(JsonNode inlined, Map<String, String> keywords) {
    ObjectNode schema = Schemas.merged(inlined);
    ObjectNode plain = Json.object().set("type", schema.required("type"));
    new TreeMap<>(keywords)
        .forEach(
            (from, to) -> {
              if (schema.has(from)) {
                plain.set(to, schema.get(from));
              }
            });
    schema
        .path("properties")
        .forEachEntry(
            (name, field) ->
                plain.withObjectProperty("properties").set(name, forFlows(field, keywords)));
    if (schema.has("items")) {
      plain.set("items", forFlows(schema.get("items"), keywords));
    }
    return plain;
  }
}
