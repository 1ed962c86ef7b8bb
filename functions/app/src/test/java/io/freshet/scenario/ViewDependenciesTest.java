package io.freshet.scenario;

import static org.assertj.core.api.Assertions.assertThat;

import io.freshet.testkit.TestEvents;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What a Databricks view depends on, apart from the tables that it names. */
class ViewDependenciesTest extends DatabricksRig {
  private static final String RATE = "shop.util.rate";

  private String warnings() {
    poll("03-02 12:00");
    return asset(ROLLUP).path("warnings").toString();
  }

  @Test
  void aTableThatIsReadThroughFunctionsIsASource() {
    databricks.table("shop.silver.rates", TestEvents.ADLS_URL + "/Tables/dbo/b");
    table("b").create(at("03-02 10:00"));
    databricks.function(RATE, List.of(), List.of("shop.util.inner"));
    databricks.function("shop.util.inner", List.of("shop.silver.rates"), List.of(RATE));
    rollup.uses("function", RATE);
    paid.uses("function", RATE);

    assertThat(warnings()).isEqualTo("[]");
    assertThat(texts(asset(ROLLUP).path("sources"))).containsExactlyInAnyOrder(PAID, B);
    assertThat(texts(asset(ROLLUP).path("rootCauses"))).containsExactly(B);
    assertThat(databricksServer.calls("/functions/" + RATE)).hasSize(1);
  }

  @Test
  void aFunctionThatIsRefusedGivesAWarningWithTheGrant() {
    rollup.uses("function", RATE);
    databricksServer.refuse("/functions/");

    assertThat(warnings()).contains("may be incomplete", "EXECUTE on " + RATE);
    assertThat(texts(asset(ROLLUP).path("sources"))).containsExactly(PAID);
  }

  @Test
  void onlyASqlFunctionNeedsItsDependenciesListed() {
    databricks.function(RATE, List.of(), List.of()).node().remove("routine_dependencies");
    databricks
        .function("shop.util.python", List.of(), List.of())
        .text("routine_body", "EXTERNAL")
        .node()
        .remove("routine_dependencies");
    rollup.uses("function", RATE).uses("function", "shop.util.python");

    assertThat(warnings()).contains(RATE).doesNotContain("python");
  }

  @ParameterizedTest
  @ValueSource(strings = {"volume", "connection"})
  void dataThatIsNoTableGivesAWarning(String kind) {
    rollup.uses(kind, "outside").uses("secret", "key");

    assertThat(warnings()).contains("the " + kind + " outside").doesNotContain("secret");
  }

  @Test
  void aGateOverSuchAViewWaitsUntilTheFunctionCanBeRead() {
    databricks.function(RATE, List.of(), List.of());
    rollup.uses("function", RATE);
    databricksServer.refuse("/functions/");
    start("gates: {morning: {views: [" + ROLLUP + "]}}\n" + moreConfig());
    a.append(at("03-02 11:00"));
    poll("03-02 12:00");
    poll("03-02 12:05");
    assertThat(markers()).isEmpty();
    assertThat(gate().toString()).contains("EXECUTE on " + RATE);
    databricksServer.recover();
    poll("03-02 12:10");
    poll("03-02 12:15");
    assertThat(markers()).hasSize(1);
  }

  @Test
  void aViewThatReadsOnlyThroughAFunctionThatIsRefusedIsUnknown() {
    databricks.materializedView("shop.gold.rated", "p1").uses("function", RATE);
    databricksServer.refuse("/functions/");
    poll("03-02 12:00");
    assertThat(status("dbx.shop.gold.rated")).isEqualTo("unknown");
    assertThat(asset("dbx.shop.gold.rated").toString())
        .contains("EXECUTE")
        .doesNotContain("never be stale");
  }
}
