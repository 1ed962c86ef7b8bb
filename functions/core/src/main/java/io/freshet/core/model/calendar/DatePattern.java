package io.freshet.core.model.calendar;

import java.time.DayOfWeek;
import java.time.LocalDate;
import java.util.Locale;

/** Some dates of each month or week, as {@code onlyOn} and {@code due} name them. */
public record DatePattern(Kind kind, int number) {
  /** What the number counts. The two kinds of last day have none. */
  public enum Kind {
    DAY,
    LAST_DAY,
    BUSINESS_DAY,
    LAST_BUSINESS_DAY,
    WEEKDAY
  }

  public static DatePattern of(DayOfWeek day) {
    return new DatePattern(Kind.WEEKDAY, day.getValue());
  }

  public boolean matches(LocalDate date, BusinessCalendar calendar) {
    LocalDate first = date.withDayOfMonth(1);
    return switch (kind) {
      case DAY -> date.getDayOfMonth() == number;
      case LAST_DAY -> date.getDayOfMonth() == date.lengthOfMonth();
      case WEEKDAY -> date.getDayOfWeek().getValue() == number;
      case BUSINESS_DAY ->
          calendar.isBusinessDay(date)
              && first.datesUntil(date).filter(calendar::isBusinessDay).count() == number - 1;
      case LAST_BUSINESS_DAY ->
          calendar.isBusinessDay(date)
              && date.plusDays(1)
                  .datesUntil(first.plusMonths(1))
                  .noneMatch(calendar::isBusinessDay);
    };
  }

  /** How it is written in a config. */
  public String spoken() {
    return switch (kind) {
      case DAY -> Integer.toString(number);
      case LAST_DAY -> "last day";
      case BUSINESS_DAY -> "business day " + number;
      case LAST_BUSINESS_DAY -> "last business day";
      case WEEKDAY -> DayOfWeek.of(number).name().substring(0, 3).toLowerCase(Locale.ROOT);
    };
  }
}
