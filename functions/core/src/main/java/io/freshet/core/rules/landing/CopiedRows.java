package io.freshet.core.rules.landing;

import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The most loaded rows that a rewrite can have copied. A copied row stays in its partition. */
final class CopiedRows {
  private final Map<Integer, Long> byPlace = new HashMap<>();
  private long anywhere;
  private long total;

  /** The place is a hash of the partition, or null if that is not known. */
  void add(@Nullable Integer place, long rows) {
    total += rows;
    if (place == null) {
      anywhere += rows;
    } else {
      byPlace.merge(place, rows, Long::sum);
    }
  }

  long total() {
    return total;
  }

  long into(int place) {
    return anywhere + byPlace.getOrDefault(place, 0L);
  }

  long outside(Set<Integer> places) {
    return byPlace.entrySet().stream()
        .filter(rows -> !places.contains(rows.getKey()))
        .mapToLong(Map.Entry::getValue)
        .sum();
  }
}
