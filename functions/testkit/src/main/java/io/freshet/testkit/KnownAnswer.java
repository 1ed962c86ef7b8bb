package io.freshet.testkit;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.freshet.core.model.common.Json;
import io.freshet.core.model.facts.Commit;
import io.freshet.core.model.facts.LogFacts;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/** The right answer for a log that a real engine wrote: one entry of an {@code expected.json}. */
public record KnownAnswer(String table, JsonNode want) {
  private static final DateTimeFormatter MILLIS =
      new DateTimeFormatterBuilder().appendInstant(3).toFormatter(Locale.ROOT);

  /** The answers that lie beside the tables in a folder. */
  public static JsonNode allIn(Path folder) throws IOException {
    return Json.parse("expected.json", Files.readString(folder.resolve("expected.json")));
  }

  /** Checks what the log reader found. */
  public void assertMatches(LogFacts log) {
    long head = log.head().version();
    Optional<Commit> latest = log.newest(commit -> commit.version() == head);
    Optional<Commit> change = log.lastDataChange();
    ObjectNode found =
        Json.object().put("latestVersion", head).put("tableId", log.identity().tableId());
    latest.map(Commit::operation).ifPresent(name -> found.put("latestOperation", name));
    change.ifPresent(
        commit ->
            found
                .put("lastDataChangeVersion", commit.version())
                .put("lastDataChangeTime", MILLIS.format(commit.time())));
    change.map(Commit::operation).ifPresent(name -> found.put("lastDataChangeOperation", name));
    assertFields(found);
    assertThat(log.hiddenUntil(Commit::isData).isPresent()).as(table).isEqualTo(hasExpired());
    assertThat(log.properties())
        .as("properties of %s", table)
        .isEqualTo(
            want.path("properties")
                .propertyStream()
                .collect(Collectors.toMap(Map.Entry::getKey, entry -> entry.getValue().asText())));
  }

  /** Checks an asset as the API and the command line give it. */
  public void assertMatches(JsonNode asset) {
    assertFields(asset);
    assertThat(asset.has("lastDataChangeNoLaterThan")).as(table).isEqualTo(hasExpired());
  }

  private void assertFields(JsonNode found) {
    for (String field :
        List.of(
            "latestVersion",
            "latestOperation",
            "tableId",
            "lastDataChangeVersion",
            "lastDataChangeTime",
            "lastDataChangeOperation")) {
      // A commit with no time of its own takes its file's, which the answers leave open.
      if (!field.equals("lastDataChangeTime") || want.hasNonNull(field)) {
        // As text, a number is the same whether it is held as an int or as a long.
        assertThat(found.path(field).toString())
            .as("%s of %s", field, table)
            .isEqualTo(want.hasNonNull(field) ? want.get(field).toString() : "");
      }
    }
  }

  /** Whether the last data change is older than every commit that the log still has. */
  private boolean hasExpired() {
    return !want.path("historyComplete").asBoolean() && !want.hasNonNull("lastDataChangeVersion");
  }
}
