package io.freshet.scenario;

import static org.assertj.core.api.Assertions.assertThat;

import io.freshet.core.model.common.Fields;
import io.freshet.testkit.TestTable;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class GateRulesTest extends GateRig {
  private List<String> sourceStates(String marker) {
    return each(marker(marker).path("sources"), "state");
  }

  private static String partition(String date, long rows) {
    return TestTable.add(rows, new Fields().text("load_date", date));
  }

  @Test
  void closedDaysAreSilent() {
    startGate("days: [mon, tue, wed, thu, fri]; holidays: [2026-03-09]");
    bothLand("03-06 02:00");
    pass();
    for (String time : List.of("03-07 08:00", "03-08 08:00", "03-09 08:00", "03-10 07:00")) {
      passAt(time);
      assertThat(gateState()).isEqualTo(time.startsWith("03-10") ? "waiting" : "closed");
      assertThat(gate().path("late").asBoolean()).isFalse();
      assertThat(get("incidents").path("incidents")).isEmpty();
    }

    waitUntil("03-10 07:01");
    assertThat(gate().path("late").asBoolean()).isTrue();
    assertThat(each(get("incidents").path("incidents"), "rootCause"))
        .containsExactlyInAnyOrder(A, B);
  }

  @ParameterizedTest
  @CsvSource({"true, 1", "false, 0"})
  void carryOverCountsAClosedDaysLoadsForTheNextOpenOne(boolean carryOver, int count) {
    startGate("days: [mon]; carryOver: " + carryOver);
    bothLand("03-07 02:00");
    pass();
    assertThat(markers()).isEmpty();

    passAt("03-08 18:00");
    assertThat(markers()).isEqualTo(Collections.nCopies(count, "2026-03-09.json"));
  }

  @Test
  void aRepeatedDeadlinePassesOnce() {
    clock.set(Instant.parse("2026-10-24T20:00:00Z"));
    startGate("deadline: 02:30");
    List<Boolean> late = new ArrayList<>();
    for (String time : List.of("00:30", "00:31", "01:15", "01:31")) {
      clock.set(Instant.parse("2026-10-25T" + time + ":00Z"));
      pass();
      late.add(gate().path("late").asBoolean());
    }

    assertThat(late).containsExactly(false, true, true, true);
    assertThat(get("changes?type=gateLate").path("changes")).hasSize(1);
  }

  @Test
  void anOptionalSourceIsWaivedAtItsMomentWithNoPass() {
    startGate("optional: {sales.dbo.b: 05:30}");
    a.append(at("03-03 01:00"));
    passAt("03-03 01:05");
    waitUntil("03-03 05:29");
    assertThat(markers()).isEmpty();

    waitUntil("03-03 05:30");
    assertThat(sourceStates(TUESDAY)).containsExactly("updated", "waived");
    assertThat(marker(TUESDAY).path("readyAt").asText()).isEqualTo(wire("03-03 05:30"));
  }

  @Test
  void nothingIsWaivedWhileUnknownOrWithNothingLanded() {
    startGate("optional: {sales.dbo.*: 05:30}");
    passAt("03-03 06:00");
    assertThat(texts(gate().path("missing"))).containsExactly(A, B);

    a.append(at("03-03 06:10"));
    b.raw("corrupt!\n");
    passAt("03-03 06:15");
    assertThat(markers()).isEmpty();
    assertThat(each(gate().path("sources"), "state")).containsExactly("updated", "unknown");
  }

  @Test
  void aReportedEmptyLoadCountsForItsOwnDay() {
    startGate("");
    a.append(at("03-03 01:00"));
    passAt("03-03 03:00");
    ok(call("POST", "reports/load", "{\"id\":\"sales.dbo.b\"}"));
    drain();

    assertThat(marker(TUESDAY).at("/sources/1").toString())
        .isEqualTo("{\"id\":\"sales.dbo.b\",\"state\":\"reportedEmpty\"}");
    assertThat(asset(B).path("lastDataChangeTime").asText()).isEqualTo(wire("02-01 12:00"));

    a.append(at("03-04 01:00"));
    passAt("03-04 03:00");
    assertThat(markers()).containsExactly(TUESDAY);
  }

  @ParameterizedTest
  @CsvSource({
    "true, WRITE, 1",
    "true, MERGE, 1",
    "false, WRITE, 0",
    "true, DELETE, 0",
    "true, OPTIMIZE, 0"
  })
  void acceptEmptyWritesTakesAWriteWithNoRows(boolean accept, String operation, int count) {
    startGate("acceptEmptyWrites: " + accept);
    a.append(at("03-03 01:00"));
    b.commit(at("03-03 02:00"), operation);
    passAt("03-03 03:00");

    assertThat(markers()).hasSize(count);
  }

  @ParameterizedTest
  @CsvSource({
    "load_date, 2026-03-03",
    "'{column: LOAD_DATE, offset: -1}', 20260302",
    "'{sales.dbo.a: load_date}', 2026-03-03 00:00:00"
  })
  void aBackfillDoesNotPassForToday(String setting, String value) {
    a.drop().partitionedBy("load_date").create(at("02-01 12:00"));
    startGate("partition: " + setting);
    a.commit(at("03-03 01:00"), "WRITE", TestTable.REMOVE, partition("2026-03-01", 500));
    b.append(at("03-03 01:00"));
    passAt("03-03 01:05");
    assertThat(markers()).isEmpty();
    assertThat(gate().at("/sources/0/reason").asText()).contains("= 2026-03-0");

    a.commit(at("03-03 02:00"), "WRITE", partition(value, 5));
    passAt("03-03 02:05");
    assertThat(marker(TUESDAY).at("/sources/0/version").asInt()).isEqualTo(2);
  }

  @Test
  void aPartitionIsFoundUnderColumnMappingAndCountsItsOwnRows() {
    String schema =
        "{\"fields\":[{\"name\":\"day\",\"metadata\":{\"delta.columnMapping.physicalName\":\"load_date\"}}]}";
    Fields metadata =
        new Fields()
            .object(
                "metaData",
                new Fields()
                    .text("id", "x")
                    .text("schemaString", schema)
                    .texts("partitionColumns", List.of("day")));
    a.drop().commit(at("02-01 12:00"), "CREATE TABLE", metadata.toString(), TestTable.PROTOCOL);
    startGate("sources: sales.dbo.a; partition: day; minRows: 10");
    a.commit(at("03-03 01:00"), "WRITE", partition("2026-03-01", 500), partition("2026-03-03", 9));
    a.commit(at("03-03 02:00"), "WRITE", partition("2026-03-03", 1));
    passAt("03-03 03:00");

    assertThat(marker(TUESDAY).path("readyAt").asText()).isEqualTo(wire("03-03 02:00"));
  }

  @Test
  void aPartitionColumnThatNoSourceHasHoldsTheGate() {
    startGate("partition: laod_date");
    bothLand("03-03 01:00");
    pass();

    assertThat(markers()).isEmpty();
    assertThat(gate().path("reason").asText()).contains("No source has a column laod_date");
  }

  @Test
  void minRowsAddsUpAppendsButNotOverwrites() {
    startGate("minRows: {sales.dbo.a: 20}");
    bothLand("03-03 01:00");
    a.overwrite(at("03-03 02:00"));
    passAt("03-03 02:05");
    assertThat(gate().at("/sources/0/reason").asText())
        .isEqualTo("10 rows landed, and minRows is 20.");

    a.append(at("03-03 03:00"));
    passAt("03-03 03:05");
    assertThat(markers()).containsExactly(TUESDAY);
  }

  @Test
  void quietForWaitsOutEveryDataCommitEvenPastTheWindow() {
    startGate("quietFor: 10m");
    pass();
    bothLand("03-03 17:45");
    pass();
    a.delete(at("03-03 17:54")).optimize(at("03-03 17:58"));
    waitUntil("03-03 17:55");
    waitUntil("03-03 18:03");
    assertThat(markers()).isEmpty();

    waitUntil("03-03 18:04");
    assertThat(marker(TUESDAY).path("readyAt").asText()).isEqualTo(wire("03-03 18:04"));
  }

  @Test
  void requireAnyOpensOnTheFirst() {
    startGate("require: any");
    b.append(at("03-03 01:00"));
    a.append(at("03-03 02:00"));
    passAt("03-03 03:00");

    assertThat(sourceStates(TUESDAY)).containsExactly("waived", "updated");
  }

  @Test
  void viewsGiveTheirBaseTablesAndFollowLineage() {
    TestTable middle = table("m").from("a").create(at("02-02 12:00"));
    table("v").from("m").create(at("02-02 13:00"));
    startGate("sources: []; views: [sales.dbo.v]");
    passAt("03-03 00:30");
    assertThat(texts(gate().path("missing"))).containsExactly(A);

    middle.commit(at("03-03 00:40"), "SET TBLPROPERTIES", middle.from("a", "b").metadata());
    a.append(at("03-03 01:00"));
    clock.set(at("03-03 01:00"));
    announce("a", 1);
    assertThat(texts(gate().path("missing"))).containsExactly(B);

    b.append(at("03-03 01:00"));
    announce("b", 1);
    assertThat(markers()).containsExactly(TUESDAY);
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "not JSON", "[{\"tableName\":\"elsewhere\"},{\"tableName\":\"a\"}]"})
  void unknownLineageHoldsTheGate(String entities) {
    TestTable view = table("v");
    (entities.isEmpty() ? view : view.property("fabric.source.entities", entities))
        .create(at("02-02 12:00"));
    view.append(at("03-03 01:00"));
    startGate("sources: []; views: [sales.dbo.v]");
    bothLand("03-03 01:00");
    pass();

    assertThat(markers()).isEmpty();
    assertThat(each(gate().path("sources"), "state")).contains("unknown");
  }

  @Test
  void aPatternTakesTablesAndStillAwaitsOneThatIsBeingRewritten() {
    table("v").from("a").create(at("02-02 12:00"));
    startGate("sources: ['sales.dbo.*']");
    passAt("03-02 17:58");
    b.drop();
    a.append(at("03-03 01:00"));
    passAt("03-03 01:05");
    assertThat(texts(gate().path("missing"))).containsExactly(B);

    b.create(at("03-03 01:10"));
    passAt("03-03 01:15");
    assertThat(each(marker(TUESDAY).path("sources"), "id")).containsExactly(A, B);
  }

  @Test
  void aPatternAwaitsATableThatIsNewerThanTheLastDiscovery() {
    startGate("sources: ['sales.dbo.*']");
    passAt("03-03 00:50");
    table("c").createEmpty(at("03-03 00:55"));
    bothLand("03-03 01:00");
    pass();

    assertThat(texts(gate().path("missing"))).containsExactly("sales.dbo.c");
  }

  @Test
  void aViewWithNoListedSourcesHoldsAGateThatRestsOnLineage() {
    table("m").from().create(at("02-02 12:00"));
    table("v").from("a", "m").create(at("02-02 13:00"));
    startGate("sources: []; views: [sales.dbo.v]");
    bothLand("03-03 01:00");
    pass();

    assertThat(texts(gate().path("missing"))).containsExactly("sales.dbo.m");
  }

  @Test
  void aMissingViewKeepsAGateWithItsOwnSourcesOnlyFromBeingConfirmed() {
    startGate("views: [sales.dbo.soon]");
    bothLand("03-03 01:00");
    pass();

    assertThat(gateState()).isEqualTo("ready");
    assertThat(gate().path("warnings").toString())
        .contains("cannot be confirmed without sales.dbo.soon");
  }

  @Test
  void aPatternThatMatchesNothingHoldsTheGateAndSaysSo() {
    startGate("sources: [sales.dbo.a, 'sales.gold.*']");
    bothLand("03-03 01:00");
    pass();

    assertThat(markers()).isEmpty();
    assertThat(get("health").path("configErrors").toString())
        .contains("sales.gold.*", "matches nothing");
  }

  @Test
  void dataAfterTheMarkerIsRecordedAndShown() {
    startGate("");
    bothLand("03-03 01:00");
    pass();
    b.append(at("03-03 09:00")).append(at("03-03 09:30"));
    passAt("03-03 10:00");

    assertThat(each(gate().path("lateArrivals"), "version")).containsExactly("3");
    assertThat(get("changes?type=gateLateData").path("changes")).hasSize(1);
    assertThat(markers()).containsExactly(TUESDAY);
  }

  @Test
  void aShadowGateDecidesButWritesAndSaysNothing() {
    startGate("shadow: true");
    passAt("03-03 08:00");
    bothLand("03-03 09:00");
    pass();
    assertThat(gateState()).isEqualTo("ready");
    assertThat(lake().resolve("Files")).doesNotExist();
    assertThat(get("changes").path("changes")).isEmpty();

    startGate("");
    pass();
    assertThat(markers()).containsExactly(TUESDAY);
  }
}
