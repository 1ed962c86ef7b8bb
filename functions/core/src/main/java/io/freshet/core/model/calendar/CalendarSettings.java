package io.freshet.core.model.calendar;

import static java.util.Objects.requireNonNullElse;

import java.time.DayOfWeek;
import java.time.LocalTime;
import java.time.ZoneId;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The calendar keys that one place in the config sets. The others are inherited. */
public record CalendarSettings(
    @Nullable ZoneId zone,
    @Nullable LocalTime dayStarts,
    boolean startsDayBefore,
    @Nullable Set<DayOfWeek> days,
    @Nullable Holidays holidays,
    @Nullable Boolean carryOver,
    @Nullable List<DatePattern> onlyOn) {

  public BusinessCalendar over(BusinessCalendar base) {
    return new BusinessCalendar(
        requireNonNullElse(zone, base.zone()),
        requireNonNullElse(dayStarts, base.dayStarts()),
        dayStarts == null ? base.startsDayBefore() : startsDayBefore,
        requireNonNullElse(days, base.days()),
        requireNonNullElse(holidays, base.holidays()),
        requireNonNullElse(carryOver, base.carryOver()),
        requireNonNullElse(onlyOn, base.onlyOn()));
  }
}
