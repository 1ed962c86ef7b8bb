package io.freshet.core.rules.gate;

import static org.assertj.core.api.Assertions.assertThat;

import io.freshet.core.model.calendar.BusinessCalendar;
import io.freshet.core.model.calendar.Window;
import io.freshet.core.model.common.Glob;
import io.freshet.core.model.config.GateConfig;
import io.freshet.core.model.config.LoadConfig;
import io.freshet.core.model.config.PerSource;
import io.freshet.core.model.facts.Commit;
import io.freshet.core.model.gate.Marker;
import io.freshet.core.model.gate.SourceState;
import io.freshet.core.rules.landing.Landing;
import io.freshet.core.rules.landing.LandingRule;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** The decision from evidence alone, with no lake, store or clock. */
class GateDecisionTest {
  private static final LocalDate DATE = LocalDate.of(2026, 3, 3);
  private static final BusinessCalendar CALENDAR = BusinessCalendar.everyDay(ZoneOffset.UTC);
  private static final Window WINDOW = CALENDAR.window(DATE);

  private GateConfig.Require require = GateConfig.Require.ALL;
  private PerSource<LocalTime> optional = PerSource.none();
  private Duration quietFor = Duration.ZERO;
  private Instant releasedAt;

  private static Instant at(String clock) {
    return DATE.atTime(LocalTime.parse(clock)).toInstant(ZoneOffset.UTC);
  }

  /** Takes steps such as {@code load 01:00} and {@code truncate 02:00}. */
  private static SourceDay source(String id, String... steps) {
    List<Commit> commits = new ArrayList<>();
    for (String step : steps) {
      boolean load = step.startsWith("load");
      commits.add(
          new Commit(
              commits.size() + 1,
              at(step.substring(step.length() - 5)),
              Commit.Kind.DATA,
              load ? "WRITE" : "TRUNCATE",
              load,
              !load,
              false,
              load ? 10L : 0L,
              null,
              List.of(),
              null,
              false,
              null,
              null));
    }
    Landing landing = LandingRule.anyLoad(WINDOW).apply(commits, Map.of(), List.of(), Instant.MAX);
    return new SourceDay(id, id, null, landing, "", false, true);
  }

  private GateDecision decide(String now, SourceDay... sources) {
    GateConfig gate =
        new GateConfig(
            "g",
            List.of(),
            List.of(),
            null,
            CALENDAR,
            LocalTime.of(7, 0),
            require,
            optional,
            quietFor,
            LoadConfig.DEFAULT,
            null,
            null,
            false,
            null);
    return GateDecision.of(gate, WINDOW, List.of(sources), releasedAt, at(now));
  }

  @Test
  void itOpensWhenTheLastSourceLands() {
    GateDecision decision =
        decide("06:00", source("a", "load 01:00", "load 04:00"), source("b", "load 03:00"));

    assertThat(decision.readyAt()).isEqualTo(at("03:00"));
    assertThat(decision.lastSource()).contains("b");
    assertThat(decision.marker(null).sources())
        .extracting(Marker.Source::version)
        .containsExactly(1L, 1L);
  }

  @Test
  void sourcesThatNeverHeldTogetherDoNotOpenIt() {
    GateDecision decision =
        decide("06:00", source("a", "load 01:00", "truncate 02:00"), source("b", "load 03:00"));

    assertThat(decision.opensAt()).isNull();
    assertThat(decision.missing()).containsExactly("a");
  }

  @Test
  void havingHeldTogetherOnceIsNotEnough() {
    assertThat(
            decide("06:00", source("a", "load 01:00", "truncate 04:00"), source("b", "load 03:00"))
                .readyAt())
        .isNull();
  }

  @Test
  void afterABreakItIsReadyFromTheNewLoad() {
    GateDecision decision =
        decide(
            "08:00",
            source("a", "load 01:00", "truncate 04:00", "load 07:30"),
            source("b", "load 03:00"));

    assertThat(decision.readyAt()).isEqualTo(at("07:30"));
    assertThat(decision.isLate()).isTrue();
    assertThat(decision.marker(null).sources().get(0).version()).isEqualTo(3);
  }

  @Test
  void anyOneSourceMustStillHold() {
    require = GateConfig.Require.ANY;
    GateDecision decision =
        decide("06:00", source("a", "load 01:00", "truncate 04:00"), source("b", "load 03:00"));

    assertThat(decision.readyAt()).isEqualTo(at("03:00"));
    assertThat(decision.marker(null).sources())
        .extracting(Marker.Source::state)
        .containsExactly(SourceState.WAIVED, SourceState.UPDATED);
  }

  @Test
  void anOptionalSourceThatWasEmptiedIsAwaitedUntilItsTime() {
    optional = new PerSource<>(List.of(Map.entry(new Glob("a"), LocalTime.of(5, 30))));
    SourceDay[] sources = {source("a", "load 01:00", "truncate 02:00"), source("b", "load 03:00")};

    assertThat(decide("05:00", sources).readyAt()).isNull();
    assertThat(decide("05:00", sources).opensAt()).isEqualTo(at("05:30"));
    assertThat(decide("05:45", sources).readyAt()).isEqualTo(at("05:30"));
  }

  @Test
  void eachCommitStartsTheQuietTimeAgain() {
    quietFor = Duration.ofMinutes(10);

    assertThat(decide("06:00", source("a", "load 01:00", "load 01:08", "load 01:30")).readyAt())
        .isEqualTo(at("01:18"));
  }

  @Test
  void anUnknownSourceIsNeverWaived() {
    require = GateConfig.Require.ANY;

    assertThat(
            decide(
                    "06:00",
                    source("a", "load 01:00"),
                    SourceDay.unknown("b", "Its log is corrupt."))
                .opensAt())
        .isNull();
  }

  @Test
  void itIsNotReadyBeforeItsRelease() {
    releasedAt = at("05:00");

    assertThat(decide("06:00", source("a", "load 01:00")).readyAt()).isEqualTo(at("05:00"));
    assertThat(decide("06:00", source("a", "load 05:30")).readyAt()).isEqualTo(at("05:30"));
    assertThat(decide("04:59", source("a", "load 01:00")).readyAt()).isEqualTo(at("05:00"));
  }

  @Test
  void aLoadThatIsDatedAfterNowHasHappenedAndStillNeedsItsQuietTime() {
    assertThat(decide("00:59", source("a", "load 01:00")).readyAt()).isEqualTo(at("01:00"));

    quietFor = Duration.ofMinutes(10);
    assertThat(decide("00:59", source("a", "load 01:00")).readyAt()).isNull();
  }
}
