package io.freshet.scenario;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.freshet.app.api.Response;
import io.freshet.core.model.common.Fields;
import io.freshet.core.model.facts.RefreshSpan;
import io.freshet.core.port.StateStore;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What the status and the times of a report mean. */
class ReportStatusTest extends GateRig {
  @BeforeEach
  void aHasLandedAndTheViewIsBehind() {
    table("v").from("a").create(at("02-02 12:00"));
    a.append(at("03-02 05:00"));
    startGate("");
    poll("03-02 12:00");
  }

  private Response load(String more) {
    Response answer =
        call("POST", "reports/load", ("{'id':'" + B + "'" + more + "}").replace('\'', '"'));
    drain();
    return answer;
  }

  private Response refresh(String from, String more) {
    String body = "{'views':['%s'],'startedAt':'%s','endedAt':'%s'%s}";
    return call(
        "POST",
        "reports/refresh",
        body.formatted(V, wire("03-02 " + from), wire("03-02 11:59"), more).replace('\'', '"'));
  }

  @Test
  void aFailedLoadOpensNoGateAndTheNewestIsKept() {
    assertThat(ok(load(",'status':'FAILED'")).path("status").asText()).isEqualTo("failed");
    ok(load(",'status':'failed','time':'" + wire("03-02 06:00") + "'"));
    poll("03-02 12:05");
    assertThat(markers()).isEmpty();

    ok(load(",'status':'Succeeded'"));
    assertThat(markers()).hasSize(1);
    assertThat(freshet.assessor().current().facts().failedLoadOf(B)).contains(at("03-02 12:00"));
    assertThat(freshet.assessor().current().facts().failedLoadOf(A)).isEmpty();
  }

  @Test
  void aFailedRefreshLeavesTheViewStaleAndTheNewestIsKept() {
    ok(refresh("07:00", ",'status':'Failed'"));
    ok(refresh("06:00", ",'status':'failed'"));
    assertThat(status(V)).isEqualTo("stale");

    assertThat(ok(refresh("08:00", "")).path("status").asText()).isEqualTo("succeeded");
    assertThat(status(V)).isEqualTo("fresh");
    assertThat(freshet.assessor().current().facts().failedRunOf(V).map(RefreshSpan::startedAt))
        .contains(at("03-02 07:00"));
  }

  @Test
  void failuresPushNoSuccessOut() {
    ok(refresh("06:00", ""));
    IntStream.range(0, 60).forEach(i -> ok(refresh("07:%02d".formatted(i), ",'status':'failed'")));

    assertThat(status(V)).isEqualTo("fresh");
  }

  @Test
  void aFailureJoinsARowThatHasNoFieldForIt() {
    state.putAll("empty-loads", Map.of(B, "{\"times\":[\"2026-02-20T05:00:00Z\"]}"));

    ok(load(",'status':'failed'"));

    assertThat(freshet.assessor().current().facts().emptyLoads().get(B))
        .containsExactly(at("02-20 06:00"));
    assertThat(freshet.assessor().current().facts().failedLoadOf(B)).contains(at("03-02 12:00"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          'status':'cancelled' | succeeded, failed
          'status':''          | succeeded, failed
          'status':null        | succeeded, failed
          'status':false       | succeeded, failed
          'status':['failed']  | succeeded, failed
          'staus':'failed'     | Did you mean status?
          'Status':'error'     | Did you mean status?
          'result':'Failed'    | send it as status
          """)
  void whatMayMeanAFailureIsRefused(String field, String advice) {
    for (Response answer : new Response[] {load("," + field), refresh("06:00", "," + field)}) {
      assertThat(answer.status()).isEqualTo(400);
      assertThat(answer.body()).contains(advice);
    }
    assertThat(state.list("runs", StateStore.Range.ALL)).isEmpty();
    assertThat(state.list("empty-loads", StateStore.Range.ALL)).isEmpty();
  }

  @Test
  void aStatusInTheQueryIsRefusedAndUnrelatedKeysAreNot() {
    assertThat(call("POST", "reports/load?status=failed", "{\"id\":\"" + B + "\"}").body())
        .contains("Put it in the body");
    ok(load(",'type':'nightly','runId':7"));
  }

  @ParameterizedTest
  @CsvSource({
    "2026-03-02T06:00:00+0000",
    "2026-03-02T00:30:00.000-0530",
    "2026-03-02 06:00:00+00",
    "2026-03-02T07:00+01",
    "2026-03-02T07:00:00 0100"
  })
  void anOffsetNeedsNoColon(String time) {
    assertThat(ok(load(",'time':'" + time + "'")).path("time").asText())
        .isEqualTo("2026-03-02T06:00:00.000Z");
  }

  @ParameterizedTest
  @CsvSource({"2026-03-02T06:00:00", "2026-03-02T06:00:00+000", "2026-03-02T06:00:00+0060"})
  void aMissingOrBrokenOffsetIsRefused(String time) {
    assertThat(load(",'time':'" + time + "'").body()).contains("not a time with an offset");
  }

  @ParameterizedTest
  @ValueSource(strings = {"succeeded", "failed"})
  void aRunFromAFastClockThatIsReportedAgainLaterChangesNothing(String outcome) {
    table("again").from("a").create(at("02-02 12:00"));
    start("");
    passAt("03-03 14:00");
    String report =
        new Fields()
            .texts("views", List.of("sales.dbo.again"))
            .text("status", outcome)
            .time("startedAt", at("03-03 14:02"))
            .time("endedAt", at("03-03 14:03"))
            .toString();
    ok(call("POST", "reports/refresh", report));
    passAt("03-03 14:10");
    JsonNode before = asset("sales.dbo.again");
    ok(call("POST", "reports/refresh", report));
    assertThat(asset("sales.dbo.again")).isEqualTo(before);
  }
}
