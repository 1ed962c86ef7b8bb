package io.freshet.cli.demo;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.ArrayNode;
import io.freshet.core.model.common.Fields;
import io.freshet.core.model.common.FreshetException;
import io.freshet.core.model.common.Json;
import io.freshet.core.rules.lineage.LineageBuilder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Writes Delta logs for three tables and three views, as Spark would. It writes no data files. */
public final class SampleLake {
  /** The tables and then the views, in an order in which they can be refreshed. */
  public static final List<String> NAMES =
      List.of("table1", "table2", "table3", "mlva", "mlvb", "mlvc");

  private static final Map<String, List<String>> SOURCES =
      Map.of(
          "mlva",
          List.of("table1"),
          "mlvb",
          List.of("table1", "table2"),
          "mlvc",
          List.of("mlva", "mlvb", "table3"));
  private static final String SCHEMA =
      "{\"type\":\"struct\",\"fields\":[{\"name\":\"id\",\"type\":\"long\",\"nullable\":true,\"metadata\":{}}]}";
  private static final long ROWS = 1_000;

  private final Path lakehouse;

  private final Map<String, Map<String, Long>> rowsByFile = new HashMap<>();

  private final Map<String, Insert> lastInserts = new HashMap<>();

  private record Insert(long version, String file) {}

  public SampleLake(Path lakehouse) {
    this.lakehouse = lakehouse;
  }

  /** Like the other methods that write, this returns the commit's path in the lakehouse. */
  public String create(String table, Instant time, String... features) {
    Fields properties = new Fields();
    Stream.of(features).forEach(feature -> properties.text(feature, "true"));
    if (SOURCES.containsKey(table)) {
      ArrayNode entities = Json.object().arrayNode();
      for (String source : SOURCES.get(table)) {
        entities
            .addObject()
            .put("artifactName", "Sales")
            .put("schemaName", "dbo")
            .put("tableName", source);
      }
      properties.text(LineageBuilder.PROPERTY, entities.toString());
    }
    Fields metadata =
        new Fields()
            .text("id", UUID.randomUUID().toString())
            .object(
                "format", new Fields().text("provider", "parquet").object("options", new Fields()))
            .text("schemaString", SCHEMA)
            .texts("partitionColumns", List.of())
            .object("configuration", properties)
            .number("createdTime", time.toEpochMilli());
    Fields protocol = new Fields().number("minReaderVersion", 1).number("minWriterVersion", 2);
    List<Fields> actions =
        List.of(
            action("metaData", metadata),
            action("protocol", protocol),
            add(table, time, ROWS, true));
    return commit(table, time, "CREATE TABLE AS SELECT", actions);
  }

  public void drop(String table) {
    try (Stream<Path> paths = Files.walk(lakehouse.resolve("Tables/dbo").resolve(table))) {
      for (Path path : paths.sorted(Comparator.reverseOrder()).toList()) {
        Files.delete(path);
      }
    } catch (IOException e) {
      throw unwritable(e);
    }
    lastInserts.remove(table);
    rowsByFile.remove(table);
  }

  private FreshetException unwritable(IOException cause) {
    return new FreshetException(
        "Cannot write the sample lakehouse in " + lakehouse + ". Choose another --dir.", cause);
  }

  public String insert(String table, Instant time) {
    Fields added = add(table, time, ROWS, true);
    lastInserts.put(table, new Insert(nextVersion(table), added.node().at("/add/path").asText()));
    return commit(table, time, "WRITE", List.of(added));
  }

  public String optimize(String table, Instant time) {
    return commit(table, time, "OPTIMIZE", rewrite(table, time, false));
  }

  public String refresh(String view, Instant time) {
    return commit(view, time, "WRITE", rewrite(view, time, true));
  }

  private Map<String, Long> files(String table) {
    return rowsByFile.computeIfAbsent(table, name -> new TreeMap<>());
  }

  private List<Fields> rewrite(String table, Instant time, boolean dataChange) {
    List<Fields> actions = new ArrayList<>();
    files(table).keySet().forEach(path -> actions.add(removal(path, time, dataChange)));
    long rows = files(table).values().stream().mapToLong(Long::longValue).sum();
    files(table).clear();
    actions.add(add(table, time, rows, dataChange));
    return actions;
  }

  private Fields add(String table, Instant time, long rows, boolean dataChange) {
    String path = "part-00000-" + UUID.randomUUID() + ".snappy.parquet";
    files(table).put(path, rows);
    return action(
        "add",
        new Fields()
            .text("path", path)
            .object("partitionValues", new Fields())
            .number("size", rows * 8)
            .number("modificationTime", time.toEpochMilli())
            .flag("dataChange", dataChange)
            .text("stats", new Fields().number("numRecords", rows).toString()));
  }

  private String commit(String table, Instant time, String operation, List<Fields> actions) {
    return commit(table, time, operation, new Fields(), actions);
  }

  private String commit(
      String table, Instant time, String operation, Fields parameters, List<Fields> actions) {
    Fields info =
        action(
            "commitInfo",
            new Fields()
                .number("timestamp", time.toEpochMilli())
                .text("operation", operation)
                .object("operationParameters", parameters)
                .text("engineInfo", "freshet demo"));
    String path = commitPath(table, nextVersion(table));
    try {
      Files.createDirectories(lakehouse.resolve(path).getParent());
      Files.writeString(
          lakehouse.resolve(path),
          Stream.concat(Stream.of(info), actions.stream())
              .map(action -> action + "\n")
              .collect(Collectors.joining()));
    } catch (IOException e) {
      throw unwritable(e);
    }
    return path;
  }

  private static String commitPath(String table, long version) {
    return String.format(Locale.ROOT, "Tables/dbo/%s/_delta_log/%020d.json", table, version);
  }

  /** The log is asked each time, since a visitor may write to the sample with other tools. */
  private long nextVersion(String table) {
    long version = 0;
    while (Files.exists(lakehouse.resolve(commitPath(table, version)))) {
      version++;
    }
    return version;
  }

  static boolean isView(String name) {
    return SOURCES.containsKey(name);
  }

  /** Whether the table's newest commit is an insert that this sample made. */
  boolean canRollBack(String table) {
    Insert last = lastInserts.get(table);
    return last != null && last.version() == nextVersion(table) - 1;
  }

  /** Rolls back the table's last insert, as {@code RESTORE TABLE} does. */
  public String rollBack(String table, Instant time) {
    Insert last = requireNonNull(lastInserts.remove(table));
    files(table).remove(last.file());
    return commit(
        table,
        time,
        "RESTORE",
        new Fields().number("version", last.version() - 1),
        List.of(removal(last.file(), time, true)));
  }

  private static Fields action(String kind, Fields content) {
    return new Fields().object(kind, content);
  }

  private static Fields removal(String path, Instant time, boolean dataChange) {
    return action(
        "remove",
        new Fields()
            .text("path", path)
            .number("deletionTimestamp", time.toEpochMilli())
            .flag("dataChange", dataChange));
  }
}
