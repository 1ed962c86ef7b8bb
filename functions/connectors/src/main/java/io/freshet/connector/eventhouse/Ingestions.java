package io.freshet.connector.eventhouse;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import io.freshet.connector.rest.AnswerFields;
import io.freshet.core.model.common.Times;
import io.freshet.core.port.ObservedAsset;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Dates tables by the times at which their rows were ingested. */
final class Ingestions {
  private static final int BATCHES_LISTED = 20;
  private static final Duration FIRST_LOOK = Duration.ofDays(1);

  /** A table's changes, with warnings if their times are less exact than usual. */
  record Dated(ObservedAsset.Listed changes, List<String> warnings) {
    Stream<Instant> times() {
      return changes.changes().stream().map(ObservedAsset.Change::time);
    }

    Optional<Instant> newest() {
      return times().max(Comparator.naturalOrder());
    }
  }

  /** The newest time seen of each table, so that a later query scans only what is new. */
  private final Map<List<String>, Instant> seen = new ConcurrentHashMap<>();

  private final TableQueries queries = new TableQueries();

  /** Takes rows of {@code .show tables details}, and answers by table name. */
  Map<String, Dated> of(KustoApi api, List<JsonNode> tables, Instant now) {
    Map<String, Instant> bounds = new LinkedHashMap<>();
    for (JsonNode table : tables) {
      Instant firstLook = extentTime(table).filter(now::isAfter).orElse(now).minus(FIRST_LOOK);
      bounds.put(name(table), seen.getOrDefault(List.of(api.database(), name(table)), firstLook));
    }
    TableQueries.Answers answers =
        queries.ask(api, List.copyOf(bounds.keySet()), some -> query(some, bounds), now);
    Map<String, List<JsonNode>> rows =
        answers.rows().stream().collect(Collectors.groupingBy(Ingestions::name));
    Map<String, Dated> dated = new HashMap<>();
    for (JsonNode table : tables) {
      List<JsonNode> batches = rows.getOrDefault(name(table), List.of());
      Dated one =
          new Dated(
              listed(table, batches, requireNonNull(bounds.get(name(table)))),
              warnings(table, answers.refusals().get(name(table))));
      one.newest()
          .filter(time -> !batches.isEmpty() && !time.isAfter(now))
          .ifPresent(time -> seen.put(List.of(api.database(), name(table)), time));
      dated.put(name(table), one);
    }
    return dated;
  }

  private static List<String> warnings(JsonNode table, @Nullable String refusal) {
    if (keepsNoRows(table)) {
      return List.of(
          "It keeps no rows, so its loads cannot be seen. Use a table that it feeds in gates and"
              + " rules.");
    }
    return refusal == null
        ? List.of()
        : List.of("It is dated by its extents, which can show up to 15 minutes late. " + refusal);
  }

  static String name(JsonNode table) {
    return AnswerFields.text(table, "TableName");
  }

  private static Optional<Instant> extentTime(JsonNode table) {
    return AnswerFields.time(table, "MaxExtentsCreationTime");
  }

  private static boolean keepsNoRows(JsonNode table) {
    return AnswerFields.text(table, "RetentionPolicy")
        .matches("(?s).*\"SoftDeletePeriod\"\\s*:\\s*\"00:00:00\".*");
  }

  private static String query(List<String> tables, Map<String, Instant> bounds) {
    return tables.stream()
        .map(
            table ->
                String.format(
                    Locale.ROOT,
                    "([%1$s] | where ingestion_time() >= datetime(%2$s) | summarize Rows = count()"
                        + " by Time = ingestion_time() | top %3$d by Time desc | extend TableName ="
                        + " %1$s)",
                    KqlTokens.literal(table),
                    Times.wire(requireNonNull(bounds.get(table))),
                    BATCHES_LISTED))
        .collect(Collectors.joining(",\n", "union ", ""));
  }

  private static ObservedAsset.Listed listed(
      JsonNode table, List<JsonNode> batches, Instant bound) {
    List<ObservedAsset.Change> changes = new ArrayList<>();
    for (JsonNode batch : batches) {
      long rows = batch.path("Rows").asLong();
      AnswerFields.time(batch, "Time")
          .ifPresent(time -> changes.add(new ObservedAsset.Change(time, "INGEST", rows)));
    }
    if (changes.isEmpty()) {
      // The rows have no ingestion time, or may not be queried, so the newest extent dates it.
      return extentTime(table)
          .map(
              time ->
                  new ObservedAsset.Listed(
                      "",
                      List.of(new ObservedAsset.Change(time, "INGEST", null)),
                      time.minusMillis(1)))
          .orElse(ObservedAsset.Listed.NEVER);
    }
    // The list is called complete even if batches were left out. A gap would hide earlier loads
    // from a gate.
    return new ObservedAsset.Listed("", changes, bound.minusMillis(1));
  }
}
