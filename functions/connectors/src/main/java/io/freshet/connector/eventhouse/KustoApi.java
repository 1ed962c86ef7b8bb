package io.freshet.connector.eventhouse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.freshet.connector.rest.AnswerFields;
import io.freshet.connector.rest.RestClient;
import io.freshet.core.model.common.Fields;
import io.freshet.core.model.common.Json;
import io.freshet.core.model.common.StorageException;
import io.freshet.core.model.common.Words;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Sends commands and queries to one database, and gives each row as an object. */
record KustoApi(RestClient rest, String database) {
  /** A reply's table of statuses has this column. A value under the worst warning is an error. */
  private static final String SEVERITY = "Severity";

  private static final int WORST_WARNING = 3;

  List<JsonNode> show(String what) {
    return send("mgmt", ".show " + what, grantRoles());
  }

  /** {@code fix} tells the user what to do if the query is refused. */
  List<JsonNode> query(String kql, String fix) {
    return send("query", kql, fix);
  }

  /** Why the database refuses even a query that reads no table, if it does. */
  Optional<String> refusalOfAnyQuery() {
    return RestClient.unlessRefused(
        () -> {
          query("print 1", grantRoles());
          return Optional.empty();
        },
        Optional::of);
  }

  private String grantRoles() {
    return "Check the name of the database "
        + Words.quote(database)
        + ", and give Freshet's identity its Viewer and Monitor roles.";
  }

  private List<JsonNode> send(String endpoint, String text, String fix) {
    JsonNode body =
        rest.ask("/v1/rest/" + endpoint, new Fields().text("db", database).text("csl", text))
            .require(fix);
    // If Kusto fails after it has begun to answer, it reports that inside a 200.
    List<List<JsonNode>> tables = body.path("Tables").valueStream().map(KustoApi::rows).toList();
    if (tables.isEmpty()
        || isFailure(body)
        || tables.stream()
            .skip(1)
            .flatMap(List::stream)
            .anyMatch(row -> row.path(SEVERITY).asInt(WORST_WARNING) < WORST_WARNING)) {
      throw failedPartWay();
    }
    return tables.get(0);
  }

  private static List<JsonNode> rows(JsonNode table) {
    List<JsonNode> rows = new ArrayList<>();
    for (JsonNode values : table.path("Rows")) {
      if (!values.isArray()) {
        throw failedPartWay();
      }
      ObjectNode row = Json.object();
      for (int i = 0; i < values.size(); i++) {
        row.set(AnswerFields.text(table.path("Columns").path(i), "ColumnName"), values.get(i));
      }
      rows.add(row);
    }
    return rows;
  }

  private static boolean isFailure(JsonNode body) {
    return !body.path("Exceptions").isEmpty() || !body.path("OneApiErrors").isEmpty();
  }

  private static StorageException failedPartWay() {
    return StorageException.unavailable(
        "Kusto failed part way through its answer. If this lasts, look at its load with .show"
            + " commands-and-queries.",
        null);
  }
}
