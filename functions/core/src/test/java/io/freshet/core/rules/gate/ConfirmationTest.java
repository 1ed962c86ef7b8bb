package io.freshet.core.rules.gate;

import static io.freshet.core.rules.Brief.clock;
import static io.freshet.core.rules.Brief.names;
import static io.freshet.core.rules.Steps.at;
import static java.util.Objects.requireNonNullElse;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.freshet.core.model.asset.AssetKind;
import io.freshet.core.model.asset.Follows;
import io.freshet.core.model.common.Words;
import io.freshet.core.model.config.GateConfig;
import io.freshet.core.model.gate.Marker;
import io.freshet.core.model.gate.RefreshProgress;
import io.freshet.core.rules.Given;
import io.freshet.core.rules.GivenGate;
import io.freshet.core.rules.GivenTable;
import io.freshet.core.rules.StoredGate;
import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The section "Confirming" of docs/gates.md. The view summary reads the table orders. */
class ConfirmationTest {
  private final Given given = new Given();
  private final GivenTable orders = given.table("orders", "load 03-02 01:00");
  private final GivenTable summary = given.view("summary", "overwrite 03-02 02:00").from("orders");
  private final GivenGate gate = given.gate("morning").sources("orders").views("summary");
  private final StoredGate stored = new StoredGate(given, "morning");

  private void openOnALoad() {
    orders.then("load 01:00");
    stored.open("01:00");
  }

  private void then(@Nullable String ofOrders, @Nullable String ofSummary) {
    orders.then(requireNonNullElse(ofOrders, ""));
    summary.then(requireNonNullElse(ofSummary, ""));
  }

  private boolean isConfirmed(String now) {
    return stored.status(now).state() == GateStatus.State.CONFIRMED;
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
                     |                                     | false
                     | overwrite 02:00                     | true
                     | overwrite 01:05 took=10m            | false
                     | optimize 02:00                      | false
          load 03:00 | overwrite 02:00                     | true
                     | overwrite 02:00, restore 03:00 to=1 | false
                     | overwrite 02:00, truncate 03:00     | false
          """)
  void aViewHasFollowedOnceItHasConsumedTheSignalledCommit(
      String ofOrders, String ofSummary, boolean confirmed) {
    openOnALoad();
    then(ofOrders, ofSummary);

    assertThat(stored.status("06:00").reason())
        .isEqualTo(
            confirmed
                ? "The views have consumed the commits in the marker."
                : "Opened at 01:00 UTC. Still to refresh: sales.summary.");
  }

  @Test
  void theLoadMustPassThroughTheViewsBetweenInOrder() {
    GivenTable report = given.view("report", "overwrite 01:30").from("summary");
    gate.views("summary", "report");
    openOnALoad();
    summary.then("overwrite 02:00");
    assertThat(names(stored.status("06:00").viewsBehind())).isEqualTo("report");

    report.then("overwrite 02:30");
    assertThat(isConfirmed("06:00")).isTrue();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
                           |                       | true
          load 03-02 23:00 |                       | false
          load 03-02 23:00 | overwrite 03-02 23:30 | true
          load 03:00       |                       | true
          """)
  void afterAnEmptyLoadAViewNeedsOnlyWhatItsTablesHeld(
      String ofOrders, String ofSummary, boolean confirmed) {
    orders.loadedNothing("01:00");
    stored.open("01:00");
    then(ofOrders, ofSummary);

    assertThat(isConfirmed("06:00")).isEqualTo(confirmed);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
                     |                 | false
                     | overwrite 00:59 | false
                     | overwrite 01:00 | true
          load 03:00 | overwrite 02:00 | true
          """)
  void behindAControlTableAViewMustBeRefreshedAfterReadyAt(
      String ofOrders, String ofSummary, boolean confirmed) {
    given.table("control", "load 01:00");
    gate.sources("control");
    stored.open("01:00");
    then(ofOrders, ofSummary);

    assertThat(isConfirmed("06:00")).isEqualTo(confirmed);
  }

  @Test
  void aSourceThatTheRulesWaivedAsksForNoRefreshButOneThatAForceWaivedDoes() {
    given.table("control", "load 01:00");
    gate.sources("control", "orders").optional("orders", "02:00");
    assertThat(stored.open("02:00").status("06:00").viewsBehind()).isEmpty();

    stored.acts("force 01:30").open("01:30");
    assertThat(names(stored.status("06:00").viewsBehind())).isEqualTo("summary");
  }

  @Test
  void aQueryHasNoRefreshToWaitForButAViewWithNoLineageDoes() {
    given.asset("dbx.rates", AssetKind.TABLE, Follows.NOTHING);
    given.asset("dbx.query", AssetKind.VIEW, Follows.QUERY, "dbx.rates");
    GivenTable built = given.table("built", "");
    gate.views("dbx.query", "built");
    openOnALoad();
    assertThat(names(stored.status("06:00").viewsBehind())).isEqualTo("built");

    built.then("overwrite 02:00");
    assertThat(isConfirmed("06:00")).isTrue();

    built.then("truncate 03:00");
    assertThat(isConfirmed("06:00")).isFalse();
  }

  @ParameterizedTest
  @ValueSource(strings = {"orders", "summary"})
  void nothingIsConfirmedWhileASourceOrAViewIsUnknown(String broken) {
    openOnALoad();
    summary.then("overwrite 02:00");
    given.get(broken).broken("Its log is corrupt.");

    assertThat(isConfirmed("06:00")).isFalse();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          orders      | summary gone
          orders gone | summary
          orders      |
          """)
  void norWhileOneCannotBeFoundOrTheGateHasNoViews(String sources, String views) {
    openOnALoad();
    summary.then("overwrite 02:00");
    gate.sources = Given.idsIn(sources);
    gate.views = Given.idsIn(views);

    assertThat(isConfirmed("06:00")).isFalse();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          load 04:00                     |                          | 02:30
          truncate 04:00                 |                          | 02:30
                                         | restore 04:00 to=1       |
                                         | restore 02:15 to=2       | 02:30
                                         | restore 03-04 01:00 to=1 | 02:30
          restore 04:00 to=2             |                          | 02:30
          restore 04:00 to=1             |                          |
          restore 04:00 to=1, load 05:00 |                          |
          """)
  void onlyARestoreInTheWindowTakesAConfirmationBack(
      String ofOrders, String ofSummary, String confirmedAt) {
    openOnALoad();
    summary.then("overwrite 02:00");
    stored.confirmed("02:30");
    then(ofOrders, ofSummary);

    assertThat(clock(stored.status("03-04 06:00").confirmation().confirmedAt()))
        .isEqualTo(confirmedAt);
    assertThat(isConfirmed("03-04 06:00")).isEqualTo(confirmedAt != null);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          restore 03:00 to=1                             | overwrite 02:00 | READY     | rolled back at 03:00 UTC (RESTORE, version 3)
          truncate 03:00                                 |                 | READY     | removed at 03:00 UTC (TRUNCATE, version 3)
          truncate 03:00                                 | overwrite 04:00 | READY     | removed at 03:00 UTC (TRUNCATE, version 3)
          truncate 03:00                                 | overwrite 02:00 | CONFIRMED |
          load 02:30, restore 03:00 to=2                 | overwrite 02:00 | CONFIRMED |
          truncate 03:00, load 04:00, truncate 05:00     | overwrite 02:00 | CONFIRMED |
          truncate 03:00, load 04:00                     | overwrite 03:30 | READY     |
          truncate 03:00, load 04:00                     | overwrite 04:30 | CONFIRMED |
          truncate 03:00, load 04:00, truncate 05:00     | overwrite 04:30 | CONFIRMED |
          restore 03:00 to=1, load 04:00, truncate 05:00 | overwrite 02:00 | READY     | removed at 05:00 UTC (TRUNCATE, version 5)
          """)
  void aLoadIsUndoneByARestoreOrByGoingUnread(
      String ofOrders, String ofSummary, GateStatus.State state, String how) {
    openOnALoad();
    then(ofOrders, ofSummary);
    GateStatus status = stored.status("06:00");

    assertThat(status.state()).isEqualTo(state);
    assertThat(status.surelyUndone()).hasSize(how == null ? 0 : 1);
    if (how != null) {
      assertThat(status.reason())
          .endsWith(" The load of sales.orders was then " + how + ", and has not landed again.");
    }
  }

  @Test
  void aLossBeforeTheSignalledLoadUndoesNothing() {
    orders.then("load 00:10, truncate 00:20");
    openOnALoad();

    assertThat(stored.status("06:00").confirmation().landedAgainAt()).isNull();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          02:00 | 0
          00:30 | 1
          04:00 | 1
          """)
  void aConfirmationWhileTheRowsWereThereShowsThatTheyWereRead(String confirmedAt, int undone) {
    openOnALoad();
    orders.then("truncate 03:00");

    assertThat(stored.confirmed(confirmedAt).status("06:00").surelyUndone()).hasSize(undone);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
                | truncate 03:00     | 0
                | restore 03:00 to=1 | 1
          built | truncate 03:00     | 1
          other | truncate 03:00     | 0
          """)
  void aClearedTableIsMissedOnlyByAViewOfTheGateThatMayReadIt(
      String views, String ofOrders, int undone) {
    given.table("built", "");
    given.view("other", "").from("built");
    gate.views = Given.idsIn(views);
    openOnALoad();
    orders.then(ofOrders);

    assertThat(stored.status("06:00").surelyUndone()).hasSize(undone);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          03:29 | 03:29 | 0 | false
          03:29 | 03:30 | 0 | true
          03:30 | 03:30 | 1 | false
          """)
  void aViewThatReportsItsRunsGetsHalfAnHourToDoSo(
      String readAt, String now, int sure, boolean unverified) {
    summary.ran("03-02 01:50", "03-02 02:00");
    openOnALoad();
    orders.then("truncate 03:00");
    given.scans.put(Given.LAKE, Given.checkedAt(at(readAt)));

    assertThat(stored.status(now).surelyUndone()).hasSize(sure);
    assertThat(stored.status(now).isUnverified()).isEqualTo(unverified);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          truncate 03-04 00:00     | overwrite 03-04 01:00 | false
          truncate 03-04 00:30     | overwrite 02:00       | true
          restore 03-04 00:30 to=1 | overwrite 02:00       | false
          restore 03-04 00:30 to=2 | overwrite 02:00       | true
          load 03-04 00:30         | overwrite 03-04 01:00 | true
          truncate 03-04 07:00     | overwrite 03-04 01:00 | true
          """)
  void afterTheWindowALostLoadOnlyKeepsTheDayFromBeingConfirmed(
      String ofOrders, String ofSummary, boolean confirmed) {
    openOnALoad();
    then(ofOrders, ofSummary);

    assertThat(isConfirmed("03-04 06:00")).isEqualTo(confirmed);
    assertThat(stored.status("03-04 06:00").surelyUndone()).isEmpty();
  }

  @Test
  void aTableWhoseLakeWasRenamedNeedsARefreshAfterReadyAt() {
    gate.quietFor = Duration.ofHours(1);
    orders.then("load 01:00");
    stored.open("02:00");
    given.table("shop.orders", "load 03-02 01:00, load 01:00");
    gate.sources("shop.orders");
    summary.from("shop.orders").then("overwrite 01:30");
    assertThat(isConfirmed("06:00")).isFalse();

    summary.then("overwrite 02:30");
    assertThat(isConfirmed("06:00")).isTrue();

    given.get("shop.orders").then("restore 03:00 to=1");
    assertThat(stored.status("06:00").surelyUndone())
        .extracting(UndoneLoad::source)
        .containsExactly("shop.orders");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          load 03:00                               | updated | 3
          delete 03:00, optimize 03:30, load 05:00 | updated | 3
          truncate 03:00                           | waived  |
          """)
  void aResignalNamesTheNewestChangeAndTheViewsMustFollowAnew(
      String ofOrders, String state, Long version) {
    given.table("returns", "delete 00:30");
    gate.sources("orders", "returns").require = GateConfig.Require.ANY;
    openOnALoad();
    then(ofOrders, version == null ? null : "overwrite 02:00");

    stored.resignal("04:00");

    assertThat(stored.days.get(StoredGate.TUESDAY).signalledSources())
        .extracting(source -> Words.wire(source.state()), Marker.Source::version)
        .containsExactly(tuple(state, version), tuple("waived", null));
    assertThat(isConfirmed("06:00")).isFalse();
    summary.then("overwrite 04:30");
    assertThat(isConfirmed("06:00")).isEqualTo(version != null);
  }

  @Test
  void aResignalAcceptsTheEarlierLoadsThatARestoreLeft() {
    orders.then("load 00:30");
    gate.quietFor = Duration.ofHours(1);
    orders.then("load 01:00");
    stored.open("02:00");
    orders.then("restore 03:00 to=2");
    assertThat(stored.status("04:00").surelyUndone())
        .extracting(UndoneLoad::stillLanded)
        .containsExactly(true);

    stored.resignal("04:00");
    summary.then("overwrite 04:30");
    assertThat(isConfirmed("06:00")).isTrue();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
                                     | 02:00
          truncate 01:30             |
          truncate 01:30, load 04:00 | 05:00
          """)
  void confirmWithinRunsFromTheSignalOrFromALoadThatCameBack(String ofOrders, String confirmBy) {
    gate.confirmWithin("1h", 0);
    openOnALoad();
    then(ofOrders, null);

    assertThat(clock(stored.status("06:00").confirmBy().orElse(null))).isEqualTo(confirmBy);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          0 |       |           | 01:59 | false | false
          0 |       |           | 02:00 | true  | true
          1 |       |           | 09:00 | true  | false
          1 | 02:00 |           | 02:59 | false | false
          1 | 02:00 |           | 03:00 | true  | true
          2 |       | RUNNING   | 03:59 | true  | false
          2 |       | RUNNING   | 04:00 | true  | true
          2 |       | COMPLETED | 04:00 | true  | false
          """)
  void theSignalsRunOutAfterMaxResignalsOrTheirTime(
      int maxResignals,
      String repeatedAt,
      RefreshProgress.State refresh,
      String now,
      boolean overdue,
      boolean out) {
    gate.confirmWithin("1h", maxResignals);
    openOnALoad();
    Optional.ofNullable(repeatedAt).ifPresent(stored::repeat);
    Optional.ofNullable(refresh).ifPresent(state -> stored.refresh(state, null));

    assertThat(stored.status(now).isOverdue()).isEqualTo(overdue);
    assertThat(stored.status(now).isOutOfSignals()).isEqualTo(out);
    assertThat(stored.status(now).isUnverified()).isFalse();
  }

  @Test
  void theViewsLogsAreReadAgainOnceTheirTimeIsUp() {
    gate.confirmWithin("1h", 0);
    openOnALoad();
    given.scans.put(Given.LAKE, Given.checkedAt(at("01:59")));

    assertThat(stored.status("02:00").isUnverified()).isTrue();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          00:30 | Still to refresh: sales.summary.
          01:30 | Still to refresh: sales.summary. A refresh was reported as failed at 01:30 UTC.
          """)
  void aRefreshThatFailedAfterTheSignalIsNamed(String failedAt, String ending) {
    openOnALoad();
    summary.runFailed("00:20", failedAt);

    assertThat(stored.status("06:00").reason()).endsWith(ending);
  }
}
