package io.freshet.infra;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.freshet.core.model.common.Json;
import java.net.URLDecoder;
import java.util.Base64;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The template functions that depend only on their arguments. One that is missing fails a test. */
final class ArmFunctions {
  private static final ObjectMapper MAPPER = new ObjectMapper();
  private static final Pattern PLACEHOLDER = Pattern.compile("\\{\\{|}}|\\{(\\d+)}");

  private ArmFunctions() {}

  static JsonNode json(Object value) {
    return value == null ? MAPPER.nullNode() : MAPPER.valueToTree(value);
  }

  static Object apply(String function, List<JsonNode> all) {
    JsonNode a = all.isEmpty() ? MAPPER.nullNode() : all.get(0);
    JsonNode b = all.size() < 2 ? MAPPER.nullNode() : all.get(1);
    return switch (function) {
      case "true", "false" -> Boolean.valueOf(function);
      case "null" -> null;
      case "not" -> !a.booleanValue();
      case "and" -> all.stream().allMatch(JsonNode::booleanValue);
      case "or" -> all.stream().anyMatch(JsonNode::booleanValue);
      case "range" -> IntStream.range(a.intValue(), a.intValue() + b.intValue()).boxed().toList();
      case "equals" -> a.equals(b);
      case "lessOrEquals" -> a.intValue() <= b.intValue();
      case "add" -> a.intValue() + b.intValue();
      case "mul" -> a.intValue() * b.intValue();
      case "div" -> a.intValue() / b.intValue();
      case "coalesce" -> all.stream().filter(value -> !value.isNull()).findFirst().orElse(null);
      case "tryGet" -> a.get(b.textValue());
      case "createArray" -> all;
      case "createObject" -> object(all);
      case "array" -> a.isArray() ? a : List.of(a);
      case "string" -> a.isValueNode() ? a.asText() : a.toString();
      case "length" -> length(a);
      case "empty" -> length(a) == 0;
      case "last" -> a.required(a.size() - 1);
      case "skip" ->
          a.isTextual()
              ? a.textValue().substring(b.intValue())
              : a.valueStream().skip(b.intValue()).toList();
      case "take" ->
          a.isTextual()
              ? a.textValue().substring(0, Math.min(length(a), b.intValue()))
              : a.valueStream().limit(b.intValue()).toList();
      case "startsWith" -> lower(a).startsWith(lower(b));
      case "endsWith" -> lower(a).endsWith(lower(b));
      case "flatten" -> a.valueStream().flatMap(JsonNode::valueStream).toList();
      case "contains" ->
          a.isTextual()
              ? a.textValue().contains(b.textValue())
              : a.valueStream().anyMatch(b::equals);
      case "concat" -> all.stream().flatMap(JsonNode::valueStream).toList();
      case "union" ->
          a.isArray()
              ? all.stream().flatMap(JsonNode::valueStream).distinct().toList()
              : merge(all);
      case "items" ->
          a.propertyStream()
              .sorted(Map.Entry.comparingByKey())
              .map(entry -> Map.of("key", entry.getKey(), "value", entry.getValue()))
              .toList();
      case "format" -> format(all);
      case "split" -> a.textValue().split(Pattern.quote(b.textValue()), -1);
      case "join" ->
          a.valueStream().map(JsonNode::textValue).collect(Collectors.joining(b.textValue()));
      case "replace" -> a.textValue().replace(b.textValue(), all.get(2).textValue());
      case "trim" -> a.textValue().strip();
      case "toLower" -> lower(a);
      case "uriComponentToString" -> URLDecoder.decode(a.textValue().replace("+", "%2B"), UTF_8);
      case "base64" -> Base64.getEncoder().encodeToString(a.textValue().getBytes(UTF_8));
      case "newGuid" -> UUID.randomUUID().toString();
      // Not Azure's hashes, but as long and as repeatable.
      case "guid" -> hash(all);
      case "uniqueString" -> hash(all).replace("-", "").substring(0, 13);
      case "tenant" -> Map.of("tenantId", "the-tenant");
      case "environment" ->
          Map.of(
              "authentication",
              Map.of("loginEndpoint", "https://login.microsoftonline.com/"),
              "suffixes",
              Map.of("keyvaultDns", ".vault.azure.net"));
      default -> throw new IllegalArgumentException("Add " + function + "() to ArmFunctions.");
    };
  }

  private static String lower(JsonNode text) {
    return text.textValue().toLowerCase(Locale.ROOT);
  }

  private static int length(JsonNode value) {
    return value.isTextual() ? value.textValue().length() : value.size();
  }

  private static String hash(List<JsonNode> values) {
    return UUID.nameUUIDFromBytes(values.toString().getBytes(UTF_8)).toString();
  }

  private static ObjectNode object(List<JsonNode> keysAndValues) {
    ObjectNode object = Json.object();
    Stream.iterate(0, i -> i < keysAndValues.size(), i -> i + 2)
        .forEach(i -> object.set(keysAndValues.get(i).textValue(), keysAndValues.get(i + 1)));
    return object;
  }

  private static ObjectNode merge(List<JsonNode> objects) {
    ObjectNode merged = Json.object();
    objects.forEach(object -> merged.setAll((ObjectNode) object));
    return merged;
  }

  private static String format(List<JsonNode> all) {
    return PLACEHOLDER
        .matcher(all.get(0).textValue())
        .replaceAll(
            found ->
                Matcher.quoteReplacement(
                    found.group(1) == null
                        ? found.group().substring(1)
                        : all.get(1 + Integer.parseInt(found.group(1))).asText()));
  }
}
