package io.freshet.connector.lineage.openlineage;

import com.fasterxml.jackson.databind.JsonNode;
import io.freshet.connector.sql.MergeSources;
import io.freshet.connector.sql.SqlTokens;
import io.freshet.core.model.asset.AssetIds;
import io.freshet.core.model.common.FreshetException;
import io.freshet.core.model.common.Json;
import io.freshet.core.model.common.Texts;
import io.freshet.core.model.common.Times;
import io.freshet.core.model.common.Words;
import io.freshet.core.model.event.RunEvent;
import io.freshet.core.model.facts.QueryRun;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The OpenLineage events of one request.
 *
 * @param others how many are about a job or a dataset alone, or are Freshet's own
 * @param problems why each of the rest is refused
 */
public record RunEvents(List<RunEvent> events, int others, List<String> problems) {
  /**
   * The producer of the events that Freshet gives out. They are no evidence, so they are not taken
   * back.
   */
  public static final String PRODUCER = "urn:freshet";

  private static final int MOST_EVENTS = 5_000;
  private static final int MOST_DATASETS = 1_000;
  private static final int LONGEST_RUN_ID = 200;
  private static final Duration CLOCK_SKEW = Duration.ofMinutes(5);
  private static final Set<String> FILE_FORMATS =
      Set.of("delta", "parquet", "csv", "json", "orc", "avro", "text");
  private static final Pattern NO_REFRESH =
      Pattern.compile("(?i)(delete|update|optimize|optimize_table|vacuum|restore_table)_command");

  /**
   * Reads one event, an array of them, or one on each line, as the agent's file transport writes
   * them.
   */
  public static RunEvents in(String body, Instant now) {
    List<String> lines =
        body.lines()
            .map(String::strip)
            .filter(line -> !line.isEmpty())
            .limit(MOST_EVENTS + 1)
            .toList();
    // Each line is parsed alone, because the last one of a file that is being written can be cut
    // off.
    List<Supplier<JsonNode>> all =
        lines.size() > 1 && lines.get(0).matches("(?s)\\W?\\{.*}") && lines.get(1).startsWith("{")
            ? lines.stream()
                .<Supplier<JsonNode>>map(line -> () -> Json.parse("its line", line))
                .toList()
            : Stream.of(Json.parse("The body", body))
                .flatMap(value -> value.isArray() ? value.valueStream() : Stream.of(value))
                .<Supplier<JsonNode>>map(event -> () -> event)
                .toList();
    if (all.size() > MOST_EVENTS) {
      throw new FreshetException(
          "The body has more than 5,000 events. Send them in several requests.");
    }
    List<RunEvent> events = new ArrayList<>();
    List<String> problems = new ArrayList<>();
    for (int i = 0; i < all.size(); i++) {
      try {
        JsonNode event = all.get(i).get();
        boolean aboutNoRun =
            !event.has("run")
                && !event.has("eventType")
                && (event.has("job") || event.has("dataset"));
        if (!aboutNoRun && !event.path("producer").asText().equals(PRODUCER)) {
          events.add(read(event, now));
        }
      } catch (FreshetException e) {
        problems.add(
            (all.size() == 1 ? "The event" : "Event " + (i + 1))
                + " is refused: "
                + e.getMessage());
      }
    }
    return new RunEvents(events, all.size() - events.size() - problems.size(), problems);
  }

  private static RunEvent read(JsonNode event, Instant now) {
    String runId = text(event.path("run"), "runId", "run.runId", LONGEST_RUN_ID);
    Instant time = Times.parse("eventTime", text(event, "eventTime", "eventTime", 100));
    if (time.isAfter(now.plus(CLOCK_SKEW))) {
      throw new FreshetException(
          "eventTime is in the future: it is %s now. Check the sender's clock and time zone."
              .formatted(Times.wire(now)));
    }
    List<JsonNode> outputs = datasets(event, "outputs");
    List<RunEvent.Dataset> inputs =
        new ArrayList<>(inputsOf(event, outputs).stream().map(Datasets::of).toList());
    String sql = event.at("/job/facets/sql/query").asText();
    MergeSources.Names merge = MergeSources.in(sql).orElse(null);
    List<QueryRun.Read> named = new ArrayList<>();
    for (List<String> name : merge == null ? List.<List<String>>of() : merge.sources()) {
      if (isPath(name)) {
        inputs.add(Datasets.at(name.get(1)));
      } else {
        boolean beside =
            merge != null && !isPath(merge.target()) && merge.target().size() <= name.size();
        named.add(
            new QueryRun.Read(
                Words.cut(AssetIds.join(name), AssetIds.MAX_LENGTH),
                beside ? QueryRun.Form.NAME_BESIDE_TARGET : QueryRun.Form.NAME,
                null,
                null));
      }
    }
    if (inputs.size() + named.size() > MOST_DATASETS) {
      throw new FreshetException(
          "it reads more than 1,000 tables. List the sources of its output under views in the"
              + " config.");
    }
    return new RunEvent(
        runId,
        phaseOf(event),
        time,
        inputs,
        outputs.stream().map(Datasets::of).toList(),
        named,
        traitsOf(event, sql, merge != null));
  }

  private static Set<QueryRun.Trait> traitsOf(JsonNode event, String sql, boolean isMerge) {
    Set<QueryRun.Trait> traits = EnumSet.noneOf(QueryRun.Trait.class);
    // The agent names a job after the command that Spark runs.
    String job = event.at("/job/name").asText();
    String verb = String.join(" ", SqlTokens.of(sql).stream().limit(2).toList());
    if (event
            .path("outputs")
            .valueStream()
            .anyMatch(output -> output.at("/facets/lifecycleStateChange").isObject())
        || NO_REFRESH.matcher(job).find()
        || verb.matches("(?is)(DELETE|UPDATE|CREATE|REPLACE|INSERT OVERWRITE)\\b.*")) {
      traits.add(QueryRun.Trait.ALWAYS_COMMITS);
    }
    if (isMerge || job.contains("merge_into_command")) {
      traits.add(QueryRun.Trait.MERGES);
    }
    if (isMerge) {
      traits.add(QueryRun.Trait.HAS_SQL);
    }
    return traits;
  }

  private static boolean isPath(List<String> name) {
    return name.size() == 2
        && FILE_FORMATS.contains(Texts.fold(name.get(0)))
        && name.get(1).contains("/");
  }

  /** Some versions of the agent name a MERGE's source only in the lineage of its columns. */
  private static List<JsonNode> inputsOf(JsonNode event, List<JsonNode> outputs) {
    Map<String, JsonNode> inputs = new LinkedHashMap<>();
    Stream<JsonNode> ofColumns =
        outputs.stream()
            .flatMap(output -> output.at("/facets/columnLineage/fields").valueStream())
            .flatMap(column -> column.path("inputFields").valueStream());
    Stream.concat(datasets(event, "inputs").stream(), ofColumns)
        .forEach(
            input ->
                inputs.putIfAbsent(
                    input.path("namespace").asText() + " " + input.path("name").asText(), input));
    return List.copyOf(inputs.values());
  }

  private static RunEvent.Phase phaseOf(JsonNode event) {
    String type = event.path("eventType").asText("OTHER");
    return switch (type.toUpperCase(Locale.ROOT)) {
      case "START" -> RunEvent.Phase.START;
      case "RUNNING", "OTHER" -> RunEvent.Phase.UNDER_WAY;
      case "COMPLETE" ->
          event.at("/run/facets/errorMessage").isObject()
              ? RunEvent.Phase.FAILED
              : RunEvent.Phase.COMPLETE;
      case "FAIL", "ABORT" -> RunEvent.Phase.FAILED;
      default ->
          throw new FreshetException(
              "eventType is "
                  + Words.quote(type)
                  + ". It must be START, RUNNING, COMPLETE, ABORT, FAIL or OTHER.");
    };
  }

  private static List<JsonNode> datasets(JsonNode event, String field) {
    JsonNode list = event.path(field);
    if (event.hasNonNull(field) && (!list.isArray() || list.size() > MOST_DATASETS)) {
      throw new FreshetException(field + " must be a JSON array of at most 1,000 datasets.");
    }
    for (JsonNode dataset : list) {
      text(dataset, "namespace", "the namespace of one of its " + field, AssetIds.MAX_LENGTH);
      text(dataset, "name", "the name of one of its " + field, Integer.MAX_VALUE);
    }
    return list.valueStream().toList();
  }

  private static String text(JsonNode object, String field, String what, int longest) {
    JsonNode value = object.path(field);
    if (!value.isTextual() || value.asText().isEmpty()) {
      throw new FreshetException(
          what + " is missing or is not text. Send an OpenLineage run event.");
    }
    if (value.asText().length() > longest) {
      throw new FreshetException(what + " is over the limit of " + longest + " characters.");
    }
    return value.asText();
  }
}
