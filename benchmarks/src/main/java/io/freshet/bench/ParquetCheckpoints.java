package io.freshet.bench;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import org.apache.parquet.conf.PlainParquetConfiguration;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.example.data.simple.SimpleGroup;
import org.apache.parquet.hadoop.ParquetWriter;
import org.apache.parquet.hadoop.example.ExampleParquetWriter;
import org.apache.parquet.io.OutputFile;
import org.apache.parquet.io.PositionOutputStream;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.MessageTypeParser;

/**
 * Makes a stream's classic Parquet checkpoints. JSON ones would be simpler, but real streams have
 * these, and reading one costs Freshet the loading of Parquet's and Hadoop's classes.
 */
final class ParquetCheckpoints {
  private static final String MAP =
      """
      (MAP) {
        repeated group key_value { required binary key (STRING); optional binary value (STRING); }
      }
      """;

  private static final MessageType SCHEMA =
      MessageTypeParser.parseMessageType(
          """
          message spark_schema {
            optional group txn {
              optional binary appId (STRING);
              optional int64 version;
              optional int64 lastUpdated;
            }
            optional group add {
              optional binary path (STRING);
              optional group partitionValues %1$s
              optional int64 size;
              optional int64 modificationTime;
              optional boolean dataChange;
              optional binary stats (STRING);
            }
            optional group remove {
              optional binary path (STRING);
              optional int64 deletionTimestamp;
              optional boolean dataChange;
            }
            optional group metaData {
              optional binary id (STRING);
              optional binary name (STRING);
              optional binary description (STRING);
              optional group format { optional binary provider (STRING); optional group options %1$s }
              optional binary schemaString (STRING);
              optional group partitionColumns (LIST) {
                repeated group list { optional binary element (STRING); }
              }
              optional group configuration %1$s
              optional int64 createdTime;
            }
            optional group protocol {
              optional int32 minReaderVersion;
              optional int32 minWriterVersion;
            }
          }
          """
              .formatted(MAP));

  private ParquetCheckpoints() {}

  /** A stream only appends, so there is a row for each commit's file, and two for the table. */
  static int rows(int version) {
    return version + 3;
  }

  static byte[] of(PlannedLog log, int version) {
    InMemory file = new InMemory();
    try (ParquetWriter<Group> writer =
        ExampleParquetWriter.builder(file)
            .withConf(new PlainParquetConfiguration())
            .withType(SCHEMA)
            .build()) {
      writer.write(protocol());
      writer.write(metadata(log));
      for (int added = 0; added <= version; added++) {
        writer.write(add(log, added));
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return file.bytes.toByteArray();
  }

  private static Group protocol() {
    Group row = new SimpleGroup(SCHEMA);
    row.addGroup("protocol")
        .append("minReaderVersion", SparkActions.READER_VERSION)
        .append("minWriterVersion", SparkActions.WRITER_VERSION);
    return row;
  }

  private static Group metadata(PlannedLog log) {
    Group row = new SimpleGroup(SCHEMA);
    Group metadata =
        row.addGroup("metaData")
            .append("id", log.tableId().toString())
            .append("schemaString", SparkActions.SCHEMA);
    metadata.addGroup("format").append("provider", "parquet").addGroup("options");
    metadata.addGroup("partitionColumns");
    Group properties = metadata.addGroup("configuration");
    log.properties()
        .forEach(
            (key, value) ->
                properties.addGroup("key_value").append("key", key).append("value", value));
    return row;
  }

  private static Group add(PlannedLog log, int version) {
    Group row = new SimpleGroup(SCHEMA);
    row.addGroup("add")
        .append("path", log.dataFile(version))
        .append("size", (long) SparkActions.FILE_SIZE)
        .append("modificationTime", log.asset().timeOf(version))
        .append("dataChange", false)
        .append("stats", SparkActions.stats(SparkActions.ROWS_PER_FILE))
        .addGroup("partitionValues");
    return row;
  }

  private static final class InMemory extends PositionOutputStream implements OutputFile {
    private final ByteArrayOutputStream bytes = new ByteArrayOutputStream();

    @Override
    public long getPos() {
      return bytes.size();
    }

    @Override
    public void write(int value) {
      bytes.write(value);
    }

    @Override
    public void write(byte[] values, int offset, int length) {
      bytes.write(values, offset, length);
    }

    @Override
    public PositionOutputStream create(long blockSize) {
      return this;
    }

    @Override
    public PositionOutputStream createOrOverwrite(long blockSize) {
      return this;
    }

    @Override
    public boolean supportsBlockSize() {
      return false;
    }

    @Override
    public long defaultBlockSize() {
      return 0;
    }
  }
}
