package io.freshet.scenario;

import static org.assertj.core.api.Assertions.assertThat;

import io.freshet.core.model.common.Fields;
import io.freshet.testkit.TestEvents;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Fabric's job does not name its views, and anyone can run one view by hand. No run here writes a
 * commit.
 */
class JobCreditTest extends FabricRig {
  private static final String GATE_OF_V = "gates: {morning: {views: [sales.dbo.v]}}";

  private void onDemand(String from, String to, String status) {
    sales.beginOnDemand(REFRESH, at("03-02 " + from)).end(status, at("03-02 " + to), "");
  }

  private void scheduled(String from, String to) {
    sales.begin(REFRESH, at("03-02 " + from)).end("Completed", at("03-02 " + to), "");
  }

  /** The marker is written at 12:05. */
  private void signal(String gates) {
    begin("all", gates);
    a.append(at("03-02 12:01"));
    poll("03-02 12:05");
    assertThat(markers()).hasSize(1);
  }

  @Test
  void aRunByHandCountsForNoViewAndSaysSo() {
    a.append(at("03-02 10:00"));
    onDemand("11:00", "11:05", "Completed");
    begin("all", "");
    assertThat(statusesOfViews()).containsExactly("stale", "stale");
    assertThat(asset(W).path("warnings").toString()).contains("does not count", "by hand");
    scheduled("12:01", "12:02");
    poll("03-02 12:05");
    assertThat(statusesOfViews()).containsExactly("fresh", "fresh");
    assertThat(asset(W).path("warnings")).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({"Manual, stale", "Scheduled, fresh"})
  void whereFabricIsNotAskedAnEventCountsOnlyForAScheduledRun(String invokeType, String status) {
    a.append(at("03-02 10:00"));
    start("    refreshJobs: all\n");
    pass();
    post(
        jobEvent("Microsoft.Fabric.ItemJobSucceeded", TestEvents.ITEM, REFRESH, "Completed")
            .toString()
            .replace("Scheduled", invokeType));
    assertThat(status(V)).isEqualTo(status);
  }

  @Test
  void theEventOfANewSchedulesRunDoesNotOutrunItsSelection() {
    a.append(at("03-02 10:00"));
    begin("all", "");
    sales.schedule(at("03-02 11:00"), "dbo.v");
    scheduled("11:30", "11:40");
    post(jobEvent("Microsoft.Fabric.ItemJobSucceeded", TestEvents.ITEM, REFRESH, "Completed"));
    assertThat(statusesOfViews()).containsExactly("fresh", "stale");
  }

  @Test
  void aRunByHandDoesNotCoverForTheGatesPipelineThatFailed() {
    signal(
        "jobs: {load: {workspace: Analytics, item: Load orders}}\n"
            + "gates: {morning: {views: [sales.dbo.v], refresh: load}}");
    pipeline.end("Failed", at("03-02 12:06"), "Bad cast");
    poll("03-02 12:10");
    onDemand("12:12", "12:13", "Completed");
    Stream.of("12:15", "12:20").forEach(time -> poll("03-02 " + time));
    assertThat(gateState()).isEqualTo("ready");
    assertThat(get("incidents").toString()).contains("Bad cast");
  }

  @ParameterizedTest
  @CsvSource({"Failed, failed", "Completed, may have been for other views"})
  void anUnconfirmedGatesIncidentTellsOfTheJob(String status, String told) {
    signal("gates: {morning: {views: [sales.dbo.v], confirmWithin: 30m}}");
    onDemand("12:25", "12:26", status);
    Stream.of("12:40", "12:45").forEach(time -> poll("03-02 " + time));
    assertThat(get("incidents").at("/incidents/0/reason").asText())
        .contains("began at 11:25 UTC", told);
  }

  @Test
  void manyRunsByHandDoNotPushOutAScheduledOne() {
    a.append(at("03-02 10:00"));
    scheduled("10:10", "10:15");
    IntStream.range(10, 40)
        .forEach(minute -> onDemand("11:" + minute, "11:" + (minute + 1), "Completed"));
    begin("all", "");
    assertThat(statusesOfViews()).containsExactly("fresh", "fresh");
  }

  @Test
  void theRunAfterAMarkerCountsForItsGatesViewsOnly() {
    signal(GATE_OF_V);
    onDemand("12:06", "12:30", "Completed");
    poll("03-02 12:35");
    poll("03-02 12:40");
    assertThat(statusesOfViews()).containsExactly("fresh", "stale");
    assertThat(gateState()).isEqualTo("confirmed");
  }

  @ParameterizedTest
  @CsvSource({"12:03, 12:08", "12:25, 12:30"})
  void aRunBeforeTheMarkerOrLongAfterItConfirmsNothing(String from, String to) {
    signal(GATE_OF_V);
    onDemand(from, to, "Completed");
    poll("03-02 12:35");
    poll("03-02 12:40");
    assertThat(statusesOfViews()).containsExactly("stale", "stale");
    assertThat(gateState()).isEqualTo("ready");
  }

  @Test
  void aRunByHandAfterTheMarkersRunFailedIsNotTheMarkers() {
    signal(GATE_OF_V);
    onDemand("12:06", "12:07", "Failed");
    onDemand("12:10", "12:11", "Completed");
    poll("03-02 12:15");
    assertThat(status(V)).isEqualTo("stale");
  }

  @Test
  void oneRunAfterTwoGatesMarkersCountsOnlyForWhatTheyShare() {
    signal("gates: {morning: {views: [sales.dbo.v]}, both: {views: [sales.dbo.v, sales.dbo.w]}}");
    onDemand("12:06", "12:07", "Completed");
    poll("03-02 12:15");
    assertThat(statusesOfViews()).containsExactly("fresh", "stale");
  }

  @Test
  void aScheduleOfASelectionCountsOnlyForItAndTheDoctorFlagsIt() {
    a.append(at("03-02 10:00"));
    Fields schedule = sales.schedule(at("02-20 10:00"), "dbo.v");
    scheduled("11:00", "11:05");
    begin("all", "");
    assertThat(statusesOfViews()).containsExactly("fresh", "stale");
    assertThat(findings("warning")).contains("refreshes only the selection", W);

    schedule.flag("enabled", false);
    poll("03-02 12:05");
    assertThat(status(W))
        .as("after the schedule that made the run is turned off")
        .isEqualTo("stale");
    scheduled("12:10", "12:11");
    poll("03-02 12:15");
    assertThat(status(W)).isEqualTo("fresh");
  }

  @Test
  void aScheduleOfEverythingOrOfAllThatRefreshJobsNamesIsSound() {
    sales.schedule(at("02-20 10:00"));
    sales.schedule(at("02-20 10:00"), "dbo.v");
    begin("[dbo.v]", "");
    assertThat(findings("ok")).contains("No refresh schedule leaves out");
  }

  @Test
  void schedulesThatCannotBeReadAreAWarning() {
    fabricServer.refuse("schedules");
    scheduled("11:00", "11:05");
    begin("all", "");
    assertThat(asset(V).path("warnings").toString()).contains("schedules cannot be read");
    assertThat(findings("warning")).contains("schedules cannot be read");
  }

  @Test
  void aSelectionWhoseDefinitionCannotBeReadCountsForNoView() {
    a.append(at("03-02 10:00"));
    sales.schedule(at("02-20 10:00"), "dbo.v");
    scheduled("11:00", "11:05");
    fabricServer.refuse("mlvexecutiondefinitions");
    begin("all", "");
    assertThat(statusesOfViews()).containsExactly("stale", "stale");
  }

  @Test
  void aSelectionThatWasTurnedOffBeforeItWasSeenStillLimitsItsRun() {
    a.append(at("03-02 10:00"));
    sales.schedule(at("02-20 10:00"), "dbo.v").flag("enabled", false);
    scheduled("11:00", "11:05");
    begin("all", "");
    assertThat(statusesOfViews()).containsExactly("fresh", "stale");
    assertThat(findings("warning")).doesNotContain("only the selection");
  }

  @Test
  void soDoesOneThatIsDeletedWhileItsRunIsUnderWay() {
    a.append(at("03-02 10:00"));
    sales.schedule(at("02-20 10:00"), "dbo.v");
    sales.begin(REFRESH, at("03-02 11:00"));
    begin("all", "");
    sales.schedules().clear();
    poll("03-02 12:05");
    sales.end("Completed", at("03-02 12:06"), "");
    poll("03-02 12:10");
    assertThat(statusesOfViews()).containsExactly("fresh", "stale");
  }

  @ParameterizedTest
  @CsvSource({"Failed, ready", "Completed, confirmed"})
  void anEventDoesNotMakeASecondRunTheMarkersWhenTheFirstOnesIsLost(String first, String state) {
    signal(GATE_OF_V);
    onDemand("12:06", "12:07", first);
    onDemand("12:08", "12:09", "Completed");
    clock.set(at("03-02 12:10"));
    post(
        jobEvent("Microsoft.Fabric.ItemJobSucceeded", TestEvents.ITEM, REFRESH, "Completed")
            .toString()
            .replace("Scheduled", "Manual")
            .replace("10:30:00.1234567", "11:08:00")
            .replace("10:40:00", "11:09:00"));
    assertThat(gateState()).isEqualTo(state);
  }

  @Test
  void aRunThatMayBeForAGateWithoutViewsCountsForNone() {
    signal("gates: {morning: {views: [sales.dbo.v]}, other: {sources: [sales.dbo.a]}}");
    onDemand("12:06", "12:11", "Completed");
    onDemand("12:07", "12:07", "Deduped");
    poll("03-02 12:15");
    assertThat(status(V)).isEqualTo("stale");
  }

  @Test
  void theDoctorNamesAViewOfTheChainThatAGateLeavesOut() {
    table("top").from("v").create(at("02-02 13:00"));
    begin(
        "all",
        "gates: {morning: {views: [sales.dbo.top]}, whole: {views: [sales.dbo.top, sales.dbo.v]}}");
    assertThat(findings("warning")).containsOnlyOnce("Its views leave out " + V);
  }
}
