package io.freshet.scenario;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.freshet.core.model.common.StorageException;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Control and edits of the config never publish what is not so, and never rewrite the past. */
class GateEditsTest extends NightRig {
  private static final String ONLY_A = "sources: [sales.dbo.a]";
  private static final StorageException REFUSED = StorageException.refused("No permission.", null);

  private static boolean publishes(String call) {
    return call.contains("Files/ready/") && !call.startsWith("stat");
  }

  @Test
  void readyAtIsNotBeforeTheRelease() {
    startGate(ONLY_A);
    passAt("03-03 00:30");
    control("hold");
    a.append(night("01:00"), "load", 5);
    passAt("03-03 08:00");
    control("release");

    assertThat(marker(TUESDAY).path("readyAt").asText()).isEqualTo(wire("03-03 08:00"));
    assertThat(marker(TUESDAY).path("late").asBoolean()).isTrue();
  }

  @ParameterizedTest
  @ValueSource(strings = {"put", "rename"})
  void aHoldCancelsAForceThatWasNotPublished(String method) {
    startGate(ONLY_A + "; publish: " + method);
    passAt("03-03 00:30");
    lakeCalls.failBefore(call -> call.startsWith("renameIfAbsent") || publishes(call), OUTAGE);
    call("POST", "gates/morning/force", "{\"reason\": \"go\"}");
    control("hold");
    lakeCalls.heal();
    assertThat(stateAt("01:00")).isEqualTo("held");
    assertThat(control("release").path("state").asText()).isEqualTo("waiting");
    assertThat(markers()).isEmpty();

    a.append(night("02:00"), "load", 5);
    assertThat(stateAt("02:05")).isEqualTo("ready");
    assertThat(marker(TUESDAY).path("forced").asBoolean()).isFalse();
  }

  @Test
  void aStagedMarkerIsNotPublishedForALoadThatHasGone() {
    startGate(ONLY_A + "; publish: rename");
    a.append(night("01:00"), "load", 5);
    lakeCalls.failBefore(call -> call.startsWith("renameIfAbsent"), OUTAGE);
    passAt("03-03 01:05");
    lakeCalls.heal();
    a.restore(night("01:10"), 0);
    assertThat(stateAt("01:15")).isEqualTo("waiting");

    a.append(night("02:00"), "again", 5);
    passAt("03-03 02:05");
    assertThat(marker(TUESDAY).at("/sources/0/version").asInt()).isEqualTo(3);
    assertThat(lake().resolve("Files/_freshet/staging")).isEmptyDirectory();
  }

  @ParameterizedTest
  @ValueSource(strings = {"put", "rename"})
  void aRefusedMarkerFollowsItsCorrectedAddress(String method) throws IOException {
    Files.createDirectories(lake().resolve("Files"));
    Files.writeString(lake().resolve("Files/wrong"), "a file where a folder is needed");
    startGate(ONLY_A + "; marker: 'sales:Files/wrong/{date}.json'; publish: " + method);
    a.append(night("01:00"), "load", 5);
    assertThat(stateAt("01:05")).isEqualTo("waiting");

    startGate(ONLY_A + "; publish: " + method);
    assertThat(stateAt("01:10")).isEqualTo("ready");
    assertThat(markers()).containsExactly(TUESDAY);
  }

  @Test
  void aRefusedMarkerLeavesALakeThatIsGone() throws IOException {
    Files.createDirectories(folder.resolve("Out"));
    start(
        "  out: {url: Out}\n"
            + "gates:\n"
            + "  morning: {sources: [sales.dbo.a], marker: 'out:Files/ready/{date}.json'}\n");
    a.append(night("01:00"), "load", 5);
    lakeCalls.failBefore(GateEditsTest::publishes, REFUSED);
    assertThat(stateAt("01:05")).isEqualTo("waiting");
    lakeCalls.heal();

    startGate(ONLY_A);
    assertThat(stateAt("01:10")).isEqualTo("ready");
    assertThat(markers()).containsExactly(TUESDAY);
  }

  @Test
  void aWindowThatReachesBackDoesNotSignalALoadAgain() {
    startGate(ONLY_A);
    for (String day : List.of("03-06", "03-07", "03-08")) {
      a.append(at(day + " 02:00"), day, 5);
      passAt(day + " 02:05");
    }
    startGate(ONLY_A + "; days: [mon, tue, wed, thu, fri]; carryOver: true");
    passAt("03-09 00:05");

    assertThat(gateState()).isEqualTo("waiting");
  }

  @Test
  void aWindowThatReachesForwardDoesNotEither() {
    startGate(ONLY_A);
    pass();
    a.append(at("03-02 19:00"), "load", 5);
    passAt("03-02 19:05");
    startGate(ONLY_A + "; dayStarts: '00:00'");
    passAt("03-02 19:10");
    passAt("03-03 00:10");

    assertThat(markers()).containsExactly(TUESDAY);
  }

  @Test
  void aPastDayKeepsItsDeadlineAndItsCalendar() {
    startGate(ONLY_A + "; days: [mon, wed, thu]");
    pass();
    passAt("03-05 12:00");
    List<JsonNode> before = days();
    startGate(ONLY_A + "; deadline: '09:00'; dayStarts: '00:00'");
    passAt("03-05 12:05");

    assertThat(days().subList(0, 3)).isEqualTo(before.subList(0, 3));
    assertThat(days().get(1).path("state").asText()).isEqualTo("closed");
    assertThat(days().get(3).path("deadline").asText()).isEqualTo(wire("03-05 09:00"));
    assertThat(get("gates/morning?date=2026-03-04").path("deadline").asText())
        .isEqualTo(wire("03-04 07:00"));
  }

  private List<JsonNode> days() {
    return get("gates/morning/days").path("days").valueStream().toList();
  }

  @Test
  void aResignalIsWrittenThoughACheckWritesTheDayInBetween() {
    startGate(ONLY_A);
    a.append(night("01:00"), "load", 5);
    passAt("03-03 01:05");
    AtomicBoolean raced = new AtomicBoolean();
    stateCalls.afterEach(
        call -> {
          boolean asked = state.get("gates", "morning").orElseThrow().value().contains("RESIGNAL");
          if (asked && call.equals("get gate:morning 2026-03-03") && !raced.getAndSet(true)) {
            state.putAll(
                "gate:morning",
                Map.of(
                    "2026-03-03", state.get("gate:morning", "2026-03-03").orElseThrow().value()));
          }
        });
    control("resignal");

    assertThat(raced).isTrue();
    assertThat(markers()).contains("2026-03-03.attempt-2.json");
  }
}
