package io.freshet.core.rules.landing;

import io.freshet.core.model.facts.Commit;
import io.freshet.core.model.facts.FileChanges;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.List;

/**
 * The one partition whose rows count.
 *
 * @param column its name in the log
 * @param zone where a value that is an instant takes its date
 */
public record DayPartition(String column, LocalDate date, ZoneId zone) {
  boolean matches(Commit.Partition partition) {
    return partition.column().equalsIgnoreCase(column) && partition.dateIn(zone).equals(date);
  }

  /** The rows under it, or {@link FileChanges#UNCOUNTED}. */
  long rowsIn(List<Commit.Partition> partitions) {
    return FileChanges.orUncounted(
        partitions.stream()
            .filter(this::matches)
            .mapToLong(each -> FileChanges.orUncounted(each.rows()))
            .sum());
  }
}
