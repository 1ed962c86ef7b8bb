package io.freshet.core.store;

import static org.assertj.core.api.Assertions.assertThat;

import io.freshet.core.port.StateStore;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StoredJsonTest {
  private record Timed(Instant at, LocalDate date, Duration span) {}

  private static <T> T read(String json, Class<T> type) {
    return StoredJson.read("p", new StateStore.Row("k", json, "1"), type);
  }

  @ParameterizedTest
  @CsvSource({
    "2026-03-02T05:10:00Z, 2026-03-02, PT16M",
    "2026-03-02T05:10:00.120Z, 1970-01-01, PT0S",
    "2026-03-02T05:10:00.000000007Z, 2024-02-29, PT48H0.5S",
    "1969-12-31T23:59:59.999Z, -999999999-01-01, PT-1M",
    "-1000000000-01-01T00:00:00Z, +999999999-12-31, PT876000H",
    "+1000000000-12-31T23:59:59.999999999Z, +10000-01-01, PT0.001S"
  })
  void timesAreStoredAsIsoText(String at, String date, String span) {
    String json = "{\"at\":\"%s\",\"date\":\"%s\",\"span\":\"%s\"}".formatted(at, date, span);
    Timed value = new Timed(Instant.parse(at), LocalDate.parse(date), Duration.parse(span));

    assertThat(StoredJson.write(value)).isEqualTo(json);
    assertThat(read(json, Timed.class)).isEqualTo(value);
  }
}
