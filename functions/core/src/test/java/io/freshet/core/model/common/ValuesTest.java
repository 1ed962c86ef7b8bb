package io.freshet.core.model.common;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.freshet.core.model.asset.AssetIds;
import io.freshet.core.model.asset.AssetIndex;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ValuesTest {
  @ParameterizedTest
  @ValueSource(strings = {"90m", "1h30m", "1 hour 30 Minutes", "PT90M", "5400s"})
  void durationsReadAsPeopleWriteThem(String text) {
    assertThat(Durations.parse(text)).isEqualTo(Duration.ofMinutes(90));
  }

  @ParameterizedTest
  @ValueSource(strings = {"90", "", "0m", "-5m", "1.5h", "1 month", "999999999w"})
  void otherDurationsAreRefused(String text) {
    assertThatThrownBy(() -> Durations.parse(text)).isInstanceOf(FreshetException.class);
  }

  @ParameterizedTest
  @CsvSource({
    "*.tmp_*, s.dbo.TMP_1, true",
    "s.*, s.dbo.a, true",
    "a*a, a, false",
    "s.a, s.ab, false",
    "*a*b, ba, false",
    "s.a+b, s.a+b, true"
  })
  void globsKnowOnlyTheStar(String pattern, String id, boolean matches) {
    assertThat(new Glob(pattern).matches(id)).isEqualTo(matches);
  }

  @Test
  void anyPartsSurviveJoiningAndSplitting() {
    Random random = new Random(1);
    for (int round = 0; round < 2_000; round++) {
      List<String> parts =
          Stream.generate(
                  () ->
                      random
                          .ints(1 + random.nextInt(4), 0, 4)
                          .mapToObj(i -> "a.` ".substring(i, i + 1))
                          .collect(Collectors.joining()))
              .limit(1 + random.nextInt(3))
              .toList();
      assertThat(AssetIds.split(AssetIds.join(parts))).isEqualTo(parts);
    }
  }

  @Test
  void letterCaseIsIgnoredOnlyWhereThatLeavesOneAnswer() {
    AssetIndex index = new AssetIndex(List.of("s.Ab", "s.aB", "s.Cd"));

    assertThat(index.find("S.cd")).contains("s.Cd");
    assertThat(index.find("s.`aB`")).contains("s.aB");
    assertThat(index.find("s.ab")).isEmpty();
    assertThat(index.whyNot("s.ab")).contains("s.Ab and s.aB");
  }

  @ParameterizedTest
  @CsvSource({
    "2026-03-02T05:10:00Z, 2026-03-02T05:10:00.000Z",
    "2026-03-02T05:10:00.12Z, 2026-03-02T05:10:00.120Z",
    "2026-03-02T23:59:59.999999999Z, 2026-03-02T23:59:59.999Z",
    "1969-12-31T23:59:59.5Z, 1969-12-31T23:59:59.500Z",
    "+10000-01-01T00:00:00Z, +10000-01-01T00:00:00.000Z"
  })
  void anInstantIsWrittenWithExactlyThreeDecimals(Instant time, String written) {
    assertThat(Times.wire(time)).isEqualTo(written);
  }

  @Test
  void textIsNeverCutInsideACharacter() {
    assertThat(Words.cut("a\ud83d\ude00b", 2)).isEqualTo("a...");
    assertThat(Words.cut("a\ud83d\ude00", 3)).isEqualTo("a\ud83d\ude00");
  }
}
