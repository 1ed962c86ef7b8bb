package io.freshet.scenario;

import static org.assertj.core.api.Assertions.assertThat;

import io.freshet.core.model.common.Fields;
import io.freshet.core.model.facts.Traits;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class AdviceTest extends DatabricksRig {
  private Map<String, String> statements() {
    return get("advice")
        .path("advice")
        .valueStream()
        .collect(
            Collectors.toMap(
                each -> each.path("kind").asText(), each -> each.path("statement").asText()));
  }

  @Test
  void aSoundSetUpGetsNone() {
    paid.column("amount", "DOUBLE");
    rollup.query("SELECT SUM(CAST(amount AS DECIMAL(9, 2))), 'sum(amount)' -- avg(amount)");
    poll("03-02 12:00");

    assertThat(statements()).isEmpty();
  }

  @Test
  void aLakeViewsSourceNeedsAChangeFeedAndAppends() {
    table("we`ird").create(at("03-01 08:00")).delete(at("03-01 09:00"));
    table("v").from("we`ird").create(at("03-01 10:00"));
    poll("03-02 12:00");

    assertThat(statements())
        .containsOnlyKeys("noChangeDataFeed", "updatesOrDeletes")
        .containsEntry(
            "noChangeDataFeed",
            "ALTER TABLE `dbo`.`we``ird` SET TBLPROPERTIES ('delta.enableChangeDataFeed' ="
                + " 'true');");
    assertThat(texts(get("advice").at("/advice/0/views"))).containsExactly(V);
    assertThat(get("advice?id=" + ROLLUP).path("advice")).isEmpty();
  }

  @Test
  void databricksSourcesAndQueriesAreExamined() {
    a.drop();
    table("a").create(at("03-02 08:00"));
    orders
        .fields()
        .object("row_filter", new Fields().text("function_name", "f"))
        .objects(
            "columns",
            List.of("card"),
            name ->
                new Fields()
                    .text("name", name)
                    .object("mask", new Fields().text("function_name", "m")));
    paid.column("amount", "DOUBLE");
    rollup.query("SELECT avg(p.`amount` * 2) FROM paid p");
    Stream.of("09:30", "10:00", "11:00")
        .forEach(time -> refresh("03-02 " + time, "COMPLETE_RECOMPUTE"));
    poll("03-02 12:00");

    assertThat(statements())
        .containsOnlyKeys(
            "noRowTracking",
            "noChangeDataFeed",
            "noDeletionVectors",
            "rowFilter",
            "columnMask",
            "floatAggregate",
            "repeatedFullRecomputes")
        .containsEntry(
            "columnMask", "ALTER TABLE `shop`.`silver`.`orders` ALTER COLUMN `card` DROP MASK;");
  }

  @Test
  void elevenSourcesAreTooManyForATrigger() {
    databricks.materializedView(
        NAME,
        "p1",
        IntStream.range(0, 11).mapToObj(i -> "other.silver.t" + i).toArray(String[]::new));
    databricks.job("p1", "trigger", new Fields().object("table_update", new Fields()));
    poll("03-02 12:00");

    assertThat(statements()).containsOnlyKeys("tooManyTriggerSources");
  }

  @Test
  void aLostPropertyIsAnIncidentUntilItIsSetAgain() {
    poll("03-02 12:00");
    a.drop().property(Traits.ROW_TRACKING, "false").create(at("03-02 12:01"));
    poll("03-02 12:05");
    assertThat(statements()).containsOnlyKeys("lostProperty");
    assertThat(each(get("incidents").path("incidents"), "kind")).containsExactly("lostProperty");

    a.commit(
        at("03-02 12:06"), "SET TBLPROPERTIES", a.property(Traits.ROW_TRACKING, "true").metadata());
    poll("03-02 12:10");
    assertThat(statements()).isEmpty();
    assertThat(each(get("incidents").path("incidents"), "state")).containsExactly("resolved");
  }

  /** Fabric's grammar has the constraints in one pair of brackets, and the hint in a second. */
  @Test
  void theRefreshHintIsAGroupOfItsOwnAfterTheConstraints() {
    table("t").create(at("03-01 08:00")).delete(at("03-01 09:00"));
    table("v").from("t").create(at("03-01 10:00"));
    poll("03-02 12:00");
    assertThat(statements().get("updatesOrDeletes"))
        .containsSubsequence(
            "VIEW `dbo`.`v`",
            "(CONSTRAINT ...)",
            "(REFRESH_HINT row_key UNIQUE (<key columns>)) ",
            " AS ");
  }
}
