package io.freshet.bench;

import io.freshet.core.model.common.Fields;
import io.freshet.core.rules.lineage.LineageBuilder;
import io.freshet.testkit.TestTable;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.UUID;
import java.util.stream.Stream;

/** Writes a Delta log in Spark's manner, whole enough for other engines to read. */
final class SparkLog {
  static final int ROWS_PER_FILE = 1_000;

  private static final String METADATA =
      """
      {"metaData":{"id":"%s","format":{"provider":"parquet","options":{}},"schemaString":\
      "{\\"type\\":\\"struct\\",\\"fields\\":[{\\"name\\":\\"id\\",\\"type\\":\\"long\\",\
      \\"nullable\\":true,\\"metadata\\":{}}]}","partitionColumns":[],"configuration":%s}}
      {"protocol":{"minReaderVersion":1,"minWriterVersion":4}}
      """;

  private final Path table;
  private final Random random;
  private final List<String> files = new ArrayList<>();
  private long version = -1;

  SparkLog(Path table) {
    this.table = table;
    this.random = new Random(table.getFileName().hashCode());
  }

  /** Creates the table, with the value of its lineage property if that is not empty. */
  void create(Instant time, String sources) throws IOException {
    Fields properties =
        new Fields()
            .text("delta.enableChangeDataFeed", "true")
            .text(LineageBuilder.PROPERTY, sources.isEmpty() ? null : sources);
    commit(
        time,
        "CREATE TABLE AS SELECT",
        List.of(METADATA.formatted(uuid(), properties), add(time, newFile(), true)));
  }

  void append(Instant time) throws IOException {
    commit(time, "WRITE", List.of(add(time, newFile(), true)));
  }

  /** One commit of many files, which are not remembered. */
  Path appendMany(Instant time, int count) throws IOException {
    return commit(
        time,
        "WRITE",
        () -> Stream.generate(() -> add(time, fileName(), true)).limit(count).iterator());
  }

  void overwrite(Instant time) throws IOException {
    commit(time, "WRITE", replaceFiles(time, true));
  }

  void optimize(Instant time) throws IOException {
    commit(time, "OPTIMIZE", replaceFiles(time, false));
  }

  private List<String> replaceFiles(Instant time, boolean dataChange) {
    List<String> actions = new ArrayList<>();
    for (String file : files) {
      actions.add(
          "{\"remove\":{\"path\":\"%s\",\"deletionTimestamp\":%s,\"dataChange\":%s}}\n"
              .formatted(file, time.toEpochMilli(), dataChange));
    }
    files.clear();
    actions.add(add(time, newFile(), dataChange));
    return actions;
  }

  private String newFile() {
    String file = fileName();
    files.add(file);
    return file;
  }

  private String fileName() {
    return "part-00000-" + uuid() + "-c000.snappy.parquet";
  }

  private UUID uuid() {
    return new UUID(random.nextLong(), random.nextLong());
  }

  private static String add(Instant time, String file, boolean dataChange) {
    return """
    {"add":{"path":"%s","partitionValues":{},"size":16000,"modificationTime":%s,\
    "dataChange":%s,"stats":"{\\"numRecords\\":%s}"}}
    """
        .formatted(file, time.toEpochMilli(), dataChange, ROWS_PER_FILE);
  }

  private Path commit(Instant time, String operation, Iterable<String> actions) throws IOException {
    Path file = table.resolve(TestTable.commitFile(++version));
    if (version == 0) {
      Files.createDirectories(file.getParent());
    }
    Fields info =
        new Fields()
            .number("timestamp", time.toEpochMilli())
            .text("operation", operation)
            .object("operationParameters", new Fields())
            .text("engineInfo", "freshet benchmarks")
            .text("txnId", uuid().toString());
    try (Writer out = Files.newBufferedWriter(file)) {
      out.write(new Fields().object("commitInfo", info) + "\n");
      for (String action : actions) {
        out.write(action);
      }
    }
    // Spark dates a commit by its file.
    return Files.setLastModifiedTime(file, FileTime.from(time));
  }
}
