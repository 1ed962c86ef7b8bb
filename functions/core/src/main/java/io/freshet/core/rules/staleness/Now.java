package io.freshet.core.rules.staleness;

import io.freshet.core.model.calendar.BusinessCalendar;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.temporal.ChronoUnit;

/**
 * The clock, as the rules for one verdict see it. It notes when the first of its answers will
 * change, which is when that verdict must be judged again.
 */
final class Now {
  private final Instant instant;
  private Instant holdsUntil = Instant.MAX;

  Now(Instant instant) {
    this.instant = instant;
  }

  /** Every answer so far holds at all instants from now up to this one, which is left out. */
  Instant holdsUntil() {
    return holdsUntil;
  }

  boolean isBefore(Instant time) {
    if (instant.isBefore(time) && time.isBefore(holdsUntil)) {
      holdsUntil = time;
    }
    return instant.isBefore(time);
  }

  boolean isAfter(Instant time) {
    return !isBefore(time.plusNanos(1));
  }

  LocalDate dateIn(BusinessCalendar calendar) {
    LocalDate date = calendar.dateAt(instant);
    isBefore(calendar.window(date).end());
    return date;
  }

  /** The instant itself. What is made of it holds for no other. */
  Instant exactly() {
    isAfter(instant);
    return instant;
  }

  /** For {@link Times#spoken}, which asks only whether a time is on today's date in UTC. */
  Instant forWording() {
    isBefore(instant.truncatedTo(ChronoUnit.DAYS).plus(Duration.ofDays(1)));
    return instant;
  }
}
