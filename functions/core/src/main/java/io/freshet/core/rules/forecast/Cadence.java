package io.freshet.core.rules.forecast;

import io.freshet.core.model.calendar.BusinessCalendar;
import io.freshet.core.model.calendar.DatePattern;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.temporal.ChronoUnit;
import java.util.Collections;
import java.util.List;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * How often one table loads, as its past loads suggest.
 *
 * @param loads oldest first
 * @param longestPause for a table that loads round the clock, the longest of all but the rarest
 *     pauses
 */
public record Cadence(Kind kind, List<Instant> loads, Duration longestPause) {
  /** From the most frequent to the least. */
  public enum Kind {
    STREAMING,
    HOURLY,
    DAILY,
    RARE
  }

  private static final Duration LONGEST_STREAM_PAUSE = Duration.ofMinutes(20);
  private static final Duration LONGEST_HOURLY_PAUSE = Duration.ofHours(4);

  /** So many loads show a stream even if they span less than a day. */
  private static final int LOADS_OF_A_STREAM = 200;

  private static final int DAYS_JUDGED = 28;

  /**
   * Judges a table beside the others of its lake.
   *
   * @param oldest the first load that is known of any table, as {@code newest} is the last
   */
  public static Cadence of(List<Instant> times, Instant oldest, Instant newest, ZoneId zone) {
    List<Instant> loads = times.stream().sorted().toList();
    List<Duration> pauses =
        IntStream.range(1, loads.size())
            .mapToObj(i -> Duration.between(loads.get(i - 1), loads.get(i)))
            .sorted()
            .toList();
    Duration pause =
        pauses.isEmpty() ? Duration.ZERO : pauses.get(pauses.size() - 1 - pauses.size() / 100);
    boolean isAlive =
        !loads.isEmpty() && loads.get(loads.size() - 1).isAfter(newest.minus(Duration.ofDays(4)));
    if (isAlive
        && pause.compareTo(LONGEST_HOURLY_PAUSE) <= 0
        && (loads.size() >= LOADS_OF_A_STREAM
            || Duration.between(loads.get(0), loads.get(loads.size() - 1)).toHours() >= 20)) {
      return new Cadence(
          pause.compareTo(LONGEST_STREAM_PAUSE) <= 0 ? Kind.STREAMING : Kind.HOURLY, loads, pause);
    }
    // A lake with less than a week of loads shows no table to be rare.
    boolean isDaily =
        Duration.between(oldest, newest).toDays() < 7
            ? loads.isEmpty() || isAlive
            : isAlive && loadsOnMostDays(loads, newest, zone);
    return new Cadence(isDaily ? Kind.DAILY : Kind.RARE, loads, Duration.ZERO);
  }

  /** Three days in five take in a table that skips weekends, and a few other days. */
  private static boolean loadsOnMostDays(List<Instant> loads, Instant newest, ZoneId zone) {
    LocalDate last = LocalDate.ofInstant(newest, zone);
    List<LocalDate> dates =
        loads.stream()
            .map(time -> LocalDate.ofInstant(time, zone))
            .filter(last.minusDays(DAYS_JUDGED)::isBefore)
            .distinct()
            .toList();
    return dates.size() >= 3
        && dates.size() * 5L >= ChronoUnit.DAYS.between(dates.get(0), last) * 3;
  }

  public boolean isRoundTheClock() {
    return kind == Kind.STREAMING || kind == Kind.HOURLY;
  }

  /**
   * A value for {@code freshWithin} that its usual pauses stay well inside, in steps of five
   * minutes.
   */
  public Duration freshWithin() {
    return Duration.ofMinutes(Math.max(10, (2 * longestPause.toMinutes() + 4) / 5 * 5));
  }

  /** Whether two weekends have passed with no load. */
  public boolean skipsWeekends(BusinessCalendar calendar) {
    return loads.size() > 1
        && Duration.between(loads.get(0), loads.get(loads.size() - 1)).toDays() >= 14
        && loads.stream().map(calendar::dateAt).noneMatch(LikeDays::isWeekend);
  }

  /**
   * The dates on which it has come each time, by the deadline. The first load may have only created
   * the table.
   */
  public Optional<DatePattern> dueDates(
      BusinessCalendar calendar, LocalTime deadline, Instant newest) {
    return Stream.of(0, 1)
        .map(skipped -> loads.stream().skip(skipped).toList())
        .flatMap(own -> dueDates(own, calendar, deadline, newest).stream())
        .findFirst();
  }

  private static Optional<DatePattern> dueDates(
      List<Instant> loads, BusinessCalendar calendar, LocalTime deadline, Instant newest) {
    NavigableMap<LocalDate, Instant> firstByDate = new TreeMap<>();
    loads.forEach(time -> firstByDate.putIfAbsent(calendar.dateAt(time), time));
    if (firstByDate.size() < 2
        || firstByDate.entrySet().stream()
            .anyMatch(
                day ->
                    !calendar.isOpen(day.getKey())
                        || day.getValue().isAfter(calendar.occurrence(day.getKey(), deadline)))) {
      return Optional.empty();
    }
    LocalDate first = firstByDate.firstKey();
    LocalDate end =
        Collections.max(List.of(calendar.dateAt(newest), firstByDate.lastKey().plusDays(1)));
    return Stream.of(
            new DatePattern(DatePattern.Kind.LAST_DAY, 0),
            new DatePattern(DatePattern.Kind.DAY, first.getDayOfMonth()),
            new DatePattern(DatePattern.Kind.LAST_BUSINESS_DAY, 0),
            new DatePattern(
                DatePattern.Kind.BUSINESS_DAY,
                1
                    + (int)
                        first
                            .withDayOfMonth(1)
                            .datesUntil(first)
                            .filter(calendar::isBusinessDay)
                            .count()),
            DatePattern.of(first.getDayOfWeek()))
        .filter(
            pattern ->
                first
                    .datesUntil(end)
                    .allMatch(
                        date -> pattern.matches(date, calendar) == firstByDate.containsKey(date)))
        .findFirst();
  }
}
