package io.freshet.core.model.calendar;

import io.freshet.core.model.common.Times;
import java.time.DayOfWeek;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;

/**
 * Which dates are business days, and when each one runs.
 *
 * @param dayStarts the local time at which a date's window opens
 * @param startsDayBefore whether that time is on the day before the date
 * @param carryOver whether a business day's window reaches back over the closed days before it
 * @param onlyOn narrows the open dates to these business days, unless it is empty
 */
public record BusinessCalendar(
    ZoneId zone,
    LocalTime dayStarts,
    boolean startsDayBefore,
    Set<DayOfWeek> days,
    Holidays holidays,
    boolean carryOver,
    List<DatePattern> onlyOn) {
  /**
   * No search goes further, since rules can combine their keys into a calendar that never opens.
   */
  public static final int MOST_DAYS_SEARCHED = 1_500;

  public BusinessCalendar {
    if (days.isEmpty()) {
      throw new IllegalArgumentException("A calendar needs a business day");
    }
    days = Set.copyOf(days);
    onlyOn = List.copyOf(onlyOn);
  }

  /** Every day, from midnight to midnight. */
  public static BusinessCalendar everyDay(ZoneId zone) {
    return new BusinessCalendar(
        zone,
        LocalTime.MIDNIGHT,
        false,
        EnumSet.allOf(DayOfWeek.class),
        Holidays.NONE,
        false,
        List.of());
  }

  public String zoneName() {
    return zone.equals(ZoneOffset.UTC) ? "UTC" : zone.getId();
  }

  public boolean isOpen(LocalDate date) {
    return isBusinessDay(date)
        && (onlyOn.isEmpty() || onlyOn.stream().anyMatch(pattern -> pattern.matches(date, this)));
  }

  /** Whether it is one of the {@code days}, and no holiday. */
  public boolean isBusinessDay(LocalDate date) {
    return days.contains(date.getDayOfWeek()) && !holidays.contains(date);
  }

  /** The date, open or closed, whose own day holds the instant. */
  public LocalDate dateAt(Instant time) {
    LocalDate date = LocalDate.ofInstant(time, zone).plusDays(2);
    while (startOf(date).isAfter(time)) {
      date = date.minusDays(1);
    }
    return date;
  }

  /** The first date whose loads count for a date. */
  public LocalDate firstCarriedTo(LocalDate date) {
    return carryOver && isOpen(date) ? previousOpen(date).plusDays(1) : date;
  }

  public Window window(LocalDate date) {
    return new Window(Period.of(date), startOf(firstCarriedTo(date)), startOf(date.plusDays(1)));
  }

  /** The last open date before the date. */
  public LocalDate previousOpen(LocalDate date) {
    return step(date, -1, this::isOpen);
  }

  public LocalDate plusBusinessDays(LocalDate date, int count) {
    LocalDate reached = date;
    for (int i = 0; i < Math.abs(count); i++) {
      reached = step(reached, Integer.signum(count), this::isBusinessDay);
    }
    return reached;
  }

  /** The nearest date before or after this one that passes a test, or the last that is searched. */
  public static LocalDate step(LocalDate from, int direction, Predicate<LocalDate> test) {
    LocalDate date = from.plusDays(direction);
    for (int searched = 1; searched < MOST_DAYS_SEARCHED && !test.test(date); searched++) {
      date = date.plusDays(direction);
    }
    return date;
  }

  /** When a local time, such as a deadline, falls inside the date's own day. */
  public Instant occurrence(LocalDate date, LocalTime time) {
    LocalDate day = firstDayOf(date).plusDays(time.isBefore(dayStarts) ? 1 : 0);
    Instant instant = ZonedDateTime.of(day, time, zone).toInstant();
    // Daylight saving can push the start, or the time, past the other.
    Instant end = startOf(date.plusDays(1)).minusMillis(1);
    return Times.latest(startOf(date), instant.isAfter(end) ? end : instant);
  }

  /** The instant at which a span has passed, if closed days are not counted. */
  public Instant plusOpenTime(Instant from, Duration span) {
    if (holidays.equals(Holidays.NONE)
        && onlyOn.isEmpty()
        && days.size() == DayOfWeek.values().length) {
      return from.plus(span);
    }
    Instant end = from.plus(span);
    Instant latest = end.plus(Duration.ofDays(MOST_DAYS_SEARCHED));
    for (LocalDate date = dateAt(from);
        !startOf(date).isAfter(end) && end.isBefore(latest);
        date = date.plusDays(1)) {
      if (!isOpen(date)) {
        end =
            end.plus(
                Duration.between(Times.latest(from, startOf(date)), startOf(date.plusDays(1))));
      }
    }
    return end;
  }

  /** How far into a date's day an instant is by the local clock, ignoring daylight saving. */
  public Duration wallTimeInto(LocalDate date, Instant time) {
    return Duration.between(
        firstDayOf(date).atTime(dayStarts), LocalDateTime.ofInstant(time, zone));
  }

  /** The reverse of {@link #wallTimeInto}. */
  public Instant afterWallTime(LocalDate date, Duration time) {
    return firstDayOf(date).atTime(dayStarts).plus(time).atZone(zone).toInstant();
  }

  Instant startOf(LocalDate date) {
    return ZonedDateTime.of(firstDayOf(date), dayStarts, zone).toInstant();
  }

  private LocalDate firstDayOf(LocalDate date) {
    return startsDayBefore ? date.minusDays(1) : date;
  }
}
