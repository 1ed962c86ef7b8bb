package io.freshet.scenario;

import static org.assertj.core.api.Assertions.assertThat;

import io.freshet.core.model.common.Fields;
import io.freshet.simulated.SimulatedDatabricks;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class DatabricksTest extends DatabricksRig {
  @Test
  void aTableInALakeIsOneAssetAndAPlainViewPassesItsChangesOn() {
    poll("03-02 12:00");
    assertThat(ids()).containsExactlyInAnyOrder(A, PAID, ROLLUP);
    assertThat(texts(asset("dbx.shop.silver.orders").path("alsoKnownAs")))
        .containsExactly("dbx.shop.silver.orders");
    assertThat(status(ROLLUP)).isEqualTo("fresh");
    assertThat(asset(ROLLUP).path("refreshTechnique").asText()).isEqualTo("rowBased");

    a.append(at("03-02 12:01"));
    poll("03-02 12:05");
    assertThat(Stream.of(PAID, ROLLUP).map(this::status)).containsExactly("fresh", "stale");
    assertThat(texts(asset(ROLLUP).path("rootCauses"))).containsExactly(A);
    assertThat(databricksServer.calls("POST")).isEmpty();
    assertThat(databricksServer.calls("/tables/" + NAME)).hasSize(1);
  }

  @Test
  void aNoOpIsARefreshAndNoChange() {
    databricks.materializedView("shop.gold.top", "p2", NAME);
    databricks.update("p2", at("03-02 09:30"), "COMPLETED");
    a.append(at("03-02 10:00"));
    refresh("03-02 11:00", "NO_OP");
    poll("03-02 12:00");

    assertThat(Stream.of(ROLLUP, "dbx.shop.gold.top").map(this::status)).containsOnly("fresh");
    assertThat(asset(ROLLUP).path("refreshTechnique").asText()).isEqualTo("noOp");
  }

  @Test
  void onlyAnUpdateThatRefreshedThisViewCounts() {
    a.append(at("03-02 10:00"));
    databricks.update("p1", at("03-02 10:10"), "COMPLETED").fields().flag("validate_only", true);
    databricks
        .update("p1", at("03-02 10:20"), "COMPLETED")
        .fields()
        .texts("refresh_selection", List.of("other"));
    databricks.update("p1", at("03-02 10:30"), "COMPLETED").flow(NAME, "SKIPPED", "NO_OP");
    databricks.update("p1", at("03-02 10:40"), "FAILED");
    databricks.update("p1", at("03-02 10:50"), "A_NEW_STATE");
    poll("03-02 12:00");
    assertThat(status(ROLLUP)).isEqualTo("stale");
    assertThat(asset(ROLLUP).path("warnings").toString()).contains("did not complete");

    databricks.update("p1", at("03-02 12:01"), "FAILED").flow("revenue", "COMPLETED", "A_NEW_KIND");
    poll("03-02 12:05");
    assertThat(status(ROLLUP)).isEqualTo("fresh");
    assertThat(asset(ROLLUP).path("refreshTechnique").asText()).isEqualTo("aNewKind");
  }

  @Test
  void aChangeDuringAnUpdateIsNotConsumed() {
    a.append(at("03-02 09:00").plusSeconds(20));
    poll("03-02 12:00");

    assertThat(status(ROLLUP)).isEqualTo("stale");
  }

  @Test
  void aFullRecomputeSaysWhyInPlainWords() {
    refresh("03-02 10:00", "COMPLETE_RECOMPUTE", "ROW_TRACKING_NOT_ENABLED", "SOMETHING_NEW");
    poll("03-02 12:00");

    assertThat(asset(ROLLUP).path("refreshTechnique").asText()).isEqualTo("fullRecompute");
    assertThat(texts(asset(ROLLUP).path("refreshReasons")))
        .containsExactly(
            "A source has no row tracking.", "Databricks gave the reason SOMETHING_NEW.");
  }

  @Test
  void aCronScheduleKeepsItsZoneAndWarnsWhenOverdue() {
    databricks.job(
        "p1",
        "schedule",
        new Fields()
            .text("quartz_cron_expression", "0 30 12 * * ?")
            .text("timezone_id", "Europe/Berlin"));
    rollup
        .fields()
        .object("properties", new Fields().text("pipelines.refreshPolicy", "INCREMENTAL"));
    poll("03-02 12:00");
    assertThat(
            Stream.of("refreshMode", "refreshSchedule", "refreshDueAt", "refreshPolicy")
                .map(field -> asset(ROLLUP).path(field).asText()))
        .containsExactly(
            "cron", "0 30 12 * * ? in Europe/Berlin", wire("03-02 12:30"), "INCREMENTAL");
    assertThat(asset(ROLLUP).path("warnings")).isEmpty();

    poll("03-02 14:00");
    assertThat(asset(ROLLUP).path("warnings")).hasSize(1);
  }

  @Test
  void anIntervalIsShown() {
    databricks.job(
        "p1",
        "trigger",
        new Fields().object("periodic", new Fields().number("interval", 6).text("unit", "HOURS")));
    poll("03-02 12:00");

    assertThat(asset(ROLLUP).path("refreshSchedule").asText()).isEqualTo("every 6 hours");
  }

  @Test
  void aSourceWithoutCredentialsIsUnknownAndSaysWhatToGrant() {
    databricks.table("shop.silver.orders", "abfss://managed@other.dfs.core.windows.net/t");
    poll("03-02 12:00");

    assertThat(asset("dbx.shop.silver.orders").path("reason").asText())
        .contains("EXTERNAL USE SCHEMA on shop.silver");
    assertThat(status(ROLLUP)).isEqualTo("unknown");
  }

  @Test
  void absentDependenciesAreUnknownAndNotNone() {
    rollup.fields().node().remove("view_dependencies");
    poll("03-02 12:00");

    assertThat(status(ROLLUP)).isEqualTo("unknown");
  }

  @Test
  void aRefusedPipelineMakesOnlyItsViewsUnknown() {
    databricksServer.refuse("/pipelines/p1");
    databricksServer.throttle("/schemas", 1, 0);
    poll("03-02 12:00");

    assertThat(Stream.of(PAID, ROLLUP).map(this::status)).containsExactly("fresh", "unknown");
    assertThat(asset(ROLLUP).path("reason").asText()).contains("CAN VIEW on the pipeline p1");
  }

  @Test
  void anOutageDropsNothing() {
    poll("03-02 12:00");
    databricksServer.goDown();
    Stream.of("12:05", "12:10", "12:15").forEach(time -> poll("03-02 " + time));

    assertThat(Stream.of(A, PAID, ROLLUP).map(this::status))
        .containsExactly("fresh", "unknown", "unknown");
  }

  @Test
  void aViewFollowsAStreamInItsOwnPipelineAndAFlowThatEndedInAnother() {
    databricks
        .materializedView("shop.bronze.clicks", "p3")
        .fields()
        .text("table_type", "STREAMING_TABLE");
    databricks.materializedView("shop.gold.visits", "p3", "shop.bronze.clicks");
    databricks
        .update("p3", at("03-02 09:00"), "COMPLETED")
        .streamed("shop.bronze.clicks", 5)
        .flow("shop.gold.visits", "COMPLETED", "ROW_BASED");
    databricks.materializedView("shop.gold.top", "p2", NAME);
    databricks.update("p2", at("03-02 09:00").plusSeconds(30), "COMPLETED");
    poll("03-02 12:00");

    assertThat(Stream.of("dbx.shop.gold.visits", "dbx.shop.gold.top").map(this::status))
        .containsOnly("fresh");
  }

  @Test
  void aContinuousPipelineKeepsUpOnlyWhileItRunsAndOpensNoGate() {
    databricks.job("p1", "continuous", new Fields());
    SimulatedDatabricks.Update update = databricks.update("p1", at("03-02 10:00"), "RUNNING");
    startGate("sources: [" + ROLLUP + "]");
    a.append(at("03-03 01:00"));
    poll("03-03 01:05");
    assertThat(status(ROLLUP)).isEqualTo("fresh");
    assertThat(markers()).isEmpty();

    update.fields().text("state", "WAITING_FOR_RESOURCES");
    poll("03-03 01:10");
    assertThat(status(ROLLUP)).isEqualTo("stale");
  }

  @Test
  void anUpdateThatMayHaveDoneNothingOpensNoGate() {
    startGate("sources: [" + ROLLUP + "]");
    databricks.update("p1", at("03-03 01:00"), "COMPLETED");
    poll("03-03 01:05");

    assertThat(gate().at("/sources/0/reason").asText()).contains("does not say that rows landed");
  }

  @Test
  void aStreamingTableOpensAGateOnlyWithRows() {
    databricks
        .materializedView("shop.bronze.clicks", "p3")
        .fields()
        .text("table_type", "STREAMING_TABLE");
    databricks.update("p3", at("03-02 19:00"), "COMPLETED").streamed("shop.bronze.clicks", 0);
    databricks.update("p3", at("03-02 19:30"), "COMPLETED");
    startGate("sources: [dbx.shop.bronze.clicks]");
    poll("03-02 20:00");
    assertThat(markers()).isEmpty();

    databricks.update("p3", at("03-02 20:01"), "COMPLETED").streamed("shop.bronze.clicks", 7);
    poll("03-02 20:05");
    assertThat(markers()).hasSize(1);
  }

  @Test
  void aGateFollowsLineageThroughTheCatalogAndIsConfirmedByAnUpdate() {
    startGate("sources: []; views: [" + ROLLUP + "]");
    a.append(at("03-03 01:00"));
    poll("03-03 01:05");
    poll("03-03 01:10");
    assertThat(gateState()).isEqualTo("ready");

    refresh("03-03 01:11", "ROW_BASED");
    poll("03-03 01:15");
    assertThat(gateState()).isEqualTo("confirmed");
  }
}
