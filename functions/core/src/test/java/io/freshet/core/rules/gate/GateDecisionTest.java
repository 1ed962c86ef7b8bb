package io.freshet.core.rules.gate;

import static io.freshet.core.rules.Brief.clock;
import static io.freshet.core.rules.Brief.names;
import static io.freshet.core.rules.Steps.at;
import static java.util.Objects.requireNonNullElse;
import static org.assertj.core.api.Assertions.assertThat;

import io.freshet.core.model.common.Words;
import io.freshet.core.model.config.GateConfig;
import io.freshet.core.model.gate.Marker;
import io.freshet.core.model.gate.SourceState;
import io.freshet.core.rules.Given;
import io.freshet.core.rules.GivenGate;
import io.freshet.core.rules.StoredGate;
import java.time.Duration;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The section "What opens it" of docs/gates.md, for a gate with the sources a and b. */
class GateDecisionTest {
  private final Given given = new Given();
  private final GivenGate gate = given.gate("morning").sources("a", "b");
  private final StoredGate stored = new StoredGate(given, "morning");

  private GateDecision decide(@Nullable String a, @Nullable String b, String now) {
    table("a", a);
    table("b", b);
    return stored.status(now).decision();
  }

  private void table(String name, @Nullable String steps) {
    if ("broken".equals(steps)) {
      given.table(name, "").broken("Its log is corrupt.");
    } else if ("reported".equals(steps)) {
      given.table(name, "").loadedNothing("02:00");
    } else {
      given.table(name, requireNonNullElse(steps, ""));
    }
  }

  private static String states(GateDecision decision) {
    return names(decision.sources().stream().map(decision::stateOf).map(Words::wire).toList());
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          load 01:00, load 04:00                 | load 03:00       | 03:00 | b | updated updated
          load 01:00, truncate 04:00, load 05:30 | load 03:00       | 05:30 | a | updated updated
          load 01:00                             | reported         | 02:00 | b | updated reportedEmpty
          load 01:00                             |                  |       |   | updated awaited
          load 01:00                             | load 03-02 23:59 |       |   | updated awaited
          load 01:00, truncate 02:00             | load 03:00       |       |   | awaited updated
          load 01:00, truncate 04:00             | load 03:00       |       |   | awaited updated
          load 01:00                             | broken           |       |   | updated unknown
          """)
  void itOpensWhenAllItsSourcesHaveLandedAtOnce(
      String a, String b, String readyAt, String last, String states) {
    GateDecision decision = decide(a, b, "06:00");

    assertThat(clock(decision.readyAt())).isEqualTo(readyAt);
    assertThat(names(decision.lastSource().stream().toList())).isEqualTo(last);
    assertThat(states(decision)).isEqualTo(states);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          load 01:00                 | load 03:00 | 01:00 | a | updated waived
          load 01:00, truncate 04:00 | load 03:00 | 03:00 | b | waived updated
                                     |            |       |   | awaited awaited
          load 01:00                 | broken     |       |   | updated unknown
          """)
  void withRequireAnyOneSourceIsEnough(
      String a, String b, String readyAt, String last, String states) {
    gate.require = GateConfig.Require.ANY;

    itOpensWhenAllItsSourcesHaveLandedAtOnce(a, b, readyAt, last, states);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          load 01:00 |                            | 05:00 | b | updated waived
          load 01:00 | load 03:00                 | 03:00 | b | updated updated
          load 01:00 | load 05:30                 | 05:00 | b | updated waived
          load 01:00 | load 02:00, truncate 03:00 | 05:00 | b | updated waived
          load 05:30 |                            | 05:30 | a | updated waived
                     |                            |       |   | awaited awaited
          load 01:00 | broken                     |       |   | updated unknown
          """)
  void anOptionalSourceIsWaivedAtItsTime(
      String a, String b, String readyAt, String last, String states) {
    gate.optional("b", "05:00");

    itOpensWhenAllItsSourcesHaveLandedAtOnce(a, b, readyAt, last, states);
  }

  @Test
  void beforeAWaiverItKnowsWhenItWillOpen() {
    gate.optional("b", "05:00");

    GateDecision decision = decide("load 01:00", null, "04:59");

    assertThat(decision.readyAt()).isNull();
    assertThat(decision.opensAt()).isEqualTo(at("05:00"));
    assertThat(names(decision.missing())).isEqualTo("b");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          load 01:00                         | 01:09       | 01:10       |
          load 01:00                         | 01:10       | 01:10       | 01:10
          load 01:00, load 01:08, load 01:30 | 06:00       | 01:18       | 01:18
          load 01:00, delete 01:05           | 06:00       | 01:15       | 01:15
          load 01:00, optimize 01:05         | 06:00       | 01:10       | 01:10
          load 23:55                         | 03-04 00:06 | 03-04 00:05 | 03-04 00:05
          """)
  void eachDataCommitStartsTheQuietTimeAgain(String a, String now, String opensAt, String readyAt) {
    gate.quietFor = Duration.ofMinutes(10);

    GateDecision decision = decide(a, "load 00:30", now);

    assertThat(clock(decision.opensAt())).isEqualTo(opensAt);
    assertThat(clock(decision.readyAt())).isEqualTo(readyAt);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          ALL |            | a |        | a b | a b
          ALL |            | a | broken | a b |
          ALL |            | b | broken | a b | a
          ANY |            | b | broken | a b |
          ALL | load 01:00 | b | broken | b   |
          """)
  void aSourceIsAwaitedOnlyIfNoUnknownOneCouldExcuseIt(
      GateConfig.Require require,
      String a,
      String optional,
      String b,
      String missing,
      String awaited) {
    gate.optional(optional, "09:00").require = require;

    GateDecision decision = decide(a, b, "06:00");

    assertThat(names(decision.missing())).isEqualTo(missing);
    assertThat(names(decision.awaited())).isEqualTo(awaited);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          load 01:00 | 06:00 | 05:00
          load 05:30 | 06:00 | 05:30
          load 01:00 | 04:59 | 05:00
          """)
  void itIsNotReadyBeforeItsRelease(String a, String now, String readyAt) {
    stored.acts("hold 00:10, release 05:00");

    assertThat(decide(a, "load 00:30", now).readyAt()).isEqualTo(at(readyAt));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          load 07:00 | 09:00 | false
          load 07:01 | 09:00 | true
                     | 07:00 | false
                     | 07:01 | true
          """)
  void itIsLateIfItOpensOrIsStillShutAfterTheDeadline(String a, String now, boolean late) {
    gate.deadline("07:00");

    assertThat(decide(a, "load 00:30", now).isLate()).isEqualTo(late);
  }

  @Test
  void aLoadThatIsDatedAfterNowHasHappenedAndStillNeedsItsQuietTime() {
    GateDecision later = decide("load 01:00", "load 00:30", "06:00");
    assertThat(
            GateDecision.of(stored.config(), later.window(), later.sources(), null, at("00:59"))
                .readyAt())
        .isEqualTo(at("01:00"));

    gate.quietFor = Duration.ofMinutes(10);
    GateDecision waiting =
        GateDecision.of(stored.config(), later.window(), later.sources(), null, at("00:59"));
    assertThat(waiting.readyAt()).isNull();
    assertThat(waiting.opensAt()).isEqualTo(at("01:09"));
  }

  @Test
  void theMarkerNamesEachSourcesNewestLoadUpToReadyAt() {
    Marker marker = decide("load 01:00, load 01:30, load 04:00", "reported", "06:00").marker(null);

    assertThat(marker.readyAt()).isEqualTo(at("02:00"));
    assertThat(marker.usedUntil()).isEqualTo(at("02:00").plusMillis(1));
    assertThat(marker.sources())
        .containsExactly(
            new Marker.Source("sales.a", SourceState.UPDATED, "table-id", 2L, at("01:30")),
            new Marker.Source("sales.b", SourceState.REPORTED_EMPTY, null, null, null));
  }

  @Test
  void aForcedMarkerWaivesWhatHasNotLandedAndUsesNoLoadOfTheNextDay() {
    Marker marker = decide("load 01:00", "broken", "03-04 06:00").marker("month end");

    assertThat(marker.forcedBecause()).isEqualTo("month end");
    assertThat(marker.usedUntil()).isEqualTo(at("03-04 00:00"));
    assertThat(marker.sources())
        .extracting(Marker.Source::state)
        .containsExactly(SourceState.UPDATED, SourceState.WAIVED);
  }
}
