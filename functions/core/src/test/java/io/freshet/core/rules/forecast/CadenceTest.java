package io.freshet.core.rules.forecast;

import static io.freshet.core.rules.Steps.at;
import static org.assertj.core.api.Assertions.assertThat;

import io.freshet.core.model.calendar.BusinessCalendar;
import io.freshet.core.model.calendar.DatePattern;
import io.freshet.core.rules.Steps;
import java.time.Instant;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CadenceTest {
  private static final Instant NEWEST = at("04-20 04:00");

  private static Cadence of(List<Instant> loads) {
    return Cadence.of(loads, at("01-01 00:00"), NEWEST, ZoneOffset.UTC);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          04-20 03:00 | 04-20 04:00 | 10s  | STREAMING | 10
          04-19 00:00 | 04-20 04:00 | 20m  | STREAMING | 40
          04-19 00:00 | 04-20 04:00 | 21m  | HOURLY    | 45
          04-10 00:00 | 04-20 04:00 | 4h   | HOURLY    | 480
          04-10 00:00 | 04-20 04:00 | 5h   | DAILY     |
          03-01 04:00 | 04-20 04:00 | 24h  | DAILY     |
          03-01 04:00 | 04-20 04:00 | 48h  | RARE      |
          03-01 04:00 | 04-15 04:00 | 1h   | RARE      |
          04-19 04:00 | 04-20 04:00 | 24h  | RARE      |
          """)
  void aTableIsToldByItsPauses(
      String first, String last, String pause, Cadence.Kind kind, Long freshMinutes) {
    Cadence cadence =
        of(
            Stream.iterate(
                    at(first),
                    time -> !time.isAfter(at(last)),
                    time -> time.plus(Steps.span(pause)))
                .toList());

    assertThat(cadence.kind()).isEqualTo(kind);
    assertThat(cadence.isRoundTheClock() ? Long.valueOf(cadence.freshWithin().toMinutes()) : null)
        .isEqualTo(freshMinutes);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          01-30 02-27 03-31       | 04:00 | last business day
          01-09 02-27 03-31       | 04:00 | last business day
          02-04 03-04 04-03       | 04:00 | business day 3
          02-10 03-10 04-10       | 04:00 | 10
          03-30 04-06 04-13       | 04:00 | mon
          02-10 03-10 04-10       | 08:00 |
          01-13 02-13 03-13       | 04:00 |
          02-10 03-17 04-09       | 04:00 |
          04-10                   | 04:00 |
          """)
  void aRareTableIsDueOnTheDatesThatItHasAlwaysMet(String dates, String time, String due) {
    BusinessCalendar weekdays =
        new Rhythm(LocalTime.MIDNIGHT, false, LocalTime.NOON, true, 0).calendar(ZoneOffset.UTC);

    assertThat(
            of(Stream.of(dates.split(" ")).map(date -> at(date + " " + time)).toList())
                .dueDates(weekdays, LocalTime.of(7, 0), NEWEST)
                .map(DatePattern::spoken))
        .isEqualTo(Optional.ofNullable(due));
  }
}
