package io.freshet.scenario;

import static org.assertj.core.api.Assertions.assertThat;

import io.freshet.core.port.StateStore;
import io.freshet.core.port.StepSizes;
import io.freshet.core.service.tracking.PassOptions;
import io.freshet.core.service.tracking.Progress;
import io.freshet.testkit.Inbox;
import java.time.Duration;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What a pass and a command owe besides verdicts and markers. */
class UpkeepTest extends GateRig {
  @ParameterizedTest
  @CsvSource({
    "snapshots, history could not be written",
    "latest-changes, could not be announced",
    "meta pruning, could not be pruned"
  })
  void aStepThatFailsDoesNotKeepThePassFromEnding(String rows, String problem) {
    startGate("");
    pass();
    bothLand("03-03 01:00");
    stateCalls.failBefore(call -> call.matches("(?s)\\w+ " + rows + "( .*)?"), OUTAGE);

    assertThat(pass()).singleElement().asString().contains(problem, "Storage is down.");

    assertThat(markers()).containsExactly(TUESDAY);
    assertThat(get("health").path("lastPassAt").asText()).isEqualTo(wire("03-03 01:00"));
    assertThat(get("health").path("warnings").toString()).contains(problem);
  }

  @Test
  void aDamagedGateDelaysNoOtherGatesAnnouncement() {
    start("gates: {morning: {sources: [sales.dbo.a]}, other: {sources: [sales.dbo.b]}}");
    pass();
    state.putAll("gates", Map.of("other", "{}"));
    bothLand("03-03 01:00");

    assertThat(pass()).singleElement().asString().contains("gate other", "damaged");

    assertThat(each(get("changes").path("changes"), "type")).contains("gateReady");
  }

  @Test
  void healthNamesAStateThatCannotBeWritten() {
    start("");
    pass();
    stateCalls.failBefore(call -> call.startsWith("put"), OUTAGE);

    assertThat(get("health").path("warnings").toString())
        .contains("state cannot be written", "Storage is down.");
  }

  @Test
  void aCommandDeliversAllThatAReceiverIsOwed() {
    try (Inbox hook = new Inbox()) {
      environment.put("SECRET", "s".repeat(32));
      sizes = new StepSizes(Duration.ofSeconds(25), 200, 40);
      IntStream.range(0, 130).forEach(i -> table("v" + i).from("a").create(at("01-01 12:00")));
      start(
          "notify: {hook: {type: webhook, url: '%s', secret: '${SECRET}', kinds: verdict}}"
              .formatted(hook.url()));
      freshet.snapshotFreshness().run(PassOptions.ofCommand(Duration.ofHours(1), Progress.NONE));
      stateCalls.take();

      assertThat(freshet.sendNotifications().deliverAll()).isEmpty();

      assertThat(hook.received())
          .extracting(Inbox.Message::body)
          .hasSize(130)
          .doesNotHaveDuplicates();
      assertThat(stateCalls.take()).filteredOn("list changes"::equals).hasSizeLessThan(10);
    }
  }

  @Test
  void aRemovedGateKeepsItsHoldForAWeekAndIsThenPruned() {
    startGate("");
    pass();
    bothLand("03-03 01:00");
    poll("03-03 01:01");
    ok(call("POST", "gates/morning/hold", "{\"reason\":\"Checking\"}"));
    start("retention: 2d");

    passAt("03-04 12:00");
    passAt("03-10 12:00");
    assertThat(state.get("gates", "morning").orElseThrow().value()).contains("Checking");
    passAt("03-12 12:00");

    assertThat(Stream.of("gates", "gate:morning", "wakeups", "gates-announced"))
        .allSatisfy(rows -> assertThat(state.list(rows, StateStore.Range.ALL)).isEmpty());
  }
}
