package io.freshet.core.rules.forecast;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.time.LocalDate;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The median arrival on past days like today, and how much later is unusual. */
public record UsualArrival(Duration median, Duration margin) {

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
        LikeDays.of(today, arrivals.keySet()).stream()
            .map(date -> requireNonNull(arrivals.get(date)))
            .toList();
    List<Long> seconds = days.stream().flatMap(Optional::stream).map(Duration::toSeconds).toList();
    // A source that often does not come has no usual time.
    if (days.isEmpty() || seconds.size() * 4 < days.size() * 3) {
      return Optional.empty();
    }
    long median = LikeDays.median(seconds);
    Duration margin =
        Duration.ofSeconds(
            Math.round(
                DEVIATIONS
                    * LikeDays.median(
                        seconds.stream().map(value -> Math.abs(value - median)).toList())));
    return Optional.of(
        new UsualArrival(
            Duration.ofSeconds(median), Collections.max(List.of(margin, LEAST_MARGIN))));
  }
}
