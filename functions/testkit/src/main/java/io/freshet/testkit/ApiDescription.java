package io.freshet.testkit;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.LongNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import io.freshet.core.model.common.Json;
import java.net.http.HttpResponse;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Checks against {@code openapi.json}, more strictly than it is published: clients are told to
 * ignore new fields, but here a field that it does not list fails.
 */
public final class ApiDescription {
  public static final JsonNode DOCUMENT =
      JsonFiles.read("functions/app/src/main/resources/io/freshet/app/api/openapi.json");
  public static final String PREFIX = DOCUMENT.at("/servers/0/url").asText();

  private static final JsonNode PROBLEM = DOCUMENT.requiredAt("/components/responses/Problem");
  private static final Map<JsonNode, JsonNode> STRICT = new ConcurrentHashMap<>();
  private static final List<Operation> OPERATIONS = operationsOf(DOCUMENT);

  /** One method on one path, such as {@code /gates/{name}}. */
  public record Operation(String method, String path, JsonNode json) {
    /** By name. {@code place} is {@code query}, {@code path} or {@code header}. */
    public Map<String, JsonNode> parameters(String place) {
      Map<String, JsonNode> found = new TreeMap<>();
      json.path("parameters")
          .valueStream()
          .map(parameter -> Schemas.resolve(DOCUMENT, parameter))
          .filter(parameter -> parameter.path("in").asText().equals(place))
          .forEach(parameter -> found.put(parameter.path("name").asText(), parameter));
      return found;
    }

    /** Fails unless the query takes this parameter. */
    public JsonNode querySchema(String name) {
      assertThat(parameters("query")).as("the parameters of %s", this).containsKey(name);
      return Schemas.inline(DOCUMENT, parameters("query").get(name).path("schema"));
    }

    /** Fails unless the query takes this parameter with this value. */
    public void checkQuery(String name, String text) {
      JsonNode schema = querySchema(name);
      JsonNode value = new TextNode(text);
      if (schema.has("items")) {
        ArrayNode list = Json.object().arrayNode();
        Stream.of(text.split(",", -1)).forEach(list::add);
        value = list;
      } else if (schema.path("type").asText().equals("integer") && text.matches("-?\\d+")) {
        value = new LongNode(Long.parseLong(text));
      }
      checkValue(schema, value);
    }

    /** The inlined schema of the request's body. */
    public ObjectNode request() {
      return Schemas.inline(
          DOCUMENT, json.requiredAt("/requestBody/content/application~1json/schema"));
    }

    /** The inlined schema of a 200, with its choices merged. */
    public ObjectNode answer() {
      return Schemas.merged(
          Schemas.inline(
              DOCUMENT, json.requiredAt("/responses/200/content/application~1json/schema")));
    }

    @Override
    public String toString() {
      return method + " " + path;
    }
  }

  private ApiDescription() {}

  /** The operations of an OpenAPI or Swagger document. */
  static List<Operation> operationsOf(JsonNode document) {
    List<Operation> found = new ArrayList<>();
    for (Map.Entry<String, JsonNode> path : document.path("paths").properties()) {
      for (Map.Entry<String, JsonNode> method : path.getValue().properties()) {
        String verb = method.getKey().toUpperCase(Locale.ROOT);
        found.add(new Operation(verb, path.getKey(), method.getValue()));
      }
    }
    return List.copyOf(found);
  }

  public static List<Operation> operations() {
    return OPERATIONS;
  }

  /** Takes a path from the server's root. */
  public static Optional<Operation> find(String method, String path) {
    return OPERATIONS.stream()
        .filter(operation -> operation.method().equals(method))
        .filter(
            operation ->
                path.matches(
                    Pattern.quote(PREFIX + operation.path())
                            .replaceAll("\\{\\w+}", "\\\\E[^/]+\\\\Q")
                        + "/?"))
        .findFirst();
  }

  /** The same, but fails if there is none. */
  public static Operation operation(String method, String path) {
    return find(method, path)
        .orElseThrow(() -> new AssertionError(method + " " + path + " is not in openapi.json"));
  }

  /** A named schema, inlined. */
  public static ObjectNode schema(String name) {
    return Schemas.inline(DOCUMENT, DOCUMENT.requiredAt("/components/schemas/" + name));
  }

  public static void checkValue(JsonNode schema, JsonNode value) {
    JsonNode strict =
        STRICT.computeIfAbsent(schema, open -> Schemas.closed(Schemas.inline(DOCUMENT, open)));
    assertThat(Schemas.errors(strict, value)).as("where %s leaves openapi.json", value).isEmpty();
  }

  /** Checks an answer's status, required headers, media type and body. */
  public static void checkAnswer(
      String method, String path, int status, Map<String, String> headers, String body) {
    boolean head = method.equals("HEAD");
    String asked = head ? "GET" : method;
    String what = method + " " + path + " answered " + status;
    JsonNode response = PROBLEM;
    if (status < 400 || find(asked, path).isPresent()) {
      JsonNode responses = operation(asked, path).json().path("responses");
      String key = status < 400 || responses.has("" + status) ? "" + status : "default";
      assertThat(responses.fieldNames()).toIterable().as(what).contains(key);
      response = Schemas.resolve(DOCUMENT, responses.get(key));
    }
    Map<String, String> sent = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    sent.putAll(headers);
    response
        .path("headers")
        .propertyStream()
        .filter(header -> header.getValue().path("required").asBoolean())
        .forEach(header -> assertThat(sent).as(what).containsKey(header.getKey()));
    if (body.isEmpty() && !response.has("content")) {
      return;
    }
    String type = sent.getOrDefault("Content-Type", "").replaceFirst(";.*", "");
    assertThat(response.path("content").fieldNames()).toIterable().as(what).contains(type);
    if (type.endsWith("json") && !head) {
      checkValue(response.path("content").path(type).required("schema"), Json.parse(what, body));
    }
  }

  /** The same for an answer that came over HTTP. */
  public static HttpResponse<String> checked(HttpResponse<String> response) {
    Map<String, String> headers = new HashMap<>();
    response.headers().map().forEach((name, values) -> headers.put(name, values.get(0)));
    checkAnswer(
        response.request().method(),
        response.uri().getRawPath(),
        response.statusCode(),
        headers,
        response.body());
    return response;
  }
}
