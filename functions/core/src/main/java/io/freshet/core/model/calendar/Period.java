package io.freshet.core.model.calendar;

import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * What a gate opens once for: a business date, or a part of one.
 *
 * @param start when the part begins, or null for the whole date
 */
public record Period(LocalDate date, @Nullable Instant start) implements Comparable<Period> {
  static final DateTimeFormatter PART_ID =
      DateTimeFormatter.ofPattern("uuuu-MM-dd'T'HHmm'Z'", Locale.ROOT).withZone(ZoneOffset.UTC);

  public static Period of(LocalDate date) {
    return new Period(date, null);
  }

  public boolean isWholeDay() {
    return start == null;
  }

  /**
   * Its date or, for a part, its start in UTC. Ids sort in the order of time, and can stand in a
   * path.
   */
  public String id() {
    return start == null ? date.toString() : PART_ID.format(start);
  }

  @Override
  public int compareTo(Period other) {
    if (start == null) {
      return other.start == null ? date.compareTo(other.date) : -1;
    }
    return other.start == null ? 1 : start.compareTo(other.start);
  }

  @Override
  public String toString() {
    return id();
  }
}
