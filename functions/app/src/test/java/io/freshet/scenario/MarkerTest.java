package io.freshet.scenario;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import io.freshet.connector.azure.identity.SignIn;
import io.freshet.connector.azure.lake.Lakes;
import io.freshet.core.model.common.Json;
import io.freshet.core.model.common.StorageException;
import io.freshet.core.model.event.Hint;
import io.freshet.core.model.event.Message;
import io.freshet.core.service.tracking.PassOptions;
import io.freshet.testkit.DataLakeServer;
import io.freshet.testkit.Races;
import io.freshet.testkit.TestTable;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.util.Collections;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class MarkerTest extends GateRig {
  @Test
  void loadsOnDifferentDaysOpenNothing() {
    clock.set(at("03-01 19:00"));
    startGate("");
    a.append(at("03-02 02:00"));
    passAt("03-02 03:00");
    b.append(at("03-03 02:00"));
    passAt("03-03 03:00");

    assertThat(markers()).isEmpty();
    assertThat(texts(gate().path("missing"))).containsExactly(A);
    assertThat(get("gates/morning?date=2026-03-02").path("state").asText()).isEqualTo("missed");
  }

  @ParameterizedTest
  @ValueSource(strings = {"DELETE", "TRUNCATE", "RESTORE", "zero rows", "re-created"})
  void emptyingASourceIsNoLoad(String how) {
    startGate("");
    pass();
    a.append(at("03-03 01:00"));
    switch (how) {
      case "zero rows" -> b.commit(at("03-03 02:00"), "WRITE", TestTable.REMOVE, TestTable.add(0));
      case "re-created" ->
          b.append(at("03-03 01:00"))
              .commit(at("03-03 02:00"), "CREATE OR REPLACE TABLE", b.metadata(), TestTable.REMOVE);
      default -> b.commit(at("03-03 02:00"), how, TestTable.REMOVE, TestTable.add(3));
    }
    passAt("03-03 02:01");
    assertThat(markers()).isEmpty();

    b.append(at("03-03 02:05"));
    passAt("03-03 02:10");
    assertThat(marker(TUESDAY).path("readyAt").asText()).isEqualTo(wire("03-03 02:05"));
  }

  @Test
  void acceptDeletesCountsEveryDataCommit() {
    startGate("acceptDeletes: true");
    a.append(at("03-03 01:00"));
    b.delete(at("03-03 02:00"));
    passAt("03-03 03:00");

    assertThat(markers()).containsExactly(TUESDAY);
  }

  @ParameterizedTest
  @CsvSource({"03-02 23:40, 1", "03-02 18:00, 1", "03-02 17:59, 0"})
  void aWindowCrossesMidnight(String aLands, int count) {
    startGate("");
    pass();
    a.append(at(aLands));
    b.append(at("03-03 00:20"));
    clock.set(at("03-03 00:21"));
    announce("a", 1);
    announce("b", 1);

    assertThat(markers()).isEqualTo(Collections.nCopies(count, TUESDAY));
  }

  @Test
  void theMarkerNamesEachSourcesNewestLoadUpToReadyAt() {
    startGate("");
    a.append(at("03-03 01:00")).append(at("03-03 02:00")).append(at("03-03 09:00"));
    b.append(at("03-03 07:30"));
    passAt("03-03 10:00");

    assertThat(marker(TUESDAY))
        .isEqualTo(
            Json.parse(
                "expected",
                """
                {"gate": "morning", "date": "2026-03-03", "readyAt": "2026-03-03T06:30:00.000Z",
                 "writtenAt": "2026-03-03T09:00:00.000Z", "late": true, "forced": false, "attempt": 1,
                 "sources": [
                  {"id": "sales.dbo.a", "state": "updated", "tableId": "%s", "version": 2, "time": "2026-03-03T01:00:00.000Z"},
                  {"id": "sales.dbo.b", "state": "updated", "tableId": "%s", "version": 1, "time": "2026-03-03T06:30:00.000Z"}],
                 "formatVersion": 1}
                """
                    .formatted(a.id(), b.id())));
  }

  @ParameterizedTest
  @ValueSource(strings = {"put", "rename"})
  void twentyWorkersWriteOneMarkerThoughAConsumerRemovesIt(String publish) {
    startGate("publish: " + publish);
    pass();
    bothLand("03-03 02:00");
    AtomicInteger consumed = new AtomicInteger();
    lakeCalls.afterEach(
        call -> {
          if (isPublishing(call) && markerFile(TUESDAY).toFile().delete()) {
            consumed.incrementAndGet();
          }
        });

    Races.run(
        20,
        worker -> {
          freshet.trackCommits().follow(Hint.commit("sales", "Tables/dbo/a", 1));
          freshet.trackCommits().follow(Hint.commit("sales", "Tables/dbo/b", 1));
          freshet.writeMarkers().check(new Message.GateCheck("morning", null));
          return worker;
        });
    passAt("03-03 03:00");

    assertThat(consumed).hasValue(1);
    assertThat(gateState()).isEqualTo("ready");
  }

  private static boolean isPublishing(String call) {
    return call.matches("(create|rename)IfAbsent .*ready/morning.*");
  }

  @ParameterizedTest
  @ValueSource(strings = {"put", "rename"})
  void aWorkerMayDieAfterAnyStep(String publish) {
    startGate("publish: " + publish);
    pass();
    boolean died = true;
    int step = 0;
    for (; died; step++) {
      Instant night = at("03-03 02:00").plus(Duration.ofDays(step));
      a.append(night);
      b.append(night);
      clock.set(night);
      died = passDyingAfterWrite(step);
      String name = LocalDate.ofInstant(night, BERLIN) + ".json";
      JsonNode first = Files.exists(markerFile(name)) ? marker(name) : null;
      clock.set(night.plusSeconds(300));
      pass();

      assertThat(markers()).hasSize(step + 1).contains(name);
      assertThat(gateState()).isEqualTo("ready");
      assertThat(first).isIn(null, marker(name));
    }
    assertThat(step).isGreaterThan(5);
  }

  /** Kills the pass after its nth write, to the lake or to the state. */
  private boolean passDyingAfterWrite(int count) {
    AtomicInteger left = new AtomicInteger(count);
    Predicate<String> fatal =
        call -> call.matches("(?s)(put|create|rename).*") && left.getAndDecrement() <= 0;
    lakeCalls.failAfter(fatal, CRASH);
    stateCalls.failAfter(fatal, CRASH);
    try {
      pass();
      return false;
    } catch (IllegalStateException e) {
      return true;
    } finally {
      lakeCalls.heal();
      stateCalls.heal();
    }
  }

  @ParameterizedTest
  @CsvSource({"rename, 0", "put, 1"})
  void aCrashAndThenAConsumersDeleteRepeatsOnlyAPut(String publish, int repeats)
      throws IOException {
    startGate("publish: " + publish);
    bothLand("03-03 02:00");
    lakeCalls.failAfter(MarkerTest::isPublishing, CRASH);
    assertThatThrownBy(this::pass).isSameAs(CRASH);
    lakeCalls.heal();
    JsonNode first = marker(TUESDAY);
    Files.delete(markerFile(TUESDAY));
    passAt("03-03 02:05");

    assertThat(markers().stream().map(this::marker)).isEqualTo(Collections.nCopies(repeats, first));
    assertThat(gateState()).isEqualTo("ready");
  }

  @Test
  void aConfigEditWritesNoSecondMarker() throws IOException {
    startGate("");
    bothLand("03-03 03:00");
    pass();
    Files.delete(markerFile(TUESDAY));
    startGate(
        "deadline: 02:00; publish: rename; marker: sales:Files/ready/morning/new-{date}.json");
    passAt("03-03 10:00");

    assertThat(markers()).isEmpty();
    assertThat(gateState()).isEqualTo("ready");
    assertThat(gate().path("late").asBoolean()).isFalse();
  }

  @ParameterizedTest
  @ValueSource(strings = {"put", "rename"})
  void storageSeesOneConditionalRequest(String publish) {
    try (DataLakeServer server = DataLakeServer.oneLake()) {
      new TestTable(
              Lakes.open(server.address(), server.connectionString(), SignIn.of(Map.of())),
              "Tables/dbo/a")
          .create(at("03-02 02:00"));
      environment.put("LAKE", server.connectionString());
      startWith(
          """
          lakes:
            sales:
              url: https://onelake.dfs.fabric.microsoft.com/%s/%s
              connectionString: ${LAKE}
          gates:
            morning: {sources: [sales.dbo.a], publish: %s}
          """
              .formatted(server.address().container(), server.address().path(), publish));
      server.forgetRequests();
      assertThat(pass()).isEmpty();
      pass();

      assertThat(server.read("Files/ready/morning/2026-03-02.json")).isPresent();
      assertThat(server.requests())
          .filteredOn(
              request -> request.isWrite() && request.toString().contains("2026-03-02.json"))
          .singleElement()
          .matches(
              request ->
                  request.isOnlyIfAbsent()
                      && (publish.equals("put") ? request.isUpload() : request.isRename()));
      assertThat(server.requests())
          .filteredOn(request -> request.isUpload() && request.toString().contains("ready"))
          .hasSize(publish.equals("put") ? 1 : 0);
      assertThat(server.requests())
          .noneMatch(request -> request.isWrite() && request.toString().contains("Tables"));
    }
  }

  @Test
  void anEditedDayStartDoesNotSignalTheSameLoadsTwice() {
    startGate("dayStarts: 00:00");
    bothLand("03-02 19:00");
    pass();
    startGate("");
    passAt("03-02 20:00");
    assertThat(markers()).containsExactly("2026-03-02.json");

    bothLand("03-02 23:00");
    pass();
    assertThat(markers()).containsExactly("2026-03-02.json", TUESDAY);
  }

  @Test
  void aGapThatNoPassHasSeenStillHoldsTheGate() {
    startGate("");
    pass();
    bothLand("03-03 02:00");
    b.nextIs(9).append(at("03-03 02:00"));
    pass();

    assertThat(markers()).isEmpty();
    assertThat(gate().path("reason").asText()).contains("gap");
  }

  @Test
  void aMarkerThatIsAlreadyThereIsLeftAlone() {
    TestTable.write(markerFile(TUESDAY), "{\"mine\":true}".getBytes(UTF_8));
    startGate("publish: rename");
    bothLand("03-03 02:00");
    pass();

    assertThat(marker(TUESDAY).has("mine")).isTrue();
    assertThat(lake().resolve("Files/_freshet/staging")).isEmptyDirectory();
  }

  @Test
  void theLogsAreReadOnceMoreBeforeAMarker() {
    startGate("");
    pass();
    bothLand("03-03 02:00");
    freshet.snapshotFreshness().catchUp(PassOptions.ofTimer(Duration.ofDays(1)));
    b.drop().createEmpty(at("03-03 02:00"));
    freshet.writeMarkers().check(new Message.GateCheck("morning", null));

    assertThat(markers()).isEmpty();
    assertThat(texts(gate().path("missing"))).containsExactly(B);
  }

  @Test
  void aGateIsNotReadyUntilItsMarkerIsWritten() {
    startGate("");
    bothLand("03-03 02:00");
    lakeCalls.failBefore(
        MarkerTest::isPublishing, StorageException.refused("Grant the writer role.", null));

    assertThat(pass()).singleElement().asString().contains("Grant the writer role.");
    assertThat(gateState()).isEqualTo("waiting");
    assertThat(gate().path("reason").asText()).contains("Grant the writer role.");

    lakeCalls.heal();
    passAt("03-03 02:01");
    assertThat(marker(TUESDAY).path("writtenAt").asText()).isEqualTo(wire("03-03 02:01"));
  }

  @Test
  void aSourceThatDoesNotExistHoldsTheGateAndIsNamed() {
    startGate("sources: [sales.dbo.a, sales.dbo.bb]");
    bothLand("03-03 02:00");
    pass();

    assertThat(texts(gate().path("missing"))).containsExactly("sales.dbo.bb");
    assertThat(get("health").path("configErrors").toString())
        .contains("There is no asset 'sales.dbo.bb'. Did you mean sales.dbo.b?");
    assertThat(markers()).isEmpty();
  }

  @Test
  void afterAnOutageOnlyTheLatestEndedDayGetsItsMarker() {
    startGate("");
    pass();
    Stream.of("03-03 02:00", "03-04 02:00", "03-05 02:00").forEach(this::bothLand);
    passAt("03-05 19:00");

    assertThat(markers()).containsExactly("2026-03-05.json");
    assertThat(get("gates?date=2026-03-04").path("gates").get(0).path("state").asText())
        .isEqualTo("missed");
  }

  @Test
  void aNewGateWritesNothingForEndedWindows() {
    bothLand("03-02 02:00");
    startGate("");
    passAt("03-02 19:00");

    assertThat(markers()).isEmpty();
  }

  @Test
  void aLoadBehindManyOtherCommitsStillCounts() {
    bothLand("03-03 01:00");
    IntStream.range(0, 60).forEach(i -> a.append(at("03-03 03:00")));
    a.checkpoint();
    startGate("");
    passAt("03-03 08:00");

    assertThat(marker(TUESDAY).path("readyAt").asText()).isEqualTo(wire("03-03 01:00"));
  }
}
