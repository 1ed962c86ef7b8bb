package io.freshet.scenario;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.freshet.app.api.ApiKeys;
import io.freshet.app.api.Response;
import io.freshet.testkit.TestTable;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class ControlTest extends GateRig {
  private static final String WHY = "{\"reason\":\"backfill running\"}";

  private TestTable v;

  @BeforeEach
  void startAtNight() {
    v = table("v").from("a", "b").create(at("02-02 12:00"));
    startGate("views: sales.dbo.v");
    passAt("03-03 00:30");
  }

  private Response control(String action) {
    return call("POST", "gates/morning/" + action, WHY);
  }

  @Test
  void aHoldKeepsTheGateShutUntilItsRelease() {
    assertThat(control("release").status()).isEqualTo(409);
    assertThat(ok(control("hold")).path("state").asText()).isEqualTo("held");
    bothLand("03-03 01:00");
    pass();
    assertThat(markers()).isEmpty();

    JsonNode released = ok(control("release"));
    assertThat(markers()).containsExactly(TUESDAY);
    assertThat(each(released.path("history"), "action")).containsExactly("hold", "release");
    assertThat(each(released.path("history"), "reason")).containsOnly("backfill running");
  }

  @Test
  void aDayThatEndsWhileHeldIsMissedAndRaisesNoIncident() {
    ok(control("hold"));
    bothLand("03-03 01:00");
    passAt("03-03 08:00");
    passAt("03-03 19:00");
    assertThat(gateState()).isEqualTo("held");
    ok(control("release"));

    assertThat(markers()).isEmpty();
    assertThat(get("gates/morning?date=2026-03-03").path("state").asText()).isEqualTo("missed");
    assertThat(get("incidents").path("incidents")).isEmpty();
  }

  @Test
  void aForcedMarkerSaysSoAndARepeatIsANewFile() {
    assertThat(control("resignal").status()).isEqualTo(409);
    a.append(at("03-03 01:00"));
    passAt("03-03 02:00");
    ok(control("force"));
    JsonNode forced = marker(TUESDAY);
    assertThat(forced.path("forced").asBoolean()).isTrue();
    assertThat(forced.path("reason").asText()).isEqualTo("backfill running");
    assertThat(each(forced.path("sources"), "state")).containsExactly("updated", "waived");
    assertThat(control("force").status()).isEqualTo(409);

    ok(control("resignal"));
    ok(control("resignal"));
    assertThat(markers())
        .containsExactly("2026-03-03.attempt-2.json", "2026-03-03.attempt-3.json", TUESDAY);
    assertThat(marker("2026-03-03.attempt-3.json").path("attempt").asInt()).isEqualTo(3);
    assertThat(marker(TUESDAY)).isEqualTo(forced);
  }

  @Test
  void aForceThatMeetsAnOutageIsFinishedLater() {
    lakeCalls.failBefore(call -> call.startsWith("create"), OUTAGE);
    assertThat(control("force").status()).isEqualTo(503);
    lakeCalls.heal();
    passAt("03-03 00:35");

    assertThat(marker(TUESDAY).path("forced").asBoolean()).isTrue();
  }

  @Test
  void controlNeedsAReasonAndTheAdminKey() {
    assertThat(call("POST", "gates/morning/hold", "{}").status()).isEqualTo(400);
    assertThat(
            call("POST", "gates/morning/force", "{\"reason\":\"x\",\"date\":\"2026-03-04\"}")
                .body())
        .contains("has not begun");
    useKeys(ApiKeys.required(Map.of("FRESHET_REPORT_KEYS", "p", "FRESHET_ADMIN_KEYS", "x")));

    assertThat(call("POST", "gates/morning/hold", WHY, "x-api-key", "p").status()).isEqualTo(403);
    assertThat(call("POST", "gates/morning/hold", WHY, "x-api-key", "x").status()).isEqualTo(200);
  }

  private String waitLink(String until) {
    useKeys(ApiKeys.required(Map.of("FRESHET_READ_KEYS", "r")));
    Response waiting = call("GET", "gates/morning?until=" + until, "", "x-api-key", "r");
    assertThat(waiting.status()).isEqualTo(202);
    assertThat(waiting.headers()).containsKey("Retry-After");
    return waiting.headers().get("Location");
  }

  @Test
  void aFlowWaitsOnASignedLinkThatPinsItsDate() {
    String ready = waitLink("ready");
    String confirmed = waitLink("confirmed");
    assertThat(call("GET", ready, "").headers()).containsEntry("Location", ready);

    bothLand("03-03 01:00");
    passAt("03-03 19:00");
    assertThat(ok(call("GET", ready, "")).toString())
        .isEqualTo(
            "{\"name\":\"morning\",\"date\":\"2026-03-03\",\"state\":\"ready\",\"late\":false,\"readyAt\":\"2026-03-03T00:00:00.000Z\"}");
    assertThat(call("GET", confirmed, "").status()).isEqualTo(202);

    v.overwrite(at("03-03 19:10"));
    passAt("03-03 19:15");
    assertThat(call("GET", confirmed, "").status()).isEqualTo(200);
  }

  @Test
  void aLinkShowsNothingElseAndExpires() {
    String link = waitLink("ready");
    assertThat(call("GET", link.replace("2026-03-03", "2026-03-02"), "").status()).isEqualTo(403);
    assertThat(call("GET", link.replace("/morning", "/other"), "").status()).isEqualTo(403);
    assertThat(call("GET", link.replace("gates/morning", "staleness"), "").status()).isEqualTo(401);
    assertThat(call("GET", "gates/morning", "").status()).isEqualTo(401);

    passAt("03-03 18:05");
    assertThat(call("GET", link, ""))
        .matches(answer -> answer.status() == 409 && !answer.body().contains("sales."));
    clock.set(at("03-06 00:00"));
    assertThat(call("GET", link, "").body()).contains("expired");
  }

  @Test
  void aClosedDayStopsTheFlow() {
    startGate("days: [mon]");

    assertThat(call("GET", "gates/morning?until=ready", "").status()).isEqualTo(409);
    assertThat(call("GET", "gates/morning?until=confirmed", "").body()).contains("has no views");
  }

  @Test
  void aSkippedRefreshIsSignalledAgainAndThenAlerted() {
    startGate("views: sales.dbo.v; confirmWithin: 30m; maxResignals: 1");
    bothLand("03-03 01:00");
    pass();
    waitUntil("03-03 01:29");
    assertThat(markers()).hasSize(1);

    waitUntil("03-03 01:30");
    assertThat(markers()).containsExactly("2026-03-03.attempt-2.json", TUESDAY);
    assertThat(get("incidents").path("incidents")).isEmpty();

    waitUntil("03-03 02:00");
    assertThat(markers()).hasSize(2);
    assertThat(get("incidents").path("incidents"))
        .singleElement()
        .asString()
        .contains("unconfirmedGate", "nothing to write looks the same", V);

    clock.set(at("03-03 02:30"));
    reportRefresh("03-03 02:10", "03-03 02:20", V);
    assertThat(gateState()).isEqualTo("confirmed");
    assertThat(each(get("incidents").path("incidents"), "state")).containsExactly("resolved");
  }

  @Test
  void aRefreshThatRaisedNoEventIsSeenBeforeSignallingAgain() {
    startGate("views: sales.dbo.v; confirmWithin: 30m; maxResignals: 1");
    bothLand("03-03 01:00");
    pass();
    v.overwrite(at("03-03 01:28"));
    waitUntil("03-03 01:30");

    assertThat(markers()).hasSize(1);
    assertThat(gateState()).isEqualTo("confirmed");
  }

  @Test
  void confirmationFollowsTheChainAndIgnoresLaterLoads() {
    TestTable top = table("top").from("v").create(at("02-02 13:00"));
    startGate("views: sales.dbo.top");
    bothLand("03-03 01:00");
    top.overwrite(at("03-03 01:05"));
    v.overwrite(at("03-03 01:10"));
    passAt("03-03 01:35");
    assertThat(texts(gate().path("viewsBehind"))).containsExactly("sales.dbo.top");

    top.overwrite(at("03-03 01:40"));
    a.append(at("03-03 01:45"));
    v.overwrite(at("03-03 01:50"));
    passAt("03-03 02:00");
    assertThat(status("sales.dbo.top")).isEqualTo("stale");
    assertThat(gateState()).isEqualTo("confirmed");
  }
}
