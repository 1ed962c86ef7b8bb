package io.freshet.connector.databricks;

import com.fasterxml.jackson.databind.JsonNode;
import io.freshet.connector.rest.AnswerFields;
import io.freshet.core.model.asset.AssetKind;
import io.freshet.core.model.common.Json;
import io.freshet.core.model.common.Times;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One run of a pipeline.
 *
 * @param endedAt the time of its last event, since an update has no end of its own
 * @param flows what its events say of each flow, by the flow's name
 */
record Update(
    String id,
    String state,
    Instant startedAt,
    Instant endedAt,
    Selection selection,
    Map<String, Flow> flows) {
  /**
   * The work on one table.
   *
   * @param status empty if no event gave one
   * @param rows null if no event counted them
   * @param plan the techniques that were weighed
   * @param table the table that it writes, if its events say. Most flows have their table's name.
   * @param completedAt null if no event says that it completed
   */
  record Flow(
      String status,
      @Nullable Long rows,
      List<JsonNode> plan,
      String table,
      @Nullable Instant completedAt) {
    static final Flow NO_EVENTS = new Flow("", null, List.of(), "", null);

    private static Flow of(JsonNode event) {
      JsonNode details = Json.unquoted(event.path("details"));
      JsonNode progress = details.path("flow_progress");
      String status = AnswerFields.text(progress, "status");
      return new Flow(
          status,
          Stream.of("num_output_rows", "num_upserted_rows", "num_deleted_rows")
              .map(progress.path("metrics")::path)
              .filter(JsonNode::isNumber)
              .map(JsonNode::asLong)
              .reduce(Long::sum)
              .orElse(null),
          details.path("planning_information").path("technique_information").valueStream().toList(),
          AnswerFields.text(event.path("origin"), "dataset_name"),
          status.equals("COMPLETED") ? AnswerFields.time(event, "timestamp").orElse(null) : null);
    }

    /** Adds a later event. Row counts can come after the flow's end, with the status RUNNING. */
    private Flow then(Flow next) {
      boolean lateCount =
          status.matches("COMPLETED|FAILED") && next.status.equals("RUNNING") && next.rows != null;
      return plus(next, next.status.isEmpty() || lateCount ? status : next.status);
    }

    /** Combines this flow with another into the same table. */
    private Flow beside(Flow other) {
      return plus(
          other,
          Stream.of("FAILED", "COMPLETED")
              .filter(List.of(status, other.status)::contains)
              .findFirst()
              .orElse(other.status));
    }

    private Flow plus(Flow other, String nextStatus) {
      return new Flow(
          nextStatus,
          Stream.of(rows, other.rows).filter(Objects::nonNull).reduce(Long::sum).orElse(null),
          other.plan.isEmpty() ? plan : other.plan,
          other.table.isEmpty() ? table : other.table,
          completedAt == null ? other.completedAt : Times.latest(completedAt, other.completedAt));
    }
  }

  /** Takes the update's own events, in any order. */
  static Update of(JsonNode update, List<JsonNode> events) {
    Instant start = startOf(update);
    Instant end = start;
    Map<String, Flow> flows = new TreeMap<>();
    for (JsonNode event :
        events.stream()
            .sorted(
                Comparator.comparing(each -> AnswerFields.time(each, "timestamp").orElse(start)))
            .toList()) {
      end = Times.latest(end, AnswerFields.time(event, "timestamp").orElse(null));
      JsonNode origin = event.path("origin");
      String flow = origin.path("flow_name").asText(AnswerFields.text(origin, "dataset_name"));
      if (!flow.isEmpty()) {
        flows.merge(flow, Flow.of(event), Flow::then);
      }
    }
    return new Update(
        AnswerFields.text(update, "update_id"),
        AnswerFields.text(update, "state"),
        start,
        end,
        Selection.of(update),
        flows);
  }

  static Instant startOf(JsonNode update) {
    return AnswerFields.time(update, "creation_time").orElse(Instant.EPOCH);
  }

  boolean isOver() {
    return state.matches("COMPLETED|FAILED|CANCELED");
  }

  /** Whether it was to refresh the view, or some flow into it. */
  boolean isFor(CatalogTable view) {
    Flow flow = flowOf(view);
    return (selection.takesAllOf(view)
            || selection.flows().stream()
                .anyMatch(name -> view.isCalled(name) || flowsInto(view).containsKey(name))
            || (!selection.flows().isEmpty() && !completed(view).isEmpty()))
        && !flow.status().equals("EXCLUDED")
        && !precedes(view);
  }

  /** Whether it ended before the view was created, and so was for an earlier one of that name. */
  boolean precedes(CatalogTable view) {
    return isOver()
        && AnswerFields.time(view.json(), "created_at").filter(endedAt::isBefore).isPresent();
  }

  /** Gives the flows by name. A materialized view has one; a streaming table can have several. */
  Map<String, Flow> flowsInto(CatalogTable view) {
    Map<String, Flow> into = new TreeMap<>(flows);
    into.entrySet()
        .removeIf(flow -> !view.isCalled(flow.getKey()) && !view.isCalled(flow.getValue().table()));
    return into;
  }

  Flow flowOf(CatalogTable view) {
    return flowsInto(view).values().stream().reduce(Flow::beside).orElse(Flow.NO_EVENTS);
  }

  /** The names of the flows into the view that completed. */
  List<String> completed(CatalogTable view) {
    return flowsInto(view).entrySet().stream()
        .filter(flow -> flow.getValue().status().equals("COMPLETED"))
        .map(Map.Entry::getKey)
        .toList();
  }

  /**
   * Whether it did all that it was to do for the view. One flow can complete in an update that
   * fails, and be skipped in one that completes.
   */
  boolean succeeded(CatalogTable view) {
    String status = flowOf(view).status();
    if (state.equals("COMPLETED")) {
      return selection.takesAllOf(view)
          ? !status.matches("FAILED|SKIPPED|STOPPED")
          : status.equals("COMPLETED");
    }
    return isOver()
        && status.equals("COMPLETED")
        && flowsInto(view).values().stream()
            .allMatch(flow -> flow.status().matches("COMPLETED|EXCLUDED|IDLE"));
  }

  /** Whether it brought all of the view up to date, with no help from another update. */
  boolean refreshed(CatalogTable view) {
    return succeeded(view)
        && (selection.takesAllOf(view) || view.kind() == AssetKind.MATERIALIZED_VIEW);
  }
}
