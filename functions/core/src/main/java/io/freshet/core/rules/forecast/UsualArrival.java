package io.freshet.core.rules.forecast;

import java.time.DayOfWeek;
import java.time.Duration;
import java.time.LocalDate;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;

/** The median arrival on past days like today, and how much later is unusual. */
public record UsualArrival(Duration median, Duration margin) {
  private static final int FEWEST_SAME_WEEKDAYS = 4;
  private static final int FEWEST_LIKE_DAYS = 5;
  private static final Duration LEAST_MARGIN = Duration.ofMinutes(30);

  /** Three standard deviations, as the median absolute deviation estimates them. */
  private static final double DEVIATIONS = 3 * 1.4826;

  /**
   * Learns from the same weekday if there are enough of those, and else from weekdays or weekends.
   *
   * @param arrivals for each past business day, the time from its start to its first load, if any
   */
  public static Optional<UsualArrival> of(
      LocalDate today, Map<LocalDate, Optional<Duration>> arrivals) {
    List<Optional<Duration>> days =
        like(arrivals, date -> date.getDayOfWeek() == today.getDayOfWeek());
    if (days.size() < FEWEST_SAME_WEEKDAYS) {
      days = like(arrivals, date -> isWeekend(date) == isWeekend(today));
      if (days.size() < FEWEST_LIKE_DAYS) {
        return Optional.empty();
      }
    }
    List<Long> seconds = days.stream().flatMap(Optional::stream).map(Duration::toSeconds).toList();
    // A source that often does not come has no usual time.
    if (seconds.size() * 4 < days.size() * 3) {
      return Optional.empty();
    }
    long median = median(seconds);
    Duration margin =
        Duration.ofSeconds(
            Math.round(
                DEVIATIONS
                    * median(seconds.stream().map(value -> Math.abs(value - median)).toList())));
    return Optional.of(
        new UsualArrival(
            Duration.ofSeconds(median), Collections.max(List.of(margin, LEAST_MARGIN))));
  }

  private static List<Optional<Duration>> like(
      Map<LocalDate, Optional<Duration>> arrivals, Predicate<LocalDate> test) {
    return arrivals.entrySet().stream()
        .filter(day -> test.test(day.getKey()))
        .map(Map.Entry::getValue)
        .toList();
  }

  private static boolean isWeekend(LocalDate date) {
    return EnumSet.of(DayOfWeek.SATURDAY, DayOfWeek.SUNDAY).contains(date.getDayOfWeek());
  }

  private static long median(List<Long> values) {
    List<Long> sorted = values.stream().sorted().toList();
    return (sorted.get((sorted.size() - 1) / 2) + sorted.get(sorted.size() / 2)) / 2;
  }
}
