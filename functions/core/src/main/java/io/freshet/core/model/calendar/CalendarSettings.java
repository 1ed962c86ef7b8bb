package io.freshet.core.model.calendar;

import static java.util.Objects.requireNonNullElse;

import java.time.DayOfWeek;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneId;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The calendar keys that one place in the config sets. The others are inherited. */
public record CalendarSettings(
    @Nullable ZoneId zone,
    @Nullable LocalTime dayStarts,
    boolean startsDayBefore,
    @Nullable Set<DayOfWeek> days,
    @Nullable Set<LocalDate> holidays,
    @Nullable Boolean carryOver) {

  public BusinessCalendar over(BusinessCalendar base) {
    return new BusinessCalendar(
        requireNonNullElse(zone, base.zone()),
        requireNonNullElse(dayStarts, base.dayStarts()),
        dayStarts == null ? base.startsDayBefore() : startsDayBefore,
        requireNonNullElse(days, base.days()),
        requireNonNullElse(holidays, base.holidays()),
        requireNonNullElse(carryOver, base.carryOver()));
  }
}
