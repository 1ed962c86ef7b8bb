package io.freshet.scenario;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Gates that open more than once a day. Berlin is an hour ahead of UTC in March. */
class PeriodGatesTest extends GateRig {
  private void startHourly(String more) {
    start("gates: {morning: {sources: [" + A + "], every: 1h, deadline: 20m" + more + "}}");
  }

  private void load(String time) {
    clock.set(at(time));
    announce("a", a.append(at(time)).version());
  }

  @Test
  void eachHourGetsOneMarkerThatNamesItsPeriod() {
    startHourly("");
    poll("03-03 05:01");
    Stream.of("03-03 05:05", "03-03 05:40", "03-03 06:30").forEach(this::load);

    assertThat(markers()).containsExactly("2026-03-03T0400Z.json", "2026-03-03T0500Z.json");
    assertThat(marker("2026-03-03T0500Z.json").toString())
        .contains("\"date\":\"2026-03-03\",\"period\":\"2026-03-03T0500Z\"", "\"late\":true");
    assertThat(get("gates/morning?period=2026-03-03T0400Z").path("late").asBoolean()).isFalse();
    assertThat(each(get("gates/morning/days").path("days"), "period"))
        .containsExactly("2026-03-03T0400Z", "2026-03-03T0500Z");
    assertThat(replayed("morning", "03-03")).endsWith("missed", "ready 05:05", "ready 06:30");
  }

  @Test
  void aPeriodThatEndsBetweenTwoPassesGetsItsMarkerWithNoEvent() {
    start("gates: {morning: {sources: [" + A + "], every: 5m}}");
    poll("03-03 05:01");

    a.append(at("03-03 05:03"));
    waitUntil("03-03 05:05");
    a.append(at("03-03 05:08"));
    waitUntil("03-03 05:10");

    assertThat(markers()).containsExactly("2026-03-03T0400Z.json", "2026-03-03T0405Z.json");
  }

  @Test
  void afterAnOutageOnlyTheLatestEndedPeriodGetsItsMarker() {
    startHourly("");
    poll("03-03 05:01");
    Stream.of("05", "06", "07").forEach(hour -> a.append(at("03-03 " + hour + ":05")));

    poll("03-03 08:02");

    assertThat(markers()).containsExactly("2026-03-03T0600Z.json");
  }

  @Test
  void aFeedThatStopsIsOneIncidentUntilItIsBack() {
    startHourly("");
    poll("03-03 05:01");
    Stream.of("05:21", "06:00", "06:21", "07:00", "07:21")
        .forEach(time -> waitUntil("03-03 " + time));
    assertThat(openIncidents()).containsExactly("lateSource " + A);

    load("03-03 07:30");

    assertThat(each(get("incidents").path("incidents"), "state")).containsExactly("resolved");
  }

  @Test
  void aWaitLinkAndAForceAreForOnePeriod() {
    startHourly("");
    poll("03-03 05:01");
    String link = call("GET", "gates/morning?until=ready", "").headers().get("Location");
    load("03-03 06:05");
    assertThat(call("GET", link, "").status()).isEqualTo(409);
    assertThat(call("GET", link.replace("T0400Z", "T0500Z"), "").status()).isEqualTo(403);
    assertThat(
            call("POST", "gates/morning/force", "{\"reason\": \"x\", \"date\": \"2026-03-03\"}")
                .body())
        .contains("many periods");

    ok(
        call(
            "POST",
            "gates/morning/force",
            "{\"reason\": \"x\", \"period\": \"2026-03-03T0400Z\"}"));

    assertThat(call("GET", link, "").status()).isEqualTo(200);
    assertThat(markers()).containsExactly("2026-03-03T0400Z.json", "2026-03-03T0500Z.json");
  }

  @ParameterizedTest
  @CsvSource({
    "'', ', every: 1h'",
    "', every: 1h', ''",
    "', every: 6h', ', every: 1h'",
    "', every: 1h', ', every: 6h'"
  })
  void anEditOfEverySignalsNoLoadTwice(String before, String after) {
    start("gates: {morning: {sources: [" + A + "]" + before + "}}");
    poll("03-03 05:01");
    load("03-03 05:05");

    start("gates: {morning: {sources: [" + A + "]" + after + "}}");
    poll("03-03 05:10");
    assertThat(markers()).hasSize(1);

    load("03-03 05:15");
    assertThat(markers()).hasSize(2);
  }

  @Test
  void aTableThatIsDroppedHoldsOnlyThePeriodInWhichItWent() {
    start("gates: {morning: {sources: 'sales.dbo.*', every: 1h}}");
    poll("03-03 05:01");
    b.drop();
    poll("03-03 05:02");

    Stream.of("03-03 05:05", "03-03 06:05").forEach(this::load);

    assertThat(markers()).containsExactly("2026-03-03T0500Z.json");
  }

  @Test
  void theHourThatTheClocksLeaveOverRaisesNothing() {
    start("gates: {morning: {sources: [" + A + "], every: 12h, deadline: 30m}}");
    poll("10-25 11:01");
    load("10-25 11:05");

    Stream.of("10-25 23:45", "10-26 00:01").forEach(this::poll);

    assertThat(get("gates/morning?period=2026-10-25T2200Z").path("state").asText())
        .isEqualTo("closed");
    assertThat(each(get("changes?after=0").path("changes"), "type"))
        .doesNotContain("gateLate", "gateMissed", "incidentOpened");
  }
}
