package io.freshet.connector.databricks;

import com.fasterxml.jackson.databind.JsonNode;
import io.freshet.connector.rest.AnswerFields;
import io.freshet.core.model.common.Words;
import io.freshet.core.model.facts.PlatformRefreshes;
import io.freshet.core.model.facts.RefreshSpan;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Puts a refresh's plan into plain words. */
final class Techniques {
  private static final Map<String, String> REASONS =
      Map.ofEntries(
          Map.entry("CDF_UNAVAILABLE", "A source has no change data feed"),
          Map.entry("ROW_TRACKING_NOT_ENABLED", "A source has no row tracking"),
          Map.entry("INPUT_NOT_IN_DELTA", "A source is not a Delta table"),
          Map.entry(
              "DATA_FILE_MISSING",
              "A source's old files were vacuumed before their changes were read"),
          Map.entry("CHANGE_SET_MISSING", "It was the first refresh"),
          Map.entry("PRIOR_TIMESTAMP_MISSING", "The last refresh was too long ago"),
          Map.entry(
              "PLAN_NOT_DETERMINISTIC", "The query can give different results on the same rows"),
          Map.entry(
              "PLAN_NOT_INCREMENTALIZABLE", "Part of the query cannot be kept up incrementally"),
          Map.entry(
              "INCREMENTAL_PLAN_REJECTED_BY_COST_MODEL",
              "Databricks judged a full recompute to be cheaper"),
          Map.entry("EXPECTATIONS_NOT_SUPPORTED", "The view has expectations"),
          Map.entry("MAP_TYPE_NOT_SUPPORTED", "The view has a column of a map type"),
          Map.entry("TOO_MANY_FILE_ACTIONS", "Too many of a source's files changed"),
          Map.entry("TOO_MANY_PARTITIONS_CHANGED", "Too many of a source's partitions changed"),
          Map.entry("DELTA_PROTOCOL_CHANGED", "A source's Delta protocol changed"),
          Map.entry("DATA_SCHEMA_CHANGED", "A source's columns changed"),
          Map.entry("PARTITION_SCHEMA_CHANGED", "A source's partitioning changed"),
          Map.entry("SERIALIZATION_VERSION_CHANGED", "Databricks changed how it records queries"),
          Map.entry("QUERY_FINGERPRINT_CHANGED", "The view's query changed"),
          Map.entry("CONFIGURATION_CHANGED", "A setting that bears on the result changed"),
          Map.entry("TIME_ZONE_CHANGED", "The time zone changed"),
          Map.entry(
              "DATA_HAS_CHANGED", "A source changed in a way that the technique cannot follow"));

  private Techniques() {}

  static PlatformRefreshes.Completed refresh(RefreshSpan run, List<JsonNode> plan) {
    String technique =
        plan.stream()
            .filter(each -> AnswerFields.flag(each, "is_chosen"))
            .map(
                each ->
                    AnswerFields.text(each, "maintenance_type").replace("MAINTENANCE_TYPE_", ""))
            .findFirst()
            .map(
                type ->
                    type.equals("COMPLETE_RECOMPUTE")
                        ? PlatformRefreshes.FULL_RECOMPUTE
                        : Words.camel(type))
            .orElse(null);
    return new PlatformRefreshes.Completed(
        run,
        technique,
        !PlatformRefreshes.FULL_RECOMPUTE.equals(technique)
            ? List.of()
            : plan.stream()
                .flatMap(each -> each.path("incrementalization_issues").valueStream())
                .filter(issue -> issue.path("prevent_incrementalization").asBoolean(true))
                .map(Techniques::reason)
                .distinct()
                .toList());
  }

  private static String reason(JsonNode issue) {
    String type = AnswerFields.text(issue, "issue_type");
    String where =
        Stream.of("operator_name", "expression_name")
            .map(field -> AnswerFields.text(issue, field))
            .filter(name -> !name.isEmpty())
            .collect(Collectors.joining(", "));
    return Words.sentence(
        REASONS.getOrDefault(type, "Databricks gave the reason " + type)
            + (where.isEmpty() ? "" : " (" + where + ")"));
  }
}
