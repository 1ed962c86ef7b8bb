package io.freshet.core.model.gate;

import static java.util.Objects.requireNonNullElse;

import io.freshet.core.model.calendar.BusinessCalendar;
import io.freshet.core.model.calendar.DatePattern;
import io.freshet.core.model.calendar.Holidays;
import io.freshet.core.model.calendar.Moment;
import io.freshet.core.model.calendar.Periods;
import io.freshet.core.model.common.Essential;
import io.freshet.core.model.config.GateConfig;
import java.time.DayOfWeek;
import java.time.Duration;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneId;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A gate's calendar and deadline in stored form, so that an edit leaves past days as they were.
 *
 * @param lastDate the last date that it applies to, once an edit has replaced it
 * @param regions null if there are none, as is {@code onlyOn}, so that a plain daily gate's row has
 *     neither
 */
public record Schedule(
    String zone,
    String dayStarts,
    boolean startsDayBefore,
    @Essential List<DayOfWeek> days,
    @Essential List<LocalDate> holidays,
    boolean carryOver,
    @Nullable String deadline,
    @Nullable LocalDate lastDate,
    @Nullable List<String> regions,
    @Nullable List<DatePattern> onlyOn,
    @Nullable Duration every) {

  /** The API shows no day that is older. */
  static final int DAYS_KEPT = 400;

  static Schedule of(GateConfig gate) {
    BusinessCalendar calendar = gate.calendar();
    Moment deadline = gate.deadline();
    List<String> regions = calendar.holidays().regions();
    return new Schedule(
        calendar.zone().getId(),
        calendar.dayStarts().toString(),
        calendar.startsDayBefore(),
        calendar.days().stream().sorted().toList(),
        calendar.holidays().dates().stream().sorted().toList(),
        calendar.carryOver(),
        deadline == null ? null : deadline.stored(),
        null,
        regions.isEmpty() ? null : regions,
        calendar.onlyOn().isEmpty() ? null : calendar.onlyOn(),
        gate.periods().every());
  }

  Periods periods() {
    return new Periods(calendar(), every);
  }

  BusinessCalendar calendar() {
    return new BusinessCalendar(
        ZoneId.of(zone),
        LocalTime.parse(dayStarts),
        startsDayBefore,
        Set.copyOf(days),
        new Holidays(Set.copyOf(holidays), requireNonNullElse(regions, List.of())),
        carryOver,
        requireNonNullElse(onlyOn, List.of()));
  }

  /** The gate as it was under this schedule. */
  GateConfig appliedTo(GateConfig gate) {
    return gate.with(calendar(), deadline == null ? null : Moment.ofStored(deadline));
  }

  /** Ends the schedule at a date, and drops the holidays that no past day depends on. */
  Schedule until(LocalDate last) {
    List<LocalDate> past =
        holidays.stream()
            .filter(
                day -> day.isAfter(last.minusDays(DAYS_KEPT)) && day.isBefore(last.plusMonths(1)))
            .toList();
    return new Schedule(
        zone,
        dayStarts,
        startsDayBefore,
        days,
        past,
        carryOver,
        deadline,
        last,
        regions,
        onlyOn,
        every);
  }
}
