package io.freshet.scenario;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.freshet.app.api.Response;
import io.freshet.core.model.common.Fields;
import io.freshet.core.model.common.Json;
import io.freshet.core.port.StateStore;
import io.freshet.testkit.TestTable;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * What Spark's runs say of a table's sources and refreshes. Each answer follows from the rows that
 * the story leaves in it.
 */
class SparkRunsTest extends SparkRig {
  @BeforeEach
  void twoSources() {
    startWithTwoSources();
  }

  @Test
  void aChangeWhileItIsOverwrittenIsNotInIt() {
    build("03-01 01:00", "v", "a@0");
    known("a").append(at("03-02 01:05"));
    overwrite("03-02 01:00", "v", "a");

    assertView("stale", A);
  }

  @ParameterizedTest
  @CsvSource({"1, 01:01, fresh", "0, 00:59, stale"})
  void theVersionThatWasReadOutranksTheWritersClocks(int version, String changedAt, String status) {
    known("a").append(at("03-01 " + changedAt));
    build("03-01 01:00", "v", "a@" + version);

    assertView(status, A);
  }

  @Test
  void aVersionOfAnEarlierTableOfThatNameDoesNotCount() {
    known("a").append(at("03-01 00:40"));
    build("03-01 01:00", "v", "a@1");
    known("a").drop();
    table("a").create(at("03-01 02:00"));
    clock.set(at("03-01 03:00"));

    assertView("stale", A);
  }

  @Test
  void aRunRefreshesOnlyFromTheSourcesThatItRead() {
    build("03-01 01:00", "v", "a");
    append("03-01 02:00", "v", "b");
    load("03-02 00:00", "b");
    append("03-02 01:00", "v", "a");
    assertView("stale", A, B);

    append("03-02 02:00", "v", "b");
    assertView("fresh", A, B);
  }

  @Test
  void writesThatReadNoSourceRefreshNothingAndEraseNothing() {
    build("03-01 01:00", "v", "a");
    append("03-01 02:00", "v");
    assertView("fresh", A);

    load("03-01 03:00", "a");
    append("03-01 04:00", "v", CSV);
    assertView("stale", A);
    assertThat(view().path("reason").asText()).contains("read none of its sources");
  }

  @Test
  void aRefreshStillCountsAfterManyOtherWrites() {
    build("03-01 01:00", "v", "a");
    IntStream.range(10, 40)
        .forEach(i -> append("03-0%s %02d:00".formatted(1 + i / 24, i % 24), "v"));

    assertView("fresh", A);
  }

  @Test
  void anOverwriteFromNoSourceTakesItsRowsAway() {
    build("03-01 01:00", "v", "a");
    overwrite("03-01 02:00", "v");

    assertView("stale", A);
    assertThat(view().path("reason").asText()).contains("overwritten without all its sources");
  }

  @Test
  void aFailedRunAddsNoSource() {
    build("03-01 01:00", "v", "a");
    run("03-01 02:00", (table, time) -> {}, "", "v", "b");
    IntStream.range(10, 40)
        .forEach(i -> append("03-0%s %02d:00".formatted(1 + i / 24, i % 24), "v", "a"));

    assertView("fresh", A);
  }

  @Test
  void aRunWhoseEndIsLostStillDatesItsCommit() {
    build("03-01 01:00", "v", "a");
    clock.set(at("03-02 01:00"));
    send(event("START", "open", at("03-02 01:00"), "v", "a"));
    known("a").append(at("03-02 01:05"));
    known("v").overwrite(at("03-02 01:10"));
    clock.set(at("03-02 02:00"));

    assertView("stale", A);
  }

  @Test
  void aRunIsGatheredAcrossMidnight() {
    clock.set(at("03-02 00:55"));
    ObjectNode start = event("START", "late", at("03-02 00:55"), "v", "a@0");
    start.remove("outputs");
    send(start);
    known("a").append(at("03-02 01:00"));
    known("v").create(at("03-02 01:09"));
    clock.set(at("03-02 01:10"));
    send(event("COMPLETE", "late", at("03-02 01:10"), "v", "a@1"));

    assertView("stale", A);
  }

  @Test
  void aRestoreTakesARunBack() {
    build("03-01 01:00", "v", "a");
    load("03-01 02:00", "a");
    overwrite("03-01 03:00", "v", "a");
    known("v")
        .commit(
            at("03-01 04:00"),
            new Fields()
                .text("operation", "RESTORE")
                .object("operationParameters", new Fields().number("version", 0)),
            TestTable.add(1),
            TestTable.REMOVE);
    clock.set(at("03-01 05:00"));

    assertView("stale", A);
  }

  @Test
  void aRebuildInTwoStepsIsStaleUntilTheSecond() {
    start("views: {" + V + ": {sources: [" + A + ", " + B + "]}}");
    build("03-01 01:00", "v", "a");
    append("03-01 02:00", "v", "b");
    overwrite("03-02 01:00", "v", "a");
    assertView("stale", A, B);

    append("03-02 02:00", "v", "b");
    assertView("fresh", A, B);
  }

  @Test
  void aLineThatIsCutOffLosesOnlyItsOwnEvent() {
    String event = event("START", "run", clock.instant(), "v", "a").toString();

    JsonNode answer = send(event + "\n" + event.substring(0, 40) + "\r\n" + event);

    assertThat(answer.path("accepted").asInt()).isEqualTo(2);
    assertThat(answer.path("problems").toString()).contains("Event 2", "not valid JSON");
  }

  @Test
  void runsWithNoCommitDoNotPushOutTheLastThatHadOne() {
    build("03-01 01:00", "v", "a");
    known("a").append(at("03-01 02:05"));
    append("03-01 02:00", "v", "a");
    IntStream.range(10, 40)
        .forEach(
            i ->
                run(
                    "03-0%s %02d:00".formatted(1 + i / 24, i % 24),
                    (table, time) -> {},
                    "",
                    "v",
                    "a"));

    assertView("stale", A);
  }

  @Test
  void aMergeThatLostToAnAppendDoesNotTakeItsCommit() {
    build("03-01 01:00", "v", "a");
    load("03-01 02:00", "a");
    known("v").append(at("03-01 03:09"));
    run("03-01 03:00", (table, time) -> {}, "MERGE INTO dbo.v USING dbo.a ON true", "v", "a");
    run("03-01 03:01", (table, time) -> {}, "", "v", CSV);

    assertView("stale", A);
  }

  @Test
  void aGateIsNotFooledByCommitsWhoseRunsAreNoLongerKept() {
    start("gates: {morning: {sources: [" + V + "], quietFor: 1h}}");
    build("03-01 01:00", "v", "a", "b");
    load("03-02 00:10", "b");
    IntStream.range(2, 32)
        .forEach(i -> append("03-02 %02d:%02d".formatted(i / 2, i % 2 * 30), "v", "a"));
    poll("03-02 18:00");
    assertThat(markers()).doesNotContain("2026-03-02.json");

    append("03-02 19:00", "v", "b");
    poll("03-02 21:00");
    assertThat(markers()).contains("2026-03-02.json");
  }

  @ParameterizedTest
  @ValueSource(strings = {"sources: [sales.dbo.*]", "views: [sales.dbo.w]"})
  void aGateWaitsForATableThatJoinsItsFilesToAnother(String keys) {
    build("03-01 01:00", "v", CSV, "a");
    known("w").from("v").create(at("03-01 02:00"));
    start("gates: {morning: {" + keys + "}}");
    load("03-02 00:10", "a");
    load("03-02 00:20", "b");
    assertThat(markers()).doesNotContain("2026-03-02.json");

    append("03-02 01:00", "v", CSV, "a");
    assertThat(markers()).contains("2026-03-02.json");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          (SELECT * FROM DBO.A JOIN sales.dbo.b USING (id)) | sales.dbo.a sales.dbo.b |
          (SELECT * FROM dbo.a, updates)                    | sales.dbo.a             | read updates, which Freshet cannot match
          (SELECT * FROM a)                                 | ''                      | read a, which Freshet cannot match
          ''                                                | ''                      | did not say what its last MERGE read
          (VALUES (1))                                      | ''                      |
          """)
  void aMergesSourcesComeFromItsText(String using, String sources, String warning) {
    known("v").createEmpty(at("03-01 00:40"));
    merge("03-01 01:00", using, "v", "v@0");

    assertThat(String.join(" ", texts(view().path("sources")))).isEqualTo(sources);
    assertThat(view().path("warnings").toString()).contains(warning == null ? "[]" : warning);
  }

  @Test
  void aMergeThatHidesItsSourceStillRefreshesADeclaredView() {
    start("views: {" + V + ": {sources: [" + A + "]}}");
    known("v").createEmpty(at("03-01 00:40"));
    load("03-01 00:50", "a");
    merge("03-01 01:00", "", "v", "v@0");

    assertView("fresh", A);
    assertThat(view().path("lineageFrom").asText()).isEqualTo("config");
  }

  @Test
  void runsFollowTheirLakeToANewName() {
    build("03-01 01:00", "v", "a");
    load("03-01 02:00", "a");
    startWith("lakes: {Shop: {url: Sales.Lakehouse}}");
    pass();

    assertThat(texts(asset("Shop.dbo.v").path("rootCauses"))).containsExactly("Shop.dbo.a");
  }

  @Test
  void anEventAboutAnotherWorkspaceIsCountedAndItsNamespaceNamed() {
    ObjectNode event = event("COMPLETE", "other", clock.instant(), "v");
    event
        .withObject("/outputs/0")
        .put("namespace", "abfss://Test@onelake.dfs.fabric.microsoft.com")
        .put("name", "Sales.Lakehouse/Tables/dbo/v");
    event
        .withArray("inputs")
        .addObject()
        .put("namespace", "postgres://me:secret@erp:5432?password=secret")
        .put("name", "dbo.a");

    send(event("START", "own", clock.instant(), "v", "a"));
    assertThat(send(event).path("ignored").asInt()).isOne();
    assertThat(queued).isEmpty();
    assertThat(get("health").path("lineageEventsIgnored").asInt()).isOne();
    assertThat(checks("subject", "openLineage"))
        .contains("abfss://Test@onelake.dfs.fabric.microsoft.com", "postgres://erp:5432")
        .doesNotContain("secret");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          run       | {}                     | run.runId is missing
          eventTime | "2026-03-01T00:00:00"  | eventTime
          eventTime | "2030-01-01T00:00:00Z" | in the future
          eventType | "DONE"                 | It must be START
          inputs    | {}                     | inputs must be a JSON array
          outputs   | [{"name": "x"}]        | the namespace of one of its outputs
          """)
  void aMalformedEventIsRefusedAndDoesNotStopOthers(String field, String value, String problem) {
    ObjectNode good = event("START", "run", clock.instant(), "v", "a");
    ObjectNode bad = good.deepCopy().set(field, Json.parse("It", value));

    Response alone = call("POST", "lineage", bad.toString());
    JsonNode together = send(List.of(good, bad));

    assertThat(alone.status()).isEqualTo(400);
    assertThat(alone.body()).contains(problem);
    assertThat(together.path("accepted").asInt()).isOne();
    assertThat(together.path("problems").toString()).contains("Event 2", problem);
  }

  @Test
  void oldEventsAndRunsOfWhatIsNoTableArePruned() {
    build("03-01 01:00", "v", "a");
    run("03-01 02:00", (table, time) -> {}, "", "export", "a");
    poll("03-20 00:00");

    assertThat(state.list("run-events", StateStore.Range.ALL)).isEmpty();
    assertThat(state.list("query-runs", StateStore.Range.ALL))
        .map(StateStore.Row::key)
        .containsExactly(V);
  }

  @Test
  void theDoctorListsTablesThatLookDerived() {
    load("03-01 00:50", "a");
    known("gold_totals").create(at("03-01 00:00")).append(at("03-01 00:50"));
    build("03-01 01:00", "gold_rates", CSV);

    assertThat(checks("check", "lineage"))
        .contains("sales.dbo.gold_totals", B)
        .doesNotContain("gold_rates", A);
  }
}
