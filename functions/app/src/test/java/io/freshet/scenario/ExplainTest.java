package io.freshet.scenario;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.freshet.core.model.asset.AssetIds;
import io.freshet.testkit.TestTable;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalTime;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Usually a lands at 01:00 and b at 02:00, v follows at 02:10, and w, which reads v, at 02:30. */
class ExplainTest extends GateRig {
  private static final String W = "sales.dbo.w";
  private TestTable v;
  private TestTable w;

  @BeforeEach
  void playAUsualWeek() {
    v = table("v").from("a", "b").create(at("02-01 13:00"));
    w = table("w").from("v").create(at("02-01 14:00"));
    for (String date : List.of("02-24", "02-25", "02-26", "02-27", "03-02")) {
      a.append(at(date + " 01:00"));
      b.append(at(date + " 02:00"));
      v.overwrite(at(date + " 02:10"));
      w.overwrite(at(date + " 02:30"));
    }
    clock.set(at("03-02 19:00"));
    startGate("views: [" + W + "]");
    poll("03-02 19:00");
  }

  private void land(TestTable table, String time) {
    table.append(at("03-03 " + time));
    poll("03-03 " + time);
  }

  private void refresh(TestTable view, String time) {
    view.overwrite(at("03-03 " + time));
    poll("03-03 " + time);
  }

  private void control(String time, String action) {
    clock.set(at("03-03 " + time));
    ok(call("POST", "gates/morning/" + action, "{\"reason\":\"backfill\"}"));
  }

  private JsonNode tuesday() {
    return get("gates/morning/explain?date=2026-03-03");
  }

  private String summary() {
    return tuesday().path("summary").asText();
  }

  private static String local(JsonNode time) {
    return time.isMissingNode()
        ? "-"
        : LocalTime.ofInstant(Instant.parse(time.asText()), BERLIN).toString();
  }

  private List<String> steps() {
    return tuesday()
        .path("steps")
        .valueStream()
        .map(
            step ->
                String.join(
                    " ",
                    step.path("step").asText(),
                    AssetIds.name(step.path("name").asText()),
                    local(step.path("time")),
                    local(step.path("usualTime"))))
        .toList();
  }

  @Test
  void aLateSourceIsNamedAndTheStoryIsTheSameDaysLater() {
    land(a, "01:05");
    land(b, "07:30");
    refresh(v, "07:45");
    refresh(w, "08:05");
    List<String> expected =
        List.of(
            "source a 01:05 01:00",
            "source b 07:30 02:00",
            "ready morning 07:30 02:00",
            "marker morning 07:30 -",
            "view v 07:45 02:10",
            "view w 08:05 02:30");
    assertThat(steps()).isEqualTo(expected);

    for (String date : List.of("03-04", "03-05", "03-06")) {
      bothLand(date + " 02:00");
      poll(date + " 02:00");
      v.overwrite(at(date + " 02:10"));
      w.overwrite(at(date + " 02:30"));
      poll(date + " 12:00");
    }
    assertThat(steps()).isEqualTo(expected);
    assertThat(summary())
        .isEqualTo(
            "The source sales.dbo.b cost the most, 5h 30m: it landed at 06:30 UTC against a usual"
                + " 01:00 UTC.");
    assertThat(tuesday().path("state").asText()).isEqualTo("confirmed");
    assertThat(tuesday().path("daysCompared").asInt()).isEqualTo(5);
  }

  @Test
  void aSourceCostsOnlyWhatItAddedToTheWait() {
    land(b, "02:00");
    land(a, "02:20");
    refresh(v, "03:10");
    refresh(w, "03:30");

    assertThat(summary())
        .isEqualTo(
            "The view sales.dbo.v cost the most, 40m: it was refreshed at 02:10 UTC, after 50m"
                + " against a usual 10m.");
  }

  @Test
  void aHoldCostsTheTimeThatItKeptTheGateShut() {
    control("00:30", "hold");
    land(a, "01:00");
    land(b, "02:30");
    clock.set(at("03-03 04:00"));
    assertThat(summary())
        .isEqualTo(
            "The hold cost the most: it began at 2026-03-02 23:30 UTC and has delayed the marker by"
                + " 1h 30m.");

    control("05:00", "release");
    refresh(v, "05:10");
    refresh(w, "05:30");
    assertThat(summary())
        .isEqualTo(
            "The hold cost the most: it began at 2026-03-02 23:30 UTC and delayed the marker by 2h"
                + " 30m.");
  }

  @Test
  void aHoldThatIsOverriddenByForceCostsTheTimeUntilTheForce() {
    control("00:30", "hold");
    land(a, "01:00");
    land(b, "02:30");
    passAt("03-04 03:00");
    ok(call("POST", "gates/morning/force?date=2026-03-03", "{\"reason\": \"needed\"}"));

    JsonNode story = get("gates/morning/explain?date=2026-03-03");
    assertThat(story.path("steps"))
        .filteredOn(step -> step.path("step").asText().equals("force"))
        .map(step -> step.path("time").asText())
        .containsExactly(wire("03-04 03:00"));
    assertThat(story.path("steps"))
        .filteredOn(step -> step.path("step").asText().equals("hold"))
        .map(step -> step.path("costSeconds").asLong())
        .containsExactly(Duration.parse("PT24H30M").toSeconds());
  }

  @Test
  void aMarkerThatWasWrittenLateIsNamed() {
    land(a, "01:00");
    b.append(at("03-03 02:00"));
    poll("03-03 04:00");
    refresh(v, "04:10");
    refresh(w, "04:30");

    assertThat(summary()).startsWith("The marker cost the most, 2h: it was written at 03:00 UTC");
  }

  @Test
  void aRefreshThatStartedLateIsNotBlamedOnItsViews() {
    land(a, "01:00");
    land(b, "02:00");
    refresh(v, "05:10");
    refresh(w, "05:30");
    reportRefresh("03-03 05:00", "03-03 05:30", V, W);

    assertThat(steps()).contains("refresh morning 05:00 -");
    assertThat(summary())
        .startsWith("The start of the refresh cost the most, 3h: it came at 04:00 UTC");
  }

  @Test
  void anOrdinaryDayBlamesNothing() {
    land(a, "01:00");
    assertThat(summary())
        .isEqualTo(
            "The gate is waiting for the source sales.dbo.b, which usually lands at 01:00 UTC.");

    land(b, "02:00");
    refresh(v, "02:10");
    refresh(w, "02:31");
    assertThat(summary()).startsWith("No step was 5m slower than usual").contains(B);
  }

  @Test
  void whatNeverCameIsNamed() {
    land(a, "01:00");
    poll("03-03 19:00");
    assertThat(summary())
        .isEqualTo(
            "The source sales.dbo.b cost the most: it did not land, and usually comes at 01:00"
                + " UTC.");
    assertThat(tuesday().path("state").asText()).isEqualTo("missed");
  }

  @Test
  void aWaivedSourceCostsOnlyTheWaitForIt() {
    startGate("views: [" + W + "]; optional: {" + B + ": '02:30'}");
    land(a, "01:00");
    poll("03-03 02:30");
    assertThat(summary())
        .isEqualTo(
            "The source sales.dbo.b cost the most, 30m: the gate waited for it until 01:30 UTC and"
                + " went on without it, and the view sales.dbo.v is still awaited.");

    refresh(v, "05:40");
    refresh(w, "06:00");
    assertThat(summary()).startsWith("The view sales.dbo.v cost the most, 3h");
  }

  @ParameterizedTest
  @ValueSource(strings = {"01:00", "03:30"})
  void aSourceThatComesBeforeTheGateMayOpenCostsNothing(String time) {
    startGate("views: [" + W + "]; notBefore: '04:00'");
    land(a, "01:00");
    land(b, time);
    poll("03-03 04:00");
    refresh(v, "04:01");
    refresh(w, "04:03");

    assertThat(summary()).startsWith("No step was 5m slower than usual");
  }

  @Test
  void aSourceThatCannotBeReadIsNotSaidToBeMissing() {
    land(a, "01:00");
    b.drop();
    poll("03-03 08:00");

    assertThat(summary()).startsWith("Freshet cannot tell whether the source sales.dbo.b landed.");
    assertThat(get("gates/morning/explain?date=2026-02-25").path("state").asText())
        .isEqualTo("unknown");
  }

  @Test
  void aForcedDayNamesTheSourceThatItOpenedWithout() {
    land(a, "01:00");
    control("08:00", "force");

    assertThat(steps()).contains("force morning 08:00 -", "source b - 02:00");
    assertThat(tuesday().path("costliestName").asText()).isEqualTo(B);
  }

  @Test
  void aViewThatNeverFollowedIsNamedBeforeThoseThatReadIt() {
    land(a, "01:00");
    land(b, "02:00");
    refresh(w, "02:30");
    poll("03-03 19:00");

    assertThat(summary())
        .startsWith("The view sales.dbo.v cost the most: it has not been refreshed");
  }

  @Test
  void aDayFromBeforeFreshetIsReplayedAndOneToComeIsRefused() {
    JsonNode early = get("gates/morning/explain?date=2026-02-25");
    assertThat(early.path("replayed").asBoolean()).isTrue();
    assertThat(early.path("readyAt").asText()).isEqualTo(wire("02-25 02:00"));
    assertThat(early.path("summary").asText())
        .startsWith("With too little history for usual times");

    assertThat(call("GET", "gates/morning/explain?date=2026-03-09", "").body())
        .contains("has not begun");
  }
}
