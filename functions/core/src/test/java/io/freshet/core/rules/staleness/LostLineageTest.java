package io.freshet.core.rules.staleness;

import static io.freshet.core.rules.Steps.at;
import static io.freshet.core.rules.Steps.atOrNull;
import static org.assertj.core.api.Assertions.assertThat;

import io.freshet.core.model.facts.ReportedLineage;
import io.freshet.core.rules.Given;
import io.freshet.core.rules.GivenTable;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The section "Renaming or moving a lake" of docs/config.md. */
class LostLineageTest {
  private final Given given = new Given();

  private void reported(String reportedId, String idNow, String time, String... movedSources) {
    given.lineageReports.add(
        new ReportedLineage.Report(reportedId, idNow, atOrNull(time), Set.of(movedSources)));
  }

  private void assertWarning(boolean expected, String... parts) {
    Assessment assessment = given.assess("06:00");
    assertThat(assessment.blindSpots())
        .hasSize(expected ? 1 : 0)
        .allSatisfy(warning -> assertThat(warning).contains(parts));
  }

  @Test
  void aLakeAtAnotherAddressWarnsUntilTheViewsLineageIsFound() {
    GivenTable summary = given.table("summary", "");
    reported("sales.summary", null, "01:00");
    assertWarning(true, "The lake sales has another address", "sales.summary", "aliases");

    summary.from();
    assertWarning(false);
  }

  @Test
  void aViewThatIsNotAtTheNewAddressWarnsUntilAnyLineageIsReportedThere() {
    given.table("other", "");
    reported("sales.summary", null, "01:00");
    assertWarning(true, "sales.summary");

    reported("sales.other", "sales.other", null);
    assertWarning(false);
  }

  @ParameterizedTest
  @CsvSource({"false, true", "true, false"})
  void aViewWhoseSourcesLakeHasMovedWarnsUnlessTheConfigListsItsSources(
      boolean declared, boolean warns) {
    given.table("crm.accounts", "");
    given.table("summary", "");
    given.reportedSources.put("sales.summary", Given.jsonOf("crm.accounts"));
    reported("sales.summary", "sales.summary", "01:00", "crm");
    if (declared) {
      given.declare("summary", "crm.accounts");
    }

    assertWarning(warns, "The lake crm has another address", "sales.summary");
  }

  @ParameterizedTest
  @CsvSource({
    "old.dbo.summary, sales.dbo.summary, true",
    "old.dbo.summary, sales.DBO.Summary, true",
    "old.dbo.summary, sales.Shop.dbo.summary, true",
    "old.Shop.dbo.summary, sales.dbo.summary, true",
    "old.dbo.summary, sales.gold.summary, false",
    "old.dbo.summary, sales.dbo.orders, false"
  })
  void aLakeThatIsGoneWarnsOnlyIfAnotherHasPlainTablesNamedLikeItsViews(
      String view, String table, boolean warns) {
    given.table(table, "");
    given.view("crm.dbo.summary", "");
    reported(view, null, "01:00");

    assertWarning(warns, "The lake old is no longer in the config", view, "names in sales.");
  }

  @ParameterizedTest
  @CsvSource({"01:30, true", "02:30, false", ", true"})
  void thatWarningEndsOnceANamesakeIsReportedAfterTheLakeWasLastSeen(String time, boolean warns) {
    given.table("summary", "");
    given.table("crm.summary", "");
    given.scans.put("old", Given.checkedAt(at("02:00")));
    reported("old.summary", null, "01:00");
    reported("sales.summary", "sales.summary", time);

    assertWarning(warns, "old.summary");
  }
}
