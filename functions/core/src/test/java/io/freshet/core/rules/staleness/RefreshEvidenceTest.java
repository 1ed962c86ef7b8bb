package io.freshet.core.rules.staleness;

import static io.freshet.core.rules.Steps.at;
import static org.assertj.core.api.Assertions.assertThat;

import io.freshet.core.model.asset.AssetKind;
import io.freshet.core.model.asset.Follows;
import io.freshet.core.model.facts.FabricLakeInfo;
import io.freshet.core.model.facts.Facts;
import io.freshet.core.model.facts.JobRun;
import io.freshet.core.model.facts.JobScopes;
import io.freshet.core.model.facts.PlatformRefreshes;
import io.freshet.core.model.facts.Traits;
import io.freshet.core.model.verdict.Status;
import io.freshet.core.rules.Given;
import io.freshet.core.rules.TableNameMatcher;
import io.freshet.core.rules.lineage.LineageBuilder;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What counts as a refresh: docs/concepts.md, and "Refresh jobs" in docs/fabric-api.md. */
class RefreshEvidenceTest {
  private final Given given = new Given().lakehouse("sales", "*");

  private Verdict summary() {
    return given.verdict("summary", "06:00");
  }

  private RefreshEvidence evidence() {
    Facts facts = given.facts("06:00");
    return RefreshEvidence.of(
            "sales.summary", facts, LineageBuilder.build(facts, new TableNameMatcher()))
        .orElseThrow();
  }

  private void fabricRan(JobRun... runs) {
    given.fabricInfo.put("sales", FabricLakeInfo.NONE.withRuns(List.of(runs)));
  }

  private static JobRun job(boolean scheduled, JobRun.State state, String start, String end) {
    return new JobRun("job " + start, "", scheduled, state, at(start), at(end), null, null);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          # Load | The view's log                 | Run from | to    | Status | Basis
          # A change that was made while an overwrite ran is not consumed.
          01:55  | overwrite 02:00                | 01:50    | 02:05 | STALE  | REPORTED
          01:50  | overwrite 02:00                | 01:50    | 02:05 | FRESH  | REPORTED
          # A run that wrote nothing counts.
          03:00  | overwrite 02:00                | 04:00    | 04:05 | FRESH  | REPORTED
          03:00  | overwrite 04:00                | 01:50    | 02:05 | FRESH  | COMMIT_TIME
          # A view that a reported run emptied is as it should be.
          01:00  | truncate 02:00                 | 01:50    | 02:05 | FRESH  | REPORTED
          01:00  | truncate 03:00                 | 01:50    | 02:05 | STALE  | REPORTED
          # A RESTORE undoes the runs after its target, and no others.
          03:00  | load 02:00, load 04:00, restore 05:00 to=1 | 03:50 | 04:05 | STALE | COMMIT_TIME
          03:00  | load 02:00, load 04:00, restore 05:00 to=1 | 03:10 | 03:20 | FRESH | REPORTED
          03:00  | load 02:00, load 04:00, restore 05:00 to=1 | 05:10 | 05:20 | FRESH | REPORTED
          """)
  void aReportedRunConsumedWhatWasThereAtItsStart(
      String load, String log, String from, String to, Status status, RefreshEvidence.Basis basis) {
    given.table("orders", "load " + load);
    given.view("summary", log).from("orders").ran(from, to);

    assertThat(summary().status()).isEqualTo(status);
    assertThat(summary().lastRefresh().basis()).isEqualTo(basis);
  }

  @ParameterizedTest
  @CsvSource({"02:00, FRESH", "02:01, STALE"})
  void theViewsOfOneReportHaveConsumedEachOthersCommits(String middleStart, Status status) {
    given.table("orders", "load 01:00");
    given.view("middle", "overwrite 02:05").from("orders").ran(middleStart, "02:10");
    given.view("summary", "overwrite 02:08").from("middle").ran("02:00", "02:10");

    assertThat(summary().status()).isEqualTo(status);
  }

  @Test
  void aBaseTableThatAReportListsIsNotPartOfTheRun() {
    given.table("orders", "load 02:05").ran("02:00", "02:10");
    given.view("summary", "overwrite 02:08").from("orders").ran("02:00", "02:10");

    assertThat(summary().status()).isEqualTo(Status.STALE);
  }

  @ParameterizedTest
  @CsvSource({"overwrite 02:08, FRESH", "overwrite 02:03, STALE", "overwrite 01:30, STALE"})
  void inAJobThatMayHaveRefreshedItsSourceTooTheViewsOwnCommitDecides(String log, Status status) {
    given.lakehouse("sales", "summary");
    given.table("orders", "load 01:00");
    given.view("middle", "overwrite 02:05").from("orders");
    given.view("summary", log).from("middle");
    fabricRan(job(true, JobRun.State.COMPLETED, "02:00", "02:10"));

    assertThat(summary().status()).isEqualTo(status);
  }

  @Test
  void aViewThatIsRestoredToAVersionThatHasAgedOutIsUnknown() {
    given.table("orders", "load 01:00");
    given
        .view("summary", "load 02:00, load 04:00, restore 05:00 to=1")
        .from("orders")
        .agedOut(2, "03:00")
        .ran("02:30", "02:40");

    assertThat(summary().status()).isEqualTo(Status.UNKNOWN);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          # Scheduled | Job | Began | Status | Warning
          true  | COMPLETED | 04:00 | FRESH  |
          true  | FAILED    | 04:00 | STALE  | Its last refresh job failed.
          true  | CANCELLED | 04:00 | STALE  | was cancelled
          true  | SKIPPED   | 04:00 | STALE  | was skipped
          true  | FAILED    | 01:00 | STALE  |
          false | FAILED    | 04:00 | STALE  | Its last refresh job failed.
          # A run by hand counts for nothing, and a view that it might have made fresh says so.
          false | COMPLETED | 04:00 | STALE  | a run by hand or through the API
          false | COMPLETED | 03:00 | STALE  | began at 03:00 UTC does not count
          false | COMPLETED | 02:30 | STALE  |
          """)
  void onlyAJobThatCompletedAndWasForTheViewCounts(
      boolean scheduled, JobRun.State state, String began, Status status, String warning) {
    given.table("orders", "load 03:00");
    given.view("summary", "overwrite 02:00").from("orders");
    fabricRan(job(scheduled, state, began, began + ":30"));

    assertThat(summary().status()).isEqualTo(status);
    assertWarning(warning);
  }

  private void assertWarning(String part) {
    if (part == null) {
      assertThat(summary().warnings()).isEmpty();
    } else {
      assertThat(summary().warnings()).singleElement().asString().contains(part);
    }
  }

  @ParameterizedTest
  @CsvSource({
    "summary, FRESH,",
    "other, STALE, 'a schedule, now on or off, that leaves this view out'"
  })
  void aScheduledJobCountsOnlyForTheViewsThatItsScheduleSelects(
      String selected, Status status, String warning) {
    given.table("orders", "load 03:00");
    given.view("summary", "overwrite 02:00").from("orders");
    fabricRan(job(true, JobRun.State.COMPLETED, "04:00", "04:10"));
    JobScopes.Selection only = new JobScopes.Selection("", "night", List.of(selected), null, null);
    given.fabricInfo.compute(
        "sales", (lake, info) -> info.with(new JobScopes(List.of(), List.of(only), null)));

    assertThat(summary().status()).isEqualTo(status);
    assertWarning(warning);
  }

  @ParameterizedTest
  @CsvSource({"summary, schedules cannot be read", "other,"})
  void schedulesThatCannotBeReadGiveAWarningWhereTheirRunsCount(String covered, String warning) {
    given.lakehouse("sales", covered).view("summary", "").from("orders");
    given.table("orders", "");
    fabricRan(job(true, JobRun.State.COMPLETED, "04:00", "04:10"));
    given.fabricInfo.compute(
        "sales", (lake, info) -> info.with(new JobScopes(List.of(), List.of(), "Refused.")));

    assertWarning(warning);
  }

  @ParameterizedTest
  @CsvSource({"summary, refresh jobs cannot be read", "other,"})
  void jobsThatCannotBeReadGiveAWarningOnTheViewsThatTheyCover(String covered, String warning) {
    given.lakehouse("sales", covered).view("summary", "").from("orders");
    given.table("orders", "");
    given.fabricInfo.put("sales", FabricLakeInfo.NONE.withProblem("Fabric is down."));

    assertWarning(warning);
  }

  @ParameterizedTest
  @CsvSource({"01:30,", "02:00, failed at 02:00 UTC", "04:00, failed at 04:00 UTC"})
  void aFailedRunShowsUntilARefreshHasEndedSince(String failedAt, String warning) {
    given.table("orders", "load 03:00");
    given.view("summary", "overwrite 02:00").from("orders").runFailed("01:00", failedAt);

    assertWarning(warning);
    assertThat(summary().reason().contains("reported as failed")).isEqualTo(warning != null);
  }

  @ParameterizedTest
  @CsvSource({"07:00,", "05:50,", "05:00, one was due at 05:00 UTC (hourly)"})
  void aScheduledRefreshThatIsOverdueGivesAWarning(String due, String warning) {
    given.table("orders", "");
    PlatformRefreshes schedule =
        new PlatformRefreshes(List.of(), PlatformRefreshes.Mode.CRON, "hourly", null, at(due));
    given
        .asset("dbx.main.daily", AssetKind.MATERIALIZED_VIEW, Follows.REFRESH, "orders")
        .describe(schedule, Traits.NONE);

    assertThat(given.verdict("dbx.main.daily", "06:00").warnings())
        .hasSize(warning == null ? 0 : 1)
        .allSatisfy(text -> assertThat(text).contains(warning));
  }

  @ParameterizedTest
  @CsvSource({
    "01:00, 01:49, false, true",
    "01:00, 01:50, true, true",
    "01:50, 03:00, true, true",
    "01:51, 03:00, false, false"
  })
  void aRefreshIsPlacedByItsStart(String from, String until, boolean between, boolean since) {
    given.view("summary", "merge 02:00 took=10m");

    assertThat(evidence().mayHaveStartedBetween(at(from), at(until))).isEqualTo(between);
    assertThat(evidence().startedSince(at(from))).isEqualTo(since);
  }

  @Test
  void aRefreshMayLieInThePartOfTheLogThatIsNotAtHand() {
    given.view("summary", "load 01:00, load 04:00").agedOut(2, "03:00");

    assertThat(evidence().mayHaveStartedBetween(at("01:30"), at("02:00"))).isTrue();
    assertThat(evidence().mayHaveStartedBetween(at("03:10"), at("03:50"))).isFalse();
  }
}
