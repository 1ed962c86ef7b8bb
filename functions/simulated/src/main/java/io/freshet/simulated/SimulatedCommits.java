package io.freshet.simulated;

import com.fasterxml.jackson.databind.JsonNode;
import io.freshet.core.model.common.Fields;
import java.util.NavigableMap;
import java.util.TreeMap;

/** What Unity Catalog's Delta API keeps of one catalog-managed table's commits. */
public final class SimulatedCommits {
  private final JsonNode table;
  private final NavigableMap<Long, String> unpublished = new TreeMap<>();
  private long latest;

  SimulatedCommits(JsonNode table) {
    this.table = table;
  }

  /** Makes a staged file the next version. */
  public synchronized SimulatedCommits ratify(String fileName) {
    unpublished.put(++latest, fileName);
    return this;
  }

  /** A writer says that every version so far is published, and the catalog forgets their files. */
  public synchronized SimulatedCommits backfilled() {
    unpublished.clear();
    return this;
  }

  /** The answer to loading the table. Only a change of metadata moves its last-commit-version. */
  synchronized Fields loaded() {
    return new Fields()
        .object(
            "metadata",
            new Fields()
                .text("table-type", "MANAGED")
                .text("table-uuid", table.path("table_id").asText())
                .text("location", table.path("storage_location").asText())
                .number("last-commit-version", 0))
        .objects(
            "commits",
            unpublished.descendingMap().entrySet(),
            commit ->
                new Fields()
                    .number("version", commit.getKey())
                    .text("file-name", commit.getValue()))
        .number("latest-table-version", latest);
  }
}
