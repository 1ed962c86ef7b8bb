package io.freshet.scenario;

import static org.assertj.core.api.Assertions.assertThat;

import io.freshet.core.model.calendar.Period;
import io.freshet.core.model.common.Fields;
import io.freshet.core.service.gate.ReplayedDay;
import io.freshet.testkit.RowTable;
import io.freshet.testkit.TestTable;
import java.time.LocalDate;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A gate opens on the rows that are in a table, whatever commits once brought some. */
class LandedRowsTest extends NightRig {
  /** The other source lands last, so that the gate is decided after all that happened to a. */
  private String stateWhenBLands(String keys) {
    startGate(keys);
    b.append(night("05:00"), "b1", 5_000);
    return stateAt("05:05");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"truncate", "delete", "nothing", "restore", "restoreByTime", "rewriteThenDelete"})
  void aLoadThatIsGoneHoldsTheGate(String how) {
    a.append(night("01:00"), "load", 500);
    switch (how) {
      case "truncate" -> a.truncate(night("02:00"));
      case "delete" -> a.delete(night("02:00"), "load");
      case "nothing" -> a.overwrite(night("02:00"), "none", 0, "old", "load");
      case "restore" -> a.restore(night("02:00"), 0);
      case "restoreByTime" -> a.restoreByTime(night("02:00"), 0);
      default -> a.purge(night("01:30"), "rest", 499, "load").delete(night("02:00"), "rest");
    }

    assertThat(stateWhenBLands("")).isEqualTo("waiting");
    assertThat(reasonOf(0)).containsPattern("Its load was (removed|rolled back) at 01:00 UTC");
  }

  @Test
  void anUpsertAPurgeAndOptimizeOpenIt() {
    a.merge(night("01:00"), "merged", 500, 0, "old")
        .purge(night("02:00"), "purged", 600, "merged")
        .optimize(night("03:00"), "compact");

    assertThat(stateWhenBLands("minRows: 500")).isEqualTo("ready");
    assertThat(marker(TUESDAY).at("/sources/0/version").asInt()).isEqualTo(1);
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aRestoreBringsALoadBack(boolean namesVersion) {
    a.append(night("01:00"), "load", 500)
        .optimize(night("01:30"), "compact")
        .truncate(night("02:00"));
    if (namesVersion) {
      a.restore(night("03:00"), 1);
    } else {
      a.restoreByTime(night("03:00"), 1);
    }

    assertThat(stateWhenBLands("minRows: 500")).isEqualTo("ready");
  }

  @Test
  void copiedRowsAndDeletionVectorsAreNoLoad() {
    a.merge(night("01:00"), "copied", 0, 1, "old").mask(night("02:00"), "MERGE", "copied", 2);

    assertThat(stateWhenBLands("")).isEqualTo("waiting");
  }

  @Test
  void aDeletionVectorTakesRowsFromALoad() {
    a.append(night("01:00"), "load", 500).mask(night("02:00"), "DELETE", "load", 101);

    assertThat(stateWhenBLands("minRows: 400")).isEqualTo("waiting");
    assertThat(reasonOf(0)).isEqualTo("399 rows landed, and minRows is 400.");
  }

  @Test
  void twoPartitionsAddUpAndARerunOfOneDoesNot() {
    a.in("region", "eu")
        .overwrite(night("01:00"), "eu1", 600, "old")
        .overwrite(night("01:10"), "eu2", 600, "eu1");
    assertThat(stateWhenBLands("minRows: 1000")).isEqualTo("waiting");

    a.in("region", "us").overwrite(night("05:10"), "us", 600);
    assertThat(stateAt("05:15")).isEqualTo("ready");
  }

  @Test
  void onlyTheDaysPartitionIsFollowed() {
    RowTable c = new RowTable(table("c").partitionedBy("day"), at("02-01 12:00"));
    c.in("day", "2026-03-03").append(night("01:00"), "today", 500);
    c.in("day", "2026-03-02")
        .append(night("01:10"), "backfill", 500)
        .delete(night("02:00"), "today");
    startGate("sources: [sales.dbo.c]; partition: day");
    assertThat(stateAt("03:00")).isEqualTo("waiting");

    c.in("day", "2026-03-03")
        .append(night("03:10"), "again", 500)
        .delete(night("03:20"), "backfill");
    assertThat(stateAt("04:00")).isEqualTo("ready");
  }

  @ParameterizedTest
  @CsvSource({
    "2026-03-02T23:00:00.000000Z, ready",
    "2026-03-02T22:59:59Z, waiting",
    "2026-03-03T00:00:00.000000Z, ready",
    "2026-03-03T23:00:00Z, waiting",
    "2026-03-03 23:00:00, ready"
  })
  void anInstantHasItsDateInTheGatesZone(String value, String state) {
    new RowTable(table("c").partitionedBy("day"), at("02-01 12:00"))
        .in("day", value)
        .append(night("01:00"), "load", 5);
    startGate("sources: [sales.dbo.c]; partition: day");

    assertThat(stateAt("02:00")).isEqualTo(state);
  }

  @Test
  void utcMidnightKeepsItsDateWestOfGreenwich() {
    new RowTable(table("c").partitionedBy("day"), at("02-01 12:00"))
        .in("day", "2026-03-03T00:00:00Z")
        .append(night("10:00"), "load", 5);
    startGate("sources: [sales.dbo.c]; partition: day; timeZone: America/New_York");

    assertThat(stateAt("11:00")).isEqualTo("ready");
  }

  @Test
  void aPartitionColumnWithoutDatesIsAWarning() {
    new RowTable(table("c").partitionedBy("day"), at("02-01 12:00"))
        .in("day", "3")
        .append(night("01:00"), "load", 5);
    startGate("sources: [sales.dbo.c]; partition: day");

    assertThat(stateAt("02:00")).isEqualTo("waiting");
    assertThat(gate().path("warnings").toString()).contains("have no date in that column");
    assertThat(get("doctor").toString()).contains("have no date in that column");
  }

  @Test
  void aLoadWithNoRowsDoesNotExcuseAShortOne() {
    a.append(night("01:00"), "short", 3).log().commit(night("01:10"), "MERGE");

    assertThat(stateWhenBLands("minRows: 1000; acceptEmptyWrites: true")).isEqualTo("waiting");
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aNewIdWithNoFileRemovedIsTheSameTable(boolean seenBefore) {
    a.append(night("01:00"), "first", 80);
    startGate("sources: [sales.dbo.a]; minRows: 100");
    if (seenBefore) {
      assertThat(stateAt("01:05")).isEqualTo("waiting");
    }
    a.log().commit(night("01:30"), "WRITE", a.log().newId().metadata(), TestTable.add(80));

    assertThat(stateAt("02:00")).isEqualTo("ready");
    assertThat(marker(TUESDAY).at("/sources/0/tableId").asText()).isEqualTo(a.log().id());
  }

  @Test
  void aLoadThatIsUndoneAfterTheLastPassIsSeenBeforeTheMarker() {
    startGate("");
    a.append(night("01:00"), "load", 500);
    passAt("03-03 01:05");
    a.delete(night("01:06"), "load");
    clock.set(night("01:07"));
    announce("b", b.append(night("01:07"), "b1", 5).log().version());

    assertThat(markers()).isEmpty();
    assertThat(texts(gate().path("missing"))).containsExactly(A);
  }

  @Test
  void aDayThatIsOverGoesByItsWindowsEnd() {
    startGate("sources: [sales.dbo.a]");
    pass();
    a.append(night("01:00"), "load", 500).truncate(night("18:30"));
    passAt("03-03 19:00");

    assertThat(markers()).containsExactly(TUESDAY);
  }

  @Test
  void rowsAreFollowedBeyondTheCommitsAtHand() {
    a.append(night("01:00"), "load", 500);
    IntStream.range(0, 30).forEach(i -> a.log().commit(night("01:30"), "VACUUM END"));
    a.delete(night("02:00"), "load").log().checkpoint();

    assertThat(stateWhenBLands("")).isEqualTo("waiting");
  }

  @ParameterizedTest
  @CsvSource({"15000, waiting", "7000, ready"})
  void aLoadOfMoreFilesThanAreKeptIsFollowedByASample(int removed, String state) {
    a.log().commit(night("01:00"), "WRITE", actions("add", 15_000));
    a.log().commit(night("02:00"), "DELETE", actions("remove", removed));

    assertThat(stateWhenBLands("minRows: 5000")).isEqualTo(state);
  }

  private static String[] actions(String kind, int count) {
    return IntStream.range(0, count)
        .mapToObj(
            i ->
                new Fields()
                    .object(
                        kind,
                        new Fields().text("path", "f" + i).text("stats", "{\"numRecords\":1}"))
                    .toString())
        .toArray(String[]::new);
  }

  @Test
  void aCommitsFilesAreReadOnce() {
    a.append(night("01:00"), "load", 500).delete(night("02:00"), "load");
    stateWhenBLands("");
    lakeCalls.take();
    passAt("03-03 05:10");

    assertThat(lakeCalls.take()).doesNotContain("open Tables/dbo/a/" + TestTable.commitFile(1));
  }

  @Test
  void aViewHasNotLandedWhileItIsBehindATableUnderIt() {
    RowTable silver = view("silver", "a").append(night("02:30"), "early", 5);
    a.append(night("03:00"), "load", 5);
    startGate("sources: [sales.dbo.silver]");
    assertThat(stateAt("03:30")).isEqualTo("waiting");
    assertThat(reasonOf(0)).contains("not caught up since sales.dbo.a landed");

    silver.append(night("04:00"), "late", 5);
    a.append(night("04:10"), "second", 5);
    assertThat(stateAt("04:30")).isEqualTo("ready");
    assertThat(gate().path("readyAt").asText()).isEqualTo(wire("03-03 04:00"));
  }

  @Test
  void replayDoesNotOpenOnALoadThatWasGoneBeforeTheOtherCame() {
    a.append(night("01:00"), "load", 500)
        .delete(night("02:00"), "load")
        .append(night("06:00"), "again", 5)
        .truncate(night("08:00"));
    b.append(night("05:00"), "b1", 5);
    startGate("");
    passAt("03-04 12:00");
    LocalDate tuesday = LocalDate.of(2026, 3, 3);

    assertThat(
            freshet
                .history()
                .replay(
                    freshet.config().gates().get(0),
                    Period.of(tuesday),
                    Period.of(tuesday),
                    freshet.assessor().current()))
        .extracting(ReplayedDay::readyAt)
        .containsExactly(night("06:00"));
  }

  @Test
  void aCommitThatAnEarlierReleaseStoredIsCountedAgain() {
    a.merge(night("01:00"), "copied", 0, 1, "old");
    start("");
    passAt("03-03 01:05");
    String row = state.get("tables", A).orElseThrow().value();
    String released = row.replaceAll(",\"effect\":\\{([^{}]|\\{[^{}]*})*}", "");
    assertThat(released).isNotEqualTo(row);
    state.putAll("tables", Map.of(A, released));

    assertThat(stateWhenBLands("")).isEqualTo("waiting");
  }

  private static String file(
      String action, String path, String day, long rows, boolean dataChange) {
    Fields partition = new Fields();
    partition.node().put("day", day);
    return new Fields()
        .object(
            action,
            new Fields()
                .text("path", path)
                .object("partitionValues", partition)
                .flag("dataChange", dataChange)
                .text("stats", "{\"numRecords\":" + rows + "}"))
        .toString();
  }

  @ParameterizedTest
  @CsvSource({"new, waiting", "kept, ready"})
  void aRewriteKeepsRowsInTheirPartition(String deleted, String state) {
    a.in("day", "2026-03-03T00:00:00.000000Z")
        .append(night("01:00"), "load", 500)
        .log()
        .commit(
            night("02:00"),
            "OPTIMIZE",
            file("remove", "load", "", 0, false),
            file("remove", "old", "", 0, false),
            file("add", "new", "2026-03-03 00:00:00", 500, false),
            file("add", "kept", "2026-03-02 00:00:00", 1_000, false))
        .commit(night("03:00"), "DELETE", file("remove", deleted, "", 0, true));

    assertThat(stateWhenBLands("")).isEqualTo(state);
  }

  @ParameterizedTest
  @CsvSource({"WRITE,", "CREATE OR REPLACE TABLE AS SELECT, 2026-03-02"})
  void replacingAnotherPartitionLeavesTheLoad(String operation, String day) {
    a.in("day", "2026-03-03")
        .append(night("01:00"), "load", 500)
        .log()
        .commit(
            night("02:00"),
            new Fields()
                .text("operation", operation)
                .object("operationParameters", new Fields().text("mode", "Overwrite")),
            a.log().metadata(),
            file("remove", "old", day, 0, true),
            file("add", "other", day, 7, true));

    assertThat(stateWhenBLands("minRows: 500")).isEqualTo("ready");
  }

  @Test
  void aSampledLoadSurvivesBeingCompactedInParts() {
    a.log().commit(night("01:00"), "WRITE", actions("add", 10_000));
    String[] removed = actions("remove", 10_000);
    for (int half = 0; half < 2; half++) {
      a.log()
          .commit(
              night("02:00"),
              "OPTIMIZE",
              Stream.concat(
                      Stream.of(removed)
                          .skip(half * 5_000L)
                          .limit(5_000)
                          .map(action -> action.replace("\"path", "\"dataChange\":false,\"path")),
                      Stream.of(file("add", "half" + half, "", 5_000, false)))
                  .toArray(String[]::new));
    }
    a.log().commit(night("03:00"), "DELETE", TestTable.REMOVE);

    assertThat(stateWhenBLands("minRows: {sales.dbo.a: 10000}")).isEqualTo("ready");
  }

  @ParameterizedTest
  @CsvSource({"restore, waiting", "early, waiting", "used, ready"})
  void aViewOverALoadThatWasUndoneHasNotLanded(String how, String state) {
    a.append(night("01:00"), "load", 5);
    switch (how) {
      case "restore" -> a.restore(night("01:30"), 0);
      case "early" -> a.truncate(night("01:30"));
      default -> a.truncate(night("02:30"));
    }
    view("silver", "a").append(night("02:00"), "refresh", 5);
    startGate("sources: [sales.dbo.silver]");

    assertThat(stateAt("03:00")).isEqualTo(state);
  }

  @Test
  void aViewThatWasRefreshedOnOldDataOpensWithAWarningUnlessItsTableIsListed() {
    view("silver", "a").append(night("02:00"), "refresh", 5);
    startGate("sources: [sales.dbo.silver, sales.dbo.a]");
    assertThat(stateAt("02:05")).isEqualTo("waiting");

    startGate("sources: [sales.dbo.silver]");
    assertThat(stateAt("02:10")).isEqualTo("ready");
    assertThat(gate().path("warnings").toString()).contains("no table under it has had a load");
  }
}
