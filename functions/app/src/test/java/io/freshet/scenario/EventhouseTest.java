package io.freshet.scenario;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.freshet.simulated.SimulatedEventhouse;
import io.freshet.simulated.SimulatedService;
import io.freshet.testkit.FaultyServer;
import io.freshet.testkit.TestTable;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class EventhouseTest extends Rig {
  private static final String RAW = "events.Shop.rawCDCEvents";
  private static final String HEADER = "events.Shop.silverSalesOrderHeader";
  private static final String DETAIL = "events.Shop.silverSalesOrderDetail";
  private static final String LATEST = "events.Shop.latestSalesOrderHeader";
  private static final String GOLD = "events.Shop.goldSalesOrders";

  private final SimulatedEventhouse kusto = new SimulatedEventhouse();
  private final FaultyServer kustoServer = new FaultyServer(kusto);
  private final SimulatedEventhouse.Database shop = kusto.database("Shop").withMedallion();
  private String databases = "Shop";

  @Override
  String moreConfig() {
    return "platforms:\n  events: {type: eventhouse, url: '%s', databases: [%s], token: '${TOKEN}'}\n"
        .formatted(kustoServer.url(), databases);
  }

  @BeforeEach
  void begin() {
    table("a").create(at("03-01 12:00"));
    shop.ingest("silverSalesOrderHeader", at("02-01 10:00"), 5)
        .ingest("rawCDCEvents", at("03-02 11:00"), 9);
    environment.put("TOKEN", "secret-token");
    start(moreConfig());
  }

  @AfterEach
  void stop() {
    kustoServer.close();
  }

  @Test
  void theMedallionComesOutWholeAndAgeAloneMakesNothingStale() {
    poll("03-02 12:00");

    assertThat(texts(asset(HEADER).path("sources"))).containsExactly(RAW);
    assertThat(texts(asset(DETAIL).path("sources"))).containsExactly(RAW);
    assertThat(texts(asset(LATEST).path("sources"))).containsExactly(HEADER);
    assertThat(texts(asset(GOLD).path("sources")))
        .containsExactlyInAnyOrder(LATEST, "events.Shop.latestSalesOrderDetail");
    assertThat(asset(GOLD).path("kind").asText()).isEqualTo("function");
    assertThat(asset(RAW).path("lastDataChangeTime").asText()).isEqualTo(wire("03-02 11:00"));
    assertThat(each(get("staleness?lake=events").path("assets"), "status"))
        .hasSize(8)
        .containsOnly("fresh");
    assertThat(kustoServer.calls(""))
        .extracting(SimulatedService.Call::authorization)
        .containsOnly("Bearer secret-token");
  }

  @Test
  void aFailedPolicyMakesGoldStaleUntilABackfillIsReported() {
    shop.policyFails("silverSalesOrderDetail", at("03-02 11:00"), "Schema does not match");
    poll("03-02 12:00");
    poll("03-02 12:05");

    assertThat(status(HEADER)).isEqualTo("fresh");
    assertThat(asset(DETAIL).path("reason").asText()).contains("Schema does not match", "Backfill");
    assertThat(status(GOLD)).isEqualTo("stale");
    assertThat(texts(asset(GOLD).path("rootCauses"))).containsExactly(DETAIL);
    assertThat(each(get("incidents").path("incidents"), "kind")).containsExactly("missingRows");

    reportRefresh("03-02 11:30", "03-02 11:40", DETAIL);
    poll("03-02 12:10");
    assertThat(status(GOLD)).isEqualTo("fresh");
    assertThat(each(get("incidents").path("incidents"), "state")).containsExactly("resolved");
  }

  @Test
  void aFailureRecordedAgainstTheSourceFallsOnTheTargetThatItNames() {
    shop.policyFails("rawCDCEvents", at("03-02 11:00"), "Target Table = 'silverSalesOrderHeader'")
        .text("ErrorCode", "UpdatePolicy_IngestionError");
    poll("03-02 12:00");

    assertThat(Stream.of(RAW, HEADER, DETAIL).map(this::status))
        .containsExactly("fresh", "stale", "fresh");
  }

  @Test
  void aTransactionalFailureLosesNothingAndADisabledPolicyDoes() {
    shop.policy(
            "silverSalesOrderDetail",
            "rawCDCEvents",
            "parseDetail()",
            "IsEnabled",
            "IsTransactional")
        .policyFails("silverSalesOrderDetail", at("03-02 11:00"), "");
    shop.policy("silverSalesOrderHeader", "rawCDCEvents", "parseHeader()");
    poll("03-02 12:00");

    assertThat(Stream.of(DETAIL, HEADER, GOLD).map(this::status))
        .containsExactly("fresh", "stale", "stale");
  }

  @Test
  void aPolicyThatFailedUpstreamHoldsAGate() {
    startGate("sources: []; views: [" + GOLD + "]");
    poll("03-02 18:05");
    shop.ingest("rawCDCEvents", at("03-03 01:00"), 6)
        .policyFails("silverSalesOrderDetail", at("03-03 01:00"), "");
    poll("03-03 01:05");
    assertThat(texts(gate().path("missing"))).containsExactly(DETAIL);

    reportRefresh("03-03 01:02", "03-03 01:04", DETAIL);
    assertThat(markers()).hasSize(1);
  }

  @Test
  void aPolicyThatIsOnAgainStaysStaleOnlyIfItMissedRows() {
    shop.policy("silverSalesOrderHeader", "rawCDCEvents", "parseHeader()")
        .policy("silverSalesOrderDetail", "rawCDCEvents", "parseDetail()");
    poll("03-02 12:00");
    shop.policy("silverSalesOrderDetail", "rawCDCEvents", "parseDetail()", "IsEnabled")
        .ingest("rawCDCEvents", at("03-02 12:02"), 6);
    poll("03-02 12:05");
    shop.policy("silverSalesOrderHeader", "rawCDCEvents", "parseHeader()", "IsEnabled");
    poll("03-02 12:10");

    assertThat(Stream.of(HEADER, DETAIL).map(this::status)).containsExactly("stale", "fresh");
  }

  @Test
  void aViewsLagCountsFromTheOldestRowsThatItLacks() {
    start(moreConfig() + "rules: [{match: '*.latest*', targetLag: 1h}]");
    shop.view("latestSalesOrderHeader", "silverSalesOrderHeader", "silverSalesOrderHeader | count")
        .time("MaterializedTo", at("03-02 09:00"));
    List<String> seen = new ArrayList<>();
    for (String hour : List.of("11", "12", "13")) {
      shop.ingest("silverSalesOrderHeader", at("03-02 " + hour + ":58"), 1);
      poll("03-02 " + hour + ":59");
      seen.add(asset(LATEST).path("timeliness").asText());
    }

    assertThat(seen).containsExactly("onTime", "late", "late");
  }

  @Test
  void aBusyTablesEarlierLoadsStillCount() {
    TestTable b = table("b").create(at("03-01 12:00"));
    startGate("sources: [" + RAW + ", sales.dbo.b]");
    poll("03-02 18:05");
    IntStream.range(0, 30)
        .forEach(i -> shop.ingest("rawCDCEvents", at("03-03 06:50").plusSeconds(i), 1));
    poll("03-03 06:56");
    b.append(at("03-03 06:58"));
    IntStream.range(0, 30)
        .forEach(i -> shop.ingest("rawCDCEvents", at("03-03 07:01").plusSeconds(i), 1));
    poll("03-03 07:03");

    assertThat(marker("2026-03-03.json").path("readyAt").asText()).isEqualTo(wire("03-03 06:58"));
  }

  @Test
  void aServiceErrorIsNoRefusalAndARollbackLosesNothing() {
    kustoServer.answerWith(".show functions", 1, new SimulatedService.Answer(520, Map.of(), "{}"));
    shop.policyFails("rawCDCEvents", at("03-02 11:00"), "")
        .text("ErrorCode", "UpdatePolicy_FailedDescendantTransaction");
    poll("03-02 12:00");

    assertThat(status(GOLD)).isEqualTo("fresh");
  }

  @Test
  void anUnhealthyViewIsLateAndNotStale() {
    shop.view("latestSalesOrderHeader", "silverSalesOrderHeader", "silverSalesOrderHeader | count")
        .number("IsHealthy", 0);
    poll("03-02 12:00");

    assertThat(status(LATEST)).isEqualTo("fresh");
    assertThat(asset(LATEST).path("timeliness").asText()).isEqualTo("late");
  }

  @Test
  void whatCannotBeResolvedIsAWarning() {
    shop.function("any", "(name:string)", "{ table(name) }");
    poll("03-02 12:00");

    assertThat(asset("events.Shop.any").path("warnings").toString()).contains("table(...)");
  }

  @Test
  void aTableIsAGatesSourceByItsIngestionTimeAndRowsCountOnce() {
    startGate("sources: [" + RAW + "]; minRows: 10");
    poll("03-02 18:05");
    shop.ingest("rawCDCEvents", at("03-03 01:00"), 6);
    poll("03-03 01:05");
    poll("03-03 01:10");
    assertThat(markers()).isEmpty();

    shop.ingest("rawCDCEvents", at("03-03 01:12"), 6);
    poll("03-03 01:15");
    assertThat(marker("2026-03-03.json").path("readyAt").asText()).isEqualTo(wire("03-03 01:12"));
  }

  @Test
  void aRuleGoesByIngestionTime() {
    start(
        moreConfig()
            + "rules: [{match: 'events.*Header', maxAge: 2h}, {match: '*.raw*', maxAge: 2h}]");
    poll("03-02 12:00");

    assertThat(Stream.of(RAW, HEADER).map(id -> asset(id).path("timeliness").asText()))
        .containsExactly("onTime", "late");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{\"Tables\":[{\"Columns\":[],\"Rows\":[{\"Exceptions\":[\"x\"]}]}]}",
        "{\"Tables\":[{\"Columns\":[],\"Rows\":[{\"OneApiErrors\":[{}]}]}]}",
        "{\"Tables\":[{\"Rows\":[]},{\"Columns\":[{\"ColumnName\":\"Severity\"}],\"Rows\":[[2]]}]}",
        "<html>Sign in</html>"
      })
  void aFailureInsideA200IsNoEmptyDatabase(String body) {
    poll("03-02 12:00");
    kustoServer.answerWith(".show functions", 1, new SimulatedService.Answer(200, Map.of(), body));
    poll("03-02 12:05");

    assertThat(ids()).contains(GOLD);
    assertThat(get("health").path("warnings").toString())
        .contains("The platform events cannot be read");
  }

  @Test
  void anOutageMakesOnlyItsOwnAssetsUnknownAndIsOneIncident() {
    poll("03-02 12:00");
    kustoServer.goDown();
    poll("03-02 12:05");
    assertThat(status(RAW)).isEqualTo("fresh");
    Stream.of("12:10", "12:15", "12:20").forEach(time -> poll("03-02 " + time));

    assertThat(Stream.of(RAW, GOLD, A).map(this::status))
        .containsExactly("unknown", "unknown", "fresh");
    assertThat(each(get("incidents").path("incidents"), "kind"))
        .containsExactly("unreadablePlatform");
    kustoServer.recover();
    poll("03-02 12:25");
    assertThat(status(GOLD)).isEqualTo("fresh");
  }

  @Test
  void aPassItselfNeverWaitsForAPlatform() {
    pass();

    assertThat(status(A)).isEqualTo("fresh");
    assertThat(kustoServer.calls("")).isEmpty();
  }

  @Test
  void aShortRetryAfterIsWaitedOutAndALongOneIsKept() {
    kustoServer.throttle(".show functions", 2, 0);
    poll("03-02 12:00");
    assertThat(status(GOLD)).isEqualTo("fresh");

    kustoServer.throttle("", 1, 480);
    poll("03-02 12:05");
    int calls = kustoServer.calls("").size();
    poll("03-02 12:10");
    assertThat(kustoServer.calls("")).hasSize(calls);
    poll("03-02 12:15");
    assertThat(kustoServer.calls("")).hasSizeGreaterThan(calls);
  }

  @Test
  void aRefusalNamesTheRoleAtOnceAndInTheDoctor() {
    poll("03-02 12:00");
    kustoServer.refuse("");
    poll("03-02 12:05");

    assertThat(status(RAW)).isEqualTo("unknown");
    assertThat(asset(RAW).path("reason").asText())
        .contains("Viewer")
        .doesNotContain("secret-token");
    assertThat(get("doctor").path("checks").toString())
        .contains("\"check\":\"platform\",\"subject\":\"events\",\"result\":\"failed\"");
  }

  @Test
  void failuresThatCannotBeListedAreNoGreen() {
    kustoServer.refuse(".show ingestion failures");
    poll("03-02 12:00");

    assertThat(Stream.of(RAW, HEADER).map(this::status)).containsExactly("fresh", "unknown");
  }

  @Test
  void oneWrongDatabaseAndRefusedQueriesStopNothingElse() {
    databases = "Shoop, Shop";
    start(moreConfig());
    kustoServer.refuse("/v1/rest/query");
    poll("03-02 12:00");

    assertThat(asset(RAW).path("lastDataChangeTime").asText()).isEqualTo(wire("03-02 11:00"));
    assertThat(asset(RAW).path("warnings").toString()).contains("15 minutes");
    assertThat(get("health").path("warnings").toString()).contains("Shoop");
  }

  @Test
  void aRestrictedTableSpoilsNoOtherAndNamesTheRoleThatMayQueryIt() {
    startGate("sources: [" + RAW + "]; minRows: 10");
    shop.restrict("salaries")
        .ingest("salaries", at("03-03 00:30"), 3)
        .ingest("rawCDCEvents", at("03-03 01:00"), 10);
    poll("03-03 01:05");

    assertThat(asset(RAW).path("warnings")).isEmpty();
    assertThat(markers()).hasSize(1);
    JsonNode salaries = asset("events.Shop.salaries");
    assertThat(salaries.path("lastDataChangeTime").asText()).isEqualTo(wire("03-03 00:30"));
    assertThat(salaries.path("warnings").toString())
        .contains("UnrestrictedViewer", "'Shop'")
        .doesNotContain("Monitor");

    shop.grantUnrestrictedViewer();
    poll("03-03 01:10");
    assertThat(asset("events.Shop.salaries").path("warnings")).isEmpty();
  }

  @Test
  void restrictedTablesCostOneMoreQueryOnceTheyAreKnown() {
    IntStream.range(0, 9)
        .forEach(i -> shop.restrict("t" + i).ingest("t" + i, at("03-02 11:00"), 1));
    poll("03-02 12:00");
    int queries = kustoServer.calls("/v1/rest/query").size();
    shop.unrestrict("t4");
    poll("03-02 12:05");
    assertThat(kustoServer.calls("/v1/rest/query")).hasSize(queries + 2);

    poll("03-02 13:00");
    assertThat(asset("events.Shop.t4").path("warnings")).isEmpty();
    assertThat(asset("events.Shop.t5").path("warnings")).hasSize(1);
  }

  @Test
  void aDatabaseThatRefusesEveryQueryIsNotAskedTableByTable() {
    kustoServer.refuse("/v1/rest/query");
    poll("03-02 12:00");

    assertThat(kustoServer.calls("/v1/rest/query")).hasSizeLessThanOrEqualTo(2);
    assertThat(asset(RAW).path("warnings").toString())
        .contains("Viewer and Monitor")
        .doesNotContain("Unrestricted");
  }
}
