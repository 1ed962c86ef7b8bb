package io.freshet.scenario;

import static java.util.Objects.requireNonNullElse;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.freshet.core.model.asset.AssetIds;
import io.freshet.core.model.common.Json;
import io.freshet.testkit.Shared;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.junit.jupiter.api.Test;

/**
 * The rows that {@code GET /commits} gives for real engines' commits, against their files'
 * statistics.
 */
class RowCountsTest extends Rig {
  @Test
  void insertedLessDeletedIsHowMuchTheTableGrew() throws IOException {
    Path nights = Shared.path("corpus/nights");
    startWith("lakes: {n: {url: '" + nights + "'}}");
    passAt("03-04 12:00");
    Set<String> compared = new TreeSet<>();

    for (String id : ids()) {
      List<Long> growth = growthByVersion(nights.resolve(AssetIds.name(id)).resolve("_delta_log"));
      for (JsonNode commit : get("commits?id=" + id).path("commits")) {
        int version = commit.path("version").asInt();
        String operation = commit.path("operation").asText();
        // An overwrite does not count the rows that it replaces.
        boolean statesAll =
            commit.has("rowsDeleted") || operation.equals("MERGE") || operation.equals("UPDATE");
        if (statesAll && version < growth.size()) {
          assertThat(commit.path("rowsInserted").asLong() - commit.path("rowsDeleted").asLong())
              .as("%s %s", id, commit)
              .isEqualTo(growth.get(version));
          compared.add(operation);
        }
      }
    }

    assertThat(compared).contains("DELETE", "MERGE", "UPDATE");
  }

  /** Stops at the first file that has no statistics. */
  private static List<Long> growthByVersion(Path log) throws IOException {
    Map<String, Long> rowsInFile = new HashMap<>();
    List<Long> growth = new ArrayList<>();
    for (Path file; Files.exists(file = log.resolve("%020d.json".formatted(growth.size()))); ) {
      long grown = 0;
      List<JsonNode> actions =
          Files.readAllLines(file).stream().map(line -> Json.parse("An action", line)).toList();
      for (JsonNode action : actions) {
        grown -= requireNonNullElse(rowsInFile.remove(action.at("/remove/path").asText()), 0L);
      }
      for (JsonNode add :
          actions.stream()
              .filter(action -> action.has("add"))
              .map(action -> action.path("add"))
              .toList()) {
        if (!add.hasNonNull("stats")) {
          return growth;
        }
        long rows =
            Json.parse("Statistics", add.path("stats").asText()).path("numRecords").asLong()
                - add.at("/deletionVector/cardinality").asLong();
        rowsInFile.put(add.path("path").asText(), rows);
        grown += rows;
      }
      growth.add(grown);
    }
    return growth;
  }
}
