package io.freshet.scenario;

import static org.assertj.core.api.Assertions.assertThat;

import io.freshet.testkit.TestTable;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** When a source that Spark's runs have read stops being one, and when it must not. */
class SourceLapseTest extends SparkRig {
  @BeforeEach
  void twoSources() {
    startWithTwoSources();
  }

  @Test
  void theSecondNightsRebuildFromOtherTablesReplacesItsSources() {
    build("03-01 01:00", "v", "a");
    overwrite("03-02 01:00", "v", "b");
    overwrite("03-02 01:30", "v", "b");
    assertView("stale", A);

    overwrite("03-03 01:00", "v", "b");
    load("03-03 02:00", "a");

    assertView("fresh", B);
    assertThat(view().path("warnings").toString()).contains("does not count " + A);
  }

  @Test
  void aRepairFromAScratchTableErasesNoLineage() {
    build("03-01 01:00", "v", "a");
    overwrite("03-01 02:00", "v", "b");
    known("b").drop();
    load("03-01 03:00", "a");

    assertView("stale", A);
  }

  @ParameterizedTest
  @CsvSource({"1, true, false", "3, true, false", "3, false, true"})
  void aGateGoesOnWaitingForASourceThatTonightsRunsHaveLeftOut(
      int nights, boolean overwrites, boolean dropped) {
    start("gates: {morning: {views: [" + V + "]}}");
    build("03-01 01:00", "v", "a");
    for (int day = 1; day <= nights; day++) {
      run(
          "03-0" + day + " 02:00",
          overwrites ? TestTable::overwrite : TestTable::append,
          "",
          "v",
          "a");
      append("03-0" + day + " 03:00", "v", "b");
    }
    if (dropped) {
      known("b").drop();
    }
    load("03-04 00:30", "a");
    Stream.of("01:00", "01:30")
        .forEach(
            time ->
                run(
                    "03-04 " + time,
                    overwrites ? TestTable::overwrite : TestTable::append,
                    "",
                    "v",
                    "a"));
    poll("03-04 02:00");

    assertThat(texts(view().path("sources"))).containsExactly(A, B);
    assertThat(markers()).doesNotContain("2026-03-04.json");
  }

  @Test
  void aBackfillThatJoinsAUsualSourceLapsesAtTheNextRebuild() {
    build("03-01 01:00", "v", "a");
    append("03-01 15:00", "v", "a", "b");
    assertView("fresh", A, B);

    overwrite("03-02 01:00", "v", "a");
    assertView("fresh", A);
  }

  @Test
  void aTableThatALaterRunReadsAloneIsASourceFromItsSecondOccasion() {
    start("gates: {morning: {views: [" + V + "]}}");
    build("03-01 01:00", "v", "a");
    append("03-01 15:00", "v", "b");
    assertView("fresh", A);
    load("03-02 00:30", "a");
    assertThat(markers()).contains("2026-03-02.json");

    append("03-02 15:00", "v", "b");
    assertView("stale", A, B);
  }

  @Test
  void aSourceLapsesThoughTheRunsThatAreKeptSpanLessThanAnOccasion() {
    build("03-01 01:00", "v", "a", "b");
    IntStream.range(8, 40)
        .forEach(i -> overwrite("03-01 %02d:%02d".formatted(i / 2, i % 2 * 30), "v", "a"));

    assertView("fresh", A);
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aBackfillLapsesThoughTheUsualWriterSendsNoEvents(boolean dropped) {
    known("v").create(at("03-01 00:40"));
    append("03-01 02:00", "v", "b");
    if (dropped) {
      known("b").drop();
    } else {
      load("03-10 00:00", "v");
    }

    assertView("fresh");
  }

  @Test
  void aSourceThatOnlySqlNamesIsMissedWhenItIsDropped() {
    known("v").createEmpty(at("03-01 00:40"));
    merge("03-01 01:00", "(SELECT * FROM dbo.b)", "v", "v@0");
    known("b").drop();

    assertView("unknown", B);
  }

  @Test
  void aBackfillFromAScratchTableLapsesWhenThatIsDropped() {
    build("03-01 01:00", "v", "a");
    append("03-01 02:00", "v", "b");
    known("b").drop();

    assertView("fresh", A);
    assertThat(view().path("warnings").toString()).contains("does not count " + B, "dropped");
  }

  @Test
  void aBackfillFromATableThatStaysLapsesAfterEightDays() {
    build("03-01 01:00", "v", "a");
    append("03-01 02:00", "v", "b");
    append("03-09 01:00", "v", "a");
    assertView("fresh", A, B);

    append("03-10 01:00", "v", "a");
    assertView("fresh", A);
  }

  @Test
  void aBaseTableIsOneAgainAtItsNextLoadAfterABackfill() {
    build("03-01 01:00", "v", CSV);
    assertView("fresh");
    append("03-01 02:00", "v", "b");
    overwrite("03-02 01:00", "v", CSV);

    assertView("fresh");
  }

  @Test
  void aUsualSourceThatIsDroppedHoldsTheGate() {
    start("gates: {morning: {views: [" + V + "]}}");
    build("03-01 01:00", "v", "a", "b");
    known("b").drop();
    load("03-02 02:00", "a");
    drain();

    assertThat(texts(view().path("blockedBy"))).containsExactly(B);
    assertThat(asset(B).path("reason").asText())
        .contains("dropped from the lake sales")
        .doesNotContain("no configured lake");
    assertThat(markers()).doesNotContain("2026-03-02.json");

    table("b").create(at("03-02 03:00"));
    poll("03-02 03:05");
    assertThat(markers()).contains("2026-03-02.json");
  }

  @Test
  void aSourceThatIsReloadedAfterTheAgentsFirstNightHoldsTheGate() {
    start("gates: {morning: {views: [" + V + "]}}");
    known("v").create(at("03-01 00:40"));
    append("03-01 01:00", "v", "a", "b");
    known("b").drop();
    load("03-02 00:30", "a");
    append("03-02 01:00", "v", "a");
    poll("03-02 02:00");
    assertThat(markers()).doesNotContain("2026-03-02.json");
    assertThat(get("gates/morning").toString()).contains("being reloaded");

    table("b").create(at("03-02 03:00"));
    poll("03-02 03:05");
    assertThat(markers()).contains("2026-03-02.json");
  }

  @Test
  void aGateSaysThatItHasStoppedWaitingForASource() {
    start("gates: {morning: {views: [" + V + "]}}");
    build("03-01 01:00", "v", "a");
    append("03-01 02:00", "v", "b");
    known("b").drop();
    append("03-02 01:00", "v", "a");

    load("03-03 00:30", "a");

    assertThat(markers()).contains("2026-03-03.json");
    assertThat(get("gates/morning").path("warnings").toString()).contains("does not wait for " + B);
  }
}
