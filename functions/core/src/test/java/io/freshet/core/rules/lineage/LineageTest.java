package io.freshet.core.rules.lineage;

import static io.freshet.core.rules.Given.id;
import static io.freshet.core.rules.Given.ids;
import static io.freshet.core.rules.Given.idsIn;
import static org.assertj.core.api.Assertions.assertThat;

import io.freshet.core.model.asset.AssetKind;
import io.freshet.core.model.asset.Follows;
import io.freshet.core.rules.Given;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Walks over raw, then the plain view dbx.plain, then middle, then top, which also reads side. */
class LineageTest {
  private final Given given = new Given();

  private Lineage lineage() {
    given.table("raw", "");
    given.table("side", "");
    given.asset("dbx.plain", AssetKind.VIEW, Follows.QUERY, "raw");
    given.view("middle", "").from("dbx.plain");
    given.view("top", "").from("middle", "side");
    return given.assess("06:00").lineage();
  }

  @Test
  void everyAssetComesAfterItsSources() {
    assertThat(lineage().inOrder())
        .extracting(Node::id)
        .hasSize(5)
        .containsSubsequence(ids("raw", "dbx.plain", "middle", "top"))
        .containsSubsequence(ids("side", "top"));
  }

  @ParameterizedTest
  @CsvSource({
    "UPSTREAM, 0, middle",
    "UPSTREAM, 1, dbx.plain middle",
    "UPSTREAM, 2, dbx.plain middle raw",
    "DOWNSTREAM, 9, middle top",
    "BOTH, 1, dbx.plain middle top"
  })
  void aWalkGoesOneWayToADepth(Lineage.Direction direction, int depth, String expected) {
    assertThat(lineage().around("sales.middle", direction, depth))
        .containsExactlyElementsOf(idsIn(expected));
  }

  @ParameterizedTest
  @CsvSource({
    "middle side, UPSTREAM, middle side dbx.plain raw",
    "side dbx.plain, DOWNSTREAM, side dbx.plain middle top",
    "missing, DOWNSTREAM,"
  })
  void aWalkCanStartFromSeveralAssets(String from, Lineage.Direction direction, String expected) {
    assertThat(lineage().reachedFrom(idsIn(from), direction))
        .containsExactlyInAnyOrderElementsOf(idsIn(expected));
  }

  @ParameterizedTest
  @CsvSource({"raw, raw, middle", "dbx.plain, raw, middle", "middle, middle, top", "top, top,"})
  void aPlainViewIsLookedThroughInBothDirections(String name, String holders, String refreshed) {
    assertThat(lineage().holders(id(name))).isEqualTo(idsIn(holders));
    assertThat(lineage().refreshedFrom(id(name))).isEqualTo(idsIn(refreshed));
    assertThat(lineage().isSource(id(name))).isEqualTo(refreshed != null);
  }

  @ParameterizedTest
  @CsvSource({"a, a b", "b, a b", "self, self", "above,", "raw,"})
  void onlyTheViewsThatReadThemselvesAreInACycle(String name, String cycle) {
    given.view("a", "").from("b", "raw");
    given.view("b", "").from("a");
    given.view("self", "").from("self");
    given.view("above", "").from("b");

    assertThat(lineage().cycleOf(id(name))).isEqualTo(idsIn(cycle));
  }
}
