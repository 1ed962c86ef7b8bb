package io.freshet.connector.databricks;

import com.fasterxml.jackson.databind.JsonNode;
import io.freshet.connector.rest.AnswerFields;
import io.freshet.connector.rest.ExpiringCache;
import io.freshet.connector.rest.RestClient;
import io.freshet.core.model.common.Words;
import java.time.Duration;
import java.time.InstantSource;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Finds what a view reads, by itself and through the functions that it calls. */
final class Dependencies {
  /**
   * What one view reads.
   *
   * @param tables the full names of the tables and views
   * @param outside the volumes and connections, in words
   * @param doubts a warning for each function that could not be followed
   */
  record Reads(List<String> tables, Set<String> outside, List<String> doubts) {
    List<String> warnings() {
      List<String> all = new ArrayList<>(doubts);
      if (!outside.isEmpty()) {
        all.add(
            "It reads "
                + Words.list(outside)
                + ", whose changes cannot be seen, so it can be stale without showing it. Load"
                + " that data into a table, and read the table.");
      }
      return all;
    }
  }

  private final DatabricksApi api;
  private final ExpiringCache<String, JsonNode> functions;

  Dependencies(DatabricksApi api, InstantSource clock) {
    this.api = api;
    functions = new ExpiringCache<>(Duration.ofHours(1), clock);
  }

  /** The result is empty if the catalog does not say, which differs from reading nothing. */
  Optional<Reads> of(CatalogTable view) {
    JsonNode own = view.json().path("view_dependencies");
    if (!own.isObject()) {
      return Optional.empty();
    }
    Set<String> tables = new LinkedHashSet<>();
    Set<String> outside = new LinkedHashSet<>();
    List<String> doubts = new ArrayList<>();
    Set<String> entered = new HashSet<>();
    Deque<JsonNode> pending = new ArrayDeque<>(List.of(own));
    while (!pending.isEmpty()) {
      for (JsonNode each : pending.remove().path("dependencies")) {
        String function = AnswerFields.text(each.path("function"), "function_full_name");
        if (each.hasNonNull("table")) {
          tables.add(AnswerFields.text(each.path("table"), "table_full_name"));
        } else if (each.hasNonNull("volume")) {
          outside.add("the volume " + AnswerFields.text(each.path("volume"), "volume_full_name"));
        } else if (each.hasNonNull("connection")) {
          outside.add(
              "the connection " + AnswerFields.text(each.path("connection"), "connection_name"));
        } else if (!function.isEmpty() && entered.add(function)) {
          follow(function, pending).ifPresent(doubts::add);
        }
      }
    }
    tables.removeIf(name -> name.isEmpty() || name.equalsIgnoreCase(view.fullName()));
    return Optional.of(new Reads(List.copyOf(tables), outside, doubts));
  }

  /** Queues a function's own dependencies, or says why they are not known. */
  private Optional<String> follow(String name, Deque<JsonNode> pending) {
    String lead = "It calls the function " + name + ", so its sources may be incomplete. ";
    return RestClient.unlessRefused(
        () -> {
          JsonNode function = functions.get(name, () -> ask(name));
          JsonNode listed = function.path("routine_dependencies");
          pending.add(listed);
          // A function in another language than SQL cannot query a table.
          return listed.isObject() || AnswerFields.text(function, "routine_body").equals("EXTERNAL")
              ? Optional.empty()
              : Optional.of(
                  lead
                      + "Unity Catalog does not say which tables that reads. List them under views"
                      + " in the config.");
        },
        cause -> Optional.of(lead + cause));
  }

  private JsonNode ask(String name) {
    return api.rest
        .get(DatabricksApi.CATALOG + "/functions/" + RestClient.encode(name))
        .require("Grant Freshet's identity USE CATALOG, USE SCHEMA and EXECUTE on " + name + ".");
  }
}
