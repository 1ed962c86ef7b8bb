package io.freshet.core.model.calendar;

import de.focus_shift.jollyday.core.CalendarHierarchy;
import de.focus_shift.jollyday.core.HolidayManager;
import de.focus_shift.jollyday.core.HolidayType;
import de.focus_shift.jollyday.core.ManagerParameters;
import io.freshet.core.model.common.FreshetException;
import io.freshet.core.model.common.Texts;
import io.freshet.core.model.common.Words;
import java.time.LocalDate;
import java.time.Year;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The public and bank holidays of countries and their regions, as Jollyday has them. */
public final class PublicHolidays {
  private static final Map<Map.Entry<String, Integer>, Set<LocalDate>> BY_YEAR =
      new ConcurrentHashMap<>();

  private PublicHolidays() {}

  /**
   * Checks a code such as {@code DE} or {@code DE-BY}, since Jollyday takes an unknown region for
   * its country.
   */
  public static String requireKnown(String code) {
    String[] parts = Texts.fold(code).split("-", 2);
    if (HolidayManager.getSupportedCalendarCodes().stream().noneMatch(parts[0]::equalsIgnoreCase)) {
      throw new FreshetException(
          "No holidays are known for the country "
              + Words.quote(code)
              + ". Use its ISO 3166 code, like GB or DE-BY, or list the dates.");
    }
    CalendarHierarchy country = managerOf(parts[0]).getCalendarHierarchy();
    if (parts.length == 2 && !country.getChildren().containsKey(parts[1])) {
      List<String> known =
          country.getChildren().keySet().stream()
              .map(region -> (parts[0] + "-" + region).toUpperCase(Locale.ROOT))
              .sorted()
              .toList();
      throw new FreshetException(
          "No holidays are known for the region "
              + Words.quote(code)
              + ". Use "
              + (known.isEmpty() ? "" : "one of " + String.join(", ", known) + ", or ")
              + "the country's code alone.");
    }
    return code.toUpperCase(Locale.ROOT);
  }

  static boolean includes(String code, LocalDate date) {
    return BY_YEAR
        .computeIfAbsent(Map.entry(code, date.getYear()), key -> around(code, date.getYear()))
        .contains(date);
  }

  /** The day off for a holiday on a weekend can fall in the year before or after. */
  private static Set<LocalDate> around(String code, int year) {
    String[] parts = Texts.fold(code).split("-", 2);
    HolidayManager manager = managerOf(parts[0]);
    return IntStream.rangeClosed(year - 1, year + 1)
        .boxed()
        .flatMap(
            each ->
                manager
                    .getHolidays(Year.of(each), Arrays.copyOfRange(parts, 1, parts.length))
                    .stream())
        .filter(holiday -> holiday.getType() != HolidayType.OBSERVANCE)
        .flatMap(holiday -> Stream.of(holiday.getActualDate(), holiday.getDate()))
        .collect(Collectors.toUnmodifiableSet());
  }

  private static HolidayManager managerOf(String country) {
    return HolidayManager.getInstance(ManagerParameters.create(country));
  }
}
