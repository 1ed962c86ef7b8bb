package io.freshet.core.model.common;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class IsoTextTest {
  @Test
  void itAgreesWithJavaOnAnyInstant() {
    DateTimeFormatter wire =
        DateTimeFormatter.ofPattern("uuuu-MM-dd'T'HH:mm:ss.SSS'Z'", Locale.ROOT)
            .withZone(ZoneOffset.UTC);
    new Random(1)
        .longs(5_000, -100_000_000_000_000L, 400_000_000_000_000L)
        .mapToObj(Instant::ofEpochMilli)
        .flatMap(time -> Stream.of(time, time.plusNanos(7), time.truncatedTo(ChronoUnit.SECONDS)))
        .forEach(
            time -> {
              assertThat(IsoText.write(time)).isEqualTo(wire.format(time));
              assertThat(IsoText.exact(time)).isEqualTo(time.toString());
              assertThat(IsoText.read(time.toString())).isEqualTo(time);
            });
  }

  @Test
  void whatOnlyLooksLikeAnInstantIsLeftToJava() {
    assertThat(IsoText.read("2026-03-02T24:00:00Z"))
        .isEqualTo(Instant.parse("2026-03-03T00:00:00Z"));
    for (String text : List.of("", "2026-02-30T00:00:00Z", "2026-03-02T00:00:00.-12Z")) {
      assertThatExceptionOfType(DateTimeParseException.class).isThrownBy(() -> IsoText.read(text));
    }
  }
}
