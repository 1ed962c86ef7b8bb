package io.freshet.connector.databricks;

import com.fasterxml.jackson.databind.JsonNode;
import io.freshet.connector.rest.AnswerFields;
import java.util.List;
import java.util.stream.Stream;

/**
 * What an update was asked to do. With neither tables nor flows, it refreshes the whole pipeline.
 *
 * @param rewind a JSON object if the update takes tables back in time, and so refreshes none
 */
record Selection(List<String> tables, List<String> flows, JsonNode rewind) {
  static Selection of(JsonNode update) {
    return new Selection(
        names(update, "refresh_selection", "full_refresh_selection"),
        names(update, "refresh_flow_selection"),
        update.path("rewind_spec"));
  }

  private static List<String> names(JsonNode update, String... fields) {
    return Stream.of(fields)
        .flatMap(field -> update.path(field).valueStream())
        .map(JsonNode::asText)
        .toList();
  }

  boolean isWholePipeline() {
    return tables.isEmpty() && flows.isEmpty();
  }

  /** Whether it refreshes every flow into the view. */
  boolean takesAllOf(CatalogTable view) {
    return !rewind.isObject() && (isWholePipeline() || tables.stream().anyMatch(view::isCalled));
  }

  /** A rewind that cascades is taken to reach each table of its pipeline that reads another. */
  boolean mayRewind(CatalogTable view, boolean readsNoTable) {
    JsonNode datasets = rewind.path("datasets");
    return rewind.isObject()
        && (datasets.isEmpty()
            || datasets
                .valueStream()
                .anyMatch(
                    each ->
                        view.isCalled(AnswerFields.text(each, "identifier"))
                            || (AnswerFields.flag(each, "cascade") && !readsNoTable)));
  }
}
