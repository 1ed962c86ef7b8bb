package io.freshet.connector.fabric;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import io.freshet.connector.rest.AnswerFields;
import io.freshet.connector.rest.RestClient;
import io.freshet.core.model.facts.JobScopes;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;

/** Finds the schedules of a lakehouse that refresh only some of its views. */
final class RefreshSchedules {
  private RefreshSchedules() {}

  /** Takes the lakehouse's folder in its lake, which is empty unless the lake is a workspace. */
  static List<JobScopes.Selection> selections(
      FabricApi api, FabricApi.Item lakehouse, String folder, Instant now) {
    List<JsonNode> limited =
        api.list(lakehouse.path("items") + "/jobs/RefreshMaterializedLakeViews/schedules").stream()
            .filter(schedule -> !definitionOf(schedule).isEmpty())
            .toList();
    if (limited.isEmpty()) {
      return List.of();
    }
    // A selection whose definition cannot be read is not known to include any view.
    List<JsonNode> definitions =
        RestClient.unlessRefused(
            () -> api.list(lakehouse.path("lakehouses") + "/mlvexecutiondefinitions"),
            cause -> List.of());
    List<JobScopes.Selection> selections = new ArrayList<>();
    for (JsonNode schedule : limited) {
      String id = definitionOf(schedule);
      JsonNode definition =
          definitions.stream()
              .filter(each -> AnswerFields.text(each, "id").equalsIgnoreCase(id))
              .findFirst()
              .orElse(MissingNode.getInstance());
      JsonNode scope = definition.path("currentLakehouseExecutionContext");
      if (!AnswerFields.text(scope, "mode").equalsIgnoreCase("All")) {
        selections.add(
            new JobScopes.Selection(
                folder,
                definition.path("displayName").asText(id),
                scope.path("selectedMlvs").valueStream().map(JsonNode::asText).toList(),
                AnswerFields.time(schedule, "createdDateTime").orElse(null),
                AnswerFields.flag(schedule, "enabled") ? null : now));
      }
    }
    return selections;
  }

  private static String definitionOf(JsonNode schedule) {
    return AnswerFields.text(schedule.path("executionData"), "mlvExecutionDefinitionId");
  }
}
