package io.freshet.scenario;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import org.junit.jupiter.api.Test;

/** A gate's days and its on-time rate go by when the marker was out. */
class GateRateTest extends GateRig {
  private JsonNode days() {
    return get("gates/morning/days?from=2026-03-03&to=2026-03-03");
  }

  private JsonNode tuesday() {
    return days().path("days").get(0);
  }

  private String rate() {
    return days().path("daysOnTime") + " of " + days().path("daysCounted");
  }

  private void act(String action) {
    ok(call("POST", "gates/morning/" + action, "{\"reason\": \"backfill\"}"));
  }

  @Test
  void aMarkerThatCannotBeWrittenUntilAfterTheDeadlineIsLate() {
    startGate("");
    passAt("03-03 00:30");
    lakeCalls.failBefore(call -> call.contains("Files/ready"), OUTAGE);
    bothLand("03-03 04:30");
    passAt("03-03 04:35");
    lakeCalls.heal();
    passAt("03-03 07:40");

    assertThat(tuesday().path("readyAt").asText()).isEqualTo(wire("03-03 04:30"));
    assertThat(tuesday().path("markerAt").asText()).isEqualTo(wire("03-03 07:40"));
    assertThat(rate()).isEqualTo("0 of 1");
    assertThat(gate().path("markerLate").asBoolean()).isTrue();
    assertThat(gate().path("reason").asText())
        .isEqualTo("Ready at 03:30 UTC, but opened only at 06:40 UTC, after the deadline.");
    passAt("03-09 12:00");
    assertThat(tuesday().path("late").asBoolean()).isTrue();
    assertThat(rate()).isEqualTo("0 of 1");
  }

  @Test
  void aDeadlineThatPassedBeforeFreshetSawTheGateDoesNotCount() {
    bothLand("03-03 04:30");
    startGate("");
    passAt("03-03 10:00");

    assertThat(tuesday().path("late").asBoolean()).isFalse();
    assertThat(gate().path("markerLate").asBoolean()).isFalse();
    assertThat(tuesday().path("counted").asBoolean()).isFalse();
    assertThat(rate()).isEqualTo("0 of 0");
  }

  @Test
  void aGateWithNoDeadlineCountsNoDay() {
    start("gates: {morning: {sources: [" + A + "]}}");
    passAt("03-03 00:30");
    bothLand("03-03 04:30");
    passAt("03-03 04:35");

    assertThat(tuesday().path("state").asText()).isEqualTo("ready");
    assertThat(rate()).isEqualTo("0 of 0");
  }

  @Test
  void forcedAndHeldDaysAreMarked() {
    startGate("");
    passAt("03-03 00:30");
    act("hold");
    clock.set(at("03-03 05:00"));
    act("force");
    act("release");
    bothLand("03-04 04:30");
    passAt("03-04 04:35");

    JsonNode days = get("gates/morning/days?from=2026-03-03").path("days");
    assertThat(each(days, "forced")).containsExactly("true", "false");
    assertThat(each(days, "held")).containsExactly("true", "false");
  }

  @Test
  void aHoldAfterTheMarkerShowsOnTheGateAndLeavesTheDayOnTime() {
    startGate("");
    passAt("03-03 00:30");
    bothLand("03-03 04:30");
    passAt("03-03 04:35");
    clock.set(at("03-03 05:00"));
    act("hold");

    assertThat(gateState()).isEqualTo("ready");
    assertThat(gate().path("heldSince").asText()).isEqualTo(wire("03-03 05:00"));
    assertThat(tuesday().path("held").asBoolean()).isFalse();
    assertThat(rate()).isEqualTo("1 of 1");
  }
}
