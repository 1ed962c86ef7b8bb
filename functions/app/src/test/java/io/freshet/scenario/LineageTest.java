package io.freshet.scenario;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.freshet.testkit.TestEvents;
import io.freshet.testkit.TestTable;
import java.io.IOException;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class LineageTest extends Rig {
  private static final String CATALOG = "_metadata/table.json.gz";
  private static final String MORE_LAKES =
      """
        hr:
          url: People.Lakehouse
          aliases: [https://onelake.dfs.fabric.microsoft.com/Corp/People.Lakehouse]
      """;

  @BeforeEach
  void createTables() {
    Stream.of(
            "Sales.Lakehouse/Tables/dbo/a",
            "Sales.Lakehouse/Tables/dbo/b",
            "Sales.Lakehouse/Tables/dbo/only",
            "Sales.Lakehouse/Tables/gold/a",
            "People.Lakehouse/Tables/a",
            "People.Lakehouse/Tables/staff")
        .forEach(path -> new TestTable(folder.resolve(path)).create(at("02-28 01:00")));
  }

  private void assertSources(String from, String... ids) {
    assertThat(asset(V).path("lineageFrom").asText()).isEqualTo(from);
    assertThat(texts(asset(V).path("sources"))).containsExactly(ids);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '^',
      textBlock =
          """
          {'tableName':'A'}                                                          | sales.dbo.a
          {'TABLENAME':'a','SchemaName':'GOLD'}                                      | sales.gold.a
          {'tableName':'a','artifactName':'People','schemaName':'dbo'}               | hr.a
          {'tableName':'staff','lakehouse':'hr'}                                     | hr.staff
          {'tableName':'a','namespace':'Corp.People.dbo'}                            | hr.a
          {'tableName':'a','namespace':'Sales.gold'}                                 | sales.gold.a
          {'tableName':'a','namespace':{'schemaName':'gold','artifactId':'ITEM'}}    | sales.gold.a
          {'source':{'tableName':'a','item':{'name':'People'}}}                      | hr.a
          {'tableName':'a','container':'People'}                                     | hr.a
          {'tableName':'a','layer':'gold'}                                           | sales.gold.a
          {'tableName':'a','workspaceName':'Anything','artifactName':'Sales'}        | sales.dbo.a
          {'tableName':'only','novelty':'zzz'}                                       | sales.dbo.only
          {'tableName':'a','artifactName':'Sales','schemaName':'dbo','type':'TABLE'} | sales.dbo.a
          {'tableName':'a','novelty':'zzz'}                                          | external
          {'tableName':'a','artifactName':'Finance'}                                 | external
          {'tableName':'a','workspaceName':'Elsewhere','artifactName':'People'}      | external
          {'tableName':'a','workspaceId':'OTHER','artifactName':'Sales'}             | external
          {'tableName':'a','artifactId':'OTHER','artifactName':'Sales','schema':'dbo'} | external
          {'tableName':'staff'}                                                      | external
          {'tableName':'missing'}                                                    | external
          """)
  void aSourceEntityIsMatchedTolerantlyAndNeverGuessed(String entity, String expected) {
    String json =
        entity
            .replace('\'', '"')
            .replace("ITEM", TestEvents.ITEM)
            .replace("OTHER", TestEvents.ITEM.replace('b', 'c'));
    table("v").property("fabric.source.entities", "[" + json + "]").create(at("02-28 02:00"));
    start(MORE_LAKES);
    pass();

    JsonNode source = asset(asset(V).path("sources").get(0).asText());
    assertThat(source.path(expected.equals("external") ? "kind" : "id").asText())
        .isEqualTo(expected);
    assertThat(status(V)).isEqualTo(expected.equals("external") ? "unknown" : "fresh");
  }

  @Test
  void theFirstPlaceThatHasSourcesWins() throws IOException {
    TestTable view = table("v").create(at("02-28 02:00"));
    start("");
    pass();
    assertThat(get("staleness").path("warnings").toString()).contains("No views were found");

    ok(
        call(
            "PUT",
            "lineage",
            "{\"views\":[{\"id\":\"sales.dbo.V\",\"sources\":[\"sales.dbo.only\"]}]}"));
    assertSources("reported", "sales.dbo.only");

    view.file(
        CATALOG,
        "{\"properties\":{\"fabric.source.entities\":\"[{\\\"tableName\\\":\\\"b\\\"}]\"}}");
    passAt("03-02 13:00");
    assertSources("catalogFile", B);

    TestTable.write(
        view.path(CATALOG),
        TestTable.gzip(
            "{\"viewText\":\"SELECT 1\",\"sourceEntities\":[{\"tableName\":\"a\"},{\"tableName\":\"b\"}]}"
                .getBytes(UTF_8)));
    passAt("03-02 14:00");
    assertSources("catalogFile", A, B);

    view.commit(at("03-02 14:01"), "SET TBLPROPERTIES", view.from("a").metadata());
    passAt("03-02 14:05");
    assertSources("tableProperty", A);

    start("views:\n  sales.dbo.v:\n    sources: [sales.gold.a]\n");
    assertSources("config", "sales.gold.a");
  }

  @ParameterizedTest
  @ValueSource(strings = {"not JSON", "42", "[{\"name\":\"a\"}]", "[null]"})
  void lineageThatCannotBeReadIsUnknown(String value) {
    table("v").property("fabric.source.entities", value).create(at("02-28 02:00"));
    table("w").create(at("02-28 02:00")).file(CATALOG, "{\"viewText\":\"SELECT 1\"}");
    start("");
    pass();

    assertThat(asset(V).path("reason").asText()).contains("fabric.source.entities", "notebook");
    assertThat(List.of(status(V), status("sales.dbo.w"), status(A)))
        .containsExactly("unknown", "unknown", "fresh");
  }

  @Test
  void aReportCanComeBeforeItsViewAndCanBeWithdrawn() {
    start("");
    pass();
    JsonNode answer =
        ok(
            call(
                "PUT",
                "lineage",
                "{\"views\":[{\"id\":\"sales.dbo.v\",\"sources\":\"[{\\\"tableName\\\":\\\"a\\\"}]\"},{\"id\":\"sales.dbo.b\",\"sources\":[]}]}"));
    assertThat(texts(answer.path("unmatched"))).containsExactly(V);

    table("v").create(at("02-28 02:00"));
    announce("v", 0);
    assertSources("reported", A);

    ok(call("PUT", "lineage", "{\"views\":[{\"id\":\"sales.dbo.v\",\"sources\":[]}]}"));
    assertThat(asset(V).path("kind").asText()).isEqualTo("table");
  }

  @Test
  void fabricsMetricsTableWithNoKnownViewCountsAsUnknown() {
    table("sys_dq_metrics").create(at("02-28 02:00"));
    start("");
    pass();
    assertThat(get("health").path("unknown").asInt()).isEqualTo(1);
    assertThat(get("health").path("warnings").toString()).contains("report_lineage.py");

    table("v").from("a").create(at("02-28 02:00"));
    announce("v", 0);
    assertThat(get("health").path("status").asText()).isEqualTo("ok");
  }

  @Test
  void theGraphIsCutByDirectionAndDepth() {
    table("v").from("a", "b").create(at("02-28 02:00"));
    table("w").from("v").create(at("02-28 03:00"));
    table("a").nextIs(1).append(at("03-02 01:00"));
    start("");
    pass();

    assertThat(each(get("lineage?id=sales.dbo.w&direction=upstream&depth=1").path("nodes"), "id"))
        .containsExactly(V, "sales.dbo.w");
    assertThat(each(get("lineage?id=sales.dbo.a").path("nodes"), "id"))
        .containsExactly(A, V, "sales.dbo.w");
    assertThat(each(get("lineage").path("edges"), "stale"))
        .containsExactly("true", "false", "true");
  }

  @Test
  void aFileHasItsOwnShapeAndLabelInDiagrams() {
    start("files: {fx: 'sales:Files/drop/fx.csv'}");
    poll("03-03 03:00");

    assertThat(call("GET", "lineage?id=files.fx&format=mermaid", "").body())
        .contains("n0[/\"files.fx (file)\"/]");
    assertThat(call("GET", "lineage?id=files.fx&format=dot", "").body())
        .contains("[label=\"files.fx (file)\", shape=note, ");
    assertThat(call("GET", "lineage?id=files.fx&format=text", "").body())
        .isEqualTo("files.fx (file)\n");
  }

  @Test
  void namesStayTextInDiagrams() {
    table("<img src=x onerror=\"a\">\\").create(at("02-28 02:00"));
    start("");
    pass();

    assertThat(call("GET", "lineage?format=mermaid", "").body())
        .contains("#60;img src#61;x onerror#61;#34;a#34;#62;#92;");
    assertThat(call("GET", "lineage?format=dot", "").body()).contains("onerror=\\\"a\\\">\\\\\"");
  }
}
