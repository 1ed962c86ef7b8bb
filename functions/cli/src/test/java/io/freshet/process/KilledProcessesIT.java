package io.freshet.process;

import static io.freshet.testkit.Waiting.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.freshet.core.model.common.Fields;
import io.freshet.core.model.common.Json;
import io.freshet.testkit.DurableAzurite;
import io.freshet.testkit.FeedFollower;
import io.freshet.testkit.Fuzz;
import io.freshet.testkit.Inbox;
import io.freshet.testkit.TestTable;
import io.freshet.testkit.UnreliableEvents;
import io.freshet.testkit.Workload;
import java.io.IOException;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Real processes are killed while they work. {@code -Dfreshet.events=10000} gives the full size.
 */
class KilledProcessesIT {
  private static final int EVENTS = Integer.getInteger("freshet.events", 300);
  private static final Instant START = Instant.parse("2026-03-02T08:00:00Z");
  private static final long SEED = Long.getLong("freshet.seed", 1);

  @TempDir Path folder;

  private final Random random = new Random(SEED);
  private final Inbox inbox = new Inbox();

  private final FeedFollower feed = new FeedFollower();

  private Workload workload;

  @AfterEach
  void stop() {
    inbox.close();
  }

  private Fleet begin(String state, int instances, int events) {
    Clock clock = Clock.offset(Clock.systemUTC(), Duration.between(Instant.now(), START));
    workload = new Workload(folder.resolve("lake"), 4 + events / 800, random, clock);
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
    UnreliableEvents events = new UnreliableEvents(random);
    for (int sent = from; sent < until; ) {
      List<Child> asked = new ArrayList<>();
      List<CompletableFuture<?>> posts = new ArrayList<>();
      for (int i = 0; i < 3; i++) {
        List<Fields> batch =
            events.deliver(workload.burst(1 + random.nextInt(12), (double) sent / total));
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
      feed.follow(route -> getUnlessDown(fleet.any(), route));
    }
  }

  /** Nothing is sent again, so events that get no answer are lost. */
  private static CompletableFuture<?> post(Child instance, List<Fields> events) {
    return instance
        .send("POST", "events", HttpRequest.BodyPublishers.ofString(events.toString()))
        .exceptionally(lost -> null);
  }

  private static JsonNode getUnlessDown(Child instance, String route) {
    HttpResponse<String> answer = instance.send("GET", route, "");
    assertThat(answer.statusCode()).as(answer.body()).isIn(200, 503);
    return Json.parse(route, answer.body());
  }

  private void checkEverything(Fleet fleet) {
    workload.finish();
    for (Child instance : fleet.everyOne()) {
      eventually(() -> workload.checkVerdicts(instance.get("staleness")));
    }
    Child last = fleet.outliveLeases();
    eventually(
        () -> {
          workload.checkMarkers();
          workload.checkVerdicts(last.get("staleness"));
          feed.check(last::get, workload, inbox);
        });
    last.close();
    workload.checkMarkers();
    Fuzz.assertNoBug(fleet.logs());
    assertThat(fleet.logs()).doesNotContain("OutOfMemoryError");
    System.out.printf(
        "%d events, %d kills, %d markers, %d changes, %d notifications%n",
        EVENTS, fleet.kills(), workload.openGates().size(), feed.size(), inbox.received().size());
  }
}
