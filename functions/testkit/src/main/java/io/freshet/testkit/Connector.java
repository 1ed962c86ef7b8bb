package io.freshet.testkit;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.Optional;

/** The Power Automate connector's two files, read as its runtime reads them. */
public final class Connector {
  public static final String FILE = "infra/power-automate/apiDefinition.swagger.json";
  public static final JsonNode DEFINITION = JsonFiles.read(FILE);
  public static final JsonNode PROPERTIES =
      JsonFiles.read("infra/power-automate/apiProperties.json").path("properties");

  /** A trigger or an action. */
  public record Step(String method, String path, JsonNode json) {
    public String id() {
      return json.path("operationId").asText();
    }

    public boolean isTrigger() {
      return json.has("x-ms-trigger");
    }

    public List<JsonNode> parameters() {
      return json.path("parameters")
          .valueStream()
          .map(parameter -> Schemas.resolve(DEFINITION, parameter))
          .toList();
    }

    /** The inlined schema of a 200. */
    public JsonNode answer() {
      return Schemas.inline(DEFINITION, json.requiredAt("/responses/200/schema"));
    }

    /** A setting of the policy of this template that applies to the step. */
    public Optional<JsonNode> policy(String template, String setting) {
      return PROPERTIES
          .path("policyTemplateInstances")
          .valueStream()
          .filter(policy -> policy.path("templateId").asText().equals(template))
          .map(policy -> policy.path("parameters"))
          .filter(
              parameters ->
                  parameters
                      .path("x-ms-apimTemplate-operationName")
                      .valueStream()
                      .anyMatch(name -> name.asText().equals(id())))
          .map(parameters -> parameters.required("x-ms-apimTemplateParameter." + setting))
          .findFirst();
    }

    /** The path that Freshet is asked for. The polling policy drops a leading /trigger. */
    public String backendPath() {
      return DEFINITION.path("basePath").asText()
          + (isTrigger() ? path.replaceFirst("^/trigger/", "/") : path);
    }

    @Override
    public String toString() {
      return id();
    }
  }

  private Connector() {}

  public static List<Step> steps() {
    return ApiDescription.operationsOf(DEFINITION).stream()
        .map(each -> new Step(each.method(), each.path(), each.json()))
        .toList();
  }

  public static Step step(String id) {
    return steps().stream()
        .filter(step -> step.id().equals(id))
        .findFirst()
        .orElseThrow(() -> new AssertionError("The connector has no operation " + id));
  }
}
