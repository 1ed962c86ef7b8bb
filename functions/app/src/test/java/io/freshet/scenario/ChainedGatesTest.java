package io.freshet.scenario;

import static org.assertj.core.api.Assertions.assertThat;

import io.freshet.core.model.common.Fields;
import io.freshet.testkit.TestTable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The gate morning comes after the gate silver, which refreshes the view v from a and b. */
class ChainedGatesTest extends GateRig {
  private TestTable silver;
  private TestTable gold;

  private void startChain(String silverKeys, String goldKeys) {
    silver = table("v").from("a", "b").create(at("02-01 13:00"));
    gold = table("w").from("v").create(at("02-01 14:00"));
    start(
        "gates:\n  morning: {after: silver, views: sales.dbo.w, "
            + goldKeys
            + "}\n  silver: {views: "
            + V
            + ", "
            + silverKeys
            + "}");
    poll("03-03 00:10");
  }

  private void write(TestTable table, String name, String time) {
    clock.set(at(time));
    announce(name, table.overwrite(at(time)).version());
  }

  private void land(String time) {
    write(a, "a", time);
    write(b, "b", time);
  }

  @Test
  void itOpensWhenTheEarlierGateIsConfirmedThoughAStreamRunsOn() {
    startChain("", "");
    land("03-03 01:00");
    assertThat(gate().path("reason").asText()).contains("gates.silver", "Still to refresh: " + V);

    write(silver, "v", "03-03 02:00");
    assertThat(marker(TUESDAY).at("/sources/0").toString())
        .isEqualTo(
            "{\"id\":\"gates.silver\",\"state\":\"updated\",\"time\":\""
                + wire("03-03 02:00")
                + "\"}");
    assertThat(gateState()).isEqualTo("ready");

    a.append(at("03-03 02:00"));
    write(gold, "w", "03-03 03:00");
    poll("03-03 03:05");
    assertThat(gateState()).isEqualTo("confirmed");
    assertThat(replayed("morning", "03-03")).containsExactly("ready 02:00");
  }

  @Test
  void onePassWithNoQueueOpensAWholeChainOfGatesWithoutViews() {
    start("gates: {morning: {after: second}, second: {after: first}, first: {sources: " + A + "}}");
    a.append(at("03-02 11:00"));

    pass();

    assertThat(markers()).containsExactly("2026-03-02.json");
  }

  @Test
  void aLoadThatIsRolledBackUnseenKeepsItShut() {
    startChain("", "notBefore: '05:00'");
    land("03-03 01:00");
    write(silver, "v", "03-03 02:00");
    rollBack("03-03 03:00");

    waitUntil("03-03 05:00");

    assertThat(markers()).isEmpty();
    poll("03-03 05:05");
    assertThat(openIncidents()).containsExactly("loadUndone " + A);
  }

  @Test
  void aLoadThatIsRolledBackHoldsEveryLaterLinkUntilItIsBack() {
    start(
        "gates: {morning: {after: second, sources: "
            + B
            + "}, second: {after: first}, first: {sources: "
            + A
            + "}}");
    poll("03-03 00:10");
    write(a, "a", "03-03 01:00");
    rollBack("03-03 02:00");
    write(b, "b", "03-03 03:00");
    poll("03-03 03:05");
    assertThat(markers()).isEmpty();
    assertThat(openIncidents()).containsExactly("loadUndone " + A);

    write(a, "a", "03-03 04:00");

    assertThat(markers()).containsExactly(TUESDAY);
  }

  @Test
  void aRollBackTakesTheLaterGatesConfirmationBackToo() {
    startChain("", "");
    land("03-03 01:00");
    write(silver, "v", "03-03 02:00");
    write(gold, "w", "03-03 02:30");
    assertThat(gateState()).isEqualTo("confirmed");

    rollBack("03-03 03:00");
    write(a, "a", "03-03 04:00");
    write(silver, "v", "03-03 04:30");
    assertThat(gateState()).isEqualTo("ready");

    write(gold, "w", "03-03 05:00");
    assertThat(gateState()).isEqualTo("confirmed");
  }

  @Test
  void aRepeatOfTheEarlierGateIsAWarningUntilThisOneIsRepeated() {
    startChain("", "");
    land("03-03 01:00");
    write(silver, "v", "03-03 02:00");
    clock.set(at("03-03 03:00"));
    ok(call("POST", "gates/silver/resignal", "{\"reason\": \"corrected\"}"));
    assertThat(gate().path("warnings").toString()).contains("resignal morning too");

    clock.set(at("03-03 04:00"));
    assertThat(
            ok(call("POST", "gates/morning/resignal", "{\"reason\": \"corrected\"}"))
                .path("warnings"))
        .isEmpty();
  }

  @Test
  void aMonthThatEndsOnASaturdayWaitsForFridaysGate() {
    start(
        "gates: {morning: {after: first, onlyOn: last day, carryOver: true}, first: {sources: "
            + A
            + ", days: [mon, tue, wed, thu, fri]}}");
    poll("02-27 00:10");
    write(a, "a", "02-27 01:00");

    poll("02-28 00:05");

    assertThat(markers()).containsExactly("2026-02-28.json");
  }

  private void rollBack(String time) {
    a.commit(
        at(time),
        new Fields()
            .text("operation", "RESTORE")
            .object("operationParameters", new Fields().number("version", 0)),
        TestTable.REMOVE,
        TestTable.add(10));
    clock.set(at(time));
  }

  @Test
  void oneLateSourceIsOneIncidentUntilTheChainHasCaughtUp() {
    startChain("deadline: '05:00'", "deadline: '06:00'");
    write(a, "a", "03-03 01:00");
    poll("03-03 05:01");
    assertThat(texts(get("incidents").at("/incidents/0/gates")))
        .containsExactly("morning", "silver");
    poll("03-03 06:01");
    write(b, "b", "03-03 07:00");
    poll("03-03 07:30");
    write(silver, "v", "03-03 07:40");

    assertThat(markers()).containsExactly(TUESDAY);
    assertThat(each(get("incidents").path("incidents"), "rootCause")).containsExactly(B);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          ''                  | false | lateSource sales.dbo.b
          ''                  | true  | unconfirmedGate silver
          confirmWithin: 10m  | true  | unconfirmedGate silver
          notBefore: '09:00'  | true  | lateGate silver
          """)
  void whatHoldsTheEarlierGateIsBlamed(String keys, boolean landed, String incident) {
    startChain(keys, "deadline: '06:00'");
    write(a, "a", "03-03 01:00");
    if (landed) {
      write(b, "b", "03-03 01:00");
    }

    poll("03-03 06:01");

    assertThat(openIncidents()).containsExactly(incident);
  }

  @Test
  void anHourThatIsConfirmedAfterItsEndStillGetsItsMarker() {
    startChain("every: 1h", "every: 1h");
    land("03-03 00:55");
    poll("03-03 01:01");
    assertThat(get("gates/morning?period=2026-03-02T2300Z").path("state").asText())
        .isEqualTo("waiting");

    write(silver, "v", "03-03 01:04");

    assertThat(markers()).containsExactly("2026-03-02T2300Z.json");
    assertThat(get("gates/morning?period=2026-03-02T2300Z").path("lateArrivals")).isEmpty();
    assertThat(replayed("morning", "03-03")).containsExactly("ready 01:04", "waiting");
  }

  @Test
  void itIsClosedWhenTheOnlyGateBeforeItIs() {
    startChain("days: [mon]", "deadline: '06:00'");

    poll("03-03 07:00");
    assertThat(gateState()).isEqualTo("closed");
    assertThat(openIncidents()).isEmpty();

    poll("03-06 07:00");
    assertThat(each(get("gates/morning/days").path("days"), "state")).containsOnly("closed");
  }

  @Test
  void itDoesNotOpenWithoutAGateThatTheClocksLeftNoTimeFor() {
    start(
        "gates: {morning: {after: first, sources: "
            + A
            + ", every: 12h}, first: {sources: ["
            + A
            + ", "
            + B
            + "], every: 12h}}");
    poll("10-25 23:01");
    write(a, "a", "10-25 23:10");

    poll("10-26 00:01");

    assertThat(markers()).isEmpty();

    land("10-26 00:10");
    assertThat(markers()).containsExactly("2026-10-25T2300Z.json");
  }

  @Test
  void anyOneSourceIsNotEnoughWithoutTheEarlierGate() {
    start(
        "gates: {morning: {after: first, sources: "
            + A
            + ", require: any}, first: {sources: "
            + B
            + "}}");
    poll("03-03 00:10");
    write(a, "a", "03-03 01:00");
    write(b, "b", "03-04 01:00");

    assertThat(markers()).isEmpty();

    write(a, "a", "03-04 02:00");
    assertThat(markers()).containsExactly("2026-03-04.json");
  }
}
