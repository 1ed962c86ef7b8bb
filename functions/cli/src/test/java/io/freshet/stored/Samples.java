package io.freshet.stored;

import com.azure.data.tables.TableClient;
import com.azure.data.tables.TableClientBuilder;
import com.azure.data.tables.models.TableEntity;
import io.freshet.cli.sqlite.SqliteStore;
import io.freshet.connector.azure.identity.SignIn;
import io.freshet.connector.azure.state.TableStore;
import io.freshet.core.model.common.Fields;
import io.freshet.core.model.common.Json;
import io.freshet.core.port.StateStore;
import io.freshet.core.port.WorkerPool;
import io.freshet.testkit.Azurite;
import io.freshet.testkit.Shared;
import io.freshet.testkit.TestTable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;

/**
 * The stored samples of format 1, and how they get into and out of each store, bypassing our code.
 */
final class Samples {
  static final String FOLDER = "functions/cli/src/test/resources/format-1/";
  static final Path DATABASE = Shared.ROOT.resolve(FOLDER + "state.db");
  static final Path ENTITIES = Shared.ROOT.resolve(FOLDER + "entities.jsonl");
  static final Path MARKER = Shared.ROOT.resolve(FOLDER + "marker.json");

  /** A row as SQLite holds it. */
  record Row(String partition, String key, String value) {}

  private Samples() {}

  /** Opens a copy, since opening a database changes it. */
  static SqliteStore sqlite(Path folder) throws IOException {
    TestTable.write(folder.resolve("state.db"), Files.readAllBytes(DATABASE));
    return new SqliteStore(folder);
  }

  static List<Row> rowsIn(Path folder) throws SQLException {
    List<Row> rows = new ArrayList<>();
    try (Connection db =
            DriverManager.getConnection("jdbc:sqlite:" + folder.resolve("state.db").toUri());
        ResultSet found =
            db.createStatement().executeQuery("SELECT part, name, value FROM state")) {
      while (found.next()) {
        rows.add(new Row(found.getString(1), found.getString(2), found.getString(3)));
      }
    }
    return rows;
  }

  static StateStore tableStorage() throws IOException {
    String account = Azurite.shared().newAccount().connectionString();
    TableClient table = client(account);
    table.createTable();
    new WorkerPool()
        .each(
            Files.readAllLines(ENTITIES),
            line -> {
              Map<String, Object> properties = new HashMap<>();
              Json.parse("An entity", line)
                  .forEachEntry((name, value) -> properties.put(name, value.asText()));
              table.createEntity(
                  new TableEntity(
                          (String) properties.remove("PartitionKey"),
                          (String) properties.remove("RowKey"))
                      .setProperties(properties));
            });
    return TableStore.open(account, SignIn.of(Map.of()));
  }

  /** Replaces the samples with the state in a folder, as each store holds it, and a marker. */
  static void replaceWith(Path folder, Path marker) throws IOException, SQLException {
    TestTable.write(DATABASE, Files.readAllBytes(folder.resolve("state.db")));
    TestTable.write(MARKER, Files.readAllBytes(marker));
    String account = Azurite.shared().newAccount().connectionString();
    StateStore store = TableStore.open(account, SignIn.of(Map.of()));
    rowsIn(folder).forEach(row -> store.putAll(row.partition(), Map.of(row.key(), row.value())));
    Files.writeString(
        ENTITIES,
        client(account).listEntities().stream().map(Samples::line).collect(Collectors.joining()));
  }

  private static String line(TableEntity entity) {
    Fields line = new Fields();
    new TreeMap<>(entity.getProperties())
        .forEach(
            (name, value) ->
                line.text(name, name.matches("odata.*|Timestamp.*") ? null : value.toString()));
    return line + "\n";
  }

  private static TableClient client(String account) {
    return new TableClientBuilder().connectionString(account).tableName("freshet").buildClient();
  }
}
