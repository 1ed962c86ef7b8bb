package io.freshet.scenario;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.freshet.core.model.common.Fields;
import io.freshet.testkit.TestTable;
import java.time.Duration;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class StalenessTest extends Rig {
  private TestTable a;
  private TestTable v;

  @BeforeEach
  void createAFreshView() {
    a = table("a").create(at("02-28 01:00"));
    v = table("v").from("a").create(at("02-28 02:00"));
    start("");
    passAt("02-28 03:00");
    clock.set(at("03-02 12:00"));
  }

  @Test
  void maintenanceIsNoChangeAndADeleteIs() {
    startGate("sources: [sales.dbo.a]");
    a.optimize(at("03-02 01:00"))
        .commit(at("03-02 01:01"), "VACUUM START")
        .commit(at("03-02 01:02"), "VACUUM END");
    a.commit(at("03-02 01:03"), "SET TBLPROPERTIES", a.property("k", "v").metadata());
    pass();

    assertThat(asset(A).path("latestVersion").asInt()).isEqualTo(4);
    assertThat(asset(A).path("lastDataChangeTime").asText()).isEqualTo(wire("02-28 01:00"));
    assertThat(status(V)).isEqualTo("fresh");
    assertThat(gateState()).isEqualTo("waiting");

    a.delete(at("03-02 02:00"));
    pass();
    assertThat(status(V)).isEqualTo("stale");
    assertThat(gateState()).isEqualTo("waiting");
  }

  @ParameterizedTest
  @ValueSource(strings = {"OPTIMIZE", "RESTORE", "DELETE", "UPDATE", "TRUNCATE"})
  void onlyARefreshMakesAStaleViewFresh(String operation) {
    a.append(at("03-02 01:00"));
    v.commit(
        at("03-02 02:00"),
        operation,
        TestTable.add(5).replace("true", String.valueOf(!operation.equals("OPTIMIZE"))));
    passAt("03-02 02:30");
    assertThat(status(V)).isEqualTo("stale");

    v.commit(at("03-02 03:00"), "MERGE");
    passAt("03-02 03:30");
    assertThat(status(V)).isEqualTo("fresh");
  }

  @ParameterizedTest
  @ValueSource(strings = {"executionTimeMs", "execution_time_ms"})
  void aChangeDuringARefreshIsNotConsumed(String metric) {
    a.append(at("03-02 02:03"));
    v.commit(
        at("03-02 02:05"),
        new Fields()
            .text("operation", "MERGE")
            .object("operationMetrics", new Fields().text(metric, "300000")),
        TestTable.add(1));
    pass();

    assertThat(status(V)).isEqualTo("stale");
    assertThat(asset(V).path("basis").asText()).isEqualTo("commitTime");
  }

  @Test
  void aReportedRunDatesAnOverwrite() {
    a.append(at("03-02 02:03"));
    v.overwrite(at("03-02 02:05"));
    pass();
    assertThat(status(V)).isEqualTo("fresh");

    reportRefresh("03-02 02:00", "03-02 02:06", V);
    assertThat(status(V)).isEqualTo("stale");
  }

  @Test
  void aReportedRunWithNoCommitIsARefresh() {
    a.append(at("03-02 01:00"));
    pass();
    reportRefresh("03-02 02:00", "03-02 02:10", "SALES.dbo.V");

    assertThat(status(V)).isEqualTo("fresh");
    assertThat(asset(V).path("basis").asText()).isEqualTo("reported");
  }

  @Test
  void aChangeAtTheVeryStartOfARefreshIsConsumed() {
    a.append(at("03-02 02:00"));
    v.overwrite(at("03-02 02:00"));
    pass();

    assertThat(status(V)).isEqualTo("fresh");
  }

  @Test
  void onlyTheViewsOfOneRunHaveConsumedEachOther() {
    table("w").from("v").create(at("02-28 03:00"));
    table("x").from("v").create(at("02-28 03:00"));
    v.overwrite(at("03-02 02:05"));
    passAt("03-02 13:00");

    reportRefresh("03-02 02:00", "03-02 02:10", V, "sales.dbo.w");
    reportRefresh("03-02 02:00", "03-02 02:10", "sales.dbo.x");

    assertThat(status("sales.dbo.w")).isEqualTo("fresh");
    assertThat(status("sales.dbo.x")).isEqualTo("stale");
  }

  @Test
  void aReportCoversNeitherABaseTablesLoadNorTheFuture() {
    a.append(at("03-02 02:05"));
    pass();
    reportRefresh("03-02 02:00", "03-02 02:10", V, A);
    assertThat(status(V)).isEqualTo("stale");

    reportRefresh("03-02 12:04", "03-02 12:04", V);
    a.append(at("03-02 12:01"));
    passAt("03-02 12:05");
    assertThat(status(V)).isEqualTo("stale");
  }

  @Test
  void stalenessFlowsDownWithItsCauseAndAPlan() {
    table("b").create(at("02-28 01:00")).append(at("03-02 08:00"));
    table("c").from("v", "b").create(at("02-28 03:00"));
    a.append(at("03-02 06:10")).append(at("03-02 07:00"));
    passAt("03-02 13:00");

    JsonNode c = asset("sales.dbo.c");
    assertThat(texts(c.path("rootCauses"))).containsExactly(A, B);
    assertThat(c.path("staleSince").asText()).isEqualTo("2026-03-02T05:10:00.000Z");
    assertThat(c.path("lagSeconds").asLong()).isEqualTo(Duration.ofMinutes(410).toSeconds());
    assertThat(c.path("reason").asText())
        .startsWith("v is stale: a changed at 05:10 UTC (WRITE, version 1)");
    assertThat(each(get("refresh-plan").path("steps"), "id")).containsExactly(V, "sales.dbo.c");
    assertThat(each(get("refresh-plan?id=" + V).path("steps"), "id")).containsExactly(V);
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void staleSinceIsExactBehindManyCommits(boolean seenBefore) {
    TestTable busy = table("busy").create(at("02-27 01:00"));
    table("w").from("busy").create(at("02-28 03:00"));

    if (seenBefore) {
      // An hour has passed, so this pass looks for new tables.
      passAt("03-01 00:30");
    }
    IntStream.range(0, 300)
        .forEach(minute -> busy.append(at("03-01 01:00").plusSeconds(60L * minute)));
    busy.checkpoint();
    passAt("03-02 14:00");

    assertThat(asset("sales.dbo.w").path("staleSince").asText()).isEqualTo(wire("03-01 01:00"));
  }

  @Test
  void aStaleSourceOutweighsAnUnknownOne() {
    table("w").from("a", "nowhere").create(at("02-28 03:00"));
    passAt("03-02 13:00");
    assertThat(status("sales.dbo.w")).isEqualTo("unknown");

    a.append(at("03-02 12:30"));
    pass();
    assertThat(status("sales.dbo.w")).isEqualTo("stale");
  }

  @Test
  void aBoundSettlesTheVerdictOnlyWhereItCan() {
    table("old").create(at("02-01 01:00")).optimize(at("02-20 01:00")).checkpoint().cleanBelow(1);
    table("after").from("old").create(at("02-21 01:00"));
    table("before").from("old").create(at("02-10 01:00"));
    table("forgot")
        .from("a")
        .create(at("02-01 01:00"))
        .optimize(at("03-01 01:00"))
        .checkpoint()
        .cleanBelow(1);
    table("surely")
        .from("a")
        .create(at("02-01 01:00"))
        .optimize(at("02-02 01:00"))
        .checkpoint()
        .cleanBelow(1);
    passAt("03-02 13:00");

    assertThat(
            Stream.of("old", "after", "before", "forgot", "surely")
                .map(name -> status("sales.dbo." + name)))
        .containsExactly("fresh", "fresh", "unknown", "unknown", "stale");
  }

  @Test
  void aCycleNamesItsMembersAndNoOthers() {
    table("p").from("q").create(at("02-28 03:00"));
    table("q").from("p", "a").create(at("02-28 03:00"));
    table("r").from("q").create(at("02-28 04:00"));
    passAt("03-02 13:00");

    assertThat(asset("sales.dbo.p").path("reason").asText())
        .contains("cycle of sales.dbo.p, sales.dbo.q:");
    assertThat(Stream.of("p", "q", "r", "v").map(name -> status("sales.dbo." + name)))
        .containsExactly("unknown", "unknown", "unknown", "fresh");
  }
}
