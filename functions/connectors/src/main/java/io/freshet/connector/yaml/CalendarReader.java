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
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Reads the calendar keys, which stand at the top of the config and in gates and rules. */
final class CalendarReader {

  private static final Pattern DAY_START =
      Pattern.compile("(?i)(.*?)[\\s,]+(?:the\\s+)?(?:previous\\s+day|day\\s+before)");

  private CalendarReader() {}

  static CalendarSettings read(Section section) {
    Optional<ZoneId> zone = section.get("timeZone", Values::zone);
    Optional<LocalTime> starts =
        section.get(
            "dayStarts",
            text -> {
              Matcher before = DAY_START.matcher(text);
              return Values.time(before.matches() ? before.group(1) : text);
            });
    Optional<Boolean> dayBefore =
        section.get("dayStarts", text -> DAY_START.matcher(text).matches());
    Optional<Set<DayOfWeek>> days = section.get("days").map(CalendarReader::days);
    Optional<Set<LocalDate>> holidays =
        section
            .get("holidays")
            .map(
                list ->
                    list.items().stream()
                        .map(item -> item.as(text -> Times.parseDate("This", text)))
                        .collect(Collectors.toSet()));
    Optional<Boolean> carryOver = section.get("carryOver", Values::flag);
    return new CalendarSettings(
        zone.orElse(null),
        starts.orElse(null),
        dayBefore.orElse(false),
        days.orElse(null),
        holidays.orElse(null),
        carryOver.orElse(null));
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
    list.items()
        .forEach(
            item ->
                Stream.of(item.text().split(",", -1))
                    .forEach(name -> days.add(item.checked(() -> Values.day(name)))));
    if (days.isEmpty()) {
      throw list.error("there must be at least one day. Leave the key out for every day.");
    }
    return days;
  }
}
