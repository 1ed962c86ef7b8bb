package io.freshet.core.rules.forecast;

import static io.freshet.core.rules.Steps.span;
import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.time.LocalDate;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** "Early warnings" in docs/concepts.md. */
class UsualArrivalTest {
  private static final LocalDate TUESDAY = LocalDate.parse("2026-03-03");

  private final Map<LocalDate, Optional<Duration>> arrivals = new HashMap<>();

  /** Adds one day of each past week, with its minutes into the day, or a dash for no load. */
  private void weekly(LocalDate weekday, String minutes) {
    LocalDate date = weekday;
    for (String each : minutes == null ? new String[0] : minutes.split(" ")) {
      date = date.minusWeeks(1);
      arrivals.put(
          date, Optional.of(each).filter(text -> !text.equals("-")).map(text -> span(text + "m")));
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          # Tuesdays      | Wednesdays          | Saturdays           | Usual on a Tuesday
          60 70 80 200    | 300 300 300 300 300 |                     | 75
          60 70 80        | 300 300             |                     | 80
          60 70 80        | 300                 | 300 300 300 300 300 |
          # A source may miss a quarter of the days, and no more.
          60 70 80 -      |                     |                     | 70
          60 70 80 - -    |                     |                     |
          """)
  void theUsualArrivalIsTheMedianOfFourSameWeekdaysOrElseOfFiveLikeDays(
      String tuesdays, String wednesdays, String saturdays, Long minutes) {
    weekly(TUESDAY, tuesdays);
    weekly(TUESDAY.plusDays(1), wednesdays);
    weekly(TUESDAY.plusDays(4), saturdays);

    assertThat(UsualArrival.of(TUESDAY, arrivals).map(usual -> usual.median().toMinutes()))
        .isEqualTo(Optional.ofNullable(minutes));
  }

  @Test
  void aSundayLearnsFromSaturdays() {
    weekly(TUESDAY, "60 60 60 60 60 60");
    weekly(TUESDAY.plusDays(4), "300 300 300 300 300");

    assertThat(UsualArrival.of(TUESDAY.plusDays(5), arrivals).orElseThrow().median()).hasHours(5);
  }

  @ParameterizedTest
  @CsvSource({"60 60 60 60 60, 30", "55 58 60 62 65, 30", "40 50 60 70 600, 44"})
  void theMarginIsAboutFourAndAHalfDeviationsAndAtLeastHalfAnHour(String tuesdays, long minutes) {
    weekly(TUESDAY, tuesdays);

    assertThat(UsualArrival.of(TUESDAY, arrivals).orElseThrow().margin().toMinutes())
        .isEqualTo(minutes);
  }
}
