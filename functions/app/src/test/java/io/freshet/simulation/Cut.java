package io.freshet.simulation;

import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.util.List;
import java.util.stream.Stream;

/**
 * How a gate cuts time into periods, as the manual states it.
 *
 * @param every null for a daily gate
 */
record Cut(ZoneId zone, LocalTime dayStarts, Duration every) {
  private static final LocalTime EVENING = LocalTime.of(18, 0);
  private static final List<LocalTime> DAY_STARTS =
      List.of(
          LocalTime.MIDNIGHT,
          LocalTime.MIDNIGHT,
          EVENING,
          LocalTime.of(2, 30),
          LocalTime.of(1, 30));

  /** Most of these do not divide a day of 23 or 25 hours. */
  private static final List<Integer> MINUTES = List.of(5, 15, 45, 60, 60, 90, 120, 360, 720);

  static Cut draw(ZoneId zone, Dice dice) {
    return new Cut(zone, dice.among(DAY_STARTS), drawEvery(dice));
  }

  private static Duration drawEvery(Dice dice) {
    return dice.chance(0.2) ? null : Duration.ofMinutes(dice.among(MINUTES));
  }

  /** The start of a daily gate's day stays, since {@link Simulation} has the edits of that. */
  Cut edited(Dice dice) {
    return every != null && dice.chance(0.25)
        ? new Cut(zone, dice.among(DAY_STARTS), every)
        : new Cut(zone, dayStarts, drawEvery(dice));
  }

  String yaml() {
    return ("dayStarts: \"" + dayStarts + (dayStarts.equals(EVENING) ? " previous day\"" : "\""))
        + (every == null ? "" : ", every: " + every.toMinutes() + "m");
  }

  Instant start(LocalDate date) {
    LocalDate day = dayStarts.equals(EVENING) ? date.minusDays(1) : date;
    return ZonedDateTime.of(day, dayStarts, zone).toInstant();
  }

  Slot wholeOf(LocalDate date) {
    return new Slot(date, start(date), start(date.plusDays(1)), null);
  }

  List<Slot> slots(LocalDate date) {
    Slot day = wholeOf(date);
    return every == null
        ? List.of(day)
        : Stream.iterate(day.start(), day.end()::isAfter, start -> start.plus(every))
            .map(start -> new Slot(date, start, Span.min(start.plus(every), day.end()), every))
            .toList();
  }

  Slot at(Instant time) {
    LocalDate date = LocalDate.ofInstant(time, zone).minusDays(2);
    while (!time.isBefore(wholeOf(date).end())) {
      date = date.plusDays(1);
    }
    return slots(date).stream().filter(slot -> time.isBefore(slot.end())).findFirst().orElseThrow();
  }
}
