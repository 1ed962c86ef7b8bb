package io.freshet.connector.fabric;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.freshet.core.model.calendar.BusinessCalendar;
import io.freshet.core.model.common.Json;
import io.freshet.core.model.config.Config;
import io.freshet.core.model.config.FabricConfig;
import io.freshet.core.model.config.LakeConfig;
import io.freshet.core.model.facts.Facts;
import io.freshet.core.model.facts.LearnedLineage;
import io.freshet.core.model.facts.ReportedJobs;
import io.freshet.core.model.facts.ReportedLineage;
import io.freshet.core.model.facts.SourceMatcher;
import io.freshet.core.model.facts.TableFacts;
import io.freshet.core.model.lake.LakeAddress;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** How a source entity is matched to a table, by the section "Lineage" of docs/concepts.md. */
class FabricSourceMatcherTest {
  private static final String ONE_LAKE = "https://onelake.dfs.fabric.microsoft.com/";
  private static final String VIEW = "sales.dbo.summary";

  private final SourceMatcher matcher = new FabricSourceMatcher();
  private final List<LakeConfig> lakes = new ArrayList<>();
  private final Map<String, TableFacts> tables = new TreeMap<>();

  @BeforeEach
  void addLakes() {
    lake(
        "sales",
        "Analytics/Shop.Lakehouse",
        "#1/#2",
        "dbo/summary dbo/orders gold/orders dbo/only");
    lake("crm", "Analytics/People.Lakehouse", null, "dbo/orders dbo/accounts dbo/Cases dbo/cases");
    lake("test", "Testing/People.Lakehouse", "#3/#4", "dbo/accounts");
    lake("classic", "Analytics/Old.Lakehouse", null, "orders");
    lake("ws", "Finance", null, "");
    table("ws", "Books.Lakehouse/Tables/dbo/ledger");
    table("ws", "Vault.Datawarehouse/Tables/dbo/ledger");
  }

  private void lake(String name, String url, String alias, String paths) {
    List<LakeAddress> aliases =
        Stream.ofNullable(alias).map(text -> LakeAddress.parse(ONE_LAKE + guids(text))).toList();
    LakeAddress address = LakeAddress.parse(ONE_LAKE + url);
    lakes.add(
        new LakeConfig(
            name, address, aliases, List.of(name + "_v1.0"), List.of(), null, null, null, false));
    Stream.of(paths.split(" "))
        .filter(path -> !path.isEmpty())
        .forEach(path -> table(name, "Tables/" + path));
  }

  private void table(String lake, String path) {
    TableFacts table = TableFacts.unread(lake, path);
    tables.put(table.id(), table);
  }

  /** Turns {@code #1} into a GUID that ends in 1. */
  private static String guids(String text) {
    return text.replace("#", "00000000-0000-0000-0000-00000000000");
  }

  /** Reads JSON whose words have no quotes, so that it fits in a row. */
  private static JsonNode entity(String fields) {
    return Json.parse("The entity", "{" + guids(fields).replaceAll("[\\w.-]+", "\"$0\"") + "}");
  }

  private SourceMatcher.Match match(String fields) {
    Config config =
        new Config(
            BusinessCalendar.everyDay(ZoneOffset.UTC),
            lakes,
            List.of(),
            FabricConfig.DEFAULT,
            Map.of(),
            List.of(),
            List.of(),
            List.of(),
            List.of(),
            List.of(),
            Config.DEFAULT_RETENTION,
            null);
    Facts facts =
        new Facts(
            config,
            tables,
            Map.of(),
            Map.of(),
            Map.of(),
            new ReportedJobs(Map.of(), Map.of(), Map.of(), Map.of()),
            Map.of(),
            new ReportedLineage(Map.of(), List.of()),
            LearnedLineage.NONE);
    return matcher.index(facts).match(VIEW, entity(fields));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          # Missing parts default to the view's own.
          tableName: orders                                        | sales.dbo.orders
          tableName: orders, schemaName: gold                      | sales.gold.orders
          tableName: accounts                                      |
          tableName: accounts, lakehouse: People                   | crm.dbo.accounts
          # Keys and names match at any depth and in any letter case.
          source: {TABLE_NAME: ORDERS, Schema: GOLD}               | sales.gold.orders
          tableName: orders, artifact: {displayName: people}       | crm.dbo.orders
          tableName: cases, itemName: People                       | crm.dbo.cases
          tableName: CASES, itemName: People                       | crm.dbo.Cases crm.dbo.cases
          # A lakehouse matches a lake's name, folder, alias or GUID.
          tableName: orders, itemName: crm                         | crm.dbo.orders
          tableName: orders, itemName: People.Lakehouse            | crm.dbo.orders
          tableName: orders, itemName: crm_v1.0                    | crm.dbo.orders
          tableName: orders, itemId: #2                            | sales.dbo.orders
          tableName: orders, itemName: Old, schema: dbo            | classic.orders
          tableName: orders, itemName: Elsewhere                   |
          tableName: accounts, itemName: People, itemId: #4        | test.dbo.accounts
          tableName: orders, itemName: Shop, itemId: #9            |
          tableName: ledger, itemName: Books                       | ws.Books.dbo.ledger
          tableName: ledger, itemName: Vault       | ws.`Vault.Datawarehouse`.Tables.dbo.ledger
          # A workspace rules a lake out only if the lake names another in the same form.
          tableName: accounts, item: People, workspace: Testing    | test.dbo.accounts
          tableName: orders, item: People, workspace: Testing      |
          tableName: orders, item: People, workspaceId: #9         | crm.dbo.orders
          tableName: orders, item: Shop, workspaceId: #9           |
          # A namespace is dotted.
          tableName: accounts, namespace: Testing.People.dbo       | test.dbo.accounts
          tableName: orders, namespace: Shop.gold                  | sales.gold.orders
          tableName: orders, namespace: Analytics.People           | crm.dbo.orders
          # A value under a new key takes the role that it matches.
          tableName: orders, x: People, y: dbo                     | crm.dbo.orders
          tableName: orders, x: [crm_v1.0]                         | crm.dbo.orders
          tableName: accounts, x: Testing.People.dbo.accounts      | test.dbo.accounts
          tableName: orders, item: Shop, x: #2, y: gold, z: gold   | sales.gold.orders
          # If a value goes unrecognised, nothing defaults unless the table's name is unique.
          tableName: only, x: what                                 | sales.dbo.only
          tableName: orders, schema: gold, x: what                 |
          tableName: orders, item: People, x: what                 |
          tableName: orders, item: Shop, x: what       | sales.dbo.orders sales.gold.orders
          tableName: orders, item: Shop, schema: gold, x: what     | sales.gold.orders
          tableName: orders, item: Old, x: what                    | classic.orders
          """)
  void anEntityMeansTheTablesThatNothingInItRulesOut(String fields, String candidates) {
    assertThat(match(fields).candidates())
        .containsExactly(candidates == null ? new String[0] : candidates.split(" "));
  }

  @Test
  void anEntityThatMatchesNothingKeepsItsOwnNameAndListsItsNamesakes() {
    assertThat(match("tableName: accounts, namespace: Far.Away.dbo"))
        .isEqualTo(
            new SourceMatcher.Match(
                "Far.Away.dbo.accounts",
                List.of(),
                List.of("crm.dbo.accounts", "test.dbo.accounts"),
                null));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          tableName: orders                          | true
          a: {tableName: orders}, tableName: orders  | true
          a: {tableName: returns}, tableName: orders | false
          schemaName: dbo                            | false
          """)
  void anEntityMustNameExactlyOneTable(String fields, boolean expected) {
    assertThat(matcher.namesOneTable(entity(fields))).isEqualTo(expected);
  }
}
