package io.freshet.core.model.calendar;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.DayOfWeek;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.zone.ZoneOffsetTransition;
import java.util.EnumSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BusinessCalendarTest {
  private static final List<String> ZONES = ZoneId.getAvailableZoneIds().stream().sorted().toList();

  private static BusinessCalendar berlin() {
    return new BusinessCalendar(
        ZoneId.of("Europe/Berlin"),
        LocalTime.of(18, 0),
        true,
        EnumSet.allOf(DayOfWeek.class),
        Holidays.NONE,
        false,
        List.of());
  }

  @ParameterizedTest
  @CsvSource({
    "2026-03-28, 07:00, 2026-03-28T06:00:00Z",
    "2026-03-29, 07:00, 2026-03-29T05:00:00Z",
    "2026-03-29, 02:30, 2026-03-29T01:30:00Z",
    "2026-10-25, 02:30, 2026-10-25T00:30:00Z",
    "2026-03-28, 23:00, 2026-03-27T22:00:00Z"
  })
  void aLocalTimeHappensOnceInsideItsWindow(LocalDate date, LocalTime time, Instant expected) {
    assertThat(berlin().occurrence(date, time)).isEqualTo(expected);
  }

  @Test
  void windowsNeverOverlapAndLeaveNoGap() {
    Random random = new Random(7);
    for (int round = 0; round < 5_000; round++) {
      ZoneId zone = ZoneId.of(ZONES.get(random.nextInt(ZONES.size())));
      Instant near =
          Instant.parse("2005-01-01T00:00:00Z").plus(Duration.ofDays(random.nextInt(11_000)));
      // Most rounds start a day within an hour of a clock change, where the trouble is.
      ZoneOffsetTransition change =
          random.nextInt(5) == 0 ? null : zone.getRules().nextTransition(near);
      LocalDateTime start =
          change == null
              ? LocalDateTime.ofInstant(near, zone).plusMinutes(random.nextInt(1_440))
              : change.getDateTimeBefore().plusMinutes(15L * (random.nextInt(9) - 4));
      Set<DayOfWeek> days =
          random
              .ints(1 + random.nextInt(12), 1, 8)
              .mapToObj(DayOfWeek::of)
              .collect(Collectors.toSet());
      BusinessCalendar calendar =
          new BusinessCalendar(
              zone,
              start.toLocalTime(),
              random.nextBoolean(),
              days,
              new Holidays(Set.of(start.toLocalDate().plusDays(random.nextInt(4))), List.of()),
              random.nextBoolean(),
              List.of());
      start
          .toLocalDate()
          .minusDays(2)
          .datesUntil(start.toLocalDate().plusDays(4))
          .forEach(date -> checkTiling(calendar, date, random));
    }
  }

  private static void checkTiling(BusinessCalendar calendar, LocalDate date, Random random) {
    Window window = calendar.window(date);
    LocalDate before =
        calendar.carryOver() && calendar.isOpen(date)
            ? calendar.previousOpen(date)
            : date.minusDays(1);
    String where = calendar + " " + date;

    assertThat(window.start())
        .as(where)
        .isEqualTo(calendar.window(before).end())
        .isBeforeOrEqualTo(window.end());
    // A zone that jumps the date line skips a whole day, which then holds no instant.
    if (calendar.window(date.minusDays(1)).end().isBefore(window.end())) {
      assertThat(calendar.dateAt(window.end().minusMillis(1))).as(where).isEqualTo(date);
      assertThat(calendar.dateAt(window.end())).as(where).isAfter(date);
      assertThat(
              window.holds(
                  calendar.occurrence(
                      date, calendar.dayStarts().plusMinutes(random.nextInt(180) - 90))))
          .as(where)
          .isTrue();
    }
  }
}
