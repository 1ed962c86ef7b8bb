package io.freshet.scenario;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.freshet.app.api.ApiKeys;
import io.freshet.app.api.Request;
import io.freshet.app.api.Response;
import io.freshet.core.model.common.Json;
import io.freshet.testkit.ApiDescription;
import java.util.Collections;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class HttpTest extends GateRig {
  @BeforeEach
  void startWithAStaleView() {
    table("v").from("a").create(at("01-02 12:00"));
    startGate("");
    pass();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '^',
      textBlock =
          """
          GET    | staleness?status=old      |         | 400 | Use one of: stale, unknown, fresh
          GET    | staleness?stauts=stale    |         | 400 | Did you mean status?
          GET    | staleness?limit=0         |         | 400 | whole number
          GET    | staleness?id=sales.dbo.vv |         | 404 | Did you mean sales.dbo.v?
          GET    | staleness?lake=hr         |         | 404 | The lakes are sales
          GET    | lineage?depth=-1          |         | 400 | depth
          GET    | lineage?format=png        |         | 400 | mermaid
          GET    | commits                   |         | 400 | id is missing
          GET    | history?at=yesterday      |         | 400 | offset
          GET    | gates?date=2026-02-30     |         | 400 | not a date
          GET    | gates/evening             |         | 404 | The config has morning
          GET    | nowhere                   |         | 404 | staleness
          DELETE | lineage                   |         | 405 | GET, PUT
          POST   | events                    |         | 400 | empty
          POST   | events                    | {'a':   | 400 | not valid JSON
          POST   | events                    | 7       | 400 | object
          POST   | events                    | {}      | 400 | not an event
          POST   | reports/refresh           | []      | 400 | JSON object
          POST   | reports/refresh           | {'views':[]} | 400 | at least one
          POST   | reports/refresh           | {'views':['sales.dbo.v'],'startedAt':'2026-03-02T01:00:00'} | 400 | offset
          POST   | reports/refresh           | {'views':['x'],'startedAt':'2026-03-02T01:00Z','endedAt':'2026-03-02T02:00Z'} | 400 | no asset 'x'
          POST   | reports/refresh           | {'views':['sales.dbo.v'],'startedAt':'2026-03-02T03:00Z','endedAt':'2026-03-02T02:00Z'} | 400 | before startedAt
          POST   | reports/refresh           | {'views':['sales.dbo.v'],'startedAt':'2026-03-02T03:00Z','endedAt':'2026-03-03T02:00Z'} | 400 | future
          POST   | reports/load              | {'id':'sales.dbo.zz'} | 400 | no asset
          POST   | reports/load              | {'id':'sales.dbo.a','time':'2026-03-03T02:00Z'} | 400 | future
          PUT    | lineage                   | {'views':[{'id':'sales.dbo.b'}]} | 400 | sources
          PUT    | lineage                   | {'views':[{'id':'sales.dbo.b','sources':[1]}]} | 400 | neither an asset id
          PUT    | lineage                   | {'views':[{'id':'dbo.b','sources':['a']}]} | 400 | Did you mean sales.dbo.b?
          """)
  void badInputGetsAProblemDocumentAndStoresNothing(
      String method, String route, String body, int status, String detail) {
    stateCalls.take();
    Response response = call(method, route, body == null ? "" : body.replace('\'', '"'));

    assertThat(response.status()).isEqualTo(status);
    assertThat(response.headers()).containsEntry("Content-Type", "application/problem+json");
    assertThat(json(response).path("status").asInt()).isEqualTo(status);
    assertThat(json(response).path("detail").asText()).contains(detail);
    assertThat(stateCalls.take()).noneMatch(call -> call.startsWith("put"));
  }

  @Test
  void sizesPastTheirLimitsAreRefused() {
    assertThat(call("POST", "events", " ".repeat(Request.MAX_BODY + 1)).status()).isEqualTo(413);
    assertThat(call("POST", "events", "[".repeat(100)).body()).contains("nested");
    assertThat(
            call("POST", "events", Collections.nCopies(5001, "{\"type\":\"x\"}").toString()).body())
        .contains("the limit is 5000");
  }

  @Test
  void readsTouchNoLake() {
    lakeCalls.take();
    Stream.of(
            "staleness",
            "lineage",
            "refresh-plan",
            "commits?id=" + A,
            "history",
            "gates",
            "gates/morning",
            "health")
        .forEach(this::get);

    assertThat(lakeCalls.take()).isEmpty();
  }

  @Test
  void theDescriptionIsServedWithNoKey() {
    useKeys(ApiKeys.required(Map.of("FRESHET_READ_KEYS", "r")));

    assertThat(get("openapi.json")).isEqualTo(ApiDescription.DOCUMENT);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"doctor", "config.schema.json", "gates/morning/days", "incidents", "changes"})
  void theOtherReadsAnswerAsDescribed(String route) {
    passAt("03-03 07:01");

    assertThat(get(route)).isNotEmpty();
  }

  @Test
  void anAssetsJsonIsPinned() {
    ObjectNode view = (ObjectNode) asset(V);
    view.remove("tableId");

    assertThat(view)
        .isEqualTo(
            Json.parse(
                "expected",
                """
                {"id": "sales.dbo.v", "name": "v", "kind": "materializedView", "lake": "sales",
                 "status": "stale", "timeliness": "noRule",
                 "reason": "a was created at 2026-02-01 11:00 UTC (CREATE TABLE AS SELECT, version 0): refresh this view.",
                 "sources": ["sales.dbo.a"], "lineageFrom": "tableProperty", "rootCauses": ["sales.dbo.a"], "blockedBy": [],
                 "staleSince": "2026-02-01T11:00:00.000Z", "lagSeconds": 2505600,
                 "lastRefreshTime": "2026-01-02T11:00:00.000Z", "basis": "commitTime",
                 "latestVersion": 0, "latestOperation": "CREATE TABLE AS SELECT", "lastDataChangeVersion": 0,
                 "lastDataChangeTime": "2026-01-02T11:00:00.000Z", "lastDataChangeOperation": "CREATE TABLE AS SELECT",
                 "checkedAt": "2026-03-02T11:00:00.000Z", "warnings": []}
                """));
  }

  @Test
  void listsFilterAndPage() {
    assertThat(each(get("staleness?status=stale,unknown&lake=SALES").path("assets"), "id"))
        .containsExactly(V);
    JsonNode first = get("staleness?status=fresh&limit=1");
    JsonNode second = get(first.path("nextLink").asText());

    assertThat(each(first.path("assets"), "id")).containsExactly(A);
    assertThat(each(second.path("assets"), "id")).containsExactly(B);
    assertThat(second.has("nextLink")).isFalse();
    assertThat(second.path("summary").toString())
        .isEqualTo("{\"assets\":3,\"fresh\":2,\"stale\":1,\"unknown\":0,\"late\":0}");
  }

  @Test
  void bothHandshakesAreAnswered() {
    assertThat(
            post("[{\"eventType\":\"Microsoft.EventGrid.SubscriptionValidationEvent\",\"data\":{\"validationCode\":\"c-1\"}}]")
                .toString())
        .isEqualTo("{\"validationResponse\":\"c-1\"}");
    assertThat(
            call("OPTIONS", "events", "", "webhook-request-origin", "eventgrid.azure.net")
                .headers())
        .containsEntry("WebHook-Allowed-Origin", "eventgrid.azure.net")
        .containsKey("WebHook-Allowed-Rate");
  }

  @ParameterizedTest
  @CsvSource({
    "'', 401, 401",
    "wrong, 401, 401",
    "r1, 200, 403",
    "r2, 200, 403",
    "p, 200, 200",
    "x, 200, 200"
  })
  void eachKeyAllowsWhatTheOneBeforeDoes(String key, int read, int report) {
    useKeys(
        ApiKeys.required(
            Map.of(
                "FRESHET_READ_KEYS",
                "r1, r2",
                "FRESHET_REPORT_KEYS",
                "p",
                "FRESHET_ADMIN_KEYS",
                "x")));

    assertThat(call("GET", "health", "", "x-api-key", key).status()).isEqualTo(read);
    assertThat(call("POST", "events", "[]", "x-api-key", key).status()).isEqualTo(report);
  }

  @Test
  void withNoKeysAzureRefusesEverything() {
    String unresolved = "@Microsoft.KeyVault(SecretUri=x)";
    useKeys(ApiKeys.required(Map.of("FRESHET_ADMIN_KEYS", unresolved, "FRESHET_READ_KEYS", " ")));

    assertThat(call("GET", "staleness", "", "x-api-key", unresolved).status()).isEqualTo(401);
    assertThat(call("GET", "staleness", "").body()).contains("No API keys are set");
  }

  @Test
  void aStateOutageIsA503() {
    stateCalls.failBefore(call -> true, OUTAGE);

    assertThat(call("GET", "staleness", "").status()).isEqualTo(503);
  }
}
