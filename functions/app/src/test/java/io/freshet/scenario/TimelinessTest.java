package io.freshet.scenario;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.DayOfWeek;
import java.time.LocalDate;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TimelinessTest extends GateRig {
  private static final String WEEKDAYS =
      "days: [mon, tue, wed, thu, fri]\nholidays: [2026-03-09]\n";

  private String timelinessAt(String local, String id) {
    passAt(local);
    return asset(id).path("timeliness").asText();
  }

  @Test
  void forEachSettingTheLastMatchWins() {
    start(
        "rules:\n"
            + "  - {match: 'sales.*', maxAge: 26h, owner: platform}\n"
            + "  - {match: sales.dbo.b, maxAge: 90 days}\n"
            + "  - {match: 'sale.*', maxAge: 1h}\n");
    a.append(at("03-02 02:00")).optimize(at("03-03 03:00"));

    assertThat(timelinessAt("03-03 04:00", A)).isEqualTo("onTime");
    assertThat(timelinessAt("03-03 04:01", A)).isEqualTo("late");
    assertThat(asset(B).path("timeliness").asText() + " " + asset(B).path("owner").asText())
        .isEqualTo("onTime platform");
    assertThat(each(get("staleness?timeliness=late").path("assets"), "id")).containsExactly(A);
    assertThat(get("health").path("configErrors").toString()).contains("'sale.*' matches nothing");
  }

  @Test
  void dueByIsSilentOnClosedDaysAndLateUntilALoad() {
    start(
        WEEKDAYS
            + "dayStarts: 18:00 previous day\nrules:\n  - {match: sales.dbo.a, dueBy: 07:00}\n");
    a.append(at("03-06 02:00"));

    assertThat(
            Stream.of(
                    "03-06 08:00",
                    "03-08 08:00",
                    "03-09 08:00",
                    "03-10 07:00",
                    "03-10 07:01",
                    "03-10 19:00")
                .map(time -> timelinessAt(time, A)))
        .containsExactly("onTime", "onTime", "onTime", "onTime", "late", "late");
    ok(call("POST", "reports/load", "{\"id\":\"sales.dbo.a\"}"));
    assertThat(asset(A).path("timeliness").asText()).isEqualTo("onTime");
  }

  @Test
  void maxAgeDoesNotCountClosedDays() {
    start(WEEKDAYS + "rules:\n  - {match: sales.dbo.a, maxAge: 26h}\n");
    a.append(at("03-06 02:00"));

    assertThat(timelinessAt("03-10 04:00", A)).isEqualTo("onTime");
    assertThat(timelinessAt("03-10 04:01", A)).isEqualTo("late");
  }

  @Test
  void aViewIsLateOnlyPastItsTargetLag() {
    table("v").from("a").create(at("02-02 12:00"));
    start("rules:\n  - {match: 'sales.*', targetLag: 1h}\n");
    a.append(at("03-03 01:00"));

    assertThat(timelinessAt("03-03 02:00", V)).isEqualTo("onTime");
    assertThat(get("incidents").path("incidents")).isEmpty();
    assertThat(timelinessAt("03-03 02:01", V)).isEqualTo("late");
    assertThat(asset(A).path("timeliness").asText()).isEqualTo("noRule");
  }

  private void landDaily(int days) {
    for (int ago = days; ago > 0; ago--) {
      LocalDate date = LocalDate.of(2026, 4, 7).minusDays(ago);
      // One day is an outlier, Tuesdays are an hour later, and the clocks change on the way.
      int minutes = ago == 14 ? 280 : (date.getDayOfWeek() == DayOfWeek.TUESDAY ? 60 : 0) + ago % 3;
      a.append(date.atTime(2, 0).plusMinutes(minutes).atZone(BERLIN).toInstant());
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aSourceIsAtRiskWellPastItsUsualTimeForSuchADay(boolean byGate) {
    landDaily(50);
    clock.set(at("04-07 01:00"));
    if (byGate) {
      startGate("sources: sales.dbo.a");
    } else {
      start("rules:\n  - {match: sales.dbo.a, dueBy: 07:00}\n");
    }

    assertThat(timelinessAt("04-07 03:25", A)).isNotEqualTo("atRisk");
    assertThat(timelinessAt("04-07 03:40", A)).isEqualTo("atRisk");
    assertThat(get("incidents").path("incidents")).isEmpty();
    assertThat(markers()).isEmpty();

    a.append(at("04-07 04:00"));
    assertThat(timelinessAt("04-07 04:05", A)).isNotEqualTo("atRisk");
    assertThat(each(get("changes?kind=atRisk").path("changes"), "type"))
        .containsExactly("assetAtRisk", "assetNoLongerAtRisk");
    assertThat(get("changes?kind=verdict").path("changes")).isEmpty();
  }

  @Test
  void withTooLittleHistoryNothingIsSaid() {
    landDaily(4);
    start("rules:\n  - {match: sales.dbo.a, dueBy: 07:00}\n");

    assertThat(timelinessAt("04-07 06:55", A)).isEqualTo("onTime");
  }
}
