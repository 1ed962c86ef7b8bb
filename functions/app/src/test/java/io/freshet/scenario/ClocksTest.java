package io.freshet.scenario;

import static org.assertj.core.api.Assertions.assertThat;

import io.freshet.core.Freshet;
import io.freshet.core.port.Ports;
import io.freshet.core.port.WorkerPool;
import io.freshet.testkit.RowTable;
import io.freshet.testkit.TestTable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What a check saw outranks the clock of a writer, and of whoever holds a gate. */
class ClocksTest extends NightRig {
  private static void written(RowTable table, String clock) throws IOException {
    written(table, night(clock));
  }

  private static void written(RowTable table, Instant time) throws IOException {
    Files.setLastModifiedTime(
        table.log().path(TestTable.commitFile(table.log().version())), FileTime.from(time));
  }

  /** The same ports under a clock that no one has set, as in production. */
  private void useRunningClock() {
    freshet =
        Freshet.wire(
            freshet.config(),
            new Ports(
                ports.lakes(),
                ports.platforms(),
                ports.logs(),
                ports.state(),
                ports.queues(),
                ports.sender(),
                clock::instant,
                new WorkerPool()));
  }

  @Test
  void aRefreshThatWasAlreadyThereHasNotConsumedALaterChange() throws IOException {
    written(view("v", "a").append(night("01:04"), "ahead", 5), "01:00");
    start("");
    passAt("03-03 01:01");
    a.append(night("01:03"), "load", 5);
    passAt("03-03 01:10");

    assertThat(status(V)).isEqualTo("stale");
  }

  @ParameterizedTest
  @ValueSource(strings = {"01:45", "00:45"})
  void aChangeThatWasAbsentAtACheckCameAfterIt(String fileTime) throws IOException {
    view("v", "a").append(night("01:00"), "refresh", 5);
    start("");
    passAt("03-03 01:30");
    written(a.append(night("00:45"), "behind", 5), fileTime);
    passAt("03-03 01:50");

    assertThat(status(V)).isEqualTo("stale");
    assertThat(asset(A).path("warnings").toString()).contains("Check its writer's clock");
  }

  @Test
  void aCorrectedTimeOutlastsAFullReadOfTheLog() throws IOException {
    view("v", "a").append(night("01:00"), "refresh", 5);
    start("");
    passAt("03-03 01:30");
    written(a.append(night("00:45"), "behind", 5), "01:45");
    passAt("03-03 01:50");
    written(a, "01:55");
    passAt("03-03 02:00");

    assertThat(asset(V).path("staleSince").asText()).isEqualTo(wire("03-03 01:45"));
  }

  @Test
  void aCommitThatIsDaysOlderThanTheCheckIsNoLoadOfToday() throws IOException {
    startGate("sources: [sales.dbo.a]");
    passAt("03-03 01:00");
    a.append(at("02-25 01:00"), "copied in", 5);
    written(a, at("02-25 01:00"));

    assertThat(stateAt("01:05")).isEqualTo("waiting");
  }

  @Test
  void aTruncateFromAFastClockIsNotHidden() throws IOException {
    a.append(night("01:00"), "load", 5);
    written(a.truncate(night("01:07")), "01:07");
    startGate("sources: [sales.dbo.a]");
    useRunningClock();

    assertThat(stateAt("01:05")).isEqualTo("waiting");
  }

  @Test
  void aLoadFromAFastClockHasHappenedUnlessTheClockWasSet() throws IOException {
    written(a.append(night("01:07"), "load", 5), "01:07");
    startGate("sources: [sales.dbo.a]");
    assertThat(stateAt("01:05")).isEqualTo("waiting");

    useRunningClock();
    assertThat(stateAt("01:05")).isEqualTo("ready");
  }

  @Test
  void aHoldFromAFastClockWorksAtOnce() {
    startGate("sources: [sales.dbo.a]");
    passAt("03-03 00:55");
    clock.set(night("01:02"));
    control("hold");
    a.append(night("01:00"), "load", 5);

    assertThat(stateAt("01:01")).isEqualTo("held");
    assertThat(markers()).isEmpty();
  }

  @Test
  void aRefreshThatShowsUpLateHasNotReadWhatCameMeanwhile() throws IOException {
    RowTable v = view("v", "a");
    a.append(night("01:00"), "load", 5);
    start("");
    passAt("03-03 01:01");
    written(v.append(night("00:59"), "slow", 5), "00:59");
    passAt("03-03 01:05");

    assertThat(status(V)).isEqualTo("stale");
  }

  @Test
  void aPassThatSkippedATableDidNotFindItsCommitAbsent() throws IOException {
    startGate("sources: [sales.dbo.a]");
    pass();
    start("    exclude: [dbo.a]\n");
    a.append(at("03-02 17:00"), "monday", 5);
    written(a, at("03-02 17:00"));
    passAt("03-03 01:00");
    startGate("sources: [sales.dbo.a]");
    passAt("03-03 01:05");

    assertThat(markers()).containsExactly("2026-03-02.json");
  }

  @Test
  void aCommitFromTheFutureKeepsItsFilesTimeOnceThatFutureHasCome() throws IOException {
    written(a.append(night("04:00"), "ahead", 5), "01:00");
    start("");
    passAt("03-03 01:05");
    written(a, "01:01");
    passAt("03-03 05:00");

    assertThat(asset(A).path("lastDataChangeTime").asText()).isEqualTo(wire("03-03 01:00"));
  }

  @Test
  void noCommitIsLaterThanTheFileOfANewerOne() throws IOException {
    RowTable v = view("v", "a");
    written(v.append(night("04:00"), "first", 5), "01:00");
    written(v.append(night("05:00"), "second", 5), "02:00");
    a.append(night("03:00"), "load", 5);
    start("");
    passAt("03-03 04:10");

    assertThat(status(V)).isEqualTo("stale");
  }

  @Test
  void aPassThatOvertakesAReadDoesNotMoveTheCommitsThatItFound() throws IOException {
    startGate("sources: [sales.dbo.a]");
    pass();
    a.append(at("03-02 17:00"), "monday", 5);
    written(a, at("03-02 17:00"));
    IntStream.range(0, 25).forEach(i -> a.log().commit(at("03-02 17:30"), "VACUUM END"));
    clock.set(at("03-02 19:00"));
    AtomicBoolean overtaken = new AtomicBoolean();
    lakeCalls.afterEach(
        call -> {
          if (call.startsWith("open") && !overtaken.getAndSet(true)) {
            pass();
          }
        });
    announce("a", 1);
    passAt("03-02 19:05");

    assertThat(get("commits?before=2&limit=1&id=" + A).at("/commits/0/time").asText())
        .isEqualTo(wire("03-02 17:00"));
    assertThat(markers()).containsExactly("2026-03-02.json");
  }

  @Test
  void aCorrectedTimeInTheHistoryOutlastsAFullReadOfTheLog() throws IOException {
    start("");
    passAt("03-03 01:30");
    written(a.append(night("00:45"), "behind", 5), "01:45");
    passAt("03-03 01:50");
    a.append(night("01:51"), "later", 5);
    IntStream.range(0, 25).forEach(i -> a.log().commit(night("01:52"), "VACUUM END"));
    passAt("03-03 01:55");
    // A head whose file has changed is read in full.
    written(a, "01:56");
    passAt("03-03 02:00");

    assertThat(get("commits?before=2&limit=1&id=" + A).at("/commits/0/time").asText())
        .isEqualTo(wire("03-03 01:45"));
  }

  @Test
  void aCheckByAnInstanceWhoseClockIsAheadStillDatesACommit() throws IOException {
    start("");
    useRunningClock();
    passAt("03-03 01:30:10");
    clock.set(night("01:30"));
    written(a.append(at("03-02 17:00"), "behind", 5), "01:30");
    announce("a", 1);

    assertThat(asset(A).path("lastDataChangeTime").asText()).isEqualTo(wire("03-03 01:30"));
  }
}
