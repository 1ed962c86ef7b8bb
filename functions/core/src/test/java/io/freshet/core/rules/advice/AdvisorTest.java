package io.freshet.core.rules.advice;

import static io.freshet.core.rules.Given.ids;
import static org.assertj.core.api.Assertions.assertThat;

import io.freshet.core.model.asset.AssetKind;
import io.freshet.core.model.asset.Follows;
import io.freshet.core.model.common.Words;
import io.freshet.core.model.config.LakeConfig;
import io.freshet.core.model.facts.PlatformRefreshes;
import io.freshet.core.model.facts.TableFacts;
import io.freshet.core.model.facts.Traits;
import io.freshet.core.model.lake.LakeAddress;
import io.freshet.core.rules.Given;
import io.freshet.core.rules.GivenTable;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The table of docs/advice.md. */
class AdvisorTest {
  private static final String SOURCE = "dbx.shop.raw.orders";
  private static final String VIEW = "dbx.shop.gold.totals";

  private final Given given = new Given();

  private List<Advice> advice() {
    return Advisor.on(given.assess("06:00"));
  }

  private void assertKinds(String expected) {
    assertThat(advice().stream().map(advice -> Words.wire(advice.kind())))
        .containsExactly(expected == null ? new String[0] : expected.split(" "));
  }

  private Advice onlyAdvice() {
    assertThat(advice()).hasSize(1);
    return advice().get(0);
  }

  private GivenTable databricksView(Traits source) {
    given.asset(SOURCE, AssetKind.TABLE, Follows.NOTHING).describe(PlatformRefreshes.NONE, source);
    return given.asset(VIEW, AssetKind.MATERIALIZED_VIEW, Follows.REFRESH, SOURCE);
  }

  private static Traits with(List<String> features) {
    return new Traits(features, false, List.of(), List.of());
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          # The source's log | Later loads | Change data feed | Advice
          load 01:00   | 0  | true  |
          load 01:00   | 0  | false | noChangeDataFeed
          delete 01:00 | 0  | false | noChangeDataFeed updatesOrDeletes
          merge 01:00  | 19 | true  | updatesOrDeletes
          merge 01:00  | 20 | true  |
          """)
  void aFabricViewsSourceNeedsAChangeDataFeedAndOnlyAppends(
      String log, int later, String feed, String expected) {
    given
        .table("orders", log)
        .then("load 02:00,".repeat(later))
        .property(Traits.CHANGE_DATA_FEED, feed);
    given.table("unused", "delete 01:00");
    given.view("summary", "overwrite 03:00").from("orders");

    assertKinds(expected);
    assertThat(advice()).allMatch(advice -> advice.views().equals(ids("summary")));
  }

  @Test
  void updatesAreAnsweredWithARefreshHintForEachView() {
    given.table("orders", "merge 01:00").property(Traits.CHANGE_DATA_FEED, "true");
    given.view("a", "").from("orders");
    given.view("b", "").from("orders");

    assertThat(onlyAdvice().reason()).contains("version 1 (MERGE)");
    assertThat(onlyAdvice().statement())
        .containsSubsequence("VIEW `a`", "REFRESH_HINT", "VIEW `b`", "REFRESH_HINT");
  }

  @Test
  void aSourceThatIsAViewGetsItsPropertyByBeingCreatedAgain() {
    given.view("middle", "overwrite 01:00");
    given.view("top", "").from("middle");

    assertThat(onlyAdvice().statement())
        .startsWith("CREATE OR REPLACE MATERIALIZED LAKE VIEW `middle` ")
        .contains("TBLPROPERTIES ('delta.enableChangeDataFeed' = 'true', <its other properties>)");
  }

  @ParameterizedTest
  @CsvSource({"summary, noChangeDataFeed", "other,"})
  void aViewThatOnlyTheConfigDeclaresIsFabricsIfRefreshJobsCoversIt(
      String covered, String expected) {
    given.lakehouse("sales", covered).declare("summary", "orders");
    given.table("orders", "");
    given.table("summary", "");

    assertKinds(expected);
  }

  @Test
  void aLostPropertyIsAdvisedOnceAndNotAlsoAsMissing() {
    given.table("orders", "").lost(Traits.ROW_TRACKING, Traits.CHANGE_DATA_FEED);
    given.view("summary", "").from("orders");

    assertKinds("lostProperty");
    assertThat(onlyAdvice().reason()).contains("without row tracking and change data feed");
    assertThat(onlyAdvice().statement())
        .isEqualTo(
            "ALTER TABLE `orders` SET TBLPROPERTIES ('delta.enableRowTracking' = 'true',"
                + " 'delta.enableChangeDataFeed' = 'true');");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          /lakes/x | Tables/dbo/orders                | `dbo`.`orders`
          /lakes/x | Shop.Lakehouse/Tables/dbo/orders | `Shop`.`dbo`.`orders`
          /lakes/x | Tables/a`; DROP                  | `a``; DROP`
          /lakes/x | raw/orders                       | delta.`/lakes/x/raw/orders`
          https://a.blob.core.windows.net/c/p | t     | delta.`abfss://c@a.dfs.core.windows.net/p/t`
          """)
  void aStatementNamesATableAsSparkDoes(String url, String path, String name) {
    given.lakes.put(
        "x",
        LakeConfig.named(
            "x", url.startsWith("/") ? LakeAddress.folder(url) : LakeAddress.parse(url)));
    given.tableAt("x", path, "");
    given.view("summary", "").from(TableFacts.unread("x", path).id());

    assertThat(onlyAdvice().statement()).startsWith("ALTER TABLE " + name + " SET ");
  }

  @ParameterizedTest
  @CsvSource({
    "delta.enableRowTracking, noRowTracking, most incremental refreshes need",
    "delta.enableDeletionVectors, noDeletionVectors, Databricks recommends",
    "delta.enableChangeDataFeed, noChangeDataFeed, Databricks recommends"
  })
  void aDatabricksViewsSourceNeedsThreeFeatures(String feature, String kind, String reason) {
    databricksView(with(Traits.FEATURES.stream().filter(on -> !on.equals(feature)).toList()));

    assertKinds(kind);
    assertThat(onlyAdvice().asset()).isEqualTo(SOURCE);
    assertThat(onlyAdvice().reason()).contains(reason);
    assertThat(onlyAdvice().statement())
        .isEqualTo(
            "ALTER TABLE `shop`.`raw`.`orders` SET TBLPROPERTIES ('" + feature + "' = 'true');");
  }

  @Test
  void theSourcesOfAStreamingTableNeedNone() {
    given.asset(SOURCE, AssetKind.TABLE, Follows.NOTHING);
    given.asset(VIEW, AssetKind.STREAMING_TABLE, Follows.REFRESH, SOURCE);

    assertKinds(null);
  }

  @Test
  void aTableThatIsAlsoInALakeIsJudgedByItsLogAndNamedByItsCatalog() {
    given.twin(SOURCE, "sales.orders");
    given.tableAt("sales", "orders", "").property(Traits.ROW_TRACKING, "true");
    given.asset(VIEW, AssetKind.MATERIALIZED_VIEW, Follows.REFRESH, SOURCE);

    assertKinds("noChangeDataFeed noDeletionVectors");
    assertThat(advice()).allMatch(advice -> advice.statement().contains("`shop`.`raw`.`orders`"));
  }

  @Test
  void aRowFilterAndEachMaskAreAdvisedAgainst() {
    databricksView(new Traits(Traits.FEATURES, true, List.of("iban", "email"), List.of()));

    assertKinds("rowFilter columnMask columnMask");
    assertThat(advice()).anyMatch(advice -> advice.reason().contains("column iban has a mask"));
    assertThat(advice())
        .extracting(Advice::statement)
        .containsExactlyInAnyOrder(
            "ALTER TABLE `shop`.`raw`.`orders` DROP ROW FILTER;",
            "ALTER TABLE `shop`.`raw`.`orders` ALTER COLUMN `iban` DROP MASK;",
            "ALTER TABLE `shop`.`raw`.`orders` ALTER COLUMN `email` DROP MASK;");
    assertThat(advice()).extracting(Advice::key).doesNotHaveDuplicates().isSorted();
  }

  @Test
  void aSumOfFloatsIsToBeCast() {
    databricksView(with(Traits.FEATURES))
        .describe(
            PlatformRefreshes.NONE,
            new Traits(List.of(), false, List.of(), List.of(new Traits.FloatSum("AVG", "price"))));

    assertKinds("floatAggregate");
    assertThat(onlyAdvice().reason()).contains("AVG of the floating-point column price");
    assertThat(onlyAdvice().statement()).startsWith("AVG(CAST(`price` AS DECIMAL");
  }

  @ParameterizedTest
  @CsvSource({"ON_UPDATE, 10,", "ON_UPDATE, 11, tooManyTriggerSources", "CRON, 11,"})
  void aTableUpdateTriggerTakesTenSources(
      PlatformRefreshes.Mode mode, int sources, String expected) {
    triggeredBy(mode, AssetKind.MATERIALIZED_VIEW, sources);

    assertKinds(expected);
  }

  @ParameterizedTest
  @CsvSource({"MATERIALIZED_VIEW, MATERIALIZED VIEW", "STREAMING_TABLE, STREAMING TABLE"})
  void aTriggerIsDroppedByTheStatementForItsKindOfAsset(AssetKind kind, String type) {
    triggeredBy(PlatformRefreshes.Mode.ON_UPDATE, kind, 11);

    assertThat(onlyAdvice().reason()).contains("11 sources");
    assertThat(onlyAdvice().statement())
        .isEqualTo("ALTER " + type + " `shop`.`gold`.`totals` DROP SCHEDULE;");
  }

  private void triggeredBy(PlatformRefreshes.Mode mode, AssetKind kind, int sources) {
    String[] ids = IntStream.range(0, sources).mapToObj(i -> "dbx.t" + i).toArray(String[]::new);
    given
        .asset(VIEW, kind, Follows.REFRESH, ids)
        .describe(new PlatformRefreshes(List.of(), mode, null, null, null), Traits.NONE);
  }

  @ParameterizedTest
  @CsvSource({
    "fullRecompute fullRecompute,",
    "fullRecompute fullRecompute fullRecompute rowBased, repeatedFullRecomputes",
    "noOp fullRecompute noOp fullRecompute fullRecompute, repeatedFullRecomputes",
    "rowBased fullRecompute fullRecompute fullRecompute,"
  })
  void threeFullRecomputesInARowAreTooMany(String newestFirst, String expected) {
    List<PlatformRefreshes.Completed> refreshes =
        Stream.of(newestFirst.split(" "))
            .map(
                how ->
                    new PlatformRefreshes.Completed(
                        Given.run("01:00", "01:10"), how, List.of("Its plan changed.")))
            .toList();
    databricksView(with(Traits.FEATURES))
        .describe(new PlatformRefreshes(refreshes, null, null, null, null), Traits.NONE);

    assertKinds(expected);
    assertThat(advice())
        .allMatch(advice -> advice.reason().endsWith("in full. Its plan changed."))
        .allMatch(advice -> advice.statement().startsWith("EXPLAIN CREATE MATERIALIZED VIEW"));
  }
}
