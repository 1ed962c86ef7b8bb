package io.freshet.core.model.calendar;

import java.time.Instant;
import java.time.LocalDate;

/** The span in which loads count for a business date. It includes its start and not its end. */
public record Window(LocalDate date, Instant start, Instant end) {
  public boolean holds(Instant time) {
    return !time.isBefore(start) && time.isBefore(end);
  }
}
