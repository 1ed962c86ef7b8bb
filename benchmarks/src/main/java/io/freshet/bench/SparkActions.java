package io.freshet.bench;

import io.freshet.core.model.common.Fields;
import io.freshet.core.rules.lineage.LineageBuilder;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;

/** The lines of a Delta commit in Spark's manner, whole enough for other engines to read. */
final class SparkActions {
  static final int ROWS_PER_FILE = 1_000;
  static final int FILE_SIZE = 16_000;
  static final int READER_VERSION = 1;
  static final int WRITER_VERSION = 4;
  static final String SCHEMA =
      """
      {"type":"struct","fields":[{"name":"id","type":"long","nullable":true,"metadata":{}}]}\
      """;

  private SparkActions() {}

  /** A table's properties, with the value of its lineage property if that is not empty. */
  static Map<String, String> properties(String sources) {
    Map<String, String> properties = new LinkedHashMap<>();
    properties.put("delta.enableChangeDataFeed", "true");
    if (!sources.isEmpty()) {
      properties.put(LineageBuilder.PROPERTY, sources);
    }
    return properties;
  }

  static String fileName(UUID id) {
    return "part-00000-" + id + "-c000.snappy.parquet";
  }

  static String stats(long rows) {
    return "{\"numRecords\":" + rows + "}";
  }

  static String commitInfo(long time, String operation, UUID id) {
    return "{\"commitInfo\":{\"timestamp\":"
        + time
        + ",\"operation\":\""
        + operation
        + "\",\"operationParameters\":{},\"engineInfo\":\"freshet benchmarks\",\"txnId\":\""
        + id
        + "\"}}\n";
  }

  /** The metadata and the protocol. */
  static String creation(UUID table, Map<String, String> properties) {
    Fields configuration = new Fields();
    properties.forEach(configuration::text);
    Fields metadata =
        new Fields()
            .text("id", table.toString())
            .object(
                "format", new Fields().text("provider", "parquet").object("options", new Fields()))
            .text("schemaString", SCHEMA)
            .texts("partitionColumns", List.of())
            .object("configuration", configuration);
    Fields protocol =
        new Fields()
            .number("minReaderVersion", READER_VERSION)
            .number("minWriterVersion", WRITER_VERSION);
    return new Fields().object("metaData", metadata)
        + "\n"
        + new Fields().object("protocol", protocol)
        + "\n";
  }

  static String add(long time, String file, long rows, boolean dataChange) {
    return "{\"add\":{\"path\":\""
        + file
        + "\",\"partitionValues\":{},\"size\":"
        + FILE_SIZE
        + ",\"modificationTime\":"
        + time
        + ",\"dataChange\":"
        + dataChange
        + ",\"stats\":\""
        + stats(rows).replace("\"", "\\\"")
        + "\"}}\n";
  }

  static String remove(long time, String file, boolean dataChange) {
    return "{\"remove\":{\"path\":\""
        + file
        + "\",\"deletionTimestamp\":"
        + time
        + ",\"dataChange\":"
        + dataChange
        + "}}\n";
  }
}
