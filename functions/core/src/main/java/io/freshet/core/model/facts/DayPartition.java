package io.freshet.core.model.facts;

import java.time.LocalDate;
import java.time.ZoneId;
import java.util.List;

/**
 * The rows that count for a business date.
 *
 * @param columns their names in the log
 * @param zone the time zone that gives a timestamp value its date
 */
public record DayPartition(Kind kind, List<String> columns, LocalDate date, ZoneId zone) {
  /** How a file shows that it has rows of the date. */
  public enum Kind {
    /** By the value of one partition column. */
    VALUE,
    /** By the values of three: the year, the month and the day. */
    PARTS,
    /** By its minimum and maximum of a column, between which the date lies. */
    RANGE
  }

  /**
   * Whether only a commit's files can tell. They are then read for this date, and counted under
   * {@link #column}.
   */
  public boolean needsSearch() {
    return kind != Kind.VALUE;
  }

  public String column() {
    return String.join("/", columns);
  }

  public DayPartition on(LocalDate other) {
    return new DayPartition(kind, columns, other, zone);
  }

  public boolean matches(Commit.Partition partition) {
    return partition.column().equalsIgnoreCase(column()) && partition.dateIn(zone).equals(date);
  }

  /** The rows that a commit wrote to this partition, or {@link FileChanges#UNCOUNTED}. */
  public long rowsIn(List<Commit.Partition> partitions) {
    return FileChanges.orUncounted(
        partitions.stream()
            .filter(this::matches)
            .mapToLong(each -> FileChanges.orUncounted(each.rows()))
            .sum());
  }
}
