package io.freshet.scenario;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.freshet.testkit.TestEvents;
import io.freshet.testkit.TestTable;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The tables in a workspace that are neither a lakehouse's plain tables nor its views of them. */
class FabricItemsTest extends FabricRig {
  private static final String METRICS = "sales._mlv_system.sys_node_metrics";

  private TestTable tableAt(String path) {
    return new TestTable(folder.resolve(path)).create(at("02-01 12:00"));
  }

  private void watchWorkspace(String more) {
    startWith(
        "fabricUrl: %s\nlakes: {ws: {url: ., aliases: ['%s']}}\n%s"
            .formatted(fabricServer.url(), ONE_LAKE, more));
    poll("03-02 12:00");
  }

  @ParameterizedTest
  @CsvSource({
    "Warehouse, Datawarehouse",
    "SQLDatabase, SQLDbNative",
    "MirroredDatabase, MountedRelationalDatabase"
  })
  void aShortcutFindsItsTargetInAnItemWithOneLakesSuffix(String type, String suffix) {
    workspace.item("Shop", type, "shop-id");
    tableAt("Shop." + suffix + "/Tables/dbo/orders");
    tableAt("Sales.Lakehouse/Tables/dbo/linked");
    sales.shortcutTo("linked", "shop-id", "orders");
    watchWorkspace("");
    assertThat(asset("ws.Sales.dbo.linked").path("shortcutTo").asText())
        .isEqualTo("ws.`Shop." + suffix + "`.Tables.dbo.orders")
        .isEqualTo(asset("ws.Shop.dbo.orders").path("id").asText());
  }

  @Test
  void anEventByGuidsFindsAWarehouseThatIsALakeOfItsOwn() {
    String guid = "00000000-0000-4000-8000-0000000000aa";
    workspace.item("Shop", "Warehouse", guid);
    TestTable orders = tableAt("Shop.Datawarehouse/Tables/dbo/orders");
    startWith(
        "fabricUrl: %s\nlakes: {shop: {url: Shop.Datawarehouse, aliases: ['%s/Shop.Datawarehouse']}}"
            .formatted(fabricServer.url(), ONE_LAKE));
    poll("03-02 12:00");
    orders.append(at("03-02 12:00"));
    post(
        TestEvents.oneLake(
                "FileRenamed", "RenameFile", "Tables/dbo/orders/" + TestTable.commitFile(1))
            .toString()
            .replace(TestEvents.ITEM, guid));
    assertThat(asset("shop.dbo.orders").path("latestVersion").asInt()).isEqualTo(1);
  }

  @Test
  void aLakehouseKeepsItsIdsBesideAWarehouseOfItsName() {
    workspace.item("Sales", "Warehouse", "twin-id");
    tableAt("Sales.Datawarehouse/Tables/dbo/a").append(at("03-02 11:00"));
    watchWorkspace(
        "gates: {morning: {sources: [ws.Sales.dbo.a], marker:"
            + " 'ws:Sales.Lakehouse/Files/ready/morning/{date}.json'}}");
    poll("03-02 12:05");
    assertThat(asset("ws.Sales.dbo.a").path("latestVersion").asInt()).isZero();
    assertThat(ids()).contains("ws.`Sales.Datawarehouse`.Tables.dbo.a");
    a.drop();
    Stream.of("12:10", "12:15").forEach(time -> poll("03-02 " + time));
    assertThat(markers()).isEmpty();
  }

  @Test
  void aViewOfFilesIsABaseTableThatAGateWaitsFor() {
    TestTable raw =
        table("raw")
            .property("fabric.source.sourceType", "OneLake_Files")
            .property("fabric.source.entities", "[{\"path\": \"Files/in\"}]")
            .create(at("02-01 12:00"));
    table("top").from("raw").create(at("02-02 12:00"));
    begin("none", "gates: {morning: {views: [sales.dbo.top]}}");
    assertThat(status("sales.dbo.top")).isEqualTo("fresh");
    assertThat(texts(gate().path("missing"))).containsExactly("sales.dbo.raw");
    raw.append(at("03-02 12:01"));
    poll("03-02 12:05");
    assertThat(markers()).hasSize(1);
  }

  @Test
  void soIsOneThatOnlyItsCatalogFileTellsOf() {
    TestTable.write(
        a.path("_metadata/table.json.gz"),
        TestTable.gzip(
            """
            {"viewText": "", "sourceEntities": [{"path": "Files/in"}],
             "properties": {"fabric.source.sourceType": "OneLake_Files"}}
            """
                .getBytes(UTF_8)));
    TestTable.write(
        table("top").create(at("02-02 12:00")).path("_metadata/table.json.gz"),
        TestTable.gzip(
"""
{"viewText": "SELECT 1", "sourceEntities": [{"tableName": "a", "properties": {"fabric.source.sourceType": "OneLake_Files"}}]}
"""
                .getBytes(UTF_8)));
    begin("none", "");
    assertThat(texts(asset("sales.dbo.top").path("sources"))).containsExactly(A);
    assertThat(asset(A).path("kind").asText()).isEqualTo("table");
    assertThat(statusesOfViews()).containsExactly("fresh", "fresh");
  }

  @Test
  void wildcardsPassOverSystemTablesWhichStayInTheApi() {
    tableAt("Sales.Lakehouse/Tables/_mlv_system/sys_node_metrics");
    tableAt("Sales.Lakehouse/Tables/dbo/sys_dq_metrics");
    begin(
        "none",
        "rules: [{match: 'sales.*', maxAge: 1h}]\n" + "gates: {morning: {sources: ['sales.*']}}");
    assertThat(Stream.of(METRICS, "sales.dbo.sys_dq_metrics").map(this::asset))
        .allSatisfy(
            table -> {
              assertThat(table.path("system").asBoolean()).isTrue();
              assertThat(table.path("timeliness").asText()).isEqualTo("noRule");
            });
    assertThat(asset(A).has("system")).isFalse();
    assertThat(each(gate().path("sources"), "id"))
        .contains(A, B)
        .noneMatch(id -> id.contains("sys_"));
  }

  @Test
  void aSystemTableThatIsNamedCounts() {
    tableAt("Sales.Lakehouse/Tables/_mlv_system/sys_node_metrics");
    tableAt("Sales.Lakehouse/Tables/dbo/sys_dq_metrics");
    begin("none", "rules: [{match: ['sales._mlv_system.*', '*sys_dq_metrics'], maxAge: 1h}]");
    assertThat(asset("sales.dbo.sys_dq_metrics").path("timeliness").asText()).isEqualTo("late");
    assertThat(asset(METRICS).path("timeliness").asText()).isEqualTo("late");
  }

  @Test
  void aWarehouseTakesNoMarkerSoItsGateMustNameALakehouse() {
    assertThatThrownBy(
            () ->
                watchWorkspace(
                    "gates: {morning: {sources: ['ws.`Shop.Datawarehouse`.Tables.dbo.orders']}}"))
        .hasMessageContaining("starts with a lakehouse");
  }
}
