package io.freshet.core.rules.forecast;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.time.Instant;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RhythmTest {
  private static List<Instant> daily(String time, int days) {
    return IntStream.range(0, days)
        .mapToObj(day -> Instant.parse("2026-03-02T" + time + ":00Z").plus(Duration.ofDays(day)))
        .toList();
  }

  @ParameterizedTest
  @CsvSource({
    "23:40, 03:10, 13:00, true, 04:30",
    "02:00, 04:00, 15:00, true, 05:30",
    "09:00, 11:20, 00:00, false, 12:30",
    "20:00, 22:00, 09:00, false, 23:30"
  })
  void theDayStartsInThePauseAndTheDeadlineFollowsTheLastLoad(
      String first, String last, LocalTime start, boolean dayBefore, LocalTime deadline) {
    Rhythm rhythm =
        Rhythm.of(List.of(daily(first, 20), daily(last, 20)), ZoneOffset.UTC).orElseThrow();

    assertThat(
            List.of(
                rhythm.dayStarts(),
                rhythm.startsDayBefore(),
                rhythm.deadline(),
                rhythm.weekdaysOnly()))
        .isEqualTo(List.of(start, dayBefore, deadline, false));
  }

  @Test
  void quietWeekendsAreNoticed() {
    List<Instant> weekdays =
        daily("09:00", 20).stream()
            .filter(time -> time.atZone(ZoneOffset.UTC).getDayOfWeek().getValue() <= 5)
            .toList();

    assertThat(Rhythm.of(List.of(weekdays), ZoneOffset.UTC).orElseThrow().weekdaysOnly()).isTrue();
  }

  @Test
  void thereIsNoGuessFromTooFewDaysOrFromAStream() {
    assertThat(Rhythm.of(List.of(daily("09:00", 2)), ZoneOffset.UTC)).isEmpty();
    assertThat(Rhythm.of(List.of(), ZoneOffset.UTC)).isEmpty();
    assertThat(
            Rhythm.of(
                IntStream.range(0, 24)
                    .mapToObj(hour -> daily("%02d:00".formatted(hour), 9))
                    .toList(),
                ZoneOffset.UTC))
        .isEmpty();
  }
}
