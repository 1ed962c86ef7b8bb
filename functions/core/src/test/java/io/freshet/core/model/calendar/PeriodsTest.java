package io.freshet.core.model.calendar;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.DayOfWeek;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PeriodsTest {
  private static final BusinessCalendar BERLIN =
      BusinessCalendar.everyDay(ZoneId.of("Europe/Berlin"));

  private static BusinessCalendar weekdays(List<String> regions, DatePattern... onlyOn) {
    return new BusinessCalendar(
        ZoneOffset.UTC,
        LocalTime.MIDNIGHT,
        false,
        EnumSet.range(DayOfWeek.MONDAY, DayOfWeek.FRIDAY),
        new Holidays(Set.of(), regions),
        true,
        List.of(onlyOn));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          2026-03-03 | 60  | 24 | 2026-03-02T2300Z | 2026-03-03T2200Z | false
          2026-03-29 | 60  | 23 | 2026-03-28T2300Z | 2026-03-29T2100Z | false
          2026-10-25 | 60  | 25 | 2026-10-24T2200Z | 2026-10-25T2200Z | false
          2026-10-25 | 720 | 3  | 2026-10-24T2200Z | 2026-10-25T2200Z | true
          2026-03-29 | 720 | 2  | 2026-03-28T2300Z | 2026-03-29T1100Z | false
          """)
  void aDayIsCutInRealTime(
      LocalDate date, int minutes, int count, String first, String last, boolean leftover) {
    Periods periods = new Periods(BERLIN, Duration.ofMinutes(minutes));

    List<Period> all = periods.between(periods.firstOf(date), periods.lastOf(date));

    assertThat(all)
        .extracting(Period::id)
        .hasSize(count)
        .startsWith(first)
        .endsWith(last)
        .isSorted();
    assertThat(all).allMatch(period -> periods.parse("It", period.id()).equals(period));
    assertThat(periods.isLeftover(periods.lastOf(date))).isEqualTo(leftover);
    assertThat(periods.next(periods.lastOf(date))).isEqualTo(periods.firstOf(date.plusDays(1)));
  }

  @Test
  void mondaysFirstPeriodFollowsFridaysLastAndCarriesTheWeekend() {
    Periods periods = new Periods(weekdays(List.of()), Duration.ofHours(6));
    Period monday = periods.parse("It", "2026-03-02T0000Z");

    assertThat(periods.previousOpen(monday).id()).isEqualTo("2026-02-27T1800Z");
    assertThat(periods.window(monday).start()).isEqualTo("2026-02-28T00:00:00Z");
    assertThat(periods.window(periods.next(monday)).start()).isEqualTo("2026-03-02T06:00:00Z");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          2026-03-03T0430Z | That time is in 2026-03-03T0400Z
          2026-03-03       | Write its start in UTC
          2026-02-30T0400Z | not a period
          """)
  void anIdOfNoPeriodIsRefused(String id, String message) {
    assertThatThrownBy(() -> new Periods(BERLIN, Duration.ofHours(1)).parse("It", id))
        .hasMessageContaining(message);
  }

  /** The dates are from each place's official list. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          DE-BY  | 2026-01-06 | true
          DE     | 2026-01-06 | false
          DE-BY  | 2026-06-04 | true
          DE-BE  | 2026-06-04 | false
          DE     | 2026-04-03 | true
          US     | 2026-07-03 | true
          US     | 2026-11-26 | true
          US     | 2027-12-31 | true
          GB     | 2026-12-28 | true
          GB-ENG | 2026-08-31 | true
          GB-SCT | 2026-08-31 | false
          """)
  void aRegionHasItsOwnHolidays(String region, LocalDate date, boolean closed) {
    assertThat(new Holidays(Set.of(), List.of(PublicHolidays.requireKnown(region))).contains(date))
        .isEqualTo(closed);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          BUSINESS_DAY      | 3  | 01-07 02-04 03-04 04-07 05-06
          LAST_BUSINESS_DAY | 0  | 01-30 02-27 03-31 04-30 05-29
          LAST_DAY          | 0  | 03-31 04-30
          DAY               | 15 | 01-15 04-15 05-15
          """)
  void onlyOnNarrowsBavariasBusinessDays(DatePattern.Kind kind, int number, String dates) {
    BusinessCalendar calendar = weekdays(List.of("DE-BY"), new DatePattern(kind, number));

    assertThat(
            LocalDate.of(2026, 1, 1)
                .datesUntil(LocalDate.of(2026, 6, 1))
                .filter(calendar::isOpen)
                .map(date -> date.toString().substring(5)))
        .containsExactly(dates.split(" "));
  }

  @Test
  void aCalendarThatNeverOpensEndsItsSearches() {
    BusinessCalendar never =
        weekdays(List.of(), new DatePattern(DatePattern.Kind.BUSINESS_DAY, 30));

    assertThat(never.previousOpen(LocalDate.of(2026, 3, 3))).isBefore("2023-01-01");
    assertThat(never.plusOpenTime(Instant.parse("2026-03-03T00:00:00Z"), Duration.ofHours(1)))
        .isAfter("2029-01-01T00:00:00Z");
  }
}
