package io.freshet.scenario;

import static org.assertj.core.api.Assertions.assertThat;

import io.freshet.core.model.common.Fields;
import io.freshet.testkit.Shared;
import io.freshet.testkit.TestTable;
import java.nio.file.Path;
import java.time.DayOfWeek;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The settings that say when a source is due, and what counts as its load. */
class SourceConditionsTest extends GateRig {
  private void startOn(String sources, String keys) {
    start("gates: {morning: {sources: [" + sources + "], " + keys + "}}");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          03-30 | 02-27 10:00 | notDue  | true
          03-31 | 02-27 10:00 | awaited | false
          03-31 | 02-28 10:00 | updated | true
          03-31 | 03-31 01:00 | updated | true
          """)
  void aMonthlySourceNeedsALoadSinceItsLastDueDate(
      String date, String loaded, String state, boolean opens) {
    a.append(at(date + " 01:00"));
    b.append(at(loaded));
    startOn(A + ", " + B, "days: [mon, tue, wed, thu, fri], due: {" + B + ": last business day}");

    poll(date + " 02:00");

    assertThat(source(B).path("state").asText()).isEqualTo(state);
    assertThat(markers()).hasSize(opens ? 1 : 0);
    assertThat(replayed("morning", date)).containsExactly(opens ? "ready 01:00" : "waiting");
  }

  @Test
  void aGateWithNothingDueIsClosedAndAnEarlyLoadOpensItWhenItsDateBegins() {
    b.append(at("03-02 09:00"));
    startOn(B, "deadline: '07:00', due: {" + B + ": wed}");
    poll("03-03 08:00");
    assertThat(gateState()).isEqualTo("closed");
    assertThat(openIncidents()).isEmpty();

    poll("03-04 00:05");

    assertThat(marker("2026-03-04.json").path("readyAt").asText()).isEqualTo(wire("03-04 00:00"));
  }

  @Test
  void withCarryOverADueDateAtTheWeekendPassesToMonday() {
    a.append(at("03-16 01:00"));
    startOn(A + ", " + B, "days: [mon, tue, wed, thu, fri], carryOver: true, due: {" + B + ": 15}");

    poll("03-16 02:00");

    assertThat(texts(gate().path("missing"))).containsExactly(B);
  }

  @Test
  void aMonthsCloseNamesItsNewestLoadAndWaitsForARefreshOfThat() {
    TestTable view = table("v").from("a").create(at("02-01 13:00"));
    a.append(at("02-05 04:00"));
    view.overwrite(at("02-10 04:00"));
    a.append(at("03-03 23:59"));
    start(
        "gates: {morning: {views: "
            + V
            + ", days: [mon, tue, wed, thu, fri], onlyOn: business day 3, carryOver: true,"
            + " quietFor: 30m}}");
    poll("03-04 00:01");
    assertThat(markers()).isEmpty();

    waitUntil("03-04 00:29");

    assertThat(marker("2026-03-04.json").at("/sources/0/version").asLong()).isEqualTo(a.version());
    assertThat(gateState()).isEqualTo("ready");
    assertThat(replayed("morning", "03-04")).containsExactly("ready 00:29");
  }

  @Test
  void aStreamThatStopsHoldsTheGateUntilItIsBack() {
    Stream.of("04:00", "04:40").forEach(time -> a.append(at("03-03 " + time)));
    startOn(A, "notBefore: '05:00', deadline: '06:00', freshWithin: 10m");
    poll("03-03 04:45");
    waitUntil("03-03 05:00");
    poll("03-03 06:01");
    assertThat(openIncidents()).containsExactly("lateSource " + A);
    assertThat(gate().path("reason").asText()).contains("freshWithin is 10m");

    a.append(at("03-03 06:30"));
    poll("03-03 06:35");
    assertThat(marker(TUESDAY).path("readyAt").asText()).isEqualTo(wire("03-03 06:30"));

    poll("03-03 12:00");
    assertThat(replayed("morning", "03-03")).containsExactly("ready 06:30");
  }

  /** Mondays have 3,000 rows and other days 1,000, and as many again come each afternoon. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          35 | 03-03 | 500  | true
          35 | 03-03 | 499  | false
          35 | 03-02 | 1499 | false
          35 | 03-02 | 1500 | true
          9  | 03-03 | 499  | false
          3  | 03-03 | 1    | true
          """)
  void aPercentageIsOfWhatSuchADayHasByItsDeadline(int days, String date, int rows, boolean opens) {
    Instant tonight = at(date + " 02:00");
    for (int back = days; back > 0; back--) {
      Instant night = tonight.minus(Duration.ofDays(back));
      int usual = night.atZone(BERLIN).getDayOfWeek() == DayOfWeek.MONDAY ? 3_000 : 1_000;
      a.overwrite(night.minusSeconds(60), usual)
          .overwrite(night, usual)
          .commit(night.plus(Duration.ofHours(13)), "WRITE", TestTable.add(usual));
    }
    a.commit(tonight, "WRITE", TestTable.add(rows));
    startOn(A, "deadline: '07:00', minRows: 50%");

    poll(date + " 03:00");

    assertThat(markers()).hasSize(opens ? 1 : 0);
    assertThat(gate().path("warnings").toString().contains("one row will do")).isEqualTo(days == 3);
    assertThat(replayed("morning", date)).containsExactly(opens ? "ready 02:00" : "waiting");
  }

  @ParameterizedTest
  @CsvSource({
    "2026, 3, 2, true",
    "2026, 03, 02, true",
    "2026, 3, 3, false",
    "2025, 3, 2, false",
    "2026, 2, 3, false"
  })
  void threePartitionColumnsMakeADate(String year, String month, String day, boolean opens) {
    table("c")
        .partitionedBy("y", "m", "d")
        .create(at("02-01 12:00"))
        .commit(
            at("03-03 01:00"),
            "WRITE",
            TestTable.add(5, new Fields().text("y", year).text("m", month).text("d", day)));
    startOn("sales.dbo.c", "partition: {column: [y, m, d], offset: -1}");

    poll("03-03 02:00");

    assertThat(gateState()).isEqualTo(opens ? "ready" : "waiting");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
              date      | d     | 2026-03-03                    | 2026-03-03                    | true
              date      | col-7 | 2026-01-01                    | 2026-03-03                    | true
              date      | d     | 2026-01-01                    | 2026-03-02                    | false
              date      | d     | 2026-03-04                    | 2026-03-04                    | false
              integer   | d     | 20260303                      | 20260303                      | true
              timestamp | d     | 2026-03-02T08:00:00.000Z      | 2026-03-02T23:30:00.000Z      | true
              timestamp | d     | 2026-03-02T08:00:00.000+01:00 | 2026-03-02T23:30:00.000+01:00 | false
              string    | d     | ''                            | ''                            | false
          string    | d     | 2026-03-03                    | unknown                       | true
          date      | d     | 2026-03-01                    | 2026-03-05                    | true
          date      | d     | 2026-03-01                    | 9999-12-31                    | false
          timestamp_ntz | d | 2026-03-02T08:00:00Z          | 2026-03-02T23:30:00Z          | false
          """)
  void aTableWithNoPartitionsGoesByItsFilesMinimumAndMaximum(
      String type, String nameInLog, String least, String most, boolean opens) {
    table("c")
        .column("d", type, nameInLog)
        .create(at("02-01 12:00"))
        .commit(at("03-03 01:00"), "WRITE", TestTable.add(5, nameInLog, least, most));
    a.append(at("03-03 01:00"));
    startOn("sales.dbo.c, " + A, "partition: D");

    poll("03-03 02:00");

    assertThat(texts(gate().path("missing"))).isEqualTo(opens ? List.of() : List.of("sales.dbo.c"));
    assertThat(markers()).hasSize(opens ? 1 : 0);
    assertThat(checks("result", "failed")).isEqualTo("[]");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          2026-02-27 | 2026-02-28 | c    | partition: d             | values from 2026-02-27 to 2026-02-28
          ''         | ''         | c    | partition: d             | no statistics for that column
          2026-01-01 | 2026-03-03 | c    | partition: d, minRows: 2 | does not show how many are for 2026-03-03
          2026-02-27 | 2026-02-27 | c, p | partition: d             | does not check the dates in sales.dbo.c
          """)
  void aGateSaysWhatTheStatisticsCannotShow(
      String least, String most, String tables, String keys, String said) {
    table("c")
        .column("d", "date", "d")
        .create(at("02-01 12:00"))
        .commit(at("03-03 01:00"), "WRITE", TestTable.add(5, "d", least, most));
    table("p").partitionedBy("d").create(at("02-01 12:00"));
    startOn(tables.replaceAll("\\w+", "sales.dbo.$0"), keys);

    poll("03-03 02:00");

    assertThat(gate().toString()).contains(said);
  }

  @ParameterizedTest
  @CsvSource({"03-02 10:00, true", "03-25 10:00, false"})
  void aLoadThatMayHaveBeenLastMonthsIsAWarning(String loaded, boolean warns) {
    b.append(at(loaded));
    startOn(B, "due: {" + B + ": last day}");

    poll("03-31 02:00");

    assertThat(gateState()).isEqualTo("ready");
    assertThat(gate().path("warnings").toString().contains("a late one for the date before"))
        .isEqualTo(warns);
  }

  /** Spark and delta-rs wrote these logs, and their times are in UTC. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          stream-first-batch           | 12-22T06:00 | ''    | notBefore: '05:00', freshWithin: {l.clicks: 10m}
          stream-first-batch           | 12-22T06:00 | ''    | freshWithin: {l.clicks: 10m}
          stream-quiet                 | 12-22T06:07 | 05:54 | quietFor: {l.other: 5m}, freshWithin: {l.clicks: 10m}
          unpartitioned                | 12-22T06:00 | 02:00 | partition: d
          unpartitioned                | 12-22T06:00 | ''    | partition: {column: d, offset: -1}
          offset-ignores-business-days | 12-21T06:00 | 01:00 | days: [mon, tue, wed, thu, fri], dayStarts: 18:00 previous day, carryOver: true, partition: {column: d, offset: -1, offsetIn: businessDays}
          """)
  void realLogsComeOutRight(String log, String now, String readyAt, String keys) {
    Path logs = Shared.ROOT.resolve("functions/app/src/test/resources/logs").resolve(log);
    startWith(
        "lakes: {l: {url: '"
            + logs
            + "'}, out: {url: .}}\n"
            + "gates: {morning: {sources: 'l.*', marker: 'out:ready/{date}.json', "
            + keys
            + "}}");
    clock.set(Instant.parse("2026-" + now + ":00Z"));

    pass();

    assertThat(gateState()).isEqualTo(readyAt.isEmpty() ? "waiting" : "ready");
    assertThat(gate().path("readyAt").asText().replaceAll(".*T(.{5}).*", "$1")).isEqualTo(readyAt);
  }
}
