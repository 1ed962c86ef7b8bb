package io.freshet.connector.delta;

import io.delta.kernel.data.ArrayValue;
import io.delta.kernel.data.ColumnVector;
import io.delta.kernel.data.ColumnarBatch;
import io.delta.kernel.data.MapValue;
import io.delta.kernel.defaults.engine.DefaultParquetHandler;
import io.delta.kernel.engine.FileReadResult;
import io.delta.kernel.types.ArrayType;
import io.delta.kernel.types.IntegerType;
import io.delta.kernel.types.MapType;
import io.delta.kernel.types.StringType;
import io.delta.kernel.types.StructType;
import io.delta.kernel.utils.CloseableIterator;
import io.delta.kernel.utils.FileStatus;
import io.freshet.core.model.common.FreshetException;
import io.freshet.core.port.FileInfo;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * Has Delta Kernel read a few columns of a Parquet checkpoint. Asking it for a whole snapshot would
 * list the log and read the commits a second time, and refuse tables over their schemas.
 */
final class ParquetCheckpoint {
  private static final StructType COLUMNS =
      new StructType()
          .add(
              "metaData",
              new StructType()
                  .add("id", StringType.STRING)
                  .add("configuration", new MapType(StringType.STRING, StringType.STRING, true))
                  .add("partitionColumns", new ArrayType(StringType.STRING, true))
                  .add("schemaString", StringType.STRING))
          .add(
              "protocol",
              new StructType()
                  .add("minReaderVersion", IntegerType.INTEGER)
                  .add("readerFeatures", new ArrayType(StringType.STRING, true)));

  private ParquetCheckpoint() {}

  static void readInto(Actions actions, LogFolder log, String name) {
    FileInfo file =
        log.stat(name)
            .orElseThrow(
                () -> LogFolder.interrupted(log.pathOf(name), new FileNotFoundException(name)));
    // Kernel takes paths for URIs, so it gets a plain stand-in for the real one.
    FileStatus status = FileStatus.of("/checkpoint.parquet", file.size(), 0);
    KernelFile io = new KernelFile(log.files(), log.pathOf(name), status);
    try (CloseableIterator<FileReadResult> batches =
        new DefaultParquetHandler(io)
            .readParquetFiles(io.listFrom(""), COLUMNS, Optional.empty())) {
      while ((actions.metadata == null || actions.protocol == null) && batches.hasNext()) {
        take(actions, batches.next().getData());
      }
    } catch (IOException | RuntimeException e) {
      for (Throwable cause = e; cause != null; cause = cause.getCause()) {
        if (cause instanceof FreshetException ours) {
          throw ours;
        } else if (cause instanceof ClassNotFoundException) {
          // Parquet loads a codec by the name of its class, such as BrotliCodec.
          String codec = String.valueOf(cause.getMessage()).replaceAll(".*\\.|Codec$", "");
          throw Checkpoints.inCodec(name, codec.toUpperCase(Locale.ROOT), e);
        }
      }
      throw Checkpoints.corrupt(name, e);
    }
  }

  private static void take(Actions actions, ColumnarBatch batch) {
    ColumnVector metadata = batch.getColumnVector(0);
    ColumnVector protocol = batch.getColumnVector(1);
    for (int row = 0; row < batch.getSize(); row++) {
      if (!metadata.isNullAt(row) && !metadata.getChild(0).isNullAt(row)) {
        String schema =
            metadata.getChild(3).isNullAt(row) ? "" : metadata.getChild(3).getString(row);
        String id = metadata.getChild(0).getString(row);
        actions.metadata =
            Metadata.of(
                id, map(metadata.getChild(1), row), list(metadata.getChild(2), row), schema);
      }
      if (!protocol.isNullAt(row) && !protocol.getChild(0).isNullAt(row)) {
        actions.protocol =
            new Protocol(protocol.getChild(0).getInt(row), list(protocol.getChild(1), row));
      }
    }
  }

  private static Map<String, String> map(ColumnVector column, int row) {
    Map<String, String> values = new HashMap<>();
    if (!column.isNullAt(row)) {
      MapValue map = column.getMap(row);
      for (int i = 0; i < map.getSize(); i++) {
        if (!map.getValues().isNullAt(i)) {
          values.put(map.getKeys().getString(i), map.getValues().getString(i));
        }
      }
    }
    return values;
  }

  private static List<String> list(ColumnVector column, int row) {
    if (column.isNullAt(row)) {
      return List.of();
    }
    ArrayValue array = column.getArray(row);
    return IntStream.range(0, array.getSize()).mapToObj(array.getElements()::getString).toList();
  }
}
