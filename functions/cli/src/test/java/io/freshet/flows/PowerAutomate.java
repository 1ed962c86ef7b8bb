package io.freshet.flows;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.freshet.core.model.common.Json;
import io.freshet.testkit.ApiDescription;
import io.freshet.testkit.Connector;
import io.freshet.testkit.Connector.Step;
import io.freshet.testkit.Schemas;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;

/**
 * Plays Power Automate's part from the connector's files alone. Where its behaviour is not
 * documented, this takes the harder case for Freshet.
 */
final class PowerAutomate {
  private static final HttpClient CLIENT = HttpClient.newHttpClient();

  private final URI server;
  private final String key;

  /** A connection. */
  PowerAutomate(String url, String key) {
    this.server = URI.create(url);
    this.key = key;
  }

  /** Runs an action that must succeed, and gives its outputs. The body is the input "body". */
  JsonNode run(String id, Map<String, String> inputs) {
    return outputs(id, send(id, inputs));
  }

  static JsonNode outputs(String id, HttpResponse<String> response) {
    assertThat(response.statusCode()).as(response.body()).isEqualTo(200);
    JsonNode body = Json.parse("The answer", response.body());
    assertThat(Schemas.errors(Connector.step(id).answer(), body)).isEmpty();
    return body;
  }

  HttpResponse<String> send(String id, Map<String, String> inputs) {
    Step step = Connector.step(id);
    assertThat(step.parameters())
        .map(input -> input.path("name").asText())
        .containsAll(inputs.keySet());
    String path = step.backendPath();
    StringJoiner query = new StringJoiner("&", "?", "").setEmptyValue("");
    for (JsonNode parameter : step.parameters()) {
      String name = parameter.path("name").asText();
      boolean required = parameter.path("required").asBoolean();
      String value = inputs.getOrDefault(name, required ? parameter.path("default").asText() : "");
      assertThat(required && value.isEmpty()).as("whether %s lacks %s", id, name).isFalse();
      String encoded = URLEncoder.encode(value, UTF_8).replace("+", "%20");
      if (parameter.has("schema")) {
        assertThat(Schemas.errors(Schemas.closed(parameter.get("schema")), Json.parse(name, value)))
            .isEmpty();
      } else if (parameter.path("in").asText().equals("path")) {
        path = path.replace("{" + name + "}", encoded);
      } else if (!value.isEmpty()) {
        query.add(name + "=" + encoded);
      }
    }
    // Only the first security definition is used.
    String header =
        Connector.DEFINITION.path("securityDefinitions").elements().next().path("name").asText();
    return send(
        HttpRequest.newBuilder(server.resolve(path + query))
            .header(header, key)
            .method(
                step.method(),
                HttpRequest.BodyPublishers.ofString(inputs.getOrDefault("body", ""))));
  }

  private static HttpResponse<String> send(HttpRequest.Builder request) {
    return ApiDescription.checked(
        CLIENT.sendAsync(request.build(), HttpResponse.BodyHandlers.ofString()).join());
  }

  /** One more poll of an action that answered 202. The connection's key is not sent. */
  HttpResponse<String> follow(HttpResponse<String> accepted) {
    assertThat(accepted.statusCode()).as(accepted.body()).isEqualTo(202);
    assertThat(accepted.headers().firstValueAsLong("Retry-After").orElseThrow()).isPositive();
    URI location = URI.create(accepted.headers().firstValue("Location").orElseThrow());
    assertThat(location).hasScheme(server.getScheme()).hasAuthority(server.getAuthority());
    return send(HttpRequest.newBuilder(location));
  }

  /** The choices of a drop-down, from its {@code x-ms-dynamic-values}. */
  List<String> choices(JsonNode dynamic) {
    Map<String, String> inputs = new HashMap<>();
    dynamic.path("parameters").forEachEntry((name, value) -> inputs.put(name, value.asText()));
    JsonNode items =
        run(dynamic.path("operationId").asText(), inputs)
            .required(dynamic.path("value-collection").asText());
    assertThat(items).allMatch(item -> item.has(dynamic.path("value-title").asText()));
    return items
        .valueStream()
        .map(item -> item.required(dynamic.path("value-path").asText()).asText())
        .toList();
  }

  /** Turns a flow on. That first poll sets the trigger's state, and starts no run. */
  Trigger turnOn(String id, Map<String, String> inputs) {
    Trigger trigger = new Trigger(id, inputs);
    trigger.poll();
    return trigger;
  }

  /** A polling trigger, which keeps new state only from an answer that lists something. */
  final class Trigger {
    private final Step step;
    private final Map<String, String> inputs;

    private Trigger(String id, Map<String, String> inputs) {
      this.step = Connector.step(id);
      this.inputs = new HashMap<>(inputs);
    }

    /** One item for each run that this poll starts. */
    JsonNode poll() {
      JsonNode body = run(step.id(), inputs);
      JsonNode items =
          evaluate(step.policy("pollingtrigger", "triggerDataPath").orElseThrow(), body);
      if (!items.isEmpty()) {
        step.policy("pollingtrigger", "triggerConfig")
            .orElseThrow()
            .forEachEntry(
                (name, expression) -> inputs.put(name, evaluate(expression, body).asText()));
      }
      return items;
    }

    private static JsonNode evaluate(JsonNode expression, JsonNode body) {
      return body.required(
          expression.asText().replaceFirst("^@\\{?triggerBody\\(\\)\\.(\\w+)}?$", "$1"));
    }
  }
}
