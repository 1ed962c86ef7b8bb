package io.freshet.core.rules.landing;

import io.freshet.core.model.facts.Commit;
import io.freshet.core.model.facts.FileChanges;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.List;

/**
 * The one partition whose rows count for a business date.
 *
 * @param column the column's name in the log
 * @param zone the time zone that gives a timestamp value its date
 */
public record DayPartition(String column, LocalDate date, ZoneId zone) {
  boolean matches(Commit.Partition partition) {
    return partition.column().equalsIgnoreCase(column) && partition.dateIn(zone).equals(date);
  }

  /** The rows that a commit wrote to this partition, or {@link FileChanges#UNCOUNTED}. */
  long rowsIn(List<Commit.Partition> partitions) {
    return FileChanges.orUncounted(
        partitions.stream()
            .filter(this::matches)
            .mapToLong(each -> FileChanges.orUncounted(each.rows()))
            .sum());
  }
}
