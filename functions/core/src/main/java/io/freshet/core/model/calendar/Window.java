package io.freshet.core.model.calendar;

import java.time.Instant;
import java.time.LocalDate;

/** The span in which loads count for a period. It includes its start and not its end. */
public record Window(Period period, Instant start, Instant end) {
  public LocalDate date() {
    return period.date();
  }

  public boolean holds(Instant time) {
    return !time.isBefore(start) && time.isBefore(end);
  }
}
