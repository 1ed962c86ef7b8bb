package io.freshet.scenario;

import static org.assertj.core.api.Assertions.assertThat;

import io.freshet.app.api.Response;
import io.freshet.core.model.common.Fields;
import io.freshet.core.model.facts.Commit;
import io.freshet.testkit.AllPlatforms;
import io.freshet.testkit.TestEvents;
import io.freshet.testkit.TestTable;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** One outsized or absurd value harms no more than its own asset. */
class OutsizedInputTest extends FuzzRig {
  private static final String LONG = "x".repeat(500_000);

  @Test
  void aTableWhoseFactsFitNoRowIsUnknownUntilTheyDo() {
    start("");
    assertStillWorks();
    a.commit(at("03-02 11:00"), "WRITE", a.metadata().replace(a.id(), LONG));
    assertStillWorks();
    assertThat(asset(A).path("reason").asText()).contains("400,000 characters");

    a.drop().create(at("03-02 11:30"));
    assertStillWorks();
    assertThat(status(A)).isEqualTo("fresh");
  }

  @Test
  void aLongReasonIsCutBeforeItIsStored() {
    a.commit(
        at("03-02 11:00"),
        "UPGRADE PROTOCOL",
        "{\"protocol\":{\"readerFeatures\":[\"" + LONG.substring(150_000) + "\"]}}");
    startGate("");
    assertStillWorks();

    assertThat(asset(A).path("reason").asText())
        .startsWith("It needs the reader feature xxx")
        .hasSize(10_003);
  }

  @Test
  void aLongPartitionColumnIsNotCounted() {
    start("");
    assertStillWorks();
    a.commit(
        at("03-02 11:00"),
        "WRITE",
        TestTable.add(
            1, new Fields().text(LONG.substring(0, 256), "2026-03-02").text("day", "2026-03-02")));
    assertStillWorks();

    assertThat(
            freshet
                .assessor()
                .current()
                .log(A)
                .orElseThrow()
                .lastDataChange()
                .orElseThrow()
                .partitions())
        .extracting(Commit.Partition::column)
        .containsExactly("day");
  }

  @Test
  void aLongSourceNameIsCutBeforeItEntersTheFeed() {
    table("w").from(LONG.substring(0, 140_000)).create(at("02-02 12:00"));
    startGate("sources: sales.dbo.w");
    assertStillWorks();

    assertThat(asset("sales.dbo.w").at("/sources/0").asText()).hasSize(2_051);
  }

  @Test
  void aPathThatNoStorageCanHoldIsNoTableAndIsNotTriedAgain() {
    start("");
    assertStillWorks();
    List<String> before = ids();
    for (String name : List.of("x".repeat(300), LONG, "a\0b", "half\ud83d")) {
      announce(name, 0);
      post(TestEvents.adls("DirectoryDeleted", "DeleteDirectory", "Tables/" + name));
    }

    assertThat(ids()).isEqualTo(before);
  }

  /** Java's own lower case would take hours over these. */
  @Test
  @Timeout(value = 3, unit = TimeUnit.MINUTES, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
  void lettersWithSpecialCaseRulesHangNothing() {
    start("");
    assertStillWorks();
    String text = "İΣ".repeat(1_000_000);

    assertThat(call("POST", "reports/load", new Fields().text("id", text).toString()).status())
        .isEqualTo(400);
    assertThat(post(new Fields().text("type", text)).path("ignored").asInt()).isEqualTo(1);
  }

  private Response report(int views, String prefix, String sources) {
    String body =
        IntStream.range(0, views)
            .mapToObj(i -> ",{\"id\":\"sales." + prefix + i + "\",\"sources\":" + sources + "}")
            .collect(Collectors.joining());
    return call(
        "PUT", "lineage", "{\"views\":[{\"id\":\"sales.dbo.v\",\"sources\":[]}" + body + "]}");
  }

  @Test
  void reportedLineageCannotGrowWithoutEnd() {
    start("");
    assertStillWorks();
    assertThat(report(100_001, "many", "[\"a\"]").body()).contains("100,000 views");
    assertThat(report(1, LONG, "[\"a\"]").body()).contains("2,048 characters");

    String longest = "[\"" + LONG.substring(0, 99_996) + "\"]";
    IntStream.range(0, 10).forEach(part -> ok(report(50, "part" + part + "_", longest)));
    assertThat(report(1, "more", "[\"a\"]").body()).contains("50,000,000 characters");
    ok(report(1, "part0_", "[]"));
    ok(report(1, "more", "[\"a\"]"));
  }

  @Test
  void aPlatformsOutsizedAnswersStopNoPass() {
    try (AllPlatforms platforms = new AllPlatforms(clock)) {
      platforms.databricks.view("shop.gold.wide", "shop.gold." + LONG);
      platforms.eventhouse.database("Shop").function(LONG, "()", "{ raw }");
      platforms.fabricServer.rewriteAnswers(body -> body.replace("/other/far", "/other/" + LONG));
      start(
          platforms.fabricConfig()
              + "platforms: {"
              + platforms.databricksEntry()
              + ", "
              + platforms.eventhouseEntry()
              + "}");
      assertStillWorks();

      assertThat(asset("dbx.shop.gold.wide").path("reason").asText())
          .contains("400,000 characters");
      assertThat(status("dbx.shop.gold.top")).isEqualTo("fresh");
      assertThat(get("staleness?lake=events").path("assets")).hasSize(4);
      assertThat(get("health").path("warnings").toString())
          .contains("Make each lakehouse a lake of its own");
    }
  }

  @Test
  void aPlatformsTimeInTheFutureHidesNoLaterChange() {
    try (AllPlatforms platforms = new AllPlatforms(clock)) {
      platforms.eventhouseServer.rewriteAnswers(
          body -> body.replace("2026-03-02T10:00", "2062-03-02T10:00"));
      start("platforms: {" + platforms.eventhouseEntry() + "}");
      poll("03-02 12:00");
      platforms.eventhouseServer.rewriteAnswers(body -> body);
      platforms.eventhouse.database("Shop").ingest("raw", at("03-02 12:03"), 1);
      poll("03-02 12:05");

      assertThat(asset("events.Shop.raw").path("lastDataChangeTime").asText())
          .isEqualTo(wire("03-02 12:03"));
    }
  }
}
