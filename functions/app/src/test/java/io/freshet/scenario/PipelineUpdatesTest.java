package io.freshet.scenario;

import static org.assertj.core.api.Assertions.assertThat;

import io.freshet.core.model.common.Fields;
import io.freshet.core.model.common.Times;
import io.freshet.simulated.SimulatedDatabricks;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Updates that run only some flows, or that take tables back in time. */
class PipelineUpdatesTest extends DatabricksRig {
  private static final String CLICKS = "shop.bronze.clicks";

  private SimulatedDatabricks.Update ofFlows(String pipeline, String local, String... flows) {
    SimulatedDatabricks.Update update = databricks.update(pipeline, at(local), "COMPLETED");
    update.fields().texts("refresh_flow_selection", List.of(flows));
    return update;
  }

  private void rewind(String pipeline, String local, String state, Fields spec) {
    databricks.update(pipeline, at(local), state).fields().object("rewind_spec", spec);
  }

  private static Fields to(String local) {
    return new Fields().time("rewind_timestamp", at(local));
  }

  private static Fields only(Fields spec, String table, boolean cascade) {
    return spec.objects(
        "datasets",
        List.of(table),
        name -> new Fields().text("identifier", name).flag("cascade", cascade));
  }

  private void streamingTable(String... sources) {
    databricks
        .materializedView(CLICKS, "p3", sources)
        .fields()
        .text("table_type", "STREAMING_TABLE");
  }

  private void twoFlowsBehindTheirSource() {
    streamingTable("shop.silver.orders");
    databricks
        .update("p3", at("03-02 09:00"), "COMPLETED")
        .flowInto(CLICKS, "web", "COMPLETED", 1)
        .flowInto(CLICKS, "app", "COMPLETED", 1);
    a.append(at("03-02 10:00"));
  }

  @Test
  void aSelectionOfFlowsRefreshesOnlyThoseThatCompleted() {
    a.append(at("03-02 10:00"));
    ofFlows("p1", "03-02 10:10", "other").flow("other", "COMPLETED", "ROW_BASED");
    poll("03-02 12:00");
    assertThat(status(ROLLUP)).isEqualTo("stale");
    assertThat(asset(ROLLUP).path("warnings")).isEmpty();

    ofFlows("p1", "03-02 12:01", NAME);
    poll("03-02 12:05");
    assertThat(status(ROLLUP)).isEqualTo("stale");

    SimulatedDatabricks.Update both = ofFlows("p1", "03-02 12:06", NAME);
    both.flow(NAME, "COMPLETED", "ROW_BASED").fields().texts("refresh_selection", List.of("other"));
    poll("03-02 12:10");
    assertThat(status(ROLLUP)).isEqualTo("fresh");
  }

  @Test
  void aTableWithTwoFlowsIsAsFreshAsTheOneThatRanLongestAgo() {
    twoFlowsBehindTheirSource();
    ofFlows("p3", "03-02 11:00", "web").flowInto(CLICKS, "web", "COMPLETED", 4);
    poll("03-02 12:00");
    assertThat(status("dbx." + CLICKS)).isEqualTo("stale");
    assertThat(asset("dbx." + CLICKS).path("lastDataChangeTime").asText())
        .isEqualTo(Times.wire(at("03-02 11:00").plusSeconds(2)));

    ofFlows("p3", "03-02 12:01", "app").flowInto(CLICKS, "app", "COMPLETED", 4);
    poll("03-02 12:05");
    assertThat(status("dbx." + CLICKS)).isEqualTo("fresh");

    a.append(at("03-02 12:06"));
    ofFlows("p3", "03-02 12:07", "web").flowInto(CLICKS, "web", "COMPLETED", 4);
    poll("03-02 12:10");
    assertThat(status("dbx." + CLICKS)).isEqualTo("stale");
  }

  @Test
  void aContinuousUpdateOfOtherFlowsDoesNotKeepAViewUp() {
    databricks.job("p1", "continuous", new Fields());
    ofFlows("p1", "03-02 10:00", "other").fields().text("state", "RUNNING");
    a.append(at("03-02 11:00"));
    poll("03-02 12:00");

    assertThat(status(ROLLUP)).isEqualTo("stale");
  }

  @Test
  void aDryRunOfARewindDoesNothing() {
    rewind("p1", "03-02 09:30", "COMPLETED", to("03-02 08:30").flag("dry_run", true));
    poll("03-02 10:00");
    assertThat(status(ROLLUP)).isEqualTo("fresh");

    a.append(at("03-02 10:01"));
    rewind("p1", "03-02 11:00", "COMPLETED", to("03-02 08:30").flag("dry_run", true));
    poll("03-02 12:00");
    assertThat(status(ROLLUP)).isEqualTo("stale");
  }

  @ParameterizedTest
  @ValueSource(strings = {"COMPLETED", "FAILED", "RUNNING"})
  void aRewindLeavesAViewUnknownUntilItIsRefreshed(String state) {
    poll("03-02 12:00");
    rewind("p1", "03-02 12:01", state, to("03-02 08:30"));
    poll("03-02 12:05");
    assertThat(status(ROLLUP)).isEqualTo("unknown");
    assertThat(asset(ROLLUP).path("reason").asText()).contains("was a rewind");

    refresh("03-02 12:11", "ROW_BASED");
    poll("03-02 12:15");
    assertThat(status(ROLLUP)).isEqualTo("fresh");
    assertThat(asset(ROLLUP).path("warnings")).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({"false, fresh", "true, unknown"})
  void aRewindOfAnotherTableReachesAViewOnlyIfItCascades(boolean cascade, String expected) {
    rewind("p1", "03-02 11:30", "COMPLETED", only(to("03-02 08:30"), "other", cascade));
    poll("03-02 12:00");
    assertThat(status(ROLLUP)).isEqualTo(expected);

    a.append(at("03-02 12:01"));
    rewind("p1", "03-02 12:02", "COMPLETED", only(to("03-02 08:30"), "other", cascade));
    poll("03-02 12:05");
    assertThat(status(ROLLUP)).isNotEqualTo("fresh");
  }

  @Test
  void aStreamingTableWhoseFlowsWereNeverAllSeenIsUnknown() {
    streamingTable("shop.silver.orders");
    ofFlows("p3", "03-02 11:00", "web").flowInto(CLICKS, "web", "COMPLETED", 4);
    poll("03-02 12:00");

    assertThat(status("dbx." + CLICKS)).isEqualTo("unknown");
    assertThat(asset("dbx." + CLICKS).path("reason").asText()).contains("all of its flows");
  }

  @Test
  void anUpdateThatWasCancelledBetweenATablesFlowsIsNoRefreshOfIt() {
    twoFlowsBehindTheirSource();
    databricks
        .update("p3", at("03-02 11:00"), "CANCELED")
        .flowInto(CLICKS, "web", "COMPLETED", 4)
        .flowInto(CLICKS, "app", "STOPPED", 0);
    poll("03-02 12:00");

    assertThat(status("dbx." + CLICKS)).isEqualTo("stale");
    assertThat(asset("dbx." + CLICKS).path("warnings").toString()).contains("did not complete");
  }

  @Test
  void aLoadThatWasRewoundOpensNoGateUntilItIsReplayed() {
    streamingTable();
    startGate("sources: [dbx." + CLICKS + "]");
    databricks.update("p3", at("03-02 19:00"), "COMPLETED").streamed(CLICKS, 7);
    rewind("p3", "03-02 19:30", "COMPLETED", only(to("03-02 18:30"), CLICKS, false));
    databricks.update("p3", at("03-02 19:40"), "COMPLETED").streamed(CLICKS, 0);
    poll("03-02 20:00");
    assertThat(markers()).isEmpty();
    assertThat(gate().at("/sources/0/reason").asText()).contains("rolled back");

    databricks.update("p3", at("03-02 20:01"), "COMPLETED").streamed(CLICKS, 7);
    poll("03-02 20:05");
    assertThat(markers()).hasSize(1);
  }
}
