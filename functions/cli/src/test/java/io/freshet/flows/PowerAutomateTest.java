package io.freshet.flows;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.freshet.cli.local.LocalHost;
import io.freshet.cli.local.WebServer;
import io.freshet.connector.azure.identity.SignIn;
import io.freshet.connector.yaml.ConfigReader;
import io.freshet.core.model.common.Json;
import io.freshet.core.service.tracking.PassOptions;
import io.freshet.core.store.MemoryStore;
import io.freshet.flows.PowerAutomate.Trigger;
import io.freshet.testkit.Connector;
import io.freshet.testkit.JsonFiles;
import io.freshet.testkit.Schemas;
import io.freshet.testkit.TestClock;
import io.freshet.testkit.TestEvents;
import io.freshet.testkit.TestTable;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The connector against the local host and its HTTP server, with keys set. */
class PowerAutomateTest {
  private static final String CONFIG =
      """
      lakes:
        s: {url: lake, aliases: ['%s']}
      gates:
        morning: {sources: [s.orders], views: [s.summary], deadline: "07:00"}
        other: {sources: [s.returns]}
      """
          .formatted(TestEvents.ADLS_URL);
  private static final Map<String, String> KEYS =
      Map.of("FRESHET_READ_KEYS", "r", "FRESHET_REPORT_KEYS", "p", "FRESHET_ADMIN_KEYS", "x");
  private static final Map<String, String> MORNING = Map.of("name", "morning");

  @TempDir Path folder;

  private final TestClock clock = new TestClock(at("02 00:30"));
  private TestTable orders;
  private TestTable returns;
  private TestTable summary;
  private LocalHost host;
  private WebServer server;
  private PowerAutomate reader;

  /** A day of March 2026 and a time in UTC. */
  private static Instant at(String time) {
    return Instant.parse("2026-03-" + time.replace(' ', 'T') + ":00Z");
  }

  private static List<String> each(JsonNode items, String field) {
    return items.valueStream().map(item -> item.path(field).asText()).toList();
  }

  private static Map<String, String> body(String json) {
    return Map.of("body", json.replace('\'', '"'));
  }

  @BeforeEach
  void serve() {
    orders = new TestTable(folder.resolve("lake/Tables/orders")).create(at("01 01:00"));
    returns = new TestTable(folder.resolve("lake/Tables/returns")).create(at("01 01:00"));
    summary =
        new TestTable(folder.resolve("lake/Tables/summary")).from("orders").create(at("01 02:00"));
    start(CONFIG);
  }

  private void start(String config) {
    host =
        new LocalHost(
            new ConfigReader(Map.of()).parse("freshet.yaml", config, folder),
            new MemoryStore(),
            SignIn.of(Map.of()),
            clock,
            System.err::println);
    server = new WebServer("127.0.0.1", 0, KEYS);
    server.start(host, host::report);
    reader = new PowerAutomate(server.url(), "r");
    passAt("02 00:30");
  }

  @AfterEach
  void stop() {
    server.close();
    host.close();
  }

  private void passAt(String time) {
    clock.set(at(time));
    host.freshet().snapshotFreshness().run(PassOptions.ofTimer(Duration.ofDays(1)));
  }

  private void loadOrders(String time) {
    orders.append(at(time));
    passAt(time);
  }

  @Test
  void eachTriggerRunsOnceForItsOwnChanges() {
    Trigger anyOpens = reader.turnOn("WhenGateOpens", Map.of());
    Trigger opens = reader.turnOn("WhenGateOpens", Map.of("gate", "morning"));
    Trigger late = reader.turnOn("WhenGateIsLate", Map.of());
    Trigger stale = reader.turnOn("WhenViewBecomesStale", Map.of());
    Trigger incidents = reader.turnOn("WhenIncidentOpensOrResolves", Map.of());
    Trigger resolved =
        reader.turnOn("WhenIncidentOpensOrResolves", Map.of("type", "incidentResolved"));
    List<Trigger> all = List.of(anyOpens, opens, late, stale, incidents, resolved);
    assertThat(all).allMatch(trigger -> trigger.poll().isEmpty());

    returns.append(at("02 01:00"));
    passAt("02 07:01");
    assertThat(each(anyOpens.poll(), "gate")).containsExactly("other");
    assertThat(late.poll())
        .map(run -> run.path("missing").toString())
        .containsExactly("[\"s.orders\"]");
    assertThat(each(incidents.poll(), "type")).containsExactly("incidentOpened");
    assertThat(all).allMatch(trigger -> trigger.poll().isEmpty());

    loadOrders("02 07:30");
    assertThat(each(anyOpens.poll(), "gate")).containsExactly("morning");
    assertThat(each(opens.poll(), "date")).containsExactly("2026-03-02");
    assertThat(each(stale.poll(), "asset")).containsExactly("s.summary");
    assertThat(each(incidents.poll(), "type")).containsExactly("incidentResolved");
    assertThat(each(resolved.poll(), "rootCause")).containsExactly("s.orders");
    assertThat(all).allMatch(trigger -> trigger.poll().isEmpty());
  }

  @Test
  void aNewFlowSkipsThePastAndTakesABacklogInPagesNewestFirst() {
    loadOrders("02 01:00");
    Trigger opens = reader.turnOn("WhenGateOpens", Map.of("limit", "2"));
    List.of("03 01:00", "04 01:00", "05 01:00").forEach(this::loadOrders);

    assertThat(each(opens.poll(), "date")).containsExactly("2026-03-04", "2026-03-03");
    assertThat(each(opens.poll(), "date")).containsExactly("2026-03-05");
    assertThat(opens.poll()).isEmpty();
  }

  @Test
  void aWaitFollows202sWithNoKeyUntilItsStateIsReached() {
    HttpResponse<String> ready = reader.follow(reader.send("WaitForGate", MORNING));
    HttpResponse<String> confirmed =
        reader.send("WaitForGate", Map.of("name", "morning", "until", "confirmed"));

    loadOrders("02 01:00");
    JsonNode opened = PowerAutomate.outputs("WaitForGate", reader.follow(ready));
    assertThat(opened.path("state").asText()).isEqualTo("ready");
    assertThat(Schemas.errors(parseJson("gate"), opened)).isEmpty();
    confirmed = reader.follow(confirmed);

    summary.overwrite(at("02 01:30"));
    passAt("02 01:35");
    assertThat(
            PowerAutomate.outputs("WaitForGate", reader.follow(confirmed)).path("state").asText())
        .isEqualTo("confirmed");
    assertThat(reader.run("WaitForGate", MORNING).path("date").asText()).isEqualTo("2026-03-02");
  }

  @Test
  void aWaitFailsWhenItsDayIsMissedThoughTheNextOneOpens() {
    HttpResponse<String> waiting = reader.send("WaitForGate", MORNING);
    loadOrders("03 01:00");

    assertThat(reader.follow(waiting).statusCode()).isEqualTo(409);
  }

  @Test
  void aFlowCarriesAnHourlyGatesPeriodFromItsTriggerToItsActions() {
    stop();
    start(CONFIG + "  hourly: {sources: [s.orders], every: 1h, deadline: 20m}\n");
    Trigger late = reader.turnOn("WhenGateIsLate", Map.of("gate", "hourly"));
    passAt("02 01:21");
    String period = "2026-03-02T0100Z";
    assertThat(each(late.poll(), "period")).contains(period);
    Map<String, String> wait = Map.of("name", "hourly", "period", period);
    HttpResponse<String> waiting = reader.send("WaitForGate", wait);

    passAt("02 02:05");
    JsonNode forced =
        new PowerAutomate(server.url(), "x")
            .run(
                "ForceGate",
                Map.of(
                    "name", "hourly", "body", "{\"reason\":\"x\",\"period\":\"" + period + "\"}"));

    assertThat(Schemas.errors(parseJson("gate"), forced)).isEmpty();
    assertThat(folder.resolve("lake/Files/ready/hourly/" + period + ".json")).exists();
    assertThat(
            List.of(
                forced,
                PowerAutomate.outputs("WaitForGate", reader.follow(waiting)),
                reader.run("WaitForGate", wait)))
        .map(gate -> gate.path("period").asText() + " " + gate.path("state").asText())
        .containsOnly(period + " ready");
  }

  @Test
  void everyDropDownListsTheGatesOrTheAssets() {
    assertThat(Connector.DEFINITION.findParents("x-ms-dynamic-values"))
        .hasSize(7)
        .allSatisfy(
            field ->
                assertThat(reader.choices(field.get("x-ms-dynamic-values")))
                    .isEqualTo(
                        field.path("x-ms-summary").asText().equals("Gate")
                            ? List.of("morning", "other")
                            : List.of("s.orders", "s.returns", "s.summary")));
  }

  private static JsonNode parseJson(String name) {
    return JsonFiles.read("infra/power-automate/parse-json/" + name + ".json");
  }

  @Test
  void readsGiveWhatTheirParseJsonSchemasSay() {
    loadOrders("02 01:00");
    JsonNode staleness = reader.run("GetStaleness", Map.of("status", "stale", "lake", "s"));
    JsonNode lineage = reader.run("GetLineage", Map.of("id", "s.summary", "direction", "upstream"));
    JsonNode plan = reader.run("GetRefreshPlan", Map.of());

    assertThat(each(staleness.path("assets"), "id")).containsExactly("s.summary");
    assertThat(each(lineage.path("edges"), "from")).containsExactly("s.orders");
    assertThat(each(plan.path("steps"), "id")).containsExactly("s.summary");
    Map.of(
            "staleness",
            staleness,
            "lineage",
            lineage,
            "refresh-plan",
            plan,
            "gates",
            reader.run("ListGates", Map.of()))
        .forEach(
            (name, answer) -> {
              assertThat(Schemas.errors(parseJson(name), answer)).isEmpty();
              assertThat(Schemas.errors(parseJson(name), Json.object())).isNotEmpty();
            });
  }

  @Test
  void reportsAndEventsTakeEffect() {
    PowerAutomate reporter = new PowerAutomate(server.url(), "p");
    orders.append(at("02 01:00"));
    clock.set(at("02 02:00"));

    reporter.run(
        "ForwardEvent",
        body(
            TestEvents.adls("BlobCreated", "PutBlob", "Tables/orders/" + TestTable.commitFile(1))
                .toString()));
    assertThat(reader.run("GetStaleness", Map.of()).at("/summary/stale").asInt()).isEqualTo(1);

    reporter.run(
        "ReportRefresh",
        body(
            "{'views':['s.summary'],'startedAt':'2026-03-02T01:10:00.1234567Z','endedAt':'2026-03-02T01:20:00Z'}"));
    assertThat(reader.run("GetStaleness", Map.of()).at("/summary/stale").asInt()).isZero();

    reporter.run("ReportLoad", body("{'id':'s.returns'}"));
    assertThat(reader.run("ListGates", Map.of()).at("/gates/1/sources/0/state").asText())
        .isEqualTo("reportedEmpty");
  }

  @Test
  void controlNeedsAConnectionWithTheAdminKey() {
    PowerAutomate admin = new PowerAutomate(server.url(), "x");
    Map<String, String> command = Map.of("name", "morning", "body", "{\"reason\":\"a test\"}");

    assertThat(reader.send("HoldGate", command).statusCode()).isEqualTo(403);
    assertThat(admin.run("HoldGate", command).path("state").asText()).isEqualTo("held");
    assertThat(admin.run("ReleaseGate", command).path("state").asText()).isEqualTo("waiting");
    assertThat(admin.run("ForceGate", command).path("forced").asBoolean()).isTrue();
    assertThat(folder.resolve("lake/Files/ready/morning/2026-03-02.json")).exists();
  }
}
