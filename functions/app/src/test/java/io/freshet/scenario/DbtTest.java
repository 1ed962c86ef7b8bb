package io.freshet.scenario;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.freshet.core.model.common.Json;
import io.freshet.testkit.TestTable;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Lineage from dbt's manifests, in the shapes that its adapters write. */
class DbtTest extends SparkRig {
  private static final String CONFIG =
      "lineage: [{dbt: 'sales:Files/manifest.json', lake: sales}]\n";

  private final ObjectNode manifest = Json.object();
  private String database = "Sales";
  private String schema = "dbo";

  @BeforeEach
  void threeTables() {
    sizes = SMALL;
    manifest
        .withObject("/metadata")
        .put("dbt_schema_version", "https://schemas.getdbt.com/dbt/manifest/v12.json");
    Stream.of("a", "b", "v").forEach(name -> known(name).create(at("03-01 00:00")));
    start(CONFIG);
  }

  private ObjectNode node(String type, String name, String materialized, String... parents) {
    ObjectNode node =
        manifest
            .withObjectProperty(type.equals("source") ? "sources" : "nodes")
            .putObject(type + ".shop." + name);
    node.put("resource_type", type)
        .put("database", database)
        .put("schema", schema)
        .put("name", "not_" + name)
        .put(type.equals("source") ? "identifier" : "alias", name);
    node.putObject("config").put("materialized", materialized).put("enabled", true);
    Stream.of(parents)
        .forEach(parent -> node.withArray("/depends_on/nodes").add(parent.replace(".", ".shop.")));
    return node;
  }

  private void save(String text) {
    TestTable.write(lake().resolve("Files/manifest.json"), text.getBytes(UTF_8));
  }

  private void saveSimpleProject() {
    node("source", "a", null);
    node("model", "v", "table", "source.a");
    save(manifest.toString());
  }

  @Test
  void viewsAndEphemeralModelsPassTheirSourcesOn() {
    node("source", "a", null);
    node("seed", "b", "seed");
    node("model", "staged", "view", "source.a");
    node("model", "joined", "ephemeral", "model.staged", "seed.b");
    node("snapshot", "v", "snapshot", "model.joined");
    node("test", "a", "test", "snapshot.v");
    node("model", "b", "table", "source.a").withObject("/config").put("enabled", false);
    save(manifest.toString());
    load("03-02 13:00", "a");

    assertView("stale", A, B);
    assertThat(view().path("lineageFrom").asText()).isEqualTo("dbt");
    assertThat(ids()).containsExactly(A, B, V);
    assertThat(asset(B).path("sources")).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({"Sales, dbo", ", dbo", "hive_metastore, DBO", "analytics, dbo"})
  void eachAdaptersNamesLeadToTheLake(String databaseName, String schemaName) {
    database = databaseName;
    schema = schemaName;
    saveSimpleProject();

    assertView("fresh", A);
  }

  @ParameterizedTest
  @CsvSource({", Sales", "Sales, Sales", "Sales, dbo"})
  void aLakehouseWithoutSchemasIsFoundByItsName(String databaseName, String schemaName) {
    Stream.of("x", "y")
        .forEach(name -> new TestTable(lake().resolve("Tables/" + name)).create(at("03-01 00:00")));
    database = databaseName;
    schema = schemaName;
    node("source", "x", null);
    node("model", "y", "incremental", "source.x");
    save(manifest.toString());
    start("lineage: [{dbt: Sales.Lakehouse/Files/manifest.json}]");
    pass();

    assertThat(texts(asset("sales.y").path("sources"))).containsExactly("sales.x");
  }

  @Test
  void twoRelationsThatLeadToOneTableAreNotGuessedBetween() {
    node("model", "v", "table", "source.v");
    node("source", "v", null).put("database", "erp");
    save(manifest.toString());

    assertView("unknown");
    assertThat(view().path("reason").asText()).contains("erp.dbo.v", "Sales.dbo.v");
  }

  @Test
  void aSourceInAnotherWorkspaceIsNotTakenForItsNamesake() {
    node("source", "a", null).withObject("/config").put("workspace_name", "Elsewhere");
    node("model", "v", "table", "source.a");
    save(manifest.toString());
    startWith(
        "lakes: {sales: {url: Sales.Lakehouse, aliases:"
            + " [https://onelake.dfs.fabric.microsoft.com/Analytics/Sales.Lakehouse]}}\n"
            + CONFIG);

    assertView("unknown", "Elsewhere.Sales.dbo.a");
  }

  @Test
  void freshnessAndOwnerHoldUnlessARuleSaysOtherwise() {
    saveSimpleProject();
    pass();
    assertThat(asset(A).path("timeliness").asText()).isEqualTo("noRule");
    ObjectNode source = manifest.withObjectProperty("sources").withObjectProperty("source.shop.a");
    source.withObject("/freshness/error_after").put("count", 12).put("period", "hour");
    source.withObject("/meta").put("owner", "erp");
    save(manifest.toString());
    pass();
    assertThat(asset(A).path("timeliness").asText()).isEqualTo("late");
    assertThat(asset(A).path("owner").asText()).isEqualTo("erp");

    start(CONFIG + "rules: [{match: " + A + ", maxAge: 3 days}]");
    assertThat(asset(A).path("timeliness").asText()).isEqualTo("onTime");
    assertThat(asset(A).path("owner").asText()).isEqualTo("erp");
  }

  @Test
  void dbtComesAfterReportsAndBeforeSparksEvents() {
    append("03-02 13:00", "v", "b");
    saveSimpleProject();
    assertView("fresh", A);
    assertThat(view().path("warnings").toString()).contains("also read " + B);

    ok(
        call(
            "PUT",
            "lineage",
            "{\"views\": [{\"id\": \"" + V + "\", \"sources\": [\"" + B + "\"]}]}"));
    assertView("fresh", B);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          manifest/v12 | manifest/v6        | reads 7 and later
          manifest/v12 | run-results/v6     | run-results file
          "nodes":     | "nodes"            | not valid JSON
          "nodes":     | "other":           | not a dbt manifest
          ["source.shop.a"] | ["model.shop.gone"] | which is missing or disabled
          ["source.shop.a"] | ["model.shop.v"]    | in a cycle
          """)
  void aBrokenManifestKeepsTheLastGoodOne(String good, String bad, String problem) {
    saveSimpleProject();
    pass();
    save(manifest.toString().replace(good, bad));

    assertView("fresh", A);
    assertThat(get("staleness").path("warnings").toString()).contains("still in use", problem);
    assertThat(get("health").path("warnings").toString()).contains(problem);

    save(manifest.toPrettyString());
    pass();
    assertThat(get("staleness").path("warnings")).isEmpty();
  }

  @Test
  void aManifestThatWasNeverReadCountsAsUnknownAndHoldsGates() {
    start(CONFIG + "gates: {morning: {sources: [" + V + "]}}");
    load("03-02 13:00", "v");

    assertThat(markers()).doesNotContain("2026-03-02.json");

    assertThat(get("health").path("unknown").asInt()).isOne();
    assertThat(checks("result", "failed")).contains("sales:Files/manifest.json", "no such file");
  }

  @Test
  void aManifestThatMatchesNoTableIsWarnedOf() {
    schema = "dev";
    saveSimpleProject();
    pass();

    assertThat(get("staleness").path("warnings").toString())
        .contains("No model of the dbt manifest", "Sales.dev.v");
  }

  @Test
  void aModelThatLeavesTheProjectLosesItsLineage() {
    saveSimpleProject();
    assertView("fresh", A);
    manifest.putObject("nodes");
    save(manifest.toString());

    assertView("fresh");
  }
}
