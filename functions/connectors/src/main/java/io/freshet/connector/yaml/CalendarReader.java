package io.freshet.connector.yaml;

import io.freshet.core.model.calendar.BusinessCalendar;
import io.freshet.core.model.calendar.CalendarSettings;
import io.freshet.core.model.calendar.DailyHours;
import io.freshet.core.model.calendar.DatePattern;
import io.freshet.core.model.calendar.Holidays;
import io.freshet.core.model.calendar.PublicHolidays;
import io.freshet.core.model.common.FreshetException;
import io.freshet.core.model.common.Texts;
import io.freshet.core.model.common.Times;
import io.freshet.core.model.common.Words;
import java.time.DayOfWeek;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneId;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Reads the calendar keys, which stand at the top of the config and in gates and rules. */
final class CalendarReader {

  private static final Pattern DAY_BEFORE =
      Pattern.compile("(?i)(.*?)[\\s,]+(?:the\\s+)?(?:previous\\s+day|day\\s+before)");

  private static final Pattern NUMBERED_DAY =
      Pattern.compile("(?:(business day )|day )?(\\d{1,2})(?:st|nd|rd|th)?( business day)?");
  private static final Pattern REGION = Pattern.compile("(?i)[a-z]{2}(-[a-z0-9]{1,3})?");
  private static final int LONGEST_RANGE_DAYS = 366;

  private CalendarReader() {}

  static CalendarSettings read(Section section) {
    return new CalendarSettings(
        section.get("timeZone", Values::zone).orElse(null),
        section.get("dayStarts", CalendarReader::dayStart).orElse(null),
        section.get("dayStarts", text -> DAY_BEFORE.matcher(text).matches()).orElse(false),
        section.read("days", CalendarReader::days).orElse(null),
        section.get("holidays").map(any -> holidays(section)).orElse(null),
        section.get("carryOver", Values::flag).orElse(null),
        section.read("onlyOn", CalendarReader::datePatterns).orElse(null));
  }

  /**
   * Applies a section's keys to the calendar that it inherits, and checks that some date is left.
   */
  static BusinessCalendar over(Section section, BusinessCalendar inherited) {
    BusinessCalendar calendar = read(section).over(inherited);
    if (section.get("onlyOn").isPresent() || section.get("days").isPresent()) {
      calendar.onlyOn().stream()
          .filter(pattern -> !canMatch(pattern, calendar, true))
          .findFirst()
          .ifPresent(
              pattern ->
                  section.report(
                      section.get("onlyOn").isPresent() ? "onlyOn" : "days",
                      "with these days, onlyOn "
                          + pattern.spoken()
                          + " never comes. Correct one of the two."));
    }
    return calendar;
  }

  /** Holidays only make business days fewer, and weekdays fall on the same dates every 28 years. */
  static boolean canMatch(DatePattern pattern, BusinessCalendar calendar, boolean onBusinessDay) {
    BusinessCalendar plain =
        new BusinessCalendar(
            calendar.zone(),
            LocalTime.MIDNIGHT,
            false,
            calendar.days(),
            Holidays.NONE,
            false,
            List.of());
    return LocalDate.EPOCH
        .datesUntil(LocalDate.EPOCH.plusYears(28))
        .anyMatch(
            date -> (!onBusinessDay || plain.isBusinessDay(date)) && pattern.matches(date, plain));
  }

  /** Reads what {@code onlyOn} and {@code due} take. */
  static List<DatePattern> datePatterns(Setting list) {
    return list.items().stream()
        .flatMap(
            item ->
                Stream.of(item.text().split(",", -1))
                    .map(text -> item.checked(() -> datePattern(text))))
        .distinct()
        .toList();
  }

  private static DatePattern datePattern(String typed) {
    String text = Texts.fold(typed.strip()).replaceAll("\\s+", " ");
    Matcher numbered = NUMBERED_DAY.matcher(text);
    if (numbered.matches()) {
      int number = Integer.parseInt(numbered.group(2));
      if (number >= 1 && number <= 31) {
        return new DatePattern(
            numbered.group(1) == null && numbered.group(3) == null
                ? DatePattern.Kind.DAY
                : DatePattern.Kind.BUSINESS_DAY,
            number);
      }
    }
    return switch (text) {
      case "last day" -> new DatePattern(DatePattern.Kind.LAST_DAY, 0);
      case "last business day" -> new DatePattern(DatePattern.Kind.LAST_BUSINESS_DAY, 0);
      case "first day" -> new DatePattern(DatePattern.Kind.DAY, 1);
      case "first business day" -> new DatePattern(DatePattern.Kind.BUSINESS_DAY, 1);
      default ->
          Values.weekday(text)
              .map(DatePattern::of)
              .orElseThrow(
                  () ->
                      new FreshetException(
                          Words.quote(typed.strip())
                              + " is not a day of the month or the week. Write it like 15, last"
                              + " day, business day 3, last business day or mon."));
    };
  }

  private static LocalTime dayStart(String text) {
    Matcher before = DAY_BEFORE.matcher(text);
    return Values.time(before.matches() ? before.group(1) : text);
  }

  private static Holidays holidays(Section section) {
    List<Holidays> all = section.each("holidays", item -> item.as(CalendarReader::holiday));
    return new Holidays(
        all.stream().flatMap(each -> each.dates().stream()).collect(Collectors.toSet()),
        all.stream().flatMap(each -> each.regions().stream()).toList());
  }

  private static Holidays holiday(String text) {
    if (REGION.matcher(text).matches()) {
      return new Holidays(Set.of(), List.of(PublicHolidays.requireKnown(text)));
    }
    if (!text.matches("[\\d-]+(\\s*\\.\\..*)?")) {
      throw new FreshetException(
          Words.quote(text)
              + " is not a date or an ISO 3166 code. Write it like 2026-03-02,"
              + " 2026-12-28..2026-12-31, GB or DE-BY.");
    }
    String[] ends = text.split("\\.\\.", 2);
    LocalDate first = Times.parseDate("This", ends[0]);
    LocalDate last = Times.parseDate("The range's end", ends[ends.length - 1]);
    if (last.isBefore(first) || last.isAfter(first.plusDays(LONGEST_RANGE_DAYS))) {
      throw new FreshetException(
          Words.quote(text)
              + " is not a range of up to a year. Write the earlier date first, and check the"
              + " years.");
    }
    return new Holidays(first.datesUntil(last.plusDays(1)).collect(Collectors.toSet()), List.of());
  }

  /** Reads {@code [22:00, 06:00]} or {@code 22:00-06:00}. */
  static DailyHours hours(Setting setting, ZoneId zone) {
    List<LocalTime> times =
        setting.items().stream()
            .flatMap(
                item ->
                    Stream.of(item.text().split("-|\u2013|,| and | to ", -1))
                        .map(text -> item.checked(() -> Values.time(text.strip()))))
            .toList();
    if (times.size() != 2 || times.get(0).equals(times.get(1))) {
      throw setting.error("this takes two different times. Write it like [\"22:00\", \"06:00\"].");
    }
    return new DailyHours(zone, times.get(0), times.get(1));
  }

  private static Set<DayOfWeek> days(Setting list) {
    Set<DayOfWeek> days = EnumSet.noneOf(DayOfWeek.class);
    for (Setting item : list.items()) {
      for (String name : item.text().split(",", -1)) {
        days.add(item.checked(() -> Values.day(name)));
      }
    }
    if (days.isEmpty()) {
      throw list.error("there must be at least one day. Leave the key out for every day.");
    }
    return days;
  }
}
