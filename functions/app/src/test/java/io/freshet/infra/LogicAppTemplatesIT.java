package io.freshet.infra;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.freshet.core.model.common.Json;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LogicAppTemplatesIT {
  private static Deployment deploy(String name) {
    String own =
        name.equals("refresh-model")
            ? ", 'gate': 'morning', 'workspaceId': 'w', 'semanticModelId': 'm'"
            : "";
    return Deployment.of(
        name,
        Json.object(),
        ("{'freshetUrl': 'https://freshet.example', 'vaultName': 'v'" + own + "}")
            .replace('\'', '"'));
  }

  @ParameterizedTest
  @ValueSource(strings = {"refresh-model", "stale-views"})
  void everyParameterThatAWorkflowUsesIsDeclaredAndGiven(String name) {
    Resource workflow = deploy(name).one("workflows");
    JsonNode definition = workflow.at("/properties/definition");
    String[] used =
        Pattern.compile("parameters\\('(\\w+)'\\)")
            .matcher(definition.toString())
            .results()
            .map(found -> found.group(1))
            .toArray(String[]::new);

    assertThat(definition.get("parameters").properties())
        .extracting(Map.Entry::getKey)
        .containsOnly(used);
    assertThat(workflow.at("/properties/parameters").properties())
        .extracting(Map.Entry::getKey)
        .containsOnly(used);
    assertThat(workflow.text("/properties/parameters/vaultAudience/value"))
        .isEqualTo("https://vault.azure.net");
  }

  @ParameterizedTest
  @ValueSource(strings = {"refresh-model", "stale-views"})
  void noSecretReachesTheRunHistory(String name) {
    JsonNode top = deploy(name).one("workflows").at("/properties/definition/actions");
    List<Map.Entry<String, JsonNode>> steps = steps(top);
    List<Map.Entry<String, JsonNode>> fetches =
        steps.stream()
            .filter(step -> step.getValue().at("/inputs/uri").asText().contains("vaultUrl"))
            .toList();

    assertThat(fetches).isNotEmpty();
    for (Map.Entry<String, JsonNode> fetch : fetches) {
      assertThat(hidden(fetch.getValue())).as(fetch.getKey()).contains("outputs");
      assertThat(steps)
          .filteredOn(
              step ->
                  step.getValue().path("inputs").toString().contains("('" + fetch.getKey() + "')"))
          .isNotEmpty()
          .allSatisfy(
              step -> assertThat(hidden(step.getValue())).as(step.getKey()).contains("inputs"));
    }
  }

  private static List<Map.Entry<String, JsonNode>> steps(JsonNode actions) {
    return actions
        .propertyStream()
        .<Map.Entry<String, JsonNode>>mapMulti(
            (step, sink) -> {
              sink.accept(step);
              steps(step.getValue().path("actions")).forEach(sink);
            })
        .toList();
  }

  private static List<String> hidden(JsonNode step) {
    return step.at("/runtimeConfiguration/secureData/properties")
        .valueStream()
        .map(JsonNode::asText)
        .toList();
  }

  @Test
  void everyGateGivesAWorkflowNameOfAtMost80Characters() {
    assertThat(nameFor("month end")).isEqualTo("freshet-refresh-month-end");
    assertThat(nameFor("g".repeat(64))).isEqualTo("freshet-refresh-" + "g".repeat(64));
    assertThat(List.of(nameFor("g".repeat(65)), nameFor("g".repeat(100))))
        .doesNotHaveDuplicates()
        .allMatch(name -> name.matches("[\\w.()-]{1,80}"));
  }

  private static String nameFor(String gate) {
    String values =
        "{'freshetUrl': 'u', 'vaultName': 'v', 'workspaceId': 'w', 'semanticModelId': 'm', 'gate':"
            + " '%s'}";
    return Deployment.of("refresh-model", Json.object(), values.formatted(gate).replace('\'', '"'))
        .one("workflows")
        .text("/name");
  }

  @Test
  void eachWorkflowReadsOnlyItsOwnSecrets() {
    String reads = "workflow: Secrets User on freshet/vaults/v/secrets/";

    assertThat(deploy("refresh-model").grants()).containsExactly(reads + "freshet-read-key");
    assertThat(deploy("stale-views").grants())
        .containsExactly(reads + "freshet-read-key", reads + "teams-webhook");
  }
}
