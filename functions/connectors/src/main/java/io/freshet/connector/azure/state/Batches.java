package io.freshet.connector.azure.state;

import com.azure.data.tables.models.TableEntity;
import java.util.ArrayList;
import java.util.List;

/** Groups entities into transactions that the service accepts: 100 rows and 4 MiB at most. */
final class Batches {
  private static final int MAX_ROWS = 100;
  private static final long MAX_BYTES = 4_000_000;

  /** Room for a row's headers and its address, which repeats both keys. */
  private static final long BYTES_PER_ROW = 4_000;

  private Batches() {}

  static List<List<TableEntity>> of(List<TableEntity> entities) {
    List<List<TableEntity>> batches = new ArrayList<>();
    List<TableEntity> batch = new ArrayList<>();
    long bytes = 0;
    for (TableEntity entity : entities) {
      long size = size(entity);
      if (!batch.isEmpty() && (batch.size() == MAX_ROWS || bytes + size > MAX_BYTES)) {
        batches.add(batch);
        batch = new ArrayList<>();
        bytes = 0;
      }
      batch.add(entity);
      bytes += size;
    }
    if (!batch.isEmpty()) {
      batches.add(batch);
    }
    return batches;
  }

  /** The most that an entity can take as JSON. */
  private static long size(TableEntity entity) {
    return BYTES_PER_ROW
        + entity.getProperties().values().stream()
            .flatMapToInt(value -> value.toString().chars())
            .mapToLong(Batches::escapedSize)
            .sum();
  }

  private static long escapedSize(int c) {
    if (c < ' ' || c > '~') {
      return 6;
    }
    return c == '"' || c == '\\' ? 2 : 1;
  }
}
