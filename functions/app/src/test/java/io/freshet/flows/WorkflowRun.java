package io.freshet.flows;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.freshet.core.model.common.Json;
import java.net.URI;
import java.net.URLEncoder;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Collectors;

/** Plays Logic Apps' part for one run of a workflow. It makes no retries. */
public final class WorkflowRun {
  /** A request, with the step's evaluated inputs. A poll of a {@code Location} has none. */
  public record Call(String method, URI uri, JsonNode inputs) {}

  /** What a service answers. */
  public record Answer(int status, Map<String, String> headers, JsonNode body) {}

  private final JsonNode parameters;
  private final Function<Call, Answer> services;
  private final Consumer<Duration> pause;
  private final Map<String, JsonNode> bodies = new HashMap<>();
  private JsonNode item = NullNode.getInstance();

  public WorkflowRun(
      JsonNode parameters, Function<Call, Answer> services, Consumer<Duration> pause) {
    this.parameters = parameters;
    this.services = services;
    this.pause = pause;
  }

  /**
   * Runs a definition or a scope, whose steps must be written in order, and says if it succeeded.
   */
  public boolean succeeds(JsonNode scope) {
    Map<String, String> statuses = new HashMap<>();
    Set<String> unhandled = new HashSet<>();
    scope
        .path("actions")
        .forEachEntry(
            (name, step) -> {
              assertThat(step.path("description").asText()).hasSizeLessThanOrEqualTo(256);
              JsonNode after = step.path("runAfter");
              if (!after.propertyStream().allMatch(wanted -> isMet(wanted, statuses))) {
                statuses.put(name, "Skipped");
                bodies.remove(name);
                return;
              }
              after.fieldNames().forEachRemaining(unhandled::remove);
              boolean succeeded = run(name, step);
              statuses.put(name, succeeded ? "Succeeded" : "Failed");
              if (!succeeded) {
                unhandled.add(name);
              }
            });
    return unhandled.isEmpty();
  }

  private static boolean isMet(Map.Entry<String, JsonNode> wanted, Map<String, String> statuses) {
    String status = requireNonNull(statuses.get(wanted.getKey()), wanted.getKey());
    return wanted.getValue().valueStream().anyMatch(allowed -> allowed.asText().equals(status));
  }

  private boolean run(String name, JsonNode step) {
    JsonNode inputs = step.path("inputs");
    return switch (step.path("type").asText()) {
      case "Http" -> call(name, step);
      case "If" ->
          succeeds(test(step.path("expression")).booleanValue() ? step : step.path("else"));
      case "Until" -> loop(step);
      case "Select", "Query" -> {
        ArrayNode made = Json.object().arrayNode();
        for (JsonNode each : evaluate(inputs.path("from"))) {
          item = each;
          if (inputs.has("select")) {
            made.add(evaluate(inputs.get("select")));
          } else if (evaluate(inputs.required("where")).booleanValue()) {
            made.add(each);
          }
        }
        bodies.put(name, made);
        yield true;
      }
      case "Wait" -> {
        assertThat(inputs.at("/interval/unit").asText()).isEqualTo("Minute");
        pause.accept(Duration.ofMinutes(inputs.at("/interval/count").asLong()));
        yield true;
      }
      default -> throw new AssertionError("No step has the type of " + name);
    };
  }

  /** Only the last round decides whether a loop has failed. */
  private boolean loop(JsonNode step) {
    for (int round = 1; ; round++) {
      boolean succeeded = succeeds(step);
      if (round >= step.at("/limit/count").asInt()
          || test(step.path("expression")).booleanValue()) {
        return succeeded;
      }
    }
  }

  private boolean call(String name, JsonNode step) {
    JsonNode inputs = evaluate(step.path("inputs"));
    String query =
        inputs
            .path("queries")
            .propertyStream()
            .map(pair -> pair.getKey() + "=" + URLEncoder.encode(pair.getValue().asText(), UTF_8))
            .collect(Collectors.joining("&"));
    URI uri = URI.create(inputs.path("uri").asText() + (query.isEmpty() ? "" : "?" + query));
    Answer answer = services.apply(new Call(inputs.path("method").asText(), uri, inputs));
    while (answer.status() == 202
        && !step.path("operationOptions").asText().contains("DisableAsyncPattern")) {
      Map<String, String> headers = answer.headers();
      pause.accept(Duration.ofSeconds(Long.parseLong(headers.getOrDefault("Retry-After", "20"))));
      URI location = URI.create(requireNonNull(headers.get("Location"), "A 202 needs a Location"));
      answer = services.apply(new Call("GET", location, Json.object()));
    }
    bodies.put(name, answer.body());
    return answer.status() / 100 == 2;
  }

  /** A condition is an expression, or an object whose one key names a function. */
  private JsonNode test(JsonNode condition) {
    if (!condition.isObject()) {
      return evaluate(condition);
    }
    String function = condition.fieldNames().next();
    JsonNode operands = condition.get(function);
    return WorkflowExpression.apply(
        function,
        operands.isArray()
            ? operands.valueStream().map(this::test).toList()
            : List.of(test(operands)));
  }

  private JsonNode evaluate(JsonNode node) {
    if (node.isObject()) {
      ObjectNode object = Json.object();
      node.forEachEntry((key, value) -> object.set(key, evaluate(value)));
      return object;
    }
    if (node.isArray()) {
      return Json.object().arrayNode().addAll(node.valueStream().map(this::evaluate).toList());
    }
    return node.isTextual() ? WorkflowExpression.evaluate(node.asText(), this::reference) : node;
  }

  private JsonNode reference(String function, String name) {
    return switch (function) {
      case "parameters" -> parameters.required(name);
      case "body" -> bodies.getOrDefault(name, NullNode.getInstance());
      default -> item;
    };
  }
}
