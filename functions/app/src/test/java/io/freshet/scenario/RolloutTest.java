package io.freshet.scenario;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.freshet.core.model.common.Json;
import io.freshet.testkit.TestEvents;
import io.freshet.testkit.TestTable;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What an instance does with rows that a later release wrote, as docs/state.md states it. */
class RolloutTest extends FabricRig {
  private static final String LATER = "A later release of Freshet has stored facts about it";

  private String row(String partition, String key) {
    return state.get(partition, key).orElseThrow().value();
  }

  /** Edits a row as another instance would, and returns its new text. */
  private String edit(String partition, String key, String from, String to) {
    assertThat(row(partition, key)).contains(from);
    state.putAll(partition, Map.of(key, row(partition, key).replace(from, to)));
    return row(partition, key);
  }

  private String giveUnknownConstant(String id) {
    return edit("tables", id, "\"kind\":\"", "\"kind\":\"NEW_");
  }

  private static JsonNode withoutFailure(String row) {
    return ((ObjectNode) Json.parse("The row", row)).without("failure");
  }

  @Test
  void anUnknownConstantMakesOnlyItsTableAndWhatReadsItUnknown() {
    begin("none", "");
    String written = giveUnknownConstant(A);

    a.append(at("03-02 12:01"));
    poll("03-02 12:05");

    assertThat(asset(A).path("reason").asText()).contains(LATER);
    assertThat(status(A)).isEqualTo("unknown");
    assertThat(status(V)).isEqualTo("unknown");
    assertThat(status(B)).isEqualTo("fresh");
    assertThat(withoutFailure(row("tables", A))).isEqualTo(withoutFailure(written));
  }

  @Test
  void theRowOutlivesItsTable() {
    begin("none", "");
    String written = giveUnknownConstant(A);

    a.drop();
    poll("03-02 14:00");

    assertThat(withoutFailure(row("tables", A))).isEqualTo(withoutFailure(written));
  }

  @Test
  void theLaterReleaseDoesNotTakeASkippedTableForVerified() {
    begin("none", "");
    giveUnknownConstant(A);
    a.append(at("03-02 12:01"));
    poll("03-02 12:05");
    poll("03-12 12:00");

    // To the later release the constant is an ordinary one.
    edit("tables", A, "NEW_", "");
    clock.set(at("03-12 13:00"));

    assertThat(status(B)).isEqualTo("fresh");
    assertThat(status(V)).isEqualTo("unknown");
    assertThat(asset(A).path("reason").asText())
        .contains("last verified at " + wire("03-02 12:00"));
    poll("03-12 13:05");
    assertThat(status(V)).isEqualTo("stale");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "sources: [sales.dbo.a, sales.dbo.b]",
        "sources: ['sales.dbo.*']",
        "views: [sales.dbo.v]"
      })
  void aSourceWithAnUnknownConstantHoldsItsGate(String gate) {
    begin("none", "gates: {morning: {" + gate + "}}");
    bothLand("03-02 12:01");

    assertHeldUntilTheLaterReleaseChecks(A);
  }

  @ParameterizedTest
  @ValueSource(strings = {"[sales.dbo.v, sales.dbo.x]", "['sales.dbo.*']"})
  void aViewWithAnUnknownConstantHoldsTheGateThatFollowsItsLineage(String views) {
    table("x").from("b").create(at("02-02 12:00"));
    begin("none", "gates: {morning: {views: " + views + "}}");
    bothLand("03-02 12:01");

    assertHeldUntilTheLaterReleaseChecks("sales.dbo.x");
  }

  private void assertHeldUntilTheLaterReleaseChecks(String id) {
    giveUnknownConstant(id);
    poll("03-02 12:05");
    assertThat(markers()).isEmpty();

    edit("tables", id, "NEW_", "");
    poll("03-02 12:10");
    assertThat(markers()).containsExactly("2026-03-02.json");
  }

  @Test
  void anUnknownConstantInALakesFabricInfoMakesItsTablesUnknown() {
    begin("none", "");
    String written = edit("lake-notes", "sales", "ONE_LAKE", "NEW_KIND");

    passAt("03-02 12:05");

    assertThat(asset(B).path("reason").asText()).contains(LATER);
    assertThat(statusesOfViews()).containsOnly("unknown");
    assertThatThrownBy(this::drain).hasMessageContaining("written by a later release");
    assertThat(row("lake-notes", "sales")).isEqualTo(written);
  }

  @Test
  void aShortcutIntoThatLakeIsUnknownTooWhileItsNeighbourTakesEvents() {
    workspace.item("Gold", "Lakehouse", "gold-id").shortcutTo("copy", TestEvents.ITEM, "v");
    new TestTable(folder.resolve("Gold.Lakehouse/Tables/dbo/copy")).create(at("02-01 12:00"));
    TestTable own =
        new TestTable(folder.resolve("Gold.Lakehouse/Tables/dbo/own")).create(at("02-01 12:00"));
    startWith(
        """
        fabricUrl: %s
        lakes:
          sales: {url: Sales.Lakehouse, aliases: ['%2$s/Sales.Lakehouse']}
          gold: {url: Gold.Lakehouse, aliases: ['%2$s/Gold.Lakehouse']}
        """
            .formatted(fabricServer.url(), ONE_LAKE));
    poll("03-02 12:00");
    assertThat(asset("gold.dbo.copy").path("shortcutTo").asText()).isEqualTo(V);

    edit("lake-notes", "sales", "ONE_LAKE", "NEW_KIND");
    passAt("03-02 12:05");
    own.append(at("03-02 12:05"));
    Object event =
        TestEvents.oneLake(
            "FileRenamed", "RenameFile", "Tables/dbo/own/" + TestTable.commitFile(1));
    ok(call("POST", "events", event.toString().replace(TestEvents.ITEM, "gold-id")));

    assertThat(status("gold.dbo.copy")).isEqualTo("unknown");
    assertThat(status("gold.dbo.own")).isEqualTo("fresh");
    assertThat(asset("gold.dbo.own").path("latestVersion").asInt()).isEqualTo(1);
  }

  @Test
  void aGateWithAnUnknownActionStaysShutWhileOthersOpen() {
    begin("none", "gates: {morning: {sources: [sales.dbo.a]}, other: {sources: [sales.dbo.b]}}");
    ok(call("POST", "gates/morning/hold", "{\"reason\":\"Checking\"}"));
    String written = edit("gates", "morning", "HOLD", "SNOOZE");
    bothLand("03-02 12:01");

    assertThat(passAt("03-02 12:05"))
        .singleElement()
        .asString()
        .contains("gate morning", "written by a later release");

    assertThat(markers()).isEmpty();
    assertThat(lake().resolve("Files/ready/other/2026-03-02.json")).exists();
    assertThat(status(B)).isEqualTo("fresh");
    assertThat(row("gates", "morning")).isEqualTo(written);
  }

  @Test
  void anotherGateCanStillBeHeldAndTheDoctorNamesTheRow() {
    begin("none", "gates: {morning: {sources: [sales.dbo.a]}, other: {sources: [sales.dbo.b]}}");
    ok(call("POST", "gates/morning/hold", "{\"reason\":\"Checking\"}"));
    edit("gates", "morning", "HOLD", "SNOOZE");

    JsonNode held = ok(call("POST", "gates/other/hold", "{\"reason\":\"Checking\"}"));

    assertThat(held.path("state").asText()).isEqualTo("held");
    assertThat(held.path("warnings").toString()).contains("This is done", "'morning' in 'gates'");
    assertThat(get("doctor").toString())
        .contains("'morning' in 'gates' was written by a later release");
  }

  @Test
  void theFeedWaitsAtAnUnknownKindOfChange() {
    a.append(at("03-02 11:00"));
    begin("none", "");
    String batch = "0000000000000001";
    String written = edit("changes", batch, "ASSET_STALE", "ASSET_NEW");

    assertThat(call("GET", "changes", "").body()).contains("written by a later release");
    assertThat(status(V)).isEqualTo("stale");
    assertThat(row("changes", batch)).isEqualTo(written);
  }

  @Test
  void anUnknownFieldIsIgnoredAndLastsUntilItsRowIsWritten() {
    begin("none", "");
    String written = edit("tables", A, "\"lake\":", "\"added\":[1],\"lake\":");
    state.putAll("new-partition", Map.of("k", "{}"));

    poll("03-02 12:05");
    assertThat(status(V)).isEqualTo("fresh");
    assertThat(row("tables", A)).isEqualTo(written);

    a.append(at("03-02 12:06"));
    poll("03-02 12:10");
    assertThat(status(V)).isEqualTo("stale");
    assertThat(row("tables", A)).doesNotContain("added");
    assertThat(row("new-partition", "k")).isEqualTo("{}");
  }

  @Test
  void aLaterFormatStopsAnInstanceOnlyWhenItStarts() {
    begin("none", "");
    edit("meta", "format", "1", "2");

    a.append(at("03-02 12:01"));
    poll("03-02 12:05");

    assertThat(status(V)).isEqualTo("stale");
    assertThatThrownBy(() -> begin("none", "")).hasMessageContaining("has format version 2");
  }
}
