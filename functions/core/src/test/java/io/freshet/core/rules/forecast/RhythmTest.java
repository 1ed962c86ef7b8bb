package io.freshet.core.rules.forecast;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.time.Instant;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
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
    "20:00, 22:00, 09:00, false, 23:30",
    // Midnight is kept if two quiet hours come before it and three after it.
    "03:00, 21:00, 12:00, true, 04:30",
    "12:00, 21:00, 00:00, false, 22:30",
    "12:00, 22:00, 05:00, false, 23:30",
    "03:00, 05:00, 00:00, false, 06:30",
    "02:00, 05:00, 16:00, true, 06:30",
    "00:10, 00:40, 12:00, true, 02:00"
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

  @ParameterizedTest
  @CsvSource({"12, false", "15, true"})
  void loadsAreOnWeekdaysOnlyOnceTwoWeekendsHaveBeenQuiet(int days, boolean expected) {
    List<Instant> weekdays =
        daily("09:00", days).stream()
            .filter(time -> time.atZone(ZoneOffset.UTC).getDayOfWeek().getValue() <= 5)
            .toList();

    assertThat(Rhythm.of(List.of(weekdays), ZoneOffset.UTC).orElseThrow().weekdaysOnly())
        .isEqualTo(expected);
  }

  @Test
  void oneStrayLoadMovesNeitherTheDayNorTheDeadline() {
    List<Instant> stray = List.of(Instant.parse("2026-03-05T23:00:00Z"));

    assertThat(Rhythm.of(List.of(daily("09:00", 20), stray), ZoneOffset.UTC))
        .contains(new Rhythm(LocalTime.MIDNIGHT, false, LocalTime.of(10, 30), false, 20));
  }

  @Test
  void onlyATablesFirstLoadOfEachDayCounts() {
    List<Instant> twice =
        Stream.concat(daily("11:00", 3).stream(), daily("09:00", 3).stream()).toList();

    assertThat(Rhythm.of(List.of(twice), ZoneOffset.UTC).orElseThrow().deadline())
        .isEqualTo("10:30");
  }

  @ParameterizedTest
  @CsvSource({"22, true", "23, false"})
  void aPauseTakesTwoHours(int busyHours, boolean found) {
    List<List<Instant>> loads =
        IntStream.range(0, busyHours)
            .mapToObj(hour -> daily("%02d:45".formatted(hour), 9))
            .toList();

    assertThat(Rhythm.of(loads, ZoneOffset.UTC).isPresent()).isEqualTo(found);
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
