package io.freshet.process;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.freshet.core.model.common.Fields;
import io.freshet.core.model.common.Json;
import io.freshet.testkit.DurableAzurite;
import io.freshet.testkit.Fuzz;
import io.freshet.testkit.Inbox;
import io.freshet.testkit.TestTable;
import java.io.IOException;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Collectors;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Real processes are killed while they work. {@code -Dfreshet.events=10000} gives the full size.
 */
class KilledProcessesIT {
  private static final int EVENTS = Integer.getInteger("freshet.events", 300);
  private static final long SEED = Long.getLong("freshet.seed", 1);

  @TempDir Path folder;

  private final Random random = new Random(SEED);
  private final Inbox inbox = new Inbox();

  /** What a reader has had that followed the feed throughout, asking any instance. */
  private final List<JsonNode> followed = new ArrayList<>();

  private Workload workload;

  @AfterEach
  void stop() {
    inbox.close();
  }

  private Fleet begin(String state, int instances, int events) {
    workload = new Workload(folder.resolve("lake"), 4 + events / 800, random);
    TestTable.write(folder.resolve("freshet.yaml"), workload.config(inbox.url()).getBytes(UTF_8));
    return new Fleet(folder, state, instances, random, workload::now);
  }

  @Test
  void threeInstancesLoseNothingThroughKillsAndAnOutageOfTheirState() throws IOException {
    try (DurableAzurite azurite =
            new DurableAzurite(Files.createDirectory(folder.resolve("azurite")));
        Fleet fleet = begin(azurite.connectionString(), 3, EVENTS)) {
      fleet.everyOne();
      send(fleet, 0, EVENTS / 2, EVENTS);
      Child witness = fleet.any();
      CompletableFuture<?> caughtOut = post(witness, workload.burst(5, 0.5));
      azurite.stop();
      assertThat(witness.send("GET", "changes", "").statusCode()).isEqualTo(503);
      workload.burst(5, 0.5);
      azurite.start();
      caughtOut.join();
      send(fleet, EVENTS / 2, EVENTS, EVENTS);

      checkEverything(fleet);
    }
  }

  @Test
  void aKilledLocalHostReopensItsStateWhole() throws SQLException {
    try (Fleet fleet = begin("state", 1, EVENTS)) {
      send(fleet, 0, EVENTS, EVENTS);

      checkEverything(fleet);
    }
    try (Connection db =
            DriverManager.getConnection("jdbc:sqlite:" + folder.resolve("state/state.db").toUri());
        ResultSet result = db.createStatement().executeQuery("PRAGMA integrity_check")) {
      assertThat(result.getString(1)).isEqualTo("ok");
    }
  }

  /** Sends events, of which some are lost, repeated or out of order, and kills as it goes. */
  private void send(Fleet fleet, int from, int until, int total) {
    int betweenKills = Math.min(total / 2, 500);
    int nextKill = from + random.nextInt(betweenKills * 3 / 4);
    List<Fields> heldBack = new ArrayList<>();
    for (int sent = from; sent < until; ) {
      List<Child> asked = new ArrayList<>();
      List<CompletableFuture<?>> posts = new ArrayList<>();
      for (int i = 0; i < 3; i++) {
        List<Fields> batch = new ArrayList<>(heldBack);
        heldBack.clear();
        for (Fields event : workload.burst(1 + random.nextInt(12), (double) sent / total)) {
          switch (random.nextInt(10)) {
            case 0 -> {}
            case 1 -> heldBack.add(event);
            case 2 -> List.of(batch, heldBack).forEach(list -> list.add(event));
            default -> batch.add(event);
          }
        }
        Collections.shuffle(batch, random);
        asked.add(fleet.any());
        posts.add(post(asked.get(i), batch));
        sent += batch.size();
      }
      if (sent >= nextKill) {
        LockSupport.parkNanos(Duration.ofMillis(random.nextInt(150)).toNanos());
        fleet.kill(asked.get(0));
        nextKill += betweenKills;
      }
      posts.forEach(CompletableFuture::join);
      workload.takeMarkers();
      follow(fleet.any());
    }
  }

  /** Nothing is sent again, so events that get no answer are lost. */
  private static CompletableFuture<?> post(Child instance, List<Fields> events) {
    return instance
        .send("POST", "events", HttpRequest.BodyPublishers.ofString(events.toString()))
        .exceptionally(lost -> null);
  }

  private void follow(Child instance) {
    String cursor =
        followed.isEmpty() ? "" : followed.get(followed.size() - 1).path("cursor").asText();
    HttpResponse<String> answer = instance.send("GET", "changes?limit=10000&cursor=" + cursor, "");
    assertThat(answer.statusCode()).as(answer.body()).isIn(200, 503);
    Json.parse("The feed", answer.body()).path("changes").forEach(followed::add);
  }

  private void checkEverything(Fleet fleet) {
    workload.finish();
    for (Child instance : fleet.everyOne()) {
      Child.eventually(() -> workload.checkVerdicts(instance.get("staleness")));
    }
    Child last = fleet.outliveLeases();
    Child.eventually(
        () -> {
          workload.checkMarkers();
          workload.checkVerdicts(last.get("staleness"));
          follow(last);
          assertThat(last.get("changes?limit=10000").path("changes"))
              .containsExactlyElementsOf(followed);
          checkFeed();
          assertThat(
                  inbox.received().stream().map(message -> message.json().path("data")).distinct())
              .containsExactlyInAnyOrderElementsOf(followed);
        });
    last.close();
    workload.checkMarkers();
    Fuzz.assertNoBug(fleet.logs());
    assertThat(fleet.logs()).doesNotContain("OutOfMemoryError");
    System.out.printf(
        "%d events, %d kills, %d markers, %d changes, %d notifications%n",
        EVENTS,
        fleet.kills(),
        workload.openGates().size(),
        followed.size(),
        inbox.received().size());
  }

  /** Each opening is told once, no status is told twice running, and the last word is the truth. */
  private void checkFeed() {
    List<String> opened = new ArrayList<>();
    Map<String, String> lastWord = new TreeMap<>();
    for (JsonNode change : followed) {
      String type = change.path("type").asText();
      if (type.equals("gateReady")) {
        opened.add(change.path("gate").asText());
      } else if (change.path("kind").asText().equals("verdict")) {
        assertThat(lastWord.put(change.path("asset").asText(), type))
            .as("before %s", change)
            .isNotEqualTo(type);
      }
    }
    assertThat(opened).containsExactlyInAnyOrderElementsOf(workload.openGates());
    lastWord.values().removeIf("assetFresh"::equals);
    assertThat(lastWord)
        .isEqualTo(
            workload.staleViews().stream()
                .collect(Collectors.toMap(view -> view, view -> "assetStale")));
  }
}
