package io.freshet.scenario;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.freshet.core.model.common.StorageException;
import io.freshet.testkit.Inbox;
import io.freshet.testkit.TestTable;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class IncidentTest extends GateRig {
  private List<String> incidents() {
    return get("incidents")
        .path("incidents")
        .valueStream()
        .map(
            incident ->
                incident.path("state").asText()
                    + " "
                    + incident.path("kind").asText()
                    + " "
                    + incident.path("rootCause").asText())
        .toList();
  }

  @Test
  void oneLateSourceIsOneIncidentOneCardAndOneRecovery() {
    List<TestTable> views =
        IntStream.range(0, 80)
            .mapToObj(
                i -> table("view_with_a_long_name_" + i).from("a", "b").create(at("02-02 12:00")))
            .toList();
    try (Inbox teams = new Inbox()) {
      start(
          """
          rules:
            - {match: 'sales.dbo.view*', targetLag: 1h}
            - {match: sales.dbo.b, owner: erp}
          gates:
            morning: {views: ['sales.dbo.view*'], dayStarts: 18:00 previous day, deadline: "07:00"}
          notify:
            team: {type: teams, url: '%s'}
          """
              .formatted(teams.url()));
      a.append(at("03-03 06:10"));
      for (int minute = 1; minute < 60; minute += 5) {
        passAt("03-03 07:%02d".formatted(minute));
        drain();
      }
      assertThat(incidents()).containsExactly("open lateSource " + B);
      assertThat(get("incidents").at("/incidents/0/views")).hasSize(80);
      assertThat(teams.received())
          .singleElement()
          .satisfies(
              card -> {
                assertThat(card.body().getBytes(UTF_8).length).isLessThan(20_000);
                assertThat(card.json().at("/attachments/0/content/type").asText())
                    .isEqualTo("AdaptiveCard");
                assertThat(card.body())
                    .contains(
                        "sales.dbo.b is late",
                        "80 views",
                        "and 70 more",
                        "owner erp",
                        "1 gate: morning");
              });

      b.append(at("03-03 08:00"));
      passAt("03-03 08:01");
      drain();
      views.forEach(view -> view.overwrite(at("03-03 08:10")));
      passAt("03-03 08:15");
      drain();
      assertThat(incidents()).containsExactly("resolved lateSource " + B);
      assertThat(teams.received())
          .hasSize(2)
          .last()
          .matches(card -> card.body().contains("Resolved: sales.dbo.b is late"));
    }
  }

  @Test
  void aLoadJustBeforeTheDeadlineIsNoAlarmThoughNoEventCame() {
    startGate("");
    a.append(at("03-03 01:00"));
    passAt("03-03 06:55");
    b.append(at("03-03 06:58"));
    waitUntil("03-03 07:01");

    assertThat(each(get("changes").path("changes"), "type")).containsExactly("gateReady");
  }

  @Test
  void aMissedDayStaysOneIncidentUntilItsSourceLands() {
    startGate("");
    a.append(at("03-03 01:00")).append(at("03-04 01:00"));
    Stream.of("03-03 08:00", "03-03 19:00", "03-04 08:00").forEach(this::passAt);
    assertThat(incidents()).containsExactly("open lateSource " + B);

    String id = get("incidents").at("/incidents/0/id").asText();
    assertThat(
            ok(call("POST", "incidents/" + id + "/acknowledge", "{\"reason\":\"vendor called\"}"))
                .path("note")
                .asText())
        .isEqualTo("vendor called");
    assertThat(call("POST", "incidents/none/acknowledge", "{\"reason\":\"x\"}").status())
        .isEqualTo(404);
    b.append(at("03-04 09:00"));
    passAt("03-04 09:05");

    assertThat(each(get("changes?kind=incident").path("changes"), "type"))
        .containsExactly("incidentOpened", "incidentAcknowledged", "incidentResolved");
  }

  @Test
  void aChainOfLateViewsIsOneIncident() {
    table("v").from("a").create(at("02-02 12:00"));
    table("w").from("v").create(at("02-02 13:00"));
    table("unruled").from("b").create(at("02-02 13:00"));
    start("rules:\n  - {match: [sales.dbo.v, sales.dbo.w], targetLag: 1h, owner: bi}\n");
    bothLand("03-03 01:00");
    passAt("03-03 03:00");

    assertThat(incidents()).containsExactly("open notRefreshed " + A);
    assertThat(get("incidents?owner=bi").at("/incidents/0/viewCount").asInt()).isEqualTo(2);
  }

  @Test
  void aBrokenLogIsAnIncidentOnlyIfARuleRestsOnIt() {
    table("v").from("a").create(at("02-02 12:00"));
    start("rules:\n  - {match: sales.dbo.v, targetLag: 1h}\n");
    a.raw("corrupt!\n");
    b.raw("corrupt!\n");
    pass();

    assertThat(incidents()).containsExactly("open unknownAsset " + A);
  }

  @Test
  void anUnreadableLakeIsOneIncidentButNotWhilePaused() {
    start(
        "    pausedBetween: 22:00-06:00\n"
            + "rules:\n"
            + "  - {match: 'sales.*', maxAge: 90d}\n"
            + "gates:\n"
            + "  morning: {sources: ['sales.*'], deadline: \"05:00\"}\n");
    bothLand("03-02 02:00");
    passAt("03-02 21:55");
    lakeCalls.failBefore(call -> true, OUTAGE);
    Stream.of("03-02 22:00", "03-03 01:00", "03-03 05:30", "03-03 05:59").forEach(this::passAt);
    assertThat(status(A)).isEqualTo("unknown");
    assertThat(incidents()).isEmpty();

    Stream.of("03-03 06:04", "03-03 06:09", "03-03 23:00").forEach(this::passAt);
    assertThat(incidents()).containsExactly("open unreadableLake sales");

    lakeCalls.heal();
    bothLand("03-03 23:30");
    pass();
    assertThat(incidents()).containsExactly("resolved unreadableLake sales");
  }

  @Test
  void anOutageIsNoRecovery() {
    start("rules:\n  - {match: sales.dbo.a, maxAge: 1h}\n");
    pass();
    lakeCalls.failBefore(call -> true, OUTAGE);
    Stream.of("03-02 12:05", "03-02 12:10", "03-02 12:15").forEach(this::passAt);

    assertThat(incidents()).containsExactly("open unreadableLake sales", "open lateSource " + A);
  }

  @Test
  void aMarkerThatIsRefusedIsAnIncident() {
    startGate("");
    bothLand("03-03 01:00");
    lakeCalls.failBefore(
        call -> call.startsWith("create"),
        StorageException.refused("Grant the writer role.", null));
    pass();

    assertThat(incidents()).containsExactly("open lateGate morning");
  }

  @Test
  void eventsThatStopWhileCommitsGoOnAreAWarning() {
    start("");
    a.append(at("03-02 12:00"));
    pass();
    announce("a", 1);
    passAt("03-02 15:00");
    assertThat(get("health").path("warnings")).isEmpty();

    a.append(at("03-02 15:30"));
    passAt("03-02 16:00");
    assertThat(get("health").path("warnings").toString())
        .contains("Events from the lake sales stopped");
  }
}
