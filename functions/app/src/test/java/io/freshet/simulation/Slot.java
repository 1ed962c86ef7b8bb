package io.freshet.simulation;

import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Locale;

/**
 * One period of a gate, by the model's own calendar.
 *
 * @param every the gate's usual length of a period, or null if this is a whole date
 */
record Slot(LocalDate date, Instant start, Instant end, Duration every) {
  private static final DateTimeFormatter ID =
      DateTimeFormatter.ofPattern("yyyy-MM-dd'T'HHmm'Z'", Locale.ROOT).withZone(ZoneOffset.UTC);

  String id() {
    return idOf(date, every == null ? null : start);
  }

  /** {@code start} is null for a whole date. */
  static String idOf(LocalDate date, Instant start) {
    return start == null ? date.toString() : ID.format(start);
  }

  /** Whether it is the hour or less that a change of the clocks leaves at the end of a day. */
  boolean isLeftover() {
    return every != null
        && end.isBefore(start.plus(every))
        && !end.isAfter(start.plus(Duration.ofHours(1)));
  }

  boolean holds(Instant time) {
    return !time.isBefore(start) && time.isBefore(end);
  }

  boolean surelyHolds(Span time) {
    return holds(time.earliest()) && holds(time.latest());
  }
}
