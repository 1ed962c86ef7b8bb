package io.freshet.core.rules.staleness;

import static io.freshet.core.rules.Steps.at;
import static io.freshet.core.rules.Steps.atOrNull;
import static org.assertj.core.api.Assertions.assertThat;

import io.freshet.core.model.asset.AssetKind;
import io.freshet.core.model.asset.Follows;
import io.freshet.core.model.calendar.BusinessCalendar;
import io.freshet.core.model.calendar.Holidays;
import io.freshet.core.model.facts.Expectation;
import io.freshet.core.model.facts.Health;
import io.freshet.core.model.facts.Landed;
import io.freshet.core.model.facts.TableFacts;
import io.freshet.core.model.verdict.Status;
import io.freshet.core.model.verdict.Timeliness;
import io.freshet.core.rules.Given;
import java.time.DayOfWeek;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The section "Timeliness" of docs/concepts.md. A bare time is on Tuesday 3 March. */
class TimelinessRulesTest {
  private final Given given = new Given();

  private void assertTiming(String name, String now, Timeliness expected, String dueAt) {
    Timing timing = given.verdict(name, now).timing();
    assertThat(timing.timeliness()).isEqualTo(expected);
    assertThat(timing.dueAt()).isEqualTo(atOrNull(dueAt));
  }

  private void closeOnWeekends() {
    Set<DayOfWeek> open = EnumSet.range(DayOfWeek.MONDAY, DayOfWeek.FRIDAY);
    given.calendar =
        new BusinessCalendar(
            ZoneOffset.UTC, LocalTime.MIDNIGHT, false, open, Holidays.NONE, false, List.of());
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          # The log                         | Now      | Timeliness | Due at
          load 01:00                        | 03:00    | ON_TIME    | 03:00
          load 01:00                        | 03:00:01 | LATE       | 03:00
          load 01:00, load 02:30            | 04:00    | ON_TIME    | 04:30
          load 01:00, delete 02:30          | 04:00    | ON_TIME    | 04:30
          load 01:00, optimize 02:30        | 04:00    | LATE       | 03:00
          # A load with no rows does not reset it.
          load 01:00, empty 02:30           | 04:00    | LATE       | 03:00
          load 01:00, load 02:30 rows=0     | 04:00    | LATE       | 03:00
          # A table that has never had rows is as old as its creation.
          create 01:00                      | 04:00    | LATE       | 03:00
          """)
  void maxAgeRunsFromTheLastDataChange(String log, String now, Timeliness expected, String due) {
    given.rule("orders", "maxAge=2h").table("orders", log);

    assertTiming("orders", now, expected, due);
  }

  @ParameterizedTest
  @CsvSource({"02:30, UNKNOWN,", "04:00, LATE, 03:00"})
  void maxAgeUsesABoundOnlyWhereThatSettlesIt(String now, Timeliness expected, String due) {
    given
        .rule("orders", "maxAge=2h")
        .table("orders", "load 00:30, optimize 02:00")
        .agedOut(2, "01:00");

    assertTiming("orders", now, expected, due);
  }

  @Test
  void maxAgeIsUnknownForAnAssetWithNoChangeOnRecord() {
    given.rule("kql.db.raw", "maxAge=2h");
    given.asset("kql.db.raw", AssetKind.TABLE, Follows.NOTHING).editCommits(List::clear);

    assertTiming("kql.db.raw", "06:00", Timeliness.UNKNOWN, null);
  }

  @ParameterizedTest
  @CsvSource({"load 03:00, ON_TIME, 05:00", "load 00:30, LATE, 03:00"})
  void aPlainViewIsAsOldAsTheSourceThatChangedLast(String log, Timeliness expected, String due) {
    given.table("orders", "load 01:00");
    given.table("returns", log);
    given.asset("dbx.main.both", AssetKind.VIEW, Follows.QUERY, "orders", "returns");
    given.rule("dbx.main.both", "maxAge=2h");

    assertTiming("dbx.main.both", "04:00", expected, due);

    given.get("returns").unread();
    assertTiming("dbx.main.both", "04:00", Timeliness.UNKNOWN, null);
  }

  @ParameterizedTest
  @CsvSource({
    "load 01:00, 09:00, ON_TIME,",
    "load 03:00, 04:00, ON_TIME, 04:00",
    "load 03:00, 04:00:01, LATE, 04:00",
    "load 03:00; load 03:50, 04:30, LATE, 04:00"
  })
  void targetLagRunsFromWhenAViewBecameStale(
      String source, String now, Timeliness expected, String due) {
    given.rule("*", "targetLag=1h").table("orders", source);
    given.view("summary", "overwrite 02:00").from("orders");

    assertTiming("summary", now, expected, due);
    assertTiming("orders", now, Timeliness.NO_RULE, null);
  }

  @Test
  void targetLagIsUnknownWhileASourceIs() {
    given.rule("summary", "targetLag=1h").table("orders", "").unread();
    given.view("summary", "overwrite 02:00").from("orders");

    assertTiming("summary", "06:00", Timeliness.UNKNOWN, null);
  }

  @Test
  void closedDaysDoNotCountTowardMaxAgeOrTargetLag() {
    closeOnWeekends();
    given.rule("orders", "maxAge=2h").table("orders", "load 02-27 23:00");
    given.rule("summary", "targetLag=3h").view("summary", "").from("orders");

    assertTiming("orders", "03-02 00:30", Timeliness.ON_TIME, "03-02 01:00");
    assertTiming("summary", "03-02 00:30", Timeliness.ON_TIME, "03-02 02:00");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          # The log                                  | Now         | Late from
          load 03-02 05:00                           | 06:00       |
          load 03-02 05:00                           | 06:00:01    | 06:00
          load 05:00                                 | 07:00       |
          empty 05:00                                | 07:00       |
          load 03-02 05:00, delete 05:00             | 07:00       | 06:00
          # It stays late until it has some data.
          load 02-27 05:00                           | 05:00       | 03-02 06:00
          load 06:30                                 | 07:00       |
          load 01:00                                 | 05:00       |
          # Friday's deadline stands through the weekend, and a closed day has none.
          load 02-26 05:00                           | 03-01 12:00 | 02-27 06:00
          load 02-27 05:00                           | 03-01 12:00 |
          # A load that is emptied again counts only if it lasted past its time.
          load 05:00, truncate 05:30                 | 07:00       | 06:00
          load 05:00, truncate 06:30                 | 07:00       |
          load 05:00, restore 06:30 to=0             | 07:00       | 06:00
          # Nothing was due on a day before the table was made.
          create 01:00                               | 05:00       |
          create 01:00                               | 07:00       | 06:00
          """)
  void dueByNeedsTheDaysLoad(String log, String now, String lateFrom) {
    closeOnWeekends();
    given.rule("orders", "dueBy=06:00").table("orders", log);

    assertTiming("orders", now, lateFrom == null ? Timeliness.ON_TIME : Timeliness.LATE, lateFrom);
  }

  @ParameterizedTest
  @CsvSource({"04:00, LATE", "05:15, ON_TIME", "05:45, LATE"})
  void aLoadThatIsEmptiedEarlyCountsIfAViewHadReadIt(String refresh, Timeliness expected) {
    given.rule("orders", "dueBy=06:00").table("orders", "load 05:00, truncate 05:30");
    given.view("summary", "overwrite " + refresh).from("orders");

    assertThat(given.verdict("orders", "07:00").timing().timeliness()).isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          # Landed until | Signalled | The commits at hand | Timeliness
                         | false     | optimize 05:40      | ON_TIME
          05:30          | false     | optimize 05:40      | LATE
          05:30          | true      | optimize 05:40      | ON_TIME
          05:30          | false     | load 05:40          | ON_TIME
          05:30          | false     | load 05:30          | LATE
          """)
  void aLandingThatAPassRecordedStandsInForCommitsThatAreNotAtHand(
      String until, boolean signalled, String atHand, Timeliness expected) {
    Landed landed = new Landed(at("05:00"), false, atOrNull(until), false);
    TableFacts.LandedSince recorded =
        new TableFacts.LandedSince(
            at("00:00"), "", List.of(landed), signalled ? List.of(at("05:00")) : List.of());
    given
        .rule("orders", "dueBy=06:00")
        .table("orders", "load 05:00, " + atHand)
        .editCommits(commits -> commits.remove(1))
        .edit(table -> table.withLandings(List.of(recorded)));

    assertThat(given.verdict("orders", "07:00").timing().timeliness()).isEqualTo(expected);
  }

  @Test
  void aReportedLoadWithNoRowsCounts() {
    given.rule("orders", "dueBy=06:00").table("orders", "").loadedNothing("05:00");

    assertTiming("orders", "07:00", Timeliness.ON_TIME, null);
  }

  @ParameterizedTest
  @CsvSource({"03-02 23:00, LATE", "02:00, UNKNOWN"})
  void dueByIsUnknownIfTheDaysLoadMayHaveAgedOut(String bound, Timeliness expected) {
    given
        .rule("*", "dueBy=06:00")
        .table("orders", "load 03-02 22:00, optimize 04:00")
        .agedOut(2, bound);
    given.view("summary", "overwrite 05:00").from("orders");

    assertThat(given.assess("07:00").verdicts().values())
        .extracting(verdict -> verdict.timing().timeliness())
        .containsExactly(expected, expected);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          # orders               | returns          | Refresh | What a late view lacks
          load 04:00             | load 04:30       | 05:00   |
          load 04:00             | load 05:30       | 05:00   | has not been refreshed
          # One table is enough, and only the first load of each that was in time is needed.
          load 04:00             | load 03-02 04:00 | 05:00   |
          load 04:00, load 05:30 | load 04:30       | 05:00   |
          load 04:00             | load 06:30       | 05:00   |
          # If none was in time, the view needs the loads that came later.
          load 06:30             | load 03-02 04:00 | 05:00   | has not been refreshed
          load 06:30             | load 03-02 04:00 | 06:45   |
          # A load with no rows leaves nothing to refresh.
          empty 04:00            | load 03-02 04:00 | 03-02 05:00 |
          empty 04:00            | load 06:30       | 03-02 05:00 |
          empty 04:00            | load 03-02 08:00 | 03-02 05:00 | has not been refreshed
          # Being fresh is not enough.
          load 03-02 04:00       | load 03-02 04:00 | 05:00   | nothing under it has landed
          """)
  void dueByNeedsAViewToHaveConsumedTheDaysLoads(
      String orders, String returns, String refresh, String lacks) {
    given.table("orders", orders);
    given.table("returns", returns);
    given
        .rule("summary", "dueBy=06:00")
        .view("summary", "overwrite " + refresh)
        .from("orders", "returns");

    Timing timing = given.verdict("summary", "07:00").timing();

    assertThat(timing.timeliness()).isEqualTo(lacks == null ? Timeliness.ON_TIME : Timeliness.LATE);
    if (lacks != null) {
      assertThat(timing.reason()).startsWith("It was due by 06:00 for 2026-03-03").contains(lacks);
    }
  }

  @ParameterizedTest
  @CsvSource({
    "'', 05:00, ON_TIME",
    "'', 03-02 05:00, LATE",
    "truncate 05:30, 05:00, LATE",
  })
  void aViewWithNoSourcesHasLandedOnceARefreshHasRun(String log, String ran, Timeliness expected) {
    given.rule("*", "dueBy=06:00").view("feed", log).ran(ran, ran + ":30");
    given.view("summary", "overwrite 05:45").from("feed");

    assertThat(given.assess("07:00").verdicts().values())
        .extracting(verdict -> verdict.timing().timeliness())
        .containsExactly(expected, expected);
  }

  @ParameterizedTest
  @CsvSource({"05:00, true", "03-02 05:00, false"})
  void aLateTableTellsOfALoadThatFailedThatDay(String failedAt, boolean told) {
    given.rule("orders", "dueBy=06:00").table("orders", "").loadFailed(failedAt);

    String reason = given.verdict("orders", "07:00").timing().reason();

    assertThat(reason).contains("has not landed");
    assertThat(reason.contains("reported as failed")).isEqualTo(told);
    assertThat(reason.contains("reported as failed at 05:00 UTC")).isEqualTo(told);
  }

  @ParameterizedTest
  @CsvSource({
    "maxAge=1h, 'since 02:00 UTC, and maxAge is 1h.'",
    "targetLag=90m, 'stale since 03:00 UTC, and targetLag is 1h 30m.'"
  })
  void theReasonNamesTheRuleThatIsBroken(String rule, String reason) {
    given.table("orders", "load 03:00");
    given.rule("summary", rule).view("summary", "overwrite 02:00").from("orders");

    assertThat(given.verdict("summary", "06:00").timing().reason()).endsWith(reason);
  }

  @ParameterizedTest
  @CsvSource({
    "load 03-02 05:00, false",
    "load 05:00, true",
    "load 05:00; truncate 05:30, true",
    "load 05:00; restore 05:30 to=0, false"
  })
  void aTableHasLandedTodayUnlessItsLoadWasRolledBack(String log, boolean landed) {
    given.table("orders", log);
    Assessment assessment = given.assess("06:00");

    assertThat(
            new Arrivals(assessment.facts(), assessment.lineage())
                .hasLandedSince("sales.orders", at("00:00")))
        .isEqualTo(landed);
  }

  @ParameterizedTest
  @CsvSource({
    "load 03-02 03:00, 03:29, NO_RULE,",
    "load 03-02 03:00, 03:30, AT_RISK, 06:00",
    "load 03-02 03:00, 06:00, AT_RISK, 06:00",
    "load 03-02 03:00, 06:01, NO_RULE,",
    "load 03:40, 04:00, NO_RULE,"
  })
  void aSourceIsAtRiskFromWellPastItsUsualTimeUntilItsDeadline(
      String log, String now, Timeliness expected, String due) {
    given.table("orders", log);
    given.expectations.put(
        "sales.orders",
        List.of(
            new Expectation("too little history", at("00:00"), at("05:00"), null, null),
            new Expectation("learned", at("00:00"), at("06:00"), at("03:00"), at("03:30"))));

    assertTiming("orders", now, expected, due);
  }

  @ParameterizedTest
  @CsvSource({
    "maxAge=1h targetLag=9h, LATE, 03:00",
    "maxAge=9h targetLag=1h, LATE, 04:00",
    "maxAge=1h targetLag=1h, LATE, 03:00",
    "maxAge=9h targetLag=5h, ON_TIME, 08:00",
    "owner=ana, NO_RULE,"
  })
  void ofSeveralChecksTheWorstStandsAndThenTheOneThatIsDueFirst(
      String rule, Timeliness expected, String due) {
    given.table("orders", "load 03:00");
    given.rule("summary", rule + " owner=ana").view("summary", "overwrite 02:00").from("orders");

    assertTiming("summary", "06:00", expected, due);
    assertThat(given.verdict("summary", "06:00").timing().owner()).isEqualTo("ana");
  }

  @Test
  void aRuleIsUnknownWhileTheLogIs() {
    given.rule("orders", "maxAge=1h").table("orders", "load 01:00").broken("Commit 2 is corrupt.");

    assertTiming("orders", "06:00", Timeliness.UNKNOWN, null);
  }

  @ParameterizedTest
  @CsvSource({"02:55, false", "03:00, true", "03:05, true"})
  void aTableIsSurelyLateOnlyIfItWasReadAfterItFellDue(String checkedAt, boolean sure) {
    given.rule("orders", "maxAge=2h").table("orders", "load 01:00");
    given.scans.put("sales", Given.checkedAt(at(checkedAt)));

    assertThat(given.verdict("orders", "03:05").isSurelyLate()).isEqualTo(sure);
  }

  /** See "Assets and verdicts" in docs/eventhouse.md. */
  @ParameterizedTest
  @CsvSource({
    "03:00, , owner=ana, LATE, 03:00",
    ", 03:00, owner=ana, NO_RULE,",
    ", 03:00, targetLag=1h, LATE, 04:00",
    ", 05:30, targetLag=1h, ON_TIME,",
    ", , targetLag=1h, ON_TIME,"
  })
  void anEventhouseViewThatLagsIsLateAndNotStale(
      String unhealthySince, String behindSince, String rule, Timeliness expected, String due) {
    Health.Trouble unhealthy =
        unhealthySince == null
            ? null
            : new Health.Trouble(at(unhealthySince), "it was unhealthy", "");
    given.table("orders", "load 03:00");
    given
        .rule("kql.db.totals", rule)
        .asset("kql.db.totals", AssetKind.MATERIALIZED_VIEW, Follows.QUERY, "orders")
        .health(new Health(null, List.of(), unhealthy, atOrNull(behindSince), null));

    assertTiming("kql.db.totals", "06:00", expected, due);
    assertThat(given.verdict("kql.db.totals", "06:00").status()).isEqualTo(Status.FRESH);
  }
}
