package io.freshet.core.rules.forecast;

import io.freshet.core.model.calendar.BusinessCalendar;
import io.freshet.core.model.calendar.Holidays;
import java.time.DayOfWeek;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.temporal.ChronoUnit;
import java.util.Collection;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * The daily rhythm of a set of tables' loads, as a first guess at a gate's calendar.
 *
 * @param dayStarts midnight, or else the middle of the longest pause between loads
 * @param deadline an hour or so after nearly all of the days' loads had landed
 * @param weekdaysOnly whether two weekends passed with no load
 */
public record Rhythm(
    LocalTime dayStarts,
    boolean startsDayBefore,
    LocalTime deadline,
    boolean weekdaysOnly,
    int daysSeen) {
  private static final int FEWEST_DAYS = 3;
  private static final int HOURS = 24;

  /** Takes each table's load times. Empty if they cover too few days, or run round the clock. */
  public static Optional<Rhythm> of(Collection<List<Instant>> loadsByTable, ZoneId zone) {
    int[] loads = new int[HOURS];
    loadsByTable.stream()
        .flatMap(List::stream)
        .forEach(time -> loads[time.atZone(zone).getHour()]++);
    // An hour with a stray manual load is still a quiet one.
    int stray = IntStream.of(loads).max().orElse(0) / 10;
    int quietFrom =
        IntStream.range(0, HOURS)
            .boxed()
            .max(Comparator.comparingInt(hour -> quietHours(loads, hour, stray)))
            .orElseThrow();
    int quiet = quietHours(loads, quietFrom, stray);
    if (quiet < 2 || quiet == HOURS) {
      return Optional.empty();
    }
    // People expect a day to start at midnight, so it does if midnight is well inside the pause.
    int toMidnight = (HOURS - quietFrom) % HOURS;
    LocalTime start =
        toMidnight >= 2 && toMidnight <= quiet - 3
            ? LocalTime.MIDNIGHT
            : LocalTime.of((quietFrom + quiet / 2) % HOURS, 0);
    // A day whose loads end after midnight takes the date of that morning.
    boolean dayBefore = (quietFrom + HOURS - 1) % HOURS < start.getHour();
    BusinessCalendar calendar =
        new BusinessCalendar(
            zone,
            start,
            dayBefore,
            EnumSet.allOf(DayOfWeek.class),
            Holidays.NONE,
            false,
            List.of());
    NavigableMap<LocalDate, Duration> complete = lastArrivals(loadsByTable, calendar);
    if (complete.size() < FEWEST_DAYS) {
      return Optional.empty();
    }
    // The deadline is the 90th percentile plus 60 to 90 minutes, and falls within the day.
    Duration late =
        complete.values().stream().sorted().toList().get((complete.size() - 1) * 9 / 10);
    LocalTime deadline =
        start.plusMinutes(Math.min((late.toMinutes() / 30 + 3) * 30, HOURS * 60 - 30));
    boolean weekdays =
        ChronoUnit.DAYS.between(complete.firstKey(), complete.lastKey()) >= 14
            && complete.keySet().stream().allMatch(date -> date.getDayOfWeek().getValue() <= 5);
    return Optional.of(new Rhythm(start, dayBefore, deadline, weekdays, complete.size()));
  }

  /** The calendar that it suggests. */
  public BusinessCalendar calendar(ZoneId zone) {
    return new BusinessCalendar(
        zone,
        dayStarts,
        startsDayBefore,
        EnumSet.range(DayOfWeek.MONDAY, weekdaysOnly ? DayOfWeek.FRIDAY : DayOfWeek.SUNDAY),
        Holidays.NONE,
        false,
        List.of());
  }

  private static int quietHours(int[] loads, int from, int stray) {
    return (int)
        IntStream.range(0, HOURS).takeWhile(hour -> loads[(from + hour) % HOURS] <= stray).count();
  }

  /** For each date, how long it took until every table that loaded had had its first load. */
  private static NavigableMap<LocalDate, Duration> lastArrivals(
      Collection<List<Instant>> loadsByTable, BusinessCalendar calendar) {
    NavigableMap<LocalDate, Duration> last = new TreeMap<>();
    for (List<Instant> loads : loadsByTable) {
      Map<LocalDate, Instant> first =
          loads.stream()
              .collect(
                  Collectors.toMap(
                      calendar::dateAt, time -> time, (a, b) -> a.isBefore(b) ? a : b));
      first.forEach(
          (date, time) ->
              last.merge(
                  date, calendar.wallTimeInto(date, time), (a, b) -> a.compareTo(b) > 0 ? a : b));
    }
    return last;
  }
}
