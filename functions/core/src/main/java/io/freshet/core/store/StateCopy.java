package io.freshet.core.store;

import io.freshet.core.model.common.IdMap;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** The decoded rows of some partitions. A partition that has not changed is the same object. */
record StateCopy(Map<String, IdMap<Stored<?>>> partitions) {
  private static final IdMap<Stored<?>> NO_ROWS = IdMap.of(Map.of());
  static final StateCopy EMPTY = new StateCopy(Map.of());

  IdMap<Stored<?>> of(String partition) {
    return partitions.getOrDefault(partition, NO_ROWS);
  }

  /** The row's tag, or {@link Journal#ABSENT}. */
  String tagOf(String partition, String key) {
    Stored<?> row = of(partition).get(key);
    return row == null ? Journal.ABSENT : row.tag();
  }

  /** Takes in rows as they were read. It is this same copy if none of them differs. */
  StateCopy with(String partition, Map<String, Optional<Stored<?>>> rows) {
    Map<String, Optional<Stored<?>>> changed = new LinkedHashMap<>(rows);
    changed
        .entrySet()
        .removeIf(
            row ->
                tagOf(partition, row.getKey())
                    .equals(row.getValue().map(Stored::tag).orElse(Journal.ABSENT)));
    if (changed.isEmpty()) {
      return this;
    }
    Map<String, IdMap<Stored<?>>> next = new HashMap<>(partitions);
    next.put(partition, of(partition).with(changed));
    return new StateCopy(next);
  }

  @SuppressWarnings("ReferenceEquality") // Comparing the rows is what this avoids.
  boolean hasSame(StateCopy other, Partition... some) {
    return Stream.of(some).map(Partition::storedName).allMatch(name -> of(name) == other.of(name));
  }
}
