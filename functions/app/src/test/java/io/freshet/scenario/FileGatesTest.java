package io.freshet.scenario;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.freshet.testkit.TestEvents;
import io.freshet.testkit.TestTable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Gates and rules on files that are dropped into a lake. */
class FileGatesTest extends GateRig {
  private static final String DATED = "fx_{date:yyyyMMdd}*.csv";
  private static final String FX = "files.fx";

  private void startWithFile(String name, String more) {
    start("files: {fx: 'sales:Files/drop/" + name + "'}\n" + more);
  }

  private void startGateOn(String name) {
    startWithFile(name, "gates: {morning: {sources: [files.fx, " + A + "], deadline: '07:00'}}");
    poll("03-03 00:30");
    a.append(at("03-03 01:00"));
  }

  private Path drop(String name, String content, String time) throws IOException {
    return Files.setLastModifiedTime(
        TestTable.write(lake().resolve("Files/drop/" + name), content.getBytes(UTF_8)),
        FileTime.from(at(time)));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
              fx_{date:yyyyMMdd}*.csv          | fx_20260303_a.csv     | x  | 03-02 20:00 | true
              fx_{date:yyyyMMdd}*.csv          | fx_20260302.csv       | x  | 03-03 02:00 | false
              fx_{date:yyyyMMdd}*.csv          | fx_20260303.csv       | '' | 03-03 02:00 | false
              fx_{date:yyyyMMdd}*              | fx_20260303.csv.part  | x  | 03-03 02:00 | false
              fx_{date:yyyyMMdd}*              | fx_20260303/a.csv     | x  | 03-03 02:00 | false
              {date:yyyy}/{date:MM/dd}/fx.csv  | 2026/03/03/fx.csv     | x  | 03-03 02:00 | true
              {date}/*                         | 2026-03-03/.a.crc     | x  | 03-03 02:00 | false
              {date}/_done                     | 2026-03-03/_done      | x  | 03-03 02:00 | true
          {date:yyyy-M}.csv                | 2026-3.csv            | x  | 03-01 02:00 | true
              *.csv                            | fx.csv                | x  | 03-03 02:00 | true
              *.csv                            | fx.csv                | x  | 03-02 23:59 | false
          """)
  void onlyAWholeFileOfTheDayOpensTheGate(
      String pattern, String name, String content, String time, boolean opens) throws IOException {
    startGateOn(pattern);
    drop(name, content, time);

    poll("03-03 03:00");

    assertThat(markers().contains(TUESDAY)).isEqualTo(opens);
    assertThat(source(FX).path("path").asText()).isEqualTo(opens ? "Files/drop/" + name : "");
    assertThat(replayed("morning", "03-03").get(0)).startsWith(opens ? "ready" : "waiting");
  }

  @Test
  void anEventOpensTheGateOnceTheFileHasStoppedGrowing() throws IOException {
    startGateOn(DATED);
    poll("03-03 01:59");
    clock.set(at("03-03 02:00"));
    drop("fx_20260303.csv", "x", "03-03 02:00");
    assertThat(
            post(TestEvents.adls("BlobCreated", "FlushWithClose", "Files/drop/fx_20260303.csv"))
                .path("accepted")
                .asInt())
        .isOne();
    assertThat(source(FX).path("reason").asText()).contains("still be being written");
    drop("fx_20260303.csv", "xy", "03-03 02:00:04");
    waitUntil("03-03 02:00:06");
    assertThat(markers()).isEmpty();

    waitUntil("03-03 02:00:12");

    assertThat(marker(TUESDAY).path("readyAt").asText()).isEqualTo(wire("03-03 02:00:04"));
  }

  @Test
  void aFileThatAGatesOwnCheckFindsGrowingIsLookedAtAgain() throws IOException {
    startWithFile("fx.csv", "gates: {morning: {sources: [files.fx, " + A + "]}}");
    drop("fx.csv", "x", "03-03 00:10");
    poll("03-03 00:30");
    clock.set(at("03-03 01:00"));
    drop("fx.csv", "y", "03-03 01:00");
    announce("a", a.append(at("03-03 01:00")).version());
    assertThat(markers()).isEmpty();

    waitUntil("03-03 01:00:06");

    assertThat(markers()).containsExactly(TUESDAY);
  }

  @Test
  void aSecondFileThatIsBeingWrittenHoldsTheGate() throws IOException {
    startGateOn(DATED);
    drop("fx_20260303_1.csv", "x", "03-03 02:00");
    drop("fx_20260303_2.csv", "x", "03-03 02:05");
    poll("03-03 02:05:01");
    assertThat(markers()).isEmpty();

    waitUntil("03-03 02:05:07");

    assertThat(markers()).containsExactly(TUESDAY);
  }

  @Test
  void theFirstOfManyFilesSaysWhenTheyLanded() throws IOException {
    startGateOn("*.csv");
    for (int minute = 0; minute < 120; minute++) {
      drop(minute + ".csv", "x", "03-03 %02d:%02d".formatted(6 + minute / 60, minute % 60));
    }

    poll("03-03 09:00");

    assertThat(marker(TUESDAY).path("readyAt").asText()).isEqualTo(wire("03-03 06:00"));
  }

  @Test
  void aDueDateThatIsCarriedOverKeepsItsFilesName() throws IOException {
    startWithFile(
        DATED,
        "gates: {morning: {sources: files.fx, days: [mon, tue], carryOver: true, due: {files.fx:"
            + " 15}}}");
    drop("fx_20260315.csv", "x", "03-15 10:00");

    poll("03-16 01:00");

    assertThat(markers()).containsExactly("2026-03-16.json");
    assertThat(replayed("morning", "03-16").get(0)).startsWith("ready");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          sources: [files.fx, sales.dbo.a]                  | 2
          sources: [files.fx, sales.dbo.a], freshWithin: 1h | 1
          sources: [files.fx]                               | 1
          """)
  void aFileWithADateCountsForLaterHoursOnlyBesideAnotherSource(String keys, int count)
      throws IOException {
    startWithFile(DATED, "gates: {morning: {every: 1h, " + keys + "}}");
    drop("fx_20260303_00.csv", "x", "03-03 00:05");

    for (String time : List.of("03-03 00:10", "03-03 01:01")) {
      a.append(at(time));
      poll(time);
    }

    assertThat(markers()).hasSize(count);
    assertThat(gate().path("warnings").toString().contains("every period of its date"))
        .isEqualTo(count == 2);
  }

  @Test
  void aFileThatIsRemovedBeforeTheGateOpensDoesNotCount() throws IOException {
    startWithFile(DATED, "gates: {morning: {sources: [files.fx, " + A + "]}}");
    Path file = drop("fx_20260303.csv", "x", "03-03 00:10");
    poll("03-03 00:30");
    Files.delete(file);

    clock.set(at("03-03 01:00"));
    announce("a", a.append(at("03-03 01:00")).version());

    assertThat(markers()).isEmpty();
    assertThat(source(FX).path("reason").asText()).contains("has been removed");
  }

  @Test
  void aPassListsTheFolderOnlyWhileTheGateWaits() throws IOException {
    startGateOn(DATED);
    lakeCalls.take();
    poll("03-03 00:35");
    assertThat(lakeCalls.take().toString()).containsOnlyOnce("Files/drop");
    drop("fx_20260303.csv", "x", "03-03 02:00");
    poll("03-03 03:00");
    lakeCalls.take();

    poll("03-03 04:00");

    assertThat(lakeCalls.take().toString()).doesNotContain("Files/drop");
    assertThat(status(FX)).isEqualTo("fresh");
  }

  @Test
  void aFileThatDoesNotComeIsAnIncident() {
    startGateOn(DATED);

    poll("03-03 07:01");

    assertThat(openIncidents()).containsExactly("lateSource files.fx");
    assertThat(source(FX).path("reason").asText()).contains("sales:Files/drop/fx_20260303*.csv");
  }

  @Test
  void dueByGoesByTheDateInThePathAndForgivesAFileThatWasArchived() throws IOException {
    startWithFile(DATED, "rules: [{match: files.fx, dueBy: '07:00', maxAge: 5d}]");
    Path file = drop("fx_20260303.csv", "x", "03-02 22:00");
    poll("03-03 06:00");
    Files.delete(file);
    poll("03-03 08:00");
    assertThat(asset(FX).path("timeliness").asText()).isEqualTo("onTime");

    drop("fx_20260303_again.csv", "x", "03-04 02:00");
    poll("03-04 08:00");

    assertThat(asset(FX).path("timeliness").asText()).isEqualTo("late");
  }
}
