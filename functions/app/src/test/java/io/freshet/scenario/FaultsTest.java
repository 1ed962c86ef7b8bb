package io.freshet.scenario;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.freshet.core.model.common.StorageException;
import io.freshet.testkit.TestEvents;
import io.freshet.testkit.TestTable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class FaultsTest extends GateRig {
  @BeforeEach
  void startWithAView() {
    table("v").from("a").create(at("02-02 12:00"));
    start("");
    pass();
  }

  private void assertOnlyAIsUnknown(String cause) {
    assertThat(status(A)).isEqualTo("unknown");
    assertThat(asset(A).path("reason").asText()).contains(cause);
    assertThat(status(V)).isNotEqualTo("fresh");
    assertThat(status(B)).isEqualTo("fresh");
  }

  @Test
  void aCorruptCommitIsUnknownUntilItIsRepaired() {
    a.raw("{\"add\": oops}\n").append(at("03-02 02:00"));
    pass();
    assertOnlyAIsUnknown("Commit 1");

    a.nextIs(1).append(at("03-02 01:00"));
    pass();
    assertThat(asset(A).path("latestVersion").asInt()).isEqualTo(2);
    assertThat(status(A)).isEqualTo("fresh");
  }

  @Test
  void aGapShowsOnAnEventAndStaysShown() {
    a.nextIs(5).append(at("03-02 02:00"));
    announce("a", 5);
    pass();

    assertOnlyAIsUnknown("commit 4 is missing");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "{\"commitInfo\":{\"timest",
        "{\"commitInfo\":{}}\n{\"add\":{\"dataChange\":tr"
      })
  void anUnfinishedCommitGetsTenMinutes(String text) throws IOException {
    Files.setLastModifiedTime(
        a.raw(text).path(TestTable.commitFile(1)), FileTime.from(at("03-02 12:00")));
    passAt("03-02 12:09");
    assertThat(status(A)).isEqualTo("fresh");
    assertThat(asset(A).path("latestVersion").asInt()).isZero();

    clock.set(at("03-02 12:10"));
    assertOnlyAIsUnknown("cut off");
  }

  @ParameterizedTest
  @CsvSource({"timeTravel2, timeTravel2", "catalogManaged, catalog-managed"})
  void aFeatureThatWeDoNotKnowIsNamed(String feature, String said) {
    a.commit(
        at("03-02 01:00"),
        "UPGRADE PROTOCOL",
        "{\"protocol\":{\"minReaderVersion\":3,\"readerFeatures\":[\"deletionVectors\",\""
            + feature
            + "\"]}}");
    pass();

    assertOnlyAIsUnknown(said);
  }

  @Test
  void aCorruptCheckpointMattersOnlyIfTheCommitsAreGone() {
    for (TestTable table :
        List.of(
            table("whole").create(at("02-01 12:00")), table("cleaned").create(at("02-01 12:00")))) {
      IntStream.range(0, 30).forEach(i -> table.append(at("02-02 12:00")));
      table.file("_delta_log/00000000000000000030.checkpoint.parquet", "not Parquet");
    }
    table("cleaned").cleanBelow(5);
    passAt("03-02 13:00");

    assertThat(status("sales.dbo.whole")).isEqualTo("fresh");
    assertThat(asset("sales.dbo.cleaned").path("reason").asText())
        .contains("checkpoint", "is corrupt");
  }

  @Test
  void aRefusedPermissionIsUnknownAtOnce() {
    lakeCalls.failBefore(
        call -> call.contains("dbo/a/"), StorageException.refused("Grant the reader role.", null));
    pass();

    assertOnlyAIsUnknown("Grant the reader role.");
  }

  @ParameterizedTest
  @ValueSource(strings = {"table", "lake", "unmounted", "emptied", "emptied Tables"})
  void anOutageKeepsTheFactsAndIsUnknownAfterThreePasses(String kind) throws IOException {
    Path away = folder.resolve("away");
    switch (kind) {
      case "table" -> lakeCalls.failBefore(call -> call.contains("dbo/a/"), OUTAGE);
      case "lake" -> lakeCalls.failBefore(call -> true, OUTAGE);
      case "unmounted" -> Files.move(lake(), away);
      default ->
          Files.createDirectories(
              Files.move(lake(), away)
                  .resolveSibling(
                      kind.equals("emptied") ? "Sales.Lakehouse" : "Sales.Lakehouse/Tables"));
    }
    announceDuringOutage();
    passAt("03-02 13:00");
    passAt("03-02 13:05");
    assertThat(status(A)).isEqualTo("fresh");
    assertThat(asset(A).path("checkedAt").asText()).isEqualTo(wire("03-02 12:00"));

    passAt("03-02 13:10");
    assertThat(ids()).containsExactly(A, B, V);
    assertThat(status(A)).isEqualTo("unknown");
    assertThat(asset(A).path("tableId").asText()).isEqualTo(a.id());
    assertThat(get("health").path("status").asText()).isEqualTo("degraded");

    lakeCalls.heal();
    if (Files.exists(away)) {
      Files.deleteIfExists(lake().resolve("Tables"));
      Files.deleteIfExists(lake());
      Files.move(away, lake());
    }
    passAt("03-02 13:15");
    assertThat(get("staleness").path("summary").path("fresh").asInt()).isEqualTo(3);
  }

  private void announceDuringOutage() {
    ok(
        call(
            "POST",
            "events",
            TestEvents.adls("DirectoryDeleted", "DeleteDirectory", "Tables/dbo/a").toString()));
  }

  @Test
  void whenPassesStopNothingStaysGreen() {
    clock.set(at("03-06 12:00"));

    assertThat(asset(A).path("reason").asText()).contains("Passes have stopped");
    assertThat(call("GET", "health", "").status()).isEqualTo(503);
  }

  @Test
  void aLakeThatWasNeverReachedIsNotAnEmptyLake() {
    start("  other:\n    url: Nowhere\n");
    pass();

    assertThat(get("staleness").path("warnings").toString())
        .contains("The lake other cannot be read");
    assertThat(get("health").path("unknown").asInt()).isEqualTo(1);
  }

  @Test
  void stateFromALaterReleaseIsRefused() {
    state.putAll("meta", Map.of("format", "{\"version\":99}"));

    assertThatThrownBy(() -> start(""))
        .hasMessageContaining("format version 99")
        .hasMessageContaining("Upgrade");
  }
}
