package io.freshet.core.rules.staleness;

import static io.freshet.core.rules.Given.id;
import static io.freshet.core.rules.Given.ids;
import static io.freshet.core.rules.Given.idsIn;
import static io.freshet.core.rules.Steps.at;
import static io.freshet.core.rules.Steps.atOrNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.freshet.core.model.asset.AssetKind;
import io.freshet.core.model.asset.Follows;
import io.freshet.core.model.facts.Health;
import io.freshet.core.model.facts.TableFacts;
import io.freshet.core.model.verdict.Status;
import io.freshet.core.rules.Given;
import io.freshet.core.rules.GivenTable;
import io.freshet.core.rules.Steps;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The section "Status" of docs/concepts.md. */
class StalenessRulesTest {
  private final Given given = new Given();

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          # The source's log          | The view's log                       | Stale since
          load 01:00                  | overwrite 02:00                      |
          load 02:00                  | overwrite 02:00                      |
          load 02:00:01               | overwrite 02:00                      | 02:00:01
          load 01:00, load 03:00      | overwrite 02:00                      | 03:00
          load 03:00, load 04:00      | overwrite 02:00                      | 03:00
          # A change is a data commit, or the table being created.
          delete 03:00                | overwrite 02:00                      | 03:00
          create 03:00                | overwrite 02:00                      | 03:00
          optimize 03:00              | overwrite 02:00                      |
          empty 03:00                 | overwrite 02:00                      |
          # A refresh is a data commit or an empty write, with four exceptions.
          load 01:00                  | merge 02:00                          |
          load 01:00                  | empty 02:00                          |
          load 01:00                  | optimize 02:00                       | 01:00
          load 01:00                  | delete 02:00                         | 01:00
          load 01:00                  | update 02:00                         | 01:00
          # A refresh began at its commit's time less its duration.
          load 01:55                  | merge 02:00 took=10m                 | 01:55
          load 01:50                  | merge 02:00 took=10m                 |
          # An emptied view is stale until it is written to.
          load 01:00                  | overwrite 02:00, truncate 03:00      | 03:00
          load 01:00                  | truncate 02:00, truncate 03:00       | 01:00
          load 01:00                  | load 02:00, truncate 03:00, load 04:00     |
          load 01:00                  | load 02:00, truncate 03:00, empty 04:00    |
          load 01:00                  | load 02:00, truncate 03:00, update 04:00   |
          load 01:00                  | load 02:00, truncate 03:00, optimize 04:00 | 03:00
          # A RESTORE takes a view back to what it had consumed at that version.
          load 01:00, load 03:00      | load 02:00, load 04:00, restore 05:00 to=1 | 03:00
          load 01:00                  | load 02:00, load 04:00, restore 05:00 to=1 |
          load 01:00                  | load 02:00, truncate 04:00, restore 05:00 to=1 |
          """)
  void aViewIsStaleFromTheOldestChangeThatItHasNotConsumed(
      String source, String view, String since) {
    given.table("orders", source);
    given.view("summary", view).from("orders");

    Assessment assessment = given.assess("06:00");
    Verdict verdict = assessment.verdict("sales.summary");

    assertThat(verdict.status()).isEqualTo(since == null ? Status.FRESH : Status.STALE);
    assertThat(verdict.staleSince()).isEqualTo(atOrNull(since));
    assertThat(assessment.verdict("sales.orders").status()).isEqualTo(Status.FRESH);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          # orders   | returns    | middle | top   | top is  | Root causes    | Blocked by
          load 01:00 | load 01:00 | 02:00  | 03:00 | FRESH   |                |
          load 04:00 | load 01:00 | 02:00  | 03:00 | STALE   | orders         |
          load 04:00 | load 01:00 | 02:00  | 05:00 | STALE   | orders         |
          load 01:00 | load 01:00 | 04:00  | 03:00 | STALE   | middle         |
          load 04:00 | load 05:00 | 02:00  | 03:00 | STALE   | orders returns |
                     | load 01:00 | 02:00  | 03:00 | UNKNOWN |                | orders
                     |            | 02:00  | 03:00 | UNKNOWN |                | orders returns
                     | load 05:00 | 02:00  | 03:00 | STALE   | returns        | orders
          """)
  void staleAndUnknownSourcesPassUpAChainAndStaleComesFirst(
      String orders,
      String returns,
      String middle,
      String top,
      Status status,
      String rootCauses,
      String blockedBy) {
    tableOrUnread("orders", orders);
    tableOrUnread("returns", returns);
    given.view("middle", "overwrite " + middle).from("orders");
    given.view("top", "overwrite " + top).from("middle", "returns");

    Verdict verdict = given.verdict("top", "06:00");

    assertThat(verdict.status()).isEqualTo(status);
    assertThat(verdict.rootCauses()).containsExactlyElementsOf(idsIn(rootCauses));
    assertThat(verdict.blockedBy()).containsExactlyElementsOf(idsIn(blockedBy));
  }

  private void tableOrUnread(String name, String steps) {
    if (steps == null) {
      given.table(name, "").unread();
    } else {
      given.table(name, steps);
    }
  }

  @Test
  void aViewWhoseOwnLogIsUnknownIsNotCalledStale() {
    given.table("orders", "load 03:00");
    given.view("summary", "overwrite 02:00").from("orders").broken("Commit 2 is corrupt.");

    Verdict verdict = given.verdict("summary", "06:00");

    assertThat(verdict.status()).isEqualTo(Status.UNKNOWN);
    assertThat(verdict.reason()).isEqualTo("Commit 2 is corrupt.");
    assertThat(verdict.blockedBy()).containsExactly("sales.summary");
  }

  @ParameterizedTest
  @CsvSource({"1, sales.v0:", "2, 'sales.v0, sales.v1:'", "50, sales.v9:", "53, and 3 more:"})
  void everyViewOfACycleIsUnknownAndUpToFiftyAreNamed(int size, String named) {
    for (int i = 0; i < size; i++) {
      given.view("v" + i, "").from("v" + (i + 1) % size);
    }

    assertThat(given.assess("06:00").verdicts().values())
        .hasSize(size)
        .allSatisfy(
            verdict -> {
              assertThat(verdict.status()).isEqualTo(Status.UNKNOWN);
              assertThat(verdict.reason()).contains("cycle", named);
            });
  }

  @Test
  void aSourceInNoLakeMakesItsViewUnknown() {
    given.view("summary", "overwrite 02:00").from("crm.accounts");

    Verdict verdict = given.verdict("summary", "06:00");

    assertThat(verdict.status()).isEqualTo(Status.UNKNOWN);
    assertThat(verdict.blockedBy()).containsExactly("crm.accounts");
    assertThat(verdict.reason()).contains("add its lake to the config");
  }

  @ParameterizedTest
  @CsvSource({"01:30, FRESH", "02:00, FRESH", "03:00, STALE"})
  void aTableThatIsRenamedIntoPlaceHasChanged(String swappedAt, Status status) {
    given.table("orders", "load 01:00").swappedAt(swappedAt);
    given.view("summary", "overwrite 02:00").from("orders");

    assertThat(given.verdict("summary", "06:00").status()).isEqualTo(status);
  }

  @Test
  void aChangeThatWasFoundFurtherBackInTheLogDatesTheStaleness() {
    TableFacts.Landmark older =
        new TableFacts.Landmark(at("02:00"), Steps.commit(1, "load 02:30"), true);
    given
        .table("orders", "load 02:30, load 05:00")
        .editCommits(commits -> commits.remove(1))
        .edit(table -> table.withLandmarks(List.of(older)));
    given.view("summary", "overwrite 02:00").from("orders");

    assertThat(given.verdict("summary", "06:00").staleSince()).isEqualTo(at("02:30"));
  }

  @ParameterizedTest
  @CsvSource({"01:00, FRESH", "02:00, FRESH", "03:00, UNKNOWN"})
  void aChangeThatHasAgedOutCountsWhereItsBoundSettlesTheVerdict(String bound, Status status) {
    given.table("orders", "load 00:30, optimize 04:00").agedOut(2, bound);
    given.view("summary", "overwrite 02:00").from("orders");

    Verdict verdict = given.verdict("summary", "06:00");

    assertThat(verdict.status()).isEqualTo(status);
    assertThat(verdict.blockedBy())
        .isEqualTo(status == Status.FRESH ? Set.of() : Set.of(id("summary")));
  }

  @ParameterizedTest
  @CsvSource({"02:00, UNKNOWN", "03:00, UNKNOWN", "03:01, STALE"})
  void aRefreshThatHasAgedOutCountsWhereItsBoundSettlesTheVerdict(String load, Status status) {
    given.table("orders", "load " + load);
    given.view("summary", "overwrite 02:30, optimize 04:00").from("orders").agedOut(2, "03:00");

    assertThat(given.verdict("summary", "06:00").status()).isEqualTo(status);
  }

  @Test
  void aPlainViewPassesItsSourcesChangesOnAndIsNeverStaleItself() {
    given.table("orders", "load 03:00");
    given.asset("dbx.main.latest", AssetKind.VIEW, Follows.QUERY, "orders");
    given.view("summary", "overwrite 02:00").from("dbx.main.latest");

    Assessment assessment = given.assess("06:00");
    Verdict summary = assessment.verdict("sales.summary");

    assertThat(assessment.verdict("dbx.main.latest").status()).isEqualTo(Status.FRESH);
    assertThat(summary.rootCauses()).containsExactly("sales.orders");
    assertThat(assessment.isStaleEdge("dbx.main.latest", summary)).isTrue();
  }

  @ParameterizedTest
  @CsvSource({", FRESH,", "03:00, STALE, 03:00"})
  void anUpdatePolicysTargetIsStaleOnlyAfterAFailure(String failedAt, Status status, String since) {
    given.table("orders", "load 05:00");
    GivenTable target = given.asset("kql.db.clean", AssetKind.TABLE, Follows.INGESTION, "orders");
    given.asset("kql.db.recent", AssetKind.FUNCTION, Follows.QUERY, "kql.db.clean");
    if (failedAt != null) {
      target.health(failure(failedAt));
    }

    for (String id : List.of("kql.db.clean", "kql.db.recent")) {
      assertThat(given.verdict(id, "06:00").status()).isEqualTo(status);
      assertThat(given.verdict(id, "06:00").staleSince()).isEqualTo(atOrNull(since));
    }
  }

  @ParameterizedTest
  @CsvSource({"02:00, STALE", "04:00, FRESH"})
  void aFailedPolicyStaysUntilARefreshThatStartedLaterIsReported(String start, Status status) {
    given.table("orders", "load 01:00");
    given
        .asset("kql.db.clean", AssetKind.TABLE, Follows.INGESTION, "orders")
        .health(failure("03:00"))
        .ran(start, "05:00");

    assertThat(given.verdict("kql.db.clean", "06:00").status()).isEqualTo(status);
  }

  private static Health failure(String time) {
    Health.Trouble trouble = new Health.Trouble(at(time), "its policy failed", "Backfill it.");
    return new Health(null, List.of(trouble), null, null, null);
  }

  @ParameterizedTest
  @CsvSource({"changed, true", "behind, true", "quiet, false"})
  void anEdgeIsStaleIfItsSourceIsStaleOrHasAnUnconsumedChange(String source, boolean stale) {
    given.table("changed", "load 04:00");
    given.table("quiet", "load 01:00");
    given.view("behind", "overwrite 02:00").from("changed");
    given.view("top", "overwrite 03:00").from("changed", "quiet", "behind");

    Assessment assessment = given.assess("06:00");

    assertThat(assessment.isStaleEdge(id(source), assessment.verdict("sales.top")))
        .isEqualTo(stale);
  }

  @Test
  void staleViewsAreRefreshedInWavesWithSourcesFirst() {
    given.table("orders", "load 05:00");
    given.view("b", "overwrite 02:00").from("orders");
    given.view("a", "overwrite 02:00").from("orders");
    given.view("done", "overwrite 05:30").from("orders");
    given.asset("dbx.main.plain", AssetKind.VIEW, Follows.QUERY, "a");
    given.view("middle", "overwrite 03:00").from("dbx.main.plain", "done");
    given.view("last", "overwrite 04:00").from("middle", "b");
    given
        .asset("kql.db.clean", AssetKind.TABLE, Follows.INGESTION, "orders")
        .health(failure("03:00"));

    assertThat(RefreshSequence.of(given.assess("06:00")))
        .extracting(
            step -> step.view().id(), RefreshSequence.Step::wave, RefreshSequence.Step::after)
        .containsExactly(
            tuple("kql.db.clean", 1, ids()),
            tuple("sales.a", 1, ids()),
            tuple("sales.b", 1, ids()),
            tuple("sales.middle", 2, ids("a")),
            tuple("sales.last", 3, ids("middle", "b")));
  }
}
