package io.freshet.core.rules.alert;

import static io.freshet.core.rules.Brief.names;
import static io.freshet.core.rules.Steps.at;
import static java.util.Objects.requireNonNullElse;
import static org.assertj.core.api.Assertions.assertThat;

import io.freshet.core.model.alert.Problem;
import io.freshet.core.model.config.GateConfig;
import io.freshet.core.model.facts.FabricLakeInfo;
import io.freshet.core.model.facts.JobRun;
import io.freshet.core.model.gate.RefreshProgress;
import io.freshet.core.rules.Given;
import io.freshet.core.rules.GivenGate;
import io.freshet.core.rules.GivenTable;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The incidents of docs/alerts.md that a gate raises, explains or holds back. */
class GateIncidentsTest extends IncidentScene {
  private final GivenGate gate = morning();

  private void openOnALoad() {
    orders.then("load 01:00");
    stored.open("01:00");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
                           |                                 | 07:00       |
                           |                                 | 07:01       | lateSource orders
          load 07:30       |                                 | 08:00       |
                           | hold 01:00                      | 08:00       |
                           |                                 | 03-04 01:00 | lateSource orders
          load 03-04 00:30 |                                 | 03-04 01:00 |
                           | hold 23:00, release 03-04 00:30 | 03-04 01:00 |
          """)
  void aSourceThatAGateLacksAfterItsDeadlineIsLateUntilItLands(
      String steps, String acts, String now, String causes) {
    orders.then(requireNonNullElse(steps, ""));
    stored.acts(acts);

    assertThat(causes(now)).isEqualTo(causes);
  }

  @Test
  void theIncidentNamesTheGateAndFallsBackOnItsOwner() {
    given.table("built", "");
    gate.views("built");

    assertThat(problem("08:00"))
        .extracting(Problem::reason, Problem::owner, Problem::gates, Problem::views)
        .containsExactly(
            "The gate morning needs it for 2026-03-03. No load has landed in this window.",
            "gail",
            List.of("morning"),
            Given.ids("built", "summary"));
  }

  @Test
  void aShadowGateRaisesNothing() {
    gate.shadow = true;

    assertThat(causes("08:00")).isNull();
  }

  @Test
  void aMissedDayIsOverOnceTheNextDayOpensWithoutTheSource() {
    Problem problem = problem("08:00");
    given.table("returns", "load 03-04 00:30");
    gate.sources("orders", "returns").require = GateConfig.Require.ANY;
    assertThat(rules("03-04 01:00").isOver(problem)).isFalse();

    stored.open("03-04 00:30");
    assertThat(rules("03-04 01:00").isOver(problem)).isTrue();
  }

  @Test
  void aHoldResolvesNothing() {
    Problem problem = problem("08:00");
    stored.acts("hold 08:30");
    assertThat(rules("09:00").isOver(problem)).isFalse();

    orders.then("load 08:45");
    assertThat(rules("09:00").isOver(problem)).isTrue();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
                     |        | lateSource orders
          load 01:00 |        |
                     | broken | lateSource orders unknownAsset returns
          """)
  void anOptionalSourceIsNotBlamedForARequiredOne(String steps, String ofReturns, String causes) {
    orders.then(requireNonNullElse(steps, ""));
    GivenTable returns = given.table("returns", "");
    Optional.ofNullable(ofReturns).ifPresent(returns::broken);
    gate.sources("orders", "returns").optional("returns", "05:00");

    assertThat(causes("08:00")).isEqualTo(causes);
  }

  @Test
  void anOptionalSourceIsBlamedIfTheGateHasNoOther() {
    gate.optional("orders", "05:00");

    assertThat(causes("08:00")).isEqualTo("lateSource orders");
  }

  @Test
  void anUnknownSourceIsTracedToWhatCannotBeReadOrFound() {
    orders.broken("Its log is corrupt.");
    gate.sources("summary", "gone");
    given.rule("gone", "owner=ana");

    assertThat(causes("08:00")).isEqualTo("unknownAsset gone unknownAsset orders");
    assertThat(rules("08:00").problems().values())
        .extracting(Problem::owner)
        .containsExactly("ana", "gail");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          load 01:00 |
                     | morning
          """)
  void aGateIsListedAsBlockedBeforeItsDeadlineIfItLacksTheLateSource(String steps, String gates) {
    orders.then(requireNonNullElse(steps, ""));
    given.rule("orders", "maxAge=2h");

    assertThat(names(problem("06:00").gates())).isEqualTo(gates);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          sales | morning
          crm   |
          """)
  void orIfItLacksASourceInTheUnreadableLake(String lake, String gates) {
    given.lake("crm");
    outage(lake, "05:00", 3, "06:00");

    assertThat(names(problem("06:00").gates())).isEqualTo(gates);
  }

  @Test
  void sourcesThatAreNotYetQuietAtTheDeadlineMakeTheGateLate() {
    gate.quietFor = Duration.ofHours(1);
    orders.then("load 06:30");

    assertThat(problem("07:10"))
        .extracting(Problem::kind, Problem::gates, Problem::reason)
        .containsExactly(
            Problem.Kind.LATE_GATE,
            List.of("morning"),
            "Its deadline has passed. The sources have landed. It opens at 07:30 UTC if they stay"
                + " quiet.");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          true  | 02:00 | lateGate morning
          false | 02:00 |
          false | 07:01 | lateGate morning
          """)
  void aMarkerThatIsRefusedIsAnIncidentAtOnceAndOneThatFailsAtTheDeadline(
      boolean refused, String now, String causes) {
    orders.then("load 01:00");
    stored.failToOpen("01:00", refused);

    assertThat(causes(now)).isEqualTo(causes);
  }

  @Test
  void aMarkerThatCannotBeWrittenInAnOutageIsTheLakesIncident() {
    orders.then("load 01:00");
    stored.failToOpen("01:00", true);
    assertThat(problem("02:00"))
        .extracting(Problem::reason, Problem::gates)
        .containsExactly("Its marker could not be written. The disk is full.", List.of("morning"));

    outage(Given.LAKE, "01:55", 1, "02:00");
    assertThat(problem("02:00"))
        .extracting(Problem::kind, Problem::gates)
        .containsExactly(Problem.Kind.UNREADABLE_LAKE, List.of("morning"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          01:59 | 01:59 |
          01:59 | 02:05 |
          02:00 | 02:05 | unconfirmedGate morning
          """)
  void aGateIsUnconfirmedByLogsThatWereReadAfterConfirmWithin(
      String readAt, String now, String causes) {
    gate.confirmWithin("1h", 0);
    openOnALoad();
    given.scans.put(Given.LAKE, Given.checkedAt(at(readAt)));

    assertThat(causes(now)).isEqualTo(causes);
  }

  @Test
  void anUnconfirmedGateExplainsItsLateViewsAndAsksForReportsIfThereAreNone() {
    gate.confirmWithin("1h", 0);
    given.rule("summary", "targetLag=1h");
    openOnALoad();
    assertThat(problem("03:00"))
        .extracting(Problem::owner, Problem::views, Problem::gates)
        .containsExactly("gail", Given.ids("summary"), List.of("morning"));
    assertThat(problem("03:00").reason())
        .startsWith("After 1 signal for 2026-03-03, its views have not")
        .contains("No runs are reported");

    summary.ran("03-02 01:50", "03-02 02:00");
    assertThat(problem("03:00").reason()).endsWith("The refresh may have been skipped or failed.");

    summary.runFailed("01:10", "01:20");
    assertThat(problem("03:00").reason())
        .isEqualTo(
            "Its views have not consumed the marker's commits for 2026-03-03. A refresh was"
                + " reported as failed at 01:20 UTC.");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          RUNNING   |                       | Its refresh is still under way in Fabric, after 2 requests.
          PENDING   | It was throttled.     | after 2 requests. It was throttled.
          FAILED    | It ran out of memory. | did not complete. It ran out of memory. Once that is fixed, resignal the gate.
          COMPLETED |                       | to tell them apart.
          """)
  void itSaysHowFarItsOwnRefreshHasCome(RefreshProgress.State state, String note, String ending) {
    gate.confirmWithin("1h", 0);
    openOnALoad();
    stored.refresh(state, note);

    assertThat(problem("03:00").reason()).endsWith(ending);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          true  | FAILED    | 01:30 | The refresh job that began at 01:30 UTC failed.
          true  | FAILED    | 00:30 | to tell them apart.
          false | COMPLETED | 01:30 | which reports each view's own runs.
          """)
  void orWhatBecameOfTheLastJobSinceTheSignal(
      boolean scheduled, JobRun.State state, String start, String ending) {
    given.lakehouse(Given.LAKE, "*");
    JobRun job =
        new JobRun("job", "", scheduled, state, at(start), at(start).plusSeconds(60), null, null);
    given.fabricInfo.put(Given.LAKE, FabricLakeInfo.NONE.withRuns(List.of(job)));
    gate.confirmWithin("1h", 0);
    openOnALoad();

    assertThat(problem("03:00").reason()).endsWith(ending);
  }

  @Test
  void aFailedRefreshIsAnIncidentAtOnceUntilTheViewsFollow() {
    openOnALoad();
    stored.refresh(RefreshProgress.State.FAILED, "It ran out of memory.");
    assertThat(problem("01:30"))
        .extracting(Problem::kind, Problem::owner, Problem::views, Problem::gates)
        .containsExactly(
            Problem.Kind.UNCONFIRMED_GATE, "gail", Given.ids("summary"), List.of("morning"));

    summary.then("overwrite 02:00");
    assertThat(causes("02:30")).isNull();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          restore 02:00 to=1                   | 06:00       | loadUndone orders
          restore 02:00 to=1, load 03:00       | 03:30       |
          restore 02:00 to=1                   | 03-04 06:00 | loadUndone orders
          restore 02:00 to=1, load 03-04 05:30 | 03-04 06:00 |
          """)
  void anUndoneLoadIsOneIncidentUntilTheSourceLandsAgain(String steps, String now, String causes) {
    given.rule("orders", "dueBy=05:00");
    openOnALoad();
    orders.then(steps);

    assertThat(causes(now)).isEqualTo(causes);
  }

  @Test
  void anUndoneLoadSaysWhatToDoAndLastsWhileItsTableIsUnknown() {
    orders.then("load 00:30");
    gate.quietFor = Duration.ofHours(1);
    orders.then("load 01:00");
    stored.open("02:00");
    orders.then("restore 03:00 to=2");
    assertThat(problem("06:00").reason())
        .endsWith("if the earlier loads are right, resignal the gate.");

    orders.then("restore 04:00 to=1");
    Problem problem = problem("06:00");
    assertThat(problem.gates()).containsExactly("morning");
    assertThat(problem.reason())
        .isEqualTo(
            "The gate morning signalled its load for 2026-03-03, which was then rolled back at"
                + " 04:00 UTC (RESTORE, version 5). Load it again, and then see that the views are"
                + " refreshed.");

    orders.broken("Its log is corrupt.");
    assertThat(rules("06:30").isOver(problem)).isFalse();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          load 01:00       |            |       | 03:00 | lateSource returns
          load 03-02 23:00 |            |       | 03:00 | notRefreshed orders
          load 01:00       | hold 00:30 |       | 03:00 |
          load 01:00       |            | 04:00 | 04:59 |
          load 01:00       |            | 04:00 | 05:00 | notRefreshed orders
          """)
  void aLateViewIsBlamedOnWhatItsGateWaitsForAndThenGetsItsLagAgain(
      String steps, String acts, String opened, String now, String causes) {
    GivenTable returns = given.table("returns", "");
    gate.sources("orders", "returns");
    given.rule("summary", "targetLag=1h");
    orders.then(steps);
    stored.acts(acts);
    if (opened != null) {
      returns.then("load " + opened);
      stored.open(opened);
    }

    assertThat(causes(now)).isEqualTo(causes);
  }

  @Test
  void aHeldGateDoesNotExcuseAViewThatItDoesNotRefresh() {
    orders.then("load 01:00");
    given.view("other", "overwrite 00:30").from("orders");
    given.rule("other", "targetLag=1h");
    stored.acts("hold 00:30");
    assertThat(causes("03:00")).isEqualTo("notRefreshed orders");

    gate.sources("other");
    assertThat(causes("03:00")).isEqualTo("notRefreshed orders");
  }
}
