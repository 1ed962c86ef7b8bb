package io.freshet.bench;

import static io.freshet.bench.SparkActions.ROWS_PER_FILE;

import io.freshet.testkit.TestTable;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.Random;
import java.util.UUID;

/** Writes a Delta log whose commits may be too large to hold in memory. */
final class SparkLog {
  private final Path table;
  private final Random random;
  private long version = -1;

  SparkLog(Path table) {
    this.table = table;
    this.random = new Random(table.getFileName().hashCode());
  }

  /** Creates the table, with the value of its lineage property if that is not empty. */
  void create(Instant time, String sources) throws IOException {
    commit(
        time,
        "CREATE TABLE AS SELECT",
        SparkActions.creation(uuid(), SparkActions.properties(sources)),
        1);
  }

  /** Adds this many files in one commit, and returns the commit's own file. */
  Path append(Instant time, int files) throws IOException {
    return commit(time, "WRITE", "", files);
  }

  private UUID uuid() {
    return new UUID(random.nextLong(), random.nextLong());
  }

  private Path commit(Instant time, String operation, String firstActions, int files)
      throws IOException {
    Path file = table.resolve(TestTable.commitFile(++version));
    Files.createDirectories(file.getParent());
    long millis = time.toEpochMilli();
    try (Writer out = Files.newBufferedWriter(file)) {
      out.write(SparkActions.commitInfo(millis, operation, uuid()) + firstActions);
      for (int i = 0; i < files; i++) {
        out.write(SparkActions.add(millis, SparkActions.fileName(uuid()), ROWS_PER_FILE, true));
      }
    }
    // Spark dates a commit by its file.
    return Files.setLastModifiedTime(file, FileTime.from(time));
  }
}
