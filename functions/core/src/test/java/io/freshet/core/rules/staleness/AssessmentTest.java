package io.freshet.core.rules.staleness;

import static io.freshet.core.rules.Given.ids;
import static io.freshet.core.rules.Steps.at;
import static io.freshet.core.rules.Steps.atOrNull;
import static io.freshet.core.rules.Steps.span;
import static org.assertj.core.api.Assertions.assertThat;

import io.freshet.core.model.asset.AssetKind;
import io.freshet.core.model.asset.Follows;
import io.freshet.core.model.facts.FabricLakeInfo;
import io.freshet.core.model.facts.ScanStatus;
import io.freshet.core.model.facts.TableFacts;
import io.freshet.core.model.verdict.PastVerdict;
import io.freshet.core.model.verdict.Status;
import io.freshet.core.model.verdict.Summary;
import io.freshet.core.model.verdict.Timeliness;
import io.freshet.core.rules.Given;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What an assessment says of the lakes as a whole, and the sentences of single verdicts. */
class AssessmentTest {
  private final Given given = new Given();

  private Assessment assess() {
    return given.assess("06:00");
  }

  private void addAFreshView() {
    given.table("orders", "load 01:00");
    given.view("summary", "overwrite 02:00").from("orders");
  }

  @Test
  void theSummaryCountsEachStatusAndTheLateAssets() {
    addAFreshView();
    given.view("old", "").from("orders");
    given.table("unread", "").unread();
    given.rule("orders", "maxAge=1h");

    assertThat(assess().summary()).isEqualTo(new Summary(4, 2, 1, 1, 1));
    assertThat(assess().unknowns()).isEqualTo(1);
    assertThat(assess().warnings()).isEmpty();
  }

  @Test
  void aTablesFactsAndLogAreFoundByItsId() {
    given.table("orders", "load 01:00");

    assertThat(assess().log("sales.orders").orElseThrow().head().version()).isEqualTo(1);
    assertThat(assess().table("sales.returns")).isEmpty();
  }

  @Test
  void theHistoryKeepsAVerdictsStatusAndCauses() {
    given.table("orders", "load 03:00");
    given.view("summary", "overwrite 02:00").from("orders");
    Verdict verdict = given.verdict("summary", "06:00");

    assertThat(verdict.toHistory(at("06:00")))
        .isEqualTo(
            new PastVerdict(
                "sales.summary",
                at("06:00"),
                Status.STALE,
                Timeliness.NO_RULE,
                verdict.reason(),
                ids("orders"),
                at("03:00")));
  }

  @Test
  void findingNoTableOrNoViewGivesAWarning() {
    assertThat(assess().warnings()).singleElement().asString().contains("No Delta table");

    given.table("orders", "");
    assertThat(assess().warnings()).singleElement().asString().contains("No views were found");
    assertThat(assess().unknowns()).isZero();
  }

  @ParameterizedTest
  @CsvSource({
    "05:55, Storage is down., , The lake crm cannot be read. Storage is down.",
    ", , , The lake crm has not had its first pass yet.",
    "05:55, , A folder was refused., A folder was refused."
  })
  void aLakeWhoseTablesMayNotAllHaveBeenFoundCountsAsUnknown(
      String checkedAt, String problem, String skipped, String warning) {
    addAFreshView();
    given.lake("crm").rule("crm.*", "maxAge=1h");
    List<String> folders = Stream.ofNullable(skipped).toList();
    given.scans.put(
        "crm",
        new ScanStatus(
            atOrNull(checkedAt), null, span("1h"), 0, problem, null, folders, null, null));

    assertThat(assess().warnings()).containsExactly(warning);
    assertThat(assess().unknowns()).isEqualTo(1);
  }

  @ParameterizedTest
  @CsvSource({
    "sales.dbo.sys_dq_metrics, none, 1",
    "sales._mlv_system.sys_node_metrics, none, 1",
    "sales.dbo.sys_dq_metrics, of tables, 0",
    "sales.dbo.sys_dq_metrics, of files, 0",
    "crm.dbo.sys_dq_metrics, of tables, 1"
  })
  void aLakeWithFabricsSystemTablesAndNoKnownViewCountsAsUnknown(
      String systemTable, String view, int unknowns) {
    given.table(systemTable, "");
    given.table("orders", "");
    if (view.equals("of tables")) {
      given.view("summary", "").from("orders");
    } else if (view.equals("of files")) {
      given.table("summary", "").property(TableFacts.SOURCE_TYPE, TableFacts.FILES_SOURCE);
    }

    assertThat(assess().unknowns()).isEqualTo(unknowns);
    assertThat(assess().warnings())
        .filteredOn(warning -> warning.contains("their lineage is unknown"))
        .hasSize(unknowns);
  }

  @Test
  void aFailureOfFabricsApiIsOnlyAWarningAndOnlyForALakehouse() {
    addAFreshView();
    given.fabricInfo.put("sales", FabricLakeInfo.NONE.withProblem("Fabric is down."));
    assertThat(assess().warnings()).isEmpty();

    given.lakehouse("sales");
    assertThat(assess().warnings()).singleElement().asString().contains("sales", "Fabric is down.");
    assertThat(assess().unknowns()).isZero();
  }

  @ParameterizedTest
  @CsvSource({"sales.ord*, 0", "sales.returns, 1", "sales.sys_*, 1", "sales.sys_dq_metrics, 0"})
  void aRuleThatMatchesNothingGivesAWarning(String pattern, int warnings) {
    addAFreshView();
    given.rule(pattern, "maxAge=1h").table("sys_dq_metrics", "");

    assertThat(assess().warnings())
        .hasSize(warnings)
        .allSatisfy(warning -> assertThat(warning).contains(pattern, "matches nothing"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          orders       | Its data last changed at 03:00 UTC.
          blank        | No data has been written to it.
          aged         | no later than 00:30 UTC
          jobs.ran     | It last succeeded at 01:00 UTC.
          jobs.idle    | No run of it is known
          fresh        | since its refresh at 05:00 UTC
          dbx.plain    | sees its sources as they are
          kql.target   | Its data last changed at 01:00 UTC.
          stale        | orders changed at 03:00 UTC (WRITE, version 1): refresh this view.
          twice        | orders changed at 03:00 UTC (WRITE, version 1), and 1 more source after it
          above        | stale is stale: orders changed
          above_both   | stale and twice are stale
          recreated    | blank was created at 04:00 UTC
          replaced     | swapped was replaced by another table at 04:00 UTC
          emptied      | was emptied (TRUNCATE, version 1) at 04:00 UTC. Refresh this view in full.
          over_emptied | emptied is stale: emptied was emptied
          blocked      | sales.unread, which is unknown. Its log has not been read
          blocked_both | crm.accounts and sales.unread, which are unknown.
          unsure       | The last change to aged has aged out of its log
          """)
  void theReasonNamesTheCauseAndItsTime(String name, String reason) {
    given.table("orders", "load 03:00");
    given.table("blank", "create 04:00");
    given.table("aged", "load 00:20, optimize 01:00").agedOut(2, "00:30");
    given.table("swapped", "").swappedAt("04:00");
    given.table("unread", "").unread();
    given.asset("jobs.ran", AssetKind.JOB, Follows.NOTHING).then("load 01:00");
    given.asset("jobs.idle", AssetKind.JOB, Follows.NOTHING);
    given.asset("dbx.plain", AssetKind.VIEW, Follows.QUERY, "orders");
    given.asset("kql.target", AssetKind.TABLE, Follows.INGESTION, "orders").then("load 01:00");
    given.view("fresh", "load 05:00").from("orders");
    given.view("stale", "").from("orders");
    given.view("twice", "").from("blank", "orders");
    given.view("above", "").from("stale");
    given.view("above_both", "").from("stale", "twice");
    given.view("recreated", "").from("blank");
    given.view("replaced", "").from("swapped");
    given.view("emptied", "truncate 04:00");
    given.view("over_emptied", "load 05:00").from("emptied");
    given.view("blocked", "").from("unread");
    given.view("blocked_both", "").from("unread", "crm.accounts");
    given.view("unsure", "").from("aged");

    assertThat(given.verdict(name, "06:00").reason()).contains(reason);
  }
}
