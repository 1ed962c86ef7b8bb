package io.freshet.bench;

import io.freshet.testkit.TestTable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Instant;

/** Puts a planned lake's logs on disk, for the launcher and the peers to read. */
final class LakeWriter {
  private LakeWriter() {}

  static void write(Lakehouse lake) throws IOException {
    for (PlannedAsset asset : lake.plan().assets()) {
      Path folder = Files.createDirectories(logOf(lake, asset));
      for (int version = 0; version <= asset.head(); version++) {
        writeCommit(lake, asset, version);
      }
      // A reader of the newest version needs no older checkpoint, and hundreds are slow to make.
      PlannedLog log = new PlannedLog(asset);
      int version = log.lastCheckpoint();
      if (version > 0) {
        Files.write(
            folder.resolve(PlannedLog.fileName(version, PlannedLog.CHECKPOINT)),
            ParquetCheckpoints.of(log, version));
        Files.write(folder.resolve(PlannedLog.HINT), log.hint());
      }
    }
  }

  /** Adds a load to a table, both in the plan and on disk. */
  static void load(Lakehouse lake, PlannedAsset table, Instant time) throws IOException {
    table.load(time);
    writeCommit(lake, table, table.head());
  }

  /** Takes away the added loads and the markers, so that another benchmark can use the lake. */
  static void reset(Lakehouse lake) throws IOException {
    for (PlannedAsset asset : lake.plan().assets()) {
      for (int version = asset.head(); version > asset.plannedHead(); version--) {
        Files.delete(commitOf(lake, asset, version));
      }
      asset.forgetAddedLoads();
    }
    TestTable.deleteTree(Files.createDirectories(lake.folder().resolve("Files")));
  }

  private static void writeCommit(Lakehouse lake, PlannedAsset asset, int version)
      throws IOException {
    Path file = Files.write(commitOf(lake, asset, version), new PlannedLog(asset).commit(version));
    // Spark dates a commit by its file.
    Files.setLastModifiedTime(file, FileTime.fromMillis(asset.timeOf(version)));
  }

  private static Path commitOf(Lakehouse lake, PlannedAsset asset, int version) {
    return logOf(lake, asset).resolve(PlannedLog.fileName(version, PlannedLog.COMMIT));
  }

  private static Path logOf(Lakehouse lake, PlannedAsset asset) {
    return lake.tables().resolve(asset.name()).resolve("_delta_log");
  }
}
