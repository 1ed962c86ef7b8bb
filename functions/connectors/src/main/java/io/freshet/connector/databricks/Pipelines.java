package io.freshet.connector.databricks;

import com.fasterxml.jackson.databind.JsonNode;
import io.freshet.connector.rest.AnswerFields;
import io.freshet.connector.rest.RestClient;
import io.freshet.core.model.common.Json;
import io.freshet.core.model.common.Times;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** Reads the newest updates of pipelines, with what their events say. */
final class Pipelines {
  /** Only this many of a pipeline's newest updates are read. */
  private static final int UPDATES_READ = 25;

  private static final String GRANT =
      "Its refreshes cannot be read. Give Freshet's identity CAN VIEW on the pipeline ";

  private final DatabricksApi api;

  /** The updates that can no longer change, by pipeline and id. Their events are read once. */
  private final Map<String, Map<String, Update>> settled = new ConcurrentHashMap<>();

  Pipelines(DatabricksApi api) {
    this.api = api;
  }

  /** Gives the pipeline's updates, newest first. */
  List<Update> updatesOf(String pipeline) {
    String path = DatabricksApi.pipeline(pipeline) + "/updates?max_results=" + UPDATES_READ;
    RestClient.Paging paging = DatabricksApi.paging(path, "updates");
    List<JsonNode> listed =
        api.rest.list(path, paging, GRANT + pipeline + ".", Pipelines::hasTheNewest).stream()
            .filter(Pipelines::isReal)
            .sorted(Comparator.comparing(Update::startOf).reversed())
            .limit(UPDATES_READ)
            .toList();
    Map<String, Update> known = settled.getOrDefault(pipeline, Map.of());
    Map<String, List<JsonNode>> events =
        listed.stream()
            .filter(
                update -> !known.containsKey(idOf(update)) && Update.of(update, List.of()).isOver())
            .map(Update::startOf)
            .min(Comparator.naturalOrder())
            .map(since -> eventsSince(pipeline, since))
            .orElse(Map.of());
    List<Update> updates = new ArrayList<>();
    for (JsonNode update : listed) {
      String id = idOf(update);
      updates.add(
          known.containsKey(id)
              ? known.get(id)
              : Update.of(update, events.getOrDefault(id, List.of())));
    }
    // The newest update is settled only once an event says that it ended, as more may be coming.
    settled.put(
        pipeline,
        updates.stream()
            .filter(
                update ->
                    update.isOver()
                        && (!update.equals(updates.get(0))
                            || known.containsKey(update.id())
                            || saysEnded(events.getOrDefault(update.id(), List.of()))))
            .collect(Collectors.toMap(Update::id, update -> update, (first, again) -> first)));
    return updates;
  }

  private static boolean saysEnded(List<JsonNode> events) {
    return events.stream()
        .anyMatch(
            event ->
                AnswerFields.text(
                        Json.unquoted(event.path("details")).path("update_progress"), "state")
                    .matches("COMPLETED|FAILED|CANCELED"));
  }

  private static String idOf(JsonNode update) {
    return AnswerFields.text(update, "update_id");
  }

  private static boolean isReal(JsonNode update) {
    return !AnswerFields.flag(update, "validate_only")
        && !AnswerFields.flag(update.path("rewind_spec"), "dry_run");
  }

  /** The order is not documented, so reading stops early only if it is seen to be newest first. */
  private static boolean hasTheNewest(List<JsonNode> updates) {
    return updates.stream().filter(Pipelines::isReal).count() >= UPDATES_READ
        && Update.startOf(updates.get(0)).isAfter(Update.startOf(updates.get(updates.size() - 1)));
  }

  /** Groups the events by update. Only the first page has the filter, as a token allows none. */
  private Map<String, List<JsonNode>> eventsSince(String pipeline, Instant since) {
    String path = DatabricksApi.pipeline(pipeline) + "/events?max_results=250";
    String first =
        path + "&filter=" + RestClient.encode("timestamp >= '" + Times.wire(since) + "'");
    Predicate<List<JsonNode>> isEnough =
        read ->
            !read.isEmpty()
                && AnswerFields.time(read.get(read.size() - 1), "timestamp")
                    .filter(since::isAfter)
                    .isPresent();
    return api
        .rest
        .list(first, DatabricksApi.paging(path, "events"), GRANT + pipeline + ".", isEnough)
        .stream()
        .collect(Collectors.groupingBy(event -> idOf(event.path("origin"))));
  }
}
