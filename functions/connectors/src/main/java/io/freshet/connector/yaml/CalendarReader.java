package io.freshet.connector.yaml;

import io.freshet.core.model.calendar.CalendarSettings;
import io.freshet.core.model.calendar.DailyHours;
import io.freshet.core.model.common.Times;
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

  private CalendarReader() {}

  static CalendarSettings read(Section section) {
    return new CalendarSettings(
        section.get("timeZone", Values::zone).orElse(null),
        section.get("dayStarts", CalendarReader::dayStart).orElse(null),
        section.get("dayStarts", text -> DAY_BEFORE.matcher(text).matches()).orElse(false),
        section.get("days").map(CalendarReader::days).orElse(null),
        section.get("holidays").map(CalendarReader::dates).orElse(null),
        section.get("carryOver", Values::flag).orElse(null));
  }

  private static LocalTime dayStart(String text) {
    Matcher before = DAY_BEFORE.matcher(text);
    return Values.time(before.matches() ? before.group(1) : text);
  }

  private static Set<LocalDate> dates(Setting list) {
    return list.items().stream()
        .map(item -> item.as(text -> Times.parseDate("This", text)))
        .collect(Collectors.toSet());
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
