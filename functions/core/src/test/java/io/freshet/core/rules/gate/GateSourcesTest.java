package io.freshet.core.rules.gate;

import static io.freshet.core.rules.Brief.names;
import static io.freshet.core.rules.Steps.at;
import static org.assertj.core.api.Assertions.assertThat;

import io.freshet.core.model.asset.AssetKind;
import io.freshet.core.model.asset.Follows;
import io.freshet.core.model.config.DataSystem;
import io.freshet.core.model.facts.Description;
import io.freshet.core.model.facts.PlatformRefreshes;
import io.freshet.core.model.facts.ScanStatus;
import io.freshet.core.model.facts.Traits;
import io.freshet.core.rules.Given;
import io.freshet.core.rules.GivenGate;
import io.freshet.core.rules.Steps;
import io.freshet.core.rules.StoredGate;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Which assets a gate's {@code sources} and {@code views} stand for, and what holds it if none. */
class GateSourcesTest {
  private final Given given = new Given();
  private final GivenGate gate = given.gate("morning");
  private final StoredGate stored = new StoredGate(given, "morning");

  @BeforeEach
  void addAssets() {
    given.table("raw_orders", "load 01:00");
    given.table("raw_returns", "load 01:00");
    given.view("raw_joined", "overwrite 02:00").from("raw_orders", "raw_returns");
    given.view("summary", "overwrite 03:00").from("raw_joined");
    given.asset("dbx.orders", AssetKind.TABLE, Follows.NOTHING);
    given.asset("dbx.query", AssetKind.VIEW, Follows.QUERY, "dbx.orders");
  }

  private GateSources resolve(@Nullable String sources, @Nullable String views) {
    gate.sources = Given.idsIn(sources);
    gate.views = Given.idsIn(views);
    return stored.status("06:00").resolved();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          raw_orders |           | raw_orders             |
          RAW_ORDERS |           | raw_orders             |
          raw_*      |           | raw_orders raw_returns |
          raw_joined | summary   | raw_joined             | summary
                     | summary   | raw_orders raw_returns | summary
                     | raw_*     | raw_orders raw_returns | raw_joined
          dbx.query  |           | dbx.orders             |
                     | dbx.query | dbx.orders             | dbx.query
          """)
  void idsPatternsAndLineageGiveTheSources(
      String sources, String views, String ids, String viewIds) {
    GateSources resolved = resolve(sources, views);

    assertThat(names(resolved.ids())).isEqualTo(ids);
    assertThat(names(resolved.views())).isEqualTo(viewIds);
    assertThat(stored.status("06:00").configProblems()).isEmpty();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          raw_order    |             | is held by sales.raw_order. There is no asset 'sales.raw_order'.
          sum*         |             | is held by sales.sum*. The pattern matches nothing.
                       | gone        | is held by sales.gone. There is no asset 'sales.gone'.
                       | raw_orders  | is held by sales.raw_orders. Its lineage is unknown
          raw_orders   | gone        | cannot be confirmed without sales.gone. There is no asset
          dbx.constant |             | is held by dbx.constant. It reads no table that is known.
                       | on_bare     | is held by sales.bare. Its lineage lists no sources.
                       | on_declared | is held by sales.on_declared. Its lineage leads to no base table.
                       | on_broken   | is held by sales.broken. Its log is corrupt.
                       | loop        | is held by sales.loop.
          """)
  void whatCannotBeFoundOrFollowedIsNamed(String sources, String views, String problem) {
    given.asset("dbx.constant", AssetKind.VIEW, Follows.QUERY);
    given.view("bare", "");
    given.view("on_bare", "").from("bare");
    given.declare("declared").table("declared", "");
    given.view("on_declared", "").from("declared");
    given.view("broken", "").from("raw_orders").broken("Its log is corrupt.");
    given.view("on_broken", "").from("broken");
    given.view("loop", "").from("loop", "raw_orders");
    resolve(sources, views);
    GateStatus status = stored.status("06:00");

    assertThat(status.configProblems())
        .singleElement()
        .asString()
        .startsWith("The gate morning " + problem);
    assertThat(status.shouldOpen()).isEqualTo(problem.startsWith("cannot be confirmed"));
  }

  @Test
  void lineageThatMayBeIncompleteHoldsAGateThatHasOnlyViews() {
    given
        .asset("dbx.daily", AssetKind.MATERIALIZED_VIEW, Follows.REFRESH, "dbx.orders")
        .describe(
            old ->
                new Description(
                    old.kind(),
                    old.follows(),
                    old.sources(),
                    null,
                    "It may read more.",
                    List.of(),
                    old.health(),
                    old.upkeep(),
                    old.traits(),
                    null));
    assertThat(resolve(null, "dbx.daily").unresolved())
        .isEqualTo(Map.of("dbx.daily", "It may read more."));

    given.declare("dbx.daily", "dbx.orders");
    assertThat(resolve(null, "dbx.daily").unresolved()).isEmpty();

    given
        .get("dbx.query")
        .describe(
            old ->
                Description.of(
                    old.kind(), old.follows(), old.sources(), List.of("It calls a function.")));
    assertThat(resolve(null, "dbx.query").unresolved())
        .isEqualTo(Map.of("dbx.query", "It calls a function. Give the gate its sources."));
  }

  @Test
  void aContinuousPipelineCannotBeWaitedFor() {
    given
        .get("dbx.orders")
        .describe(
            new PlatformRefreshes(List.of(), PlatformRefreshes.Mode.CONTINUOUS, null, null, null),
            Traits.NONE);

    assertThat(resolve("dbx.query", null).unresolved().get("dbx.query"))
        .startsWith("A continuous pipeline writes its rows");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          raw_*      | raw_gone         | raw_gone
          raw_*      | raw_orders       |
          raw_*      | other_gone       |
          raw_orders | raw_gone         |
          *.raw_*    | removed.raw_gone |
          """)
  void aTableThatMatchedEarlierAndIsGoneIsStillAwaited(
      String sources, String earlier, String awaited) {
    resolve(sources, null);
    stored.record =
        stored.record.watching(Set.of(Given.id(earlier)), stored.config(), Steps.at("00:00"));

    assertThat(names(resolve(sources, null).unresolved().keySet())).isEqualTo(awaited);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          raw_*      | raw_*
          gone       | gone
          raw_orders |
          dbx.ord*   |
          """)
  void aLakeThatWasNotFullySearchedMayHoldMoreSources(String sources, String unresolved) {
    given.scans.put(
        Given.LAKE,
        new ScanStatus(
            at("06:00"),
            at("06:00"),
            Duration.ofMinutes(16),
            0,
            null,
            null,
            List.of("A folder is locked."),
            null,
            null));

    assertThat(resolve(sources, null).unresolved())
        .isEqualTo(
            unresolved == null ? Map.of() : Map.of(Given.id(unresolved), "A folder is locked."));
  }

  @Test
  void aPlatformsTableThatIsInALakeIsAwaitedThere() {
    given
        .twin("dbx.ext_a", "sales.raw_orders")
        .twin("dbx.ext_b", "sales.gone")
        .twin("dbx.other", "sales.lost");

    GateSources resolved = resolve("dbx.ext_*", null);

    assertThat(names(resolved.ids())).isEqualTo("raw_orders");
    assertThat(resolved.unresolved()).containsOnlyKeys("dbx.ext_b");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          raw_*          | dbx.* | sales
                         | dbx.* | dbx
          *.orders raw_* |       | sales dbx
          raw_orders     | dbx.* |
          """)
  void newTablesAreLookedForWhereAPatternCouldMatchThem(
      String sources, String views, String systems) {
    resolve(sources, views);

    assertThat(
            names(
                GateSources.systemsSearched(stored.config(), given.config()).stream()
                    .map(DataSystem::name)
                    .toList()))
        .isEqualTo(systems);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          raw_orders | other       |
          raw_orders | raw_notes   | sales.raw_notes: sales.raw_* matches it, but it has
          raw_orders | raw_a raw_b | sales.raw_a and sales.raw_b: sales.raw_* matches them, but they have
          raw_notes  | raw_notes   |
          """)
  void itWarnsOfATableThatAPatternForViewsLeavesOut(String sources, String tables, String warning) {
    Given.idsIn(tables).forEach(id -> given.table(id, ""));
    resolve(sources, "raw_*");

    assertThat(stored.status("06:00").warnings())
        .hasSize(warning == null ? 0 : 1)
        .allMatch(
            text -> text.startsWith("The gate morning leaves out " + warning + " no lineage."));
  }

  @Test
  void aSettingForSomethingThatIsNoSourceIsAMistake() {
    gate.sources("raw_orders").optional("raw_orders", "05:00").minRows("raw_order", 5);

    assertThat(stored.status("06:00").configProblems())
        .containsExactly(
            "The gate morning has a setting for sales.raw_order, which is not one of its sources."
                + " Did you mean sales.raw_orders?");
  }

  @Test
  void aGateIsVerifiedAsOfItsOldestLogAndOfTheSearchForAMissingSource() {
    given.scans.put(
        Given.LAKE,
        new ScanStatus(
            at("05:55"),
            at("05:00"),
            Duration.ofMinutes(16),
            0,
            null,
            null,
            List.of(),
            null,
            null));
    gate.sources("raw_orders", "dbx.orders");
    assertThat(stored.status("06:00").verifiedAt()).isEqualTo(at("05:55"));

    gate.sources("raw_orders", "gone");
    assertThat(stored.status("06:00").verifiedAt()).isEqualTo(at("05:00"));

    given.get("raw_orders").broken("Its log is corrupt.");
    gate.sources("raw_orders");
    assertThat(stored.status("06:00").verifiedAt()).isEqualTo(at("06:00"));
  }
}
