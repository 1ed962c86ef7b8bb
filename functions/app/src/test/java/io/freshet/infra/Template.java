package io.freshet.infra;

import static io.freshet.infra.ArmFunctions.json;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.freshet.core.model.common.Json;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Expands a compiled template and its modules into resources, as Resource Manager would. */
final class Template {
  private static final String MODULE = "Microsoft.Resources/deployments";
  private static final String INDEX = "copyIndex ";

  /** What one declaration came to, and what {@code reference} gives for it. */
  private record Result(List<Resource> resources, Set<String> complete, JsonNode state) {}

  private final JsonNode template;
  private final String group;
  private final Set<String> before;
  private final Map<String, JsonNode> parameters = new HashMap<>();
  private final Map<String, JsonNode> variables = new HashMap<>();
  private final Map<String, JsonNode> declarations = new LinkedHashMap<>();
  private final Map<String, Result> results = new HashMap<>();

  Template(JsonNode template, JsonNode given, String group, Set<String> before) {
    this.template = template;
    this.group = group;
    this.before = before;
    for (Map.Entry<String, JsonNode> parameter : given.properties()) {
      template.path("parameters").required(parameter.getKey());
      parameters.put(parameter.getKey(), parameter.getValue().required("value"));
    }
    JsonNode resources = template.path("resources");
    resources.forEachEntry(declarations::put);
    if (resources.isArray()) {
      resources.forEach(resource -> declarations.put("#" + declarations.size(), resource));
    }
  }

  List<Resource> resources() {
    return declarations.keySet().stream()
        .flatMap(symbol -> result(symbol).resources().stream())
        .toList();
  }

  JsonNode outputs() {
    return evaluate(template.path("outputs"), Map.of());
  }

  private Result result(String symbol) {
    if (!results.containsKey(symbol)) {
      results.put(symbol, expand(declarations.get(symbol)));
    }
    return results.get(symbol);
  }

  private Result expand(JsonNode declaration) {
    List<Resource> resources = new ArrayList<>();
    Set<String> complete = new HashSet<>();
    JsonNode state = json(null);
    int count =
        declaration.has("copy") ? evaluate(declaration.at("/copy/count"), Map.of()).intValue() : 1;
    for (int i = 0; i < count; i++) {
      Map<String, JsonNode> locals = Map.of(INDEX, json(i));
      if (declaration.has("condition")
          && !evaluate(declaration.get("condition"), locals).booleanValue()) {
        continue;
      }
      ObjectNode own = declaration.deepCopy();
      own.remove("copy");
      JsonNode inner =
          own.path("type").asText().equals(MODULE)
              ? own.withObject("/properties").remove("template")
              : null;
      JsonNode body = evaluate(own, locals);
      Set<String> after = new HashSet<>(before);
      body.path("dependsOn")
          .forEach(
              other -> after.addAll(result(other.asText().replaceFirst("\\[.*", "")).complete()));
      complete.addAll(after);
      String target =
          "/subscriptions/%s/resourceGroups/%s"
              .formatted(
                  body.path("subscriptionId").asText(group.split("/")[2]),
                  body.path("resourceGroup").asText(group.split("/")[4]));
      Resource resource = new Resource(target, body, after);
      if (inner != null) {
        Template module = new Template(inner, body.at("/properties/parameters"), target, after);
        resources.addAll(module.resources());
        state = json(Map.of("properties", Map.of("outputs", module.outputs())));
      } else {
        state = Resource.state(resource.id());
      }
      if (!body.path("existing").asBoolean()) {
        resources.add(resource);
      }
    }
    resources.forEach(resource -> complete.add(resource.id()));
    return new Result(resources, complete, state);
  }

  private JsonNode evaluate(JsonNode node, Map<String, JsonNode> locals) {
    if (node.isTextual()) {
      return value(Expression.parse(node.textValue()), locals);
    }
    if (node.isArray()) {
      return json(node.valueStream().map(item -> evaluate(item, locals)).toList());
    }
    if (node.isValueNode()) {
      return node;
    }
    ObjectNode object = Json.object();
    for (Map.Entry<String, JsonNode> field : node.properties()) {
      if (field.getKey().equals("copy")) {
        field
            .getValue()
            .forEach(loop -> object.set(loop.path("name").asText(), loop(loop, locals)));
      } else {
        object.set(
            evaluate(json(field.getKey()), locals).asText(), evaluate(field.getValue(), locals));
      }
    }
    return object;
  }

  private JsonNode loop(JsonNode loop, Map<String, JsonNode> locals) {
    String index = INDEX + loop.path("name").asText();
    return json(
        IntStream.range(0, evaluate(loop.get("count"), locals).intValue())
            .mapToObj(i -> evaluate(loop.get("input"), with(locals, index, json(i))))
            .toList());
  }

  private JsonNode value(Expression expression, Map<String, JsonNode> locals) {
    if (expression instanceof Expression.Literal literal) {
      return literal.value();
    }
    if (expression instanceof Expression.Access access) {
      JsonNode target = value(access.target(), locals);
      JsonNode key = value(access.key(), locals);
      return key.isInt() ? target.required(key.intValue()) : target.required(key.textValue());
    }
    Expression.Call call = (Expression.Call) expression;
    List<Expression> arguments = call.arguments();
    return json(
        switch (call.function()) {
          case "if" ->
              value(arguments.get(value(arguments.get(0), locals).booleanValue() ? 1 : 2), locals);
          case "map", "filter", "reduce", "toObject" -> withLambda(call, locals);
          default ->
              call(
                  call.function(),
                  arguments.stream().map(argument -> value(argument, locals)).toList(),
                  locals);
        });
  }

  private Object withLambda(Expression.Call call, Map<String, JsonNode> locals) {
    List<Expression> arguments = call.arguments();
    List<JsonNode> items = value(arguments.get(0), locals).valueStream().toList();
    Expression second = arguments.get(1);
    return switch (call.function()) {
      case "map" -> items.stream().map(item -> apply(second, locals, item)).toList();
      case "filter" ->
          items.stream().filter(item -> apply(second, locals, item).booleanValue()).toList();
      case "reduce" ->
          items.stream()
              .reduce(
                  value(second, locals), (sum, item) -> apply(arguments.get(2), locals, sum, item));
      default ->
          items.stream()
              .collect(
                  Collectors.toMap(
                      item -> apply(second, locals, item).textValue(),
                      item -> apply(arguments.get(2), locals, item)));
    };
  }

  private JsonNode apply(Expression lambda, Map<String, JsonNode> locals, JsonNode... values) {
    List<Expression> parts = ((Expression.Call) lambda).arguments();
    Map<String, JsonNode> inside = new HashMap<>(locals);
    for (int i = 0; i < values.length; i++) {
      inside.put("lambdaVariables " + value(parts.get(i), locals).textValue(), values[i]);
    }
    return value(parts.get(values.length), inside);
  }

  private Object call(String function, List<JsonNode> values, Map<String, JsonNode> locals) {
    List<String> texts = values.stream().map(JsonNode::asText).toList();
    String first = texts.isEmpty() ? "" : texts.get(0);
    JsonNode local = locals.get(function + " " + first);
    if (local != null) {
      return local;
    }
    if (function.contains(".")) {
      JsonNode member = template.requiredAt("/functions/0/members/" + function.split("\\.")[1]);
      Map<String, JsonNode> inside = new HashMap<>();
      for (int i = 0; i < values.size(); i++) {
        inside.put("parameters " + member.at("/parameters/" + i + "/name").asText(), values.get(i));
      }
      return evaluate(member.at("/output/value"), inside);
    }
    return switch (function) {
      case "parameters" -> parameter(first);
      case "variables" -> variable(first);
      case "resourceGroup" ->
          Map.of("id", group, "name", group.split("/")[4], "location", "region-of-the-app");
      case "subscription" -> Map.of("subscriptionId", group.split("/")[2]);
      case "resourceId" ->
          Resource.id(group, first, String.join("/", texts.subList(1, texts.size())));
      case "subscriptionResourceId" ->
          Resource.id(group.replaceFirst("/resourceGroups/.*", ""), first, texts.get(1));
      case "reference" -> reference(first, texts.contains("full"));
      default -> ArmFunctions.apply(function, values);
    };
  }

  private JsonNode variable(String name) {
    if (!variables.containsKey(name)) {
      variables.put(name, evaluate(template.path("variables").required(name), Map.of()));
    }
    return variables.get(name);
  }

  private JsonNode parameter(String name) {
    if (!parameters.containsKey(name)) {
      JsonNode declared = template.path("parameters").required(name);
      parameters.put(
          name,
          declared.has("defaultValue")
              ? evaluate(declared.get("defaultValue"), Map.of())
              : json(null));
    }
    return parameters.get(name);
  }

  /** A template with symbolic names refers to those, and one without them to ids. */
  private JsonNode reference(String target, boolean full) {
    String symbol = target;
    if (target.contains(MODULE)) {
      symbol =
          declarations.keySet().stream()
              .filter(
                  key ->
                      target.endsWith(
                          "/" + evaluate(declarations.get(key).get("name"), Map.of()).asText()))
              .findFirst()
              .orElseThrow();
    }
    JsonNode state = symbol.startsWith("/") ? Resource.state(symbol) : result(symbol).state();
    return full ? state : state.required("properties");
  }

  private static Map<String, JsonNode> with(
      Map<String, JsonNode> locals, String key, JsonNode value) {
    Map<String, JsonNode> more = new HashMap<>(locals);
    more.put(key, value);
    return more;
  }
}
