package io.freshet.core.rules.forecast;

import java.time.DayOfWeek;
import java.time.LocalDate;
import java.util.Collection;
import java.util.EnumSet;
import java.util.List;

/** Picks the past dates that one date can be compared with. */
public final class LikeDays {
  private static final int FEWEST_SAME_WEEKDAYS = 4;
  private static final int FEWEST_LIKE_DAYS = 5;

  private LikeDays() {}

  /**
   * Those of the same weekday if there are enough, else the weekdays or the weekends if there are,
   * and else none. It keeps their order.
   */
  public static List<LocalDate> of(LocalDate today, Collection<LocalDate> past) {
    List<LocalDate> same =
        past.stream().filter(date -> date.getDayOfWeek() == today.getDayOfWeek()).toList();
    List<LocalDate> like =
        past.stream().filter(date -> isWeekend(date) == isWeekend(today)).toList();
    return same.size() >= FEWEST_SAME_WEEKDAYS
        ? same
        : like.size() >= FEWEST_LIKE_DAYS ? like : List.of();
  }

  static boolean isWeekend(LocalDate date) {
    return EnumSet.of(DayOfWeek.SATURDAY, DayOfWeek.SUNDAY).contains(date.getDayOfWeek());
  }

  /** Takes at least one value. */
  public static long median(List<Long> values) {
    List<Long> sorted = values.stream().sorted().toList();
    return (sorted.get((sorted.size() - 1) / 2) + sorted.get(sorted.size() / 2)) / 2;
  }
}
