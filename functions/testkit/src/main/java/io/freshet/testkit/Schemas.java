package io.freshet.testkit;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.networknt.schema.Schema;
import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SchemaRegistryConfig;
import com.networknt.schema.SpecificationVersion;
import io.freshet.core.model.common.Json;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Validates with JSON Schemas, and simplifies those of an OpenAPI document. Fetches nothing. */
public final class Schemas {
  private static final SchemaRegistry REGISTRY =
      SchemaRegistry.withDefaultDialect(
          SpecificationVersion.DRAFT_4,
          registry ->
              registry
                  .schemaLoader(loader -> loader.fetchRemoteResources(false))
                  .schemaRegistryConfig(
                      SchemaRegistryConfig.builder().formatAssertionsEnabled(true).build()));
  private static final Map<JsonNode, Schema> COMPILED = new ConcurrentHashMap<>();

  private Schemas() {}

  /** What is wrong with the value, or nothing. */
  public static List<String> errors(JsonNode schema, JsonNode value) {
    return COMPILED.computeIfAbsent(schema, REGISTRY::getSchema).validate(value).stream()
        .map(Object::toString)
        .toList();
  }

  /** What the node refers to in the document, or the node itself. */
  public static JsonNode resolve(JsonNode document, JsonNode node) {
    return node.has("$ref")
        ? resolve(document, document.requiredAt(node.get("$ref").asText().substring(1)))
        : node;
  }

  /**
   * A copy with no {@code $ref} and no {@code allOf}, in which each object lists all its fields.
   */
  public static ObjectNode inline(JsonNode document, JsonNode schema) {
    ObjectNode copy = resolve(document, schema).deepCopy();
    copy.path("properties")
        .properties()
        .forEach(field -> field.setValue(inline(document, field.getValue())));
    if (copy.has("items")) {
      copy.set("items", inline(document, copy.get("items")));
    }
    if (copy.get("anyOf") instanceof ArrayNode choices) {
      for (int i = 0; i < choices.size(); i++) {
        choices.set(i, inline(document, choices.get(i)));
      }
    }
    if (copy.remove("allOf") instanceof ArrayNode parts) {
      copy.put("type", "object");
      for (JsonNode part : parts) {
        ObjectNode whole = inline(document, part);
        whole.path("required").forEach(name -> copy.withArrayProperty("required").add(name));
        copy.withObjectProperty("properties").setAll(whole.withObjectProperty("properties"));
      }
    }
    return copy;
  }

  /** Takes an inlined schema, and gives a copy that refuses the fields that it does not list. */
  public static ObjectNode closed(JsonNode schema) {
    ObjectNode copy = schema.deepCopy();
    close(copy);
    return copy;
  }

  private static void close(JsonNode schema) {
    if (schema instanceof ObjectNode node) {
      if (node.has("properties") && !node.has("additionalProperties")) {
        node.put("additionalProperties", false);
      }
      // Draft 4 has no format for a date alone.
      if (node.path("format").asText().equals("date")) {
        node.put("pattern", "^\\d{4}-\\d\\d-\\d\\d$");
      }
      node.path("properties").forEach(Schemas::close);
      node.path("anyOf").forEach(Schemas::close);
      close(node.path("items"));
    }
  }

  /**
   * Takes an inlined schema, and gives one with no {@code anyOf}, which flows cannot read. It has
   * the fields and enum values of every choice, and requires what they all require.
   */
  public static ObjectNode merged(JsonNode schema) {
    ObjectNode copy = schema.deepCopy();
    if (copy.remove("anyOf") instanceof ArrayNode choices) {
      ObjectNode own = Json.object().setAll(copy);
      copy.setAll(merged(choices.get(0)));
      choices.valueStream().skip(1).forEach(choice -> widen(copy, merged(choice)));
      copy.setAll(own);
    }
    copy.path("properties").properties().forEach(field -> field.setValue(merged(field.getValue())));
    if (copy.has("items")) {
      copy.set("items", merged(copy.get("items")));
    }
    return copy;
  }

  private static void widen(ObjectNode schema, ObjectNode choice) {
    if (!schema.path("type").equals(choice.path("type"))) {
      throw new IllegalArgumentException("A field has two types: " + schema + " and " + choice);
    }
    choice.path("enum").forEach(value -> schema.withArrayProperty("enum").add(value));
    choice
        .path("properties")
        .forEachEntry(
            (name, field) -> schema.withObjectProperty("properties").putIfAbsent(name, field));
    if (schema.get("required") instanceof ArrayNode required) {
      required.removeIf(name -> choice.path("required").valueStream().noneMatch(name::equals));
    }
  }
}
