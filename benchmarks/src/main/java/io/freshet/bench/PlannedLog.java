package io.freshet.bench;

import static io.freshet.bench.SparkActions.ROWS_PER_FILE;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.freshet.bench.PlannedAsset.Kind;
import io.freshet.core.model.common.Fields;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.IntStream;

/**
 * Makes any file of an asset's Delta log from its plan, without the files before it. Each commit
 * adds one data file. A view's refresh and an OPTIMIZE also remove all the others.
 */
record PlannedLog(PlannedAsset asset) {
  static final String HINT = "_last_checkpoint";
  static final String COMMIT = ".json";
  static final String CHECKPOINT = ".checkpoint.parquet";
  static final int VERSION_DIGITS = 20;

  /** The value of the asset's lineage property, which is empty for a table. */
  static String lineage(PlannedAsset asset) {
    if (asset.sources.isEmpty()) {
      return "";
    }
    Fields list =
        new Fields()
            .objects(
                "all",
                asset.sources,
                source ->
                    new Fields()
                        .text("workspaceName", "Analytics")
                        .text("artifactName", "Sales")
                        .text("schemaName", "dbo")
                        .text("tableName", source.name()));
    return list.node().path("all").toString();
  }

  static String fileName(int version, String ending) {
    String digits = Integer.toString(version);
    return "0".repeat(VERSION_DIGITS - digits.length()) + digits + ending;
  }

  /** The names of the log's files, in order. */
  List<String> names() {
    List<String> names = new ArrayList<>();
    for (int version = 0; version <= asset.head(); version++) {
      if (hasCheckpoint(version)) {
        names.add(fileName(version, CHECKPOINT));
      }
      names.add(fileName(version, COMMIT));
    }
    if (lastCheckpoint() > 0) {
      names.add(HINT);
    }
    return names;
  }

  boolean hasCheckpoint(int version) {
    return version > 0 && version <= lastCheckpoint() && version % asset.checkpointInterval == 0;
  }

  /** The version of the newest checkpoint, or 0 if there is none. */
  int lastCheckpoint() {
    int interval = asset.checkpointInterval;
    return interval == 0 ? 0 : asset.head() / interval * interval;
  }

  byte[] hint() {
    int version = lastCheckpoint();
    return new Fields()
        .number("version", version)
        .number("size", ParquetCheckpoints.rows(version))
        .toString()
        .getBytes(UTF_8);
  }

  byte[] commit(int version) {
    long time = asset.timeOf(version);
    boolean load = asset.isLoad(version);
    StringBuilder text =
        new StringBuilder(SparkActions.commitInfo(time, operation(version), uuid(version, 0)));
    if (version == 0) {
      text.append(SparkActions.creation(tableId(), properties()));
    } else if (replacesFiles(version)) {
      int old = version;
      do {
        text.append(SparkActions.remove(time, dataFile(--old), load));
      } while (old > 0 && !replacesFiles(old));
    }
    long loads =
        load || asset.kind == Kind.VIEW
            ? 1
            : IntStream.range(0, version).filter(asset::isLoad).count();
    text.append(SparkActions.add(time, dataFile(version), loads * ROWS_PER_FILE, load));
    return text.toString().getBytes(UTF_8);
  }

  private String operation(int version) {
    if (version == 0) {
      return "CREATE TABLE AS SELECT";
    }
    if (!asset.isLoad(version)) {
      return "OPTIMIZE";
    }
    return asset.kind == Kind.STREAM ? "STREAMING UPDATE" : "WRITE";
  }

  private boolean replacesFiles(int version) {
    return asset.kind == Kind.VIEW || !asset.isLoad(version);
  }

  UUID tableId() {
    return uuid(0, 1);
  }

  Map<String, String> properties() {
    Map<String, String> properties = SparkActions.properties(lineage(asset));
    if (asset.checkpointInterval > 0) {
      properties.put("delta.checkpointInterval", Integer.toString(asset.checkpointInterval));
    }
    return properties;
  }

  String dataFile(int version) {
    return SparkActions.fileName(uuid(version, 2));
  }

  private UUID uuid(int version, int use) {
    return new UUID(asset.hash(version), asset.hash(-1 - use));
  }
}
