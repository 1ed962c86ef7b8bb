package io.freshet.scenario;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.freshet.app.api.Response;
import io.freshet.core.model.common.Times;
import io.freshet.core.port.StepSizes;
import io.freshet.core.rules.staleness.Assessment;
import io.freshet.core.service.tracking.PassOptions;
import io.freshet.core.service.tracking.Progress;
import io.freshet.testkit.TestTable;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Streaming tables: catching up, looking back and dating a stale view. */
class LongLogTest extends Rig {
  private static final StepSizes SMALL = new StepSizes(Duration.ofSeconds(25), 5, 1_000);

  private TestTable a;
  private TestTable b;

  @BeforeEach
  void createTables() {
    a = table("a").create(at("02-01 12:00"));
    b = table("b").create(at("02-01 12:00"));
  }

  /** Each commit has ten rows, and comes a second after the last. */
  private static TestTable stream(TestTable table, String from, int commits) {
    IntStream.range(0, commits).forEach(i -> table.append(at(from).plusSeconds(i)));
    return table;
  }

  private List<Long> versionsRead(String table) {
    return lakeCalls.take().stream()
        .filter(call -> call.matches("open Tables/dbo/" + table + "/_delta_log/\\d+\\.json"))
        .map(call -> Long.parseLong(call.replaceAll("\\D", "")))
        .toList();
  }

  @Test
  void aCatchUpThatIsCutShortLosesOneStepAtMost() {
    start("");
    pass();
    stream(a, "03-02 12:01", 700);
    clock.set(at("03-02 13:00"));
    stateCalls.failBefore(
        call -> call.startsWith("putIf tables") && call.contains("\"version\":600"), CRASH);
    Set<Thread> readers = ConcurrentHashMap.newKeySet();
    lakeCalls.afterEach(call -> readers.add(Thread.currentThread()));
    assertThatThrownBy(() -> announce("a", 700)).isSameAs(CRASH);
    stateCalls.heal();
    start("");

    assertThat(status(A)).isEqualTo("unknown");
    assertThat(asset(A).path("reason").asText()).contains("catching up", "version 400");
    lakeCalls.take();
    announce("a", 700);
    assertThat(versionsRead("a")).allMatch(version -> version > 400);
    assertThat(asset(A).path("latestVersion").asInt()).isEqualTo(700);
    assertThat(status(A)).isEqualTo("fresh");
    assertThat(readers).hasSizeGreaterThan(1);
  }

  @Test
  void aTableThatIsBehindHoldsOnlyItsOwnGateAndRaisesNoAlarm() {
    sizes = SMALL;
    start(
        "gates: {morning: {sources: [sales.dbo.a], deadline: '07:00'}, other: {sources:"
            + " [sales.dbo.b]}}");
    passAt("03-02 00:01");
    stream(a, "03-02 06:00", 200);
    b.append(at("03-02 06:30"));
    lakeCalls.take();

    passAt("03-02 08:00");

    assertThat(versionsRead("a")).hasSizeLessThan(70);
    assertThat(lake().resolve("Files/ready/other/2026-03-02.json")).exists();
    assertThat(markers()).isEmpty();
    assertThat(gate().path("reason").asText()).contains("catching up");
    drain();
    assertThat(marker("2026-03-02.json").path("readyAt").asText()).isEqualTo(wire("03-02 06:00"));
    assertThat(each(get("changes").path("changes"), "type")).containsOnly("gateReady");
  }

  @Test
  void aMarkerIsNotRepeatedWithDataThatIsOutOfDate() {
    sizes = SMALL;
    start("gates: {morning: {sources: [sales.dbo.a]}}");
    a.append(at("03-02 11:00"));
    pass();
    stream(a, "03-02 11:30", 200);

    Response refused = call("POST", "gates/morning/resignal", "{\"reason\":\"Again\"}");

    assertThat(refused.status()).isEqualTo(409);
    assertThat(refused.body()).contains("catching up on " + A);
    drain();
    ok(call("POST", "gates/morning/resignal", "{\"reason\":\"Again\"}"));
    assertThat(marker("2026-03-02.attempt-2.json").at("/sources/0/version").asInt()).isEqualTo(201);
  }

  @Test
  void aMarkerIsNotRepeatedUnaskedWhileALoadMayHaveBeenUndone() {
    sizes = SMALL;
    table("v").from("a").create(at("02-02 12:00"));
    start("gates: {morning: {views: [sales.dbo.v], confirmWithin: 10m}}");
    a.append(at("03-02 11:00"));
    pass();
    stream(a, "03-02 12:01", 200).commit(at("03-02 12:05"), "TRUNCATE", TestTable.REMOVE);

    poll("03-02 12:30");

    assertThat(markers()).containsExactly("2026-03-02.json");
  }

  @Test
  void aViewIsNotLateBecauseItsStreamHasNotBeenReadBackYet() {
    sizes = SMALL;
    stream(a, "03-02 05:00", 100);
    table("v").from("a").create(at("03-02 06:30"));
    stream(a, "03-02 09:00", 200).checkpoint();
    start("rules: [{match: sales.dbo.v, dueBy: '07:00'}]");

    pass();

    assertThat(asset(V).path("timeliness").asText()).isEqualTo("unknown");
    drain();
    assertThat(asset(V).path("timeliness").asText()).isEqualTo("onTime");
    assertThat(each(get("changes").path("changes"), "type")).containsExactly("assetStale");
  }

  @Test
  void aLookBackThatKeepsFailingEndsInAnAlert() {
    stream(a, "03-02 01:00", 100).checkpoint();
    start("gates: {morning: {sources: [sales.dbo.a], deadline: '07:00'}}");
    lakeCalls.failBefore(call -> call.endsWith(TestTable.commitFile(30)), OUTAGE);

    passAt("03-02 07:05");
    assertThat(get("incidents").path("incidents")).isEmpty();
    passAt("03-02 07:25");

    assertThat(each(get("changes").path("changes"), "type")).contains("gateLate");
    assertThat(get("incidents").path("incidents").toString()).contains("still reading");
  }

  @Test
  void aTableThatStaysBehindIsAnIncident() {
    sizes = SMALL;
    start("rules: [{match: sales.dbo.a, maxAge: 1d}]");
    a.append(at("03-02 11:00"));
    pass();
    stream(a, "03-02 12:01", 200);
    passAt("03-02 12:10");
    assertThat(get("incidents").path("incidents")).isEmpty();
    queued.clear();

    passAt("03-02 12:30");

    assertThat(get("incidents").path("incidents").toString()).contains("catching up");
  }

  @Test
  void aNewGateLooksBackInStepsAndCountsEveryRow() {
    sizes = SMALL;
    stream(a, "03-02 01:00", 300).checkpoint();
    start("gates: {morning: {sources: [sales.dbo.a], minRows: 2990}}");

    pass();

    assertThat(versionsRead("a")).hasSizeLessThan(150);
    assertThat(gate().path("reason").asText()).contains("still reading");
    IntStream.range(1, 9).forEach(minute -> waitUntil("03-02 12:0" + minute));
    assertThat(marker("2026-03-02.json").path("readyAt").asText())
        .isEqualTo(Times.wire(at("03-02 01:00").plusSeconds(298)));
    assertThat(versionsRead("a").stream().filter(version -> version <= 300))
        .doesNotHaveDuplicates();
  }

  @Test
  void aCommandFinishesWhatAWorkerWouldQueue() {
    sizes = SMALL;
    stream(a, "03-02 01:00", 300).checkpoint();
    stream(a, "03-02 02:00", 100);
    start("gates: {morning: {sources: [sales.dbo.a], minRows: 4000}}");

    assertThat(
            freshet
                .snapshotFreshness()
                .run(PassOptions.ofCommand(Duration.ofHours(1), Progress.NONE)))
        .isEmpty();

    assertThat(markers()).containsExactly("2026-03-02.json");
  }

  private void viewBehindAStream() {
    table("v").from("a").create(at("03-02 10:00"));
    stream(a, "03-02 09:55", 3_000).checkpoint();
    start("rules: [{match: sales.dbo.v, targetLag: 1h}]");
  }

  @Test
  void aViewIsDatedHoweverManyCommitsItIsBehind() {
    viewBehindAStream();

    passAt("03-02 11:05");

    assertThat(asset(V).path("staleSince").asText())
        .isEqualTo(Times.wire(at("03-02 10:00").plusSeconds(1)));
    assertThat(asset(V).path("timeliness").asText()).isEqualTo("late");
    assertThat(versionsRead("a")).hasSizeLessThan(230);
  }

  @Test
  void aLagWhoseStartHasLeftTheLogIsABoundAndNotOnTime() {
    viewBehindAStream();
    a.cleanBelow(2_001);

    passAt("03-02 11:05");

    assertThat(asset(V).path("staleSince").asText())
        .isEqualTo(Times.wire(at("03-02 09:55").plusSeconds(2_000)));
    assertThat(asset(V).path("timeliness").asText()).isEqualTo("unknown");
    assertThat(asset(V).path("warnings").toString()).contains("stale for longer");
  }

  @Test
  void batchesWithNoRowsDoNotDateAView() {
    sizes = SMALL;
    table("v").from("a").create(at("03-02 10:00"));
    IntStream.range(1, 200)
        .forEach(i -> a.commit(at("03-02 10:00").plusSeconds(i), "STREAMING UPDATE"));
    stream(a, "03-02 10:30", 100).checkpoint();
    start("");

    poll("03-02 11:00");

    assertThat(asset(V).path("staleSince").asText()).isEqualTo(wire("03-02 10:30"));
  }

  @Test
  void anEventCostsTheSameHoweverManyCommitsTheWindowHas() {
    stream(a, "03-02 01:00", 100).checkpoint();
    stream(b, "03-02 01:00", 2_500).checkpoint();
    start(
        "gates: {morning: {sources: [sales.dbo.a], minRows: 90000}, other: {sources: [sales.dbo.b],"
            + " minRows: 90000}}");
    poll("03-02 12:00");

    assertThat(costOfAnEvent(b, "b", "03-02 12:10"))
        .isEqualTo(costOfAnEvent(a, "a", "03-02 12:20"));
    assertThat(get("gates/other").toString()).contains("25020 rows");
  }

  /**
   * The lake calls, state calls and listed rows of the second of two events, with its gate check.
   */
  private List<Long> costOfAnEvent(TestTable table, String name, String time) {
    clock.set(at(time));
    announce(name, table.append(clock.instant()).version());
    lakeCalls.take();
    stateCalls.take();
    stateCalls.takeListed();
    announce(name, table.append(clock.instant()).version());
    return List.of(
        (long) lakeCalls.take().size(), (long) stateCalls.take().size(), stateCalls.takeListed());
  }

  @Test
  void aBurstLeavesALateViewsDateAndIncidentAlone() {
    sizes = SMALL;
    table("v").from("a").create(at("03-02 01:00"));
    a.append(at("03-02 02:00"));
    start("rules: [{match: sales.dbo.v, targetLag: 2h}]");
    poll("03-02 12:00");
    stream(a, "03-02 12:01", 100);
    clock.set(at("03-02 12:03"));

    announce("a", a.version());

    assertThat(asset(V).path("staleSince").asText()).isEqualTo(wire("03-02 02:00"));
    assertThat(each(get("changes").path("changes"), "type"))
        .contains("incidentOpened")
        .doesNotContain("incidentResolved");
  }

  @Test
  void aLagThatCannotBeToldResolvesNothing() {
    table("v").from("a").create(at("03-02 01:00"));
    a.append(at("03-02 02:00"));
    start("rules: [{match: sales.dbo.v, targetLag: 2h}]");
    poll("03-02 12:00");
    // A table that is created again has none of what was found in the old one.
    a.drop();
    stream(table("a").create(at("03-02 12:01")), "03-02 12:02", 100).checkpoint().cleanBelow(50);

    poll("03-02 12:10");

    assertThat(asset(V).path("timeliness").asText()).isEqualTo("unknown");
    assertThat(each(get("changes").path("changes"), "type"))
        .contains("incidentOpened")
        .doesNotContain("incidentResolved");
  }

  @Test
  void aLateViewWhoseStartIsOnlyABoundSaysSo() {
    viewBehindAStream();
    a.cleanBelow(2_001);

    passAt("03-02 12:00");

    assertThat(asset(V).path("timelinessReason").asText())
        .contains("stale since at least 09:28 UTC");
  }

  @Test
  void aGapThatEndsACatchUpIsNotTheLogsEnd() throws IOException {
    sizes = SMALL;
    stream(a, "03-02 01:00", 40);
    Files.delete(a.path(TestTable.commitFile(22)));
    start("");

    Assessment read =
        freshet
            .snapshotFreshness()
            .catchUp(PassOptions.ofCommand(Duration.ofHours(1), Progress.NONE));

    assertThat(read.verdict(A).reason()).contains("gap", "22");
  }

  @Test
  void aGateSaysWhenTheStartOfItsWindowHasLeftTheLog() {
    stream(a, "03-02 01:00", 100).checkpoint().cleanBelow(91);
    start("gates: {morning: {sources: [sales.dbo.a], minRows: 500}}");

    pass();

    assertThat(gate().at("/sources/0").toString())
        .contains("100 rows landed", "no longer has the start of this window");
  }

  @Test
  void anEmptiedViewIsUnknownIfARefreshMayHaveLeftItsLogUnread() {
    TestTable view = table("v").from("a").create(at("03-02 01:00"));
    view.commit(at("03-02 02:00"), "TRUNCATE", TestTable.REMOVE);
    start("");
    pass();
    view.overwrite(at("03-02 12:01")).optimize(at("03-02 12:02")).checkpoint().cleanBelow(3);

    passAt("03-02 12:05");

    assertThat(status(V)).isEqualTo("unknown");
    assertThat(asset(V).path("reason").asText()).contains("It was emptied", "to be sure");
  }
}
