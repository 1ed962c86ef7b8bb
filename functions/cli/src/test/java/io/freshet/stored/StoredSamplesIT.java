package io.freshet.stored;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.freshet.cli.sqlite.SqliteStore;
import io.freshet.core.model.common.Json;
import io.freshet.core.port.StateStore;
import io.freshet.core.store.Partition;
import io.freshet.testkit.JsonFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * State that an earlier build wrote must give the same answers to the letter, but for those that
 * were wrong. {@code -Dfreshet.rewrite=all} makes the samples of a format that has not been
 * released.
 */
class StoredSamplesIT {
  private static final String REWRITE = System.getProperty("freshet.rewrite", "");
  private static final String ANSWERS = Samples.FOLDER + "answers.json";
  private static final String CORRECTIONS = Samples.FOLDER.replaceFirst("/$", "-corrections.json");
  private static final List<String> ROUTES =
      List.of(
          "staleness",
          "staleness?limit=1",
          "lineage?id=sales.dbo.v",
          "refresh-plan",
          "advice",
          "commits?id=sales.dbo.a&limit=1",
          "commits?id=sales.dbo.a&before=2",
          "history",
          "history?at=2026-03-02T11:36:00Z",
          "history?id=sales.dbo.v",
          "gates",
          "gates/morning/days?from=2026-03-01",
          "incidents",
          "changes",
          "health",
          "staleness?id=sales.dbo.x");

  /**
   * The release that wrote the samples had none of these but the doctor's, which deletes its row
   * again.
   */
  private static final Set<String> WITHOUT_SAMPLE =
      Set.of(
          "files:",
          "doctor",
          "log-starts",
          "names",
          "run-events",
          "query-runs",
          "dbt",
          "manifests",
          "date-columns",
          "usual-loads",
          "mutes");

  /** The fields that {@code /health} has gained since that release. */
  private static final String NEW_FIELDS =
      "\"lineageEventsAccepted\":0,\"lineageEventsIgnored\":0,";

  /** The fields that other routes have gained, by the list that holds them. */
  private static final Map<String, List<String>> NEW_IN_LISTS =
      Map.of(
          "commits", List.of("rowsLoaded", "rowsInserted"),
          "gates", List.of("require", "timeZone", "markerAt", "markerLate"),
          "days", List.of("markerAt", "forced", "held", "counted"));

  @TempDir static Path folder;

  private static SampleStory story;
  private static String marker;

  @BeforeAll
  static void tellTheStory() throws IOException, SQLException {
    story = new SampleStory(folder.resolve("lake"));
    try (SqliteStore state = new SqliteStore(folder.resolve("today"))) {
      story.tell(state);
    }
    if (REWRITE.equals("all")) {
      Samples.replaceWith(folder.resolve("today"), story.lake.resolve(SampleStory.MARKER));
      try (SqliteStore state = Samples.sqlite(folder.resolve("rewritten"))) {
        story.resumeOn(state);
        ObjectNode answers = Json.object();
        ROUTES.forEach(
            route -> answers.set(route, Json.parse(route, story.send("GET", route, ""))));
        JsonFiles.write(ANSWERS, answers);
      }
    }
    marker = Files.readString(story.lake.resolve(SampleStory.MARKER));
    Files.delete(story.lake.resolve(SampleStory.MARKER));
  }

  @AfterAll
  static void stop() {
    story.close();
  }

  private static List<Samples.Row> sampleRows() throws IOException, SQLException {
    Samples.sqlite(folder.resolve("rows")).close();
    return Samples.rowsIn(folder.resolve("rows"));
  }

  /** The partition's name, without the asset, gate or lake that it is for. */
  private static String kind(String partition) {
    return partition.replaceFirst(":.*", ":");
  }

  @Test
  void theSqliteSampleOpensWhole() throws IOException, SQLException {
    try (SqliteStore state = Samples.sqlite(folder.resolve("sample"))) {
      assertOpensWhole(state);
    }
  }

  @Test
  void theTableStorageSampleOpensWhole() throws IOException, SQLException {
    assertOpensWhole(Samples.tableStorage());
  }

  private static JsonNode correctedAnswers() throws IOException {
    JsonNode answers = JsonFiles.read(ANSWERS);
    for (JsonNode correction : JsonFiles.read(CORRECTIONS)) {
      for (JsonNode asset :
          correction
              .get("routes")
              .valueStream()
              .flatMap(route -> answers.get(route.asText()).findParents("id").stream())
              .toList()) {
        if (asset.get("id").equals(correction.get("id"))) {
          correction
              .get("fields")
              .forEachEntry(
                  (name, value) -> {
                    if (asset.has(name)) {
                      ((ObjectNode) asset).set(name, value);
                    }
                  });
        }
      }
    }
    return answers;
  }

  private static String withoutNewFields(String answer) {
    JsonNode parsed = Json.parse("answer", answer.replace(NEW_FIELDS, ""));
    NEW_IN_LISTS.forEach(
        (list, names) -> parsed.path(list).forEach(item -> ((ObjectNode) item).remove(names)));
    return parsed.toString();
  }

  /** Each date of a gate has gained a period, which for a daily gate is that date again. */
  private static String withoutPeriods(String answer) {
    JsonNode parsed = Json.parse("answer", answer);
    assertThat(parsed.findValues("period")).isEqualTo(parsed.findValues("date"));
    return answer.replaceAll("(\"date\":(\"[0-9-]{10}\")[^{}]*?),\"period\":\\2", "$1");
  }

  private static void assertOpensWhole(StateStore state) throws IOException, SQLException {
    List<Samples.Row> rows = sampleRows();
    assertThat(rows)
        .allSatisfy(
            row ->
                assertThat(state.get(row.partition(), row.key()).map(StateStore.Row::value))
                    .contains(row.value()));

    story.resumeOn(state);
    JsonNode answers = correctedAnswers();
    assertThat(ROUTES)
        .allSatisfy(
            route ->
                assertThat(withoutPeriods(withoutNewFields(story.send("GET", route, ""))))
                    .as(route)
                    .isEqualTo(answers.path(route).toString()));

    // The work goes on where it stood: the sweep ends, and nothing is signalled or sent twice.
    story.notified.clear();
    story.passAt("12:01");
    assertThat(state.list("sweeps", StateStore.Range.ALL)).isEmpty();
    assertThat(story.send("GET", "health", ""))
        .contains("\"lastPassAt\":\"2026-03-02T12:01:00.000Z\"");
    assertThat(story.lake.resolve(SampleStory.MARKER)).doesNotExist();
    assertThat(story.notified).isEmpty();
  }

  @Test
  void theMarkerIsWrittenToTheLetter() {
    assertThat(Samples.MARKER).usingCharset(UTF_8).content().isEqualTo(marker);
  }

  @Test
  void theSamplesCoverEveryPartitionAndNameNoMachine() throws IOException, SQLException {
    List<String> expected =
        Stream.of(Partition.values())
            .map(Partition::storedName)
            .filter(partition -> !WITHOUT_SAMPLE.contains(partition))
            .toList();

    assertThat(sampleRows().stream().map(row -> kind(row.partition())).distinct())
        .containsExactlyInAnyOrderElementsOf(expected);
    assertThat(Samples.ENTITIES).content(UTF_8).doesNotContain("junit", "127.0.0.1");
  }

  /**
   * A reader passes over a field that it does not know, so a renamed one would be lost in silence.
   */
  @Test
  void everyFieldOfTheSamplesIsStillWritten() throws IOException, SQLException {
    assertThat(fields(Samples.rowsIn(folder.resolve("today")))).containsAll(fields(sampleRows()));
  }

  private static Set<String> fields(List<Samples.Row> rows) {
    Set<String> fields = new TreeSet<>();
    rows.forEach(row -> collect(kind(row.partition()), Json.parse(row.key(), row.value()), fields));
    return fields;
  }

  private static void collect(String path, JsonNode value, Set<String> fields) {
    fields.add(path + " " + value.getNodeType());
    if (value.isArray()) {
      value.forEach(item -> collect(path + "[]", item, fields));
    }
    value.forEachEntry((name, field) -> collect(path + "/" + name, field, fields));
  }
}
