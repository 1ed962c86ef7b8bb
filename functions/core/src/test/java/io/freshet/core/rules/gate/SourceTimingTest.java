package io.freshet.core.rules.gate;

import static io.freshet.core.rules.Steps.at;
import static org.assertj.core.api.Assertions.assertThat;

import io.freshet.core.model.calendar.DatePattern;
import io.freshet.core.model.calendar.Moment;
import io.freshet.core.model.config.LoadConfig;
import io.freshet.core.model.config.PerSource;
import io.freshet.core.rules.Given;
import io.freshet.core.rules.GivenGate;
import io.freshet.core.rules.Steps;
import io.freshet.core.rules.StoredGate;
import java.time.DayOfWeek;
import java.time.Duration;
import java.time.LocalTime;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The settings that make a source's load count only at some times, for Tuesday 3 March. */
class SourceTimingTest {
  private final Given given = new Given();
  private final GivenGate gate = given.gate("morning").sources("a");
  private final StoredGate stored = new StoredGate(given, "morning");

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          load 04:50                                      | 05:00 | 05:00
          load 04:49                                      | 05:00 |
          load 04:50                                      | 05:01 |
          load 04:50, load 05:00, load 05:10              | 05:15 | 05:00
          load 04:50, load 05:01                          | 05:05 | 05:01
          load 04:00, load 04:58, restore 04:59 to=1      | 05:00 |
          load 04:00, empty 04:58                         | 05:00 |
          load 04:58                                      | 04:59 |
          load 23:55                                      | 03-04 06:00 | 23:55
          load 23:45                                      | 03-04 06:00 |
          """)
  void aStreamCountsFromNotBeforeAndWhileItIsFresh(String steps, String now, String readyAt) {
    gate.notBefore = new Moment.At(LocalTime.of(5, 0));
    gate.freshWithin = PerSource.all(Duration.ofMinutes(10));
    given.table("a", steps);

    assertThat(stored.status(now).decision().readyAt()).isEqualTo(Steps.atOrNull(readyAt));
  }

  @Test
  void aLoadWithNoRowsKeepsAStreamFreshIfItIsReportedOrAccepted() {
    gate.freshWithin = PerSource.all(Duration.ofMinutes(10));
    gate.loads = new LoadConfig(false, true, PerSource.none(), PerSource.none());
    given.table("a", "load 04:00, empty 04:08").loadedNothing("04:16");

    assertThat(stored.status("04:20").decision().readyAt()).isEqualTo(at("04:00"));
    assertThat(stored.status("04:30").reason())
        .contains("newest load was at 04:16 UTC, and freshWithin is 10m");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          DAY     | 3 | load 02-03 23:59 | WAITING | false
          DAY     | 3 | load 02-04 00:00 | WAITING | true
          DAY     | 4 | load 01:00       | CLOSED  | false
          WEEKDAY | 2 | load 02-24 23:59 | WAITING | false
          WEEKDAY | 2 | load 02-25 00:00 | WAITING | true
          """)
  void aDueSourceCountsLoadsSinceItsPreviousDate(
      DatePattern.Kind kind, int number, String steps, GateStatus.State state, boolean opens) {
    gate.due = PerSource.all(List.of(new DatePattern(kind, number)));
    given.table("a", steps);

    GateStatus status = stored.status("06:00");

    assertThat(status.state()).isEqualTo(state);
    assertThat(status.decision().readyAt()).isEqualTo(opens ? at("00:00") : null);
    assertThat(status.warnings().toString().contains("a late one")).isEqualTo(opens);
    assertThat(
            DueDates.openDates(stored.config(), given.assess("06:00"))
                .test(stored.config(), StoredGate.TUESDAY))
        .isEqualTo(state != GateStatus.State.CLOSED);
  }

  /** Each row gives the loads of four Tuesdays, with a star for each one's date. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          load * 02:00 rows=101                                     | 51
          load * 02:00 rows=100, load * 03:00 rows=100              | 100
          load * 02:00 rows=100, load * 09:00 rows=100              | 50
          load * 08:00 rows=100, load * 09:00 rows=100              | 100
          overwrite * 02:00 rows=100, overwrite * 03:00 rows=100    | 50
          load * 02:00 rows=100, truncate * 03:00                   | 50
          """)
  void halfTheUsualLoadIsHalfOfWhatCameByTheDeadline(String day, int needed) {
    askForHalf(day, "02-03", "02-10", "02-17", "02-24");

    assertThat(stored.status("06:00").decision().sources().get(0).whyAwaited())
        .contains("minRows is " + needed + ". That is 50% of its usual");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          02-10 02-17 02-24             | false | true
          02-23 02-24 02-25 02-26 02-27 | false | false
          02-21 02-24 02-25 02-26 02-27 | false | true
          02-10 02-17 02-24             | true  | false
          02-17 02-24                   | true  | true
          """)
  void withTooFewLikeDaysOneRowWillDo(String dates, boolean weekly, boolean opens) {
    gate.due =
        weekly ? PerSource.all(List.of(DatePattern.of(DayOfWeek.TUESDAY))) : PerSource.none();
    askForHalf("load * 02:00 rows=100", dates.split(" "));

    GateStatus status = stored.status("06:00");

    assertThat(status.shouldOpen()).isEqualTo(opens);
    assertThat(status.warnings().toString().contains("one row will do")).isEqualTo(opens);
  }

  private void askForHalf(String day, String... dates) {
    gate.deadline("07:00").loads =
        new LoadConfig(
            false, false, PerSource.all(new LoadConfig.MinRows(50, true)), PerSource.none());
    given.table(
        "a",
        Stream.of(dates).map(date -> day.replace("*", date)).collect(Collectors.joining(","))
            + ", load 02:00 rows=1");
  }
}
