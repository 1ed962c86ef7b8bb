package io.freshet.functions;

import static io.freshet.testkit.Waiting.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.azure.storage.queue.QueueClient;
import io.freshet.connector.azure.identity.SignIn;
import io.freshet.connector.azure.state.TableStore;
import io.freshet.core.model.common.Fields;
import io.freshet.core.model.common.Json;
import io.freshet.testkit.Azurite;
import io.freshet.testkit.FeedFollower;
import io.freshet.testkit.Fuzz;
import io.freshet.testkit.Inbox;
import io.freshet.testkit.TestTable;
import io.freshet.testkit.UnreliableEvents;
import io.freshet.testkit.Workload;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * The built zip runs as three workers on Azurite's table and queues, and they are killed inside its
 * functions. {@code -Dfreshet.events=3000} gives a larger run.
 */
class KilledWorkersIT {
  private static final int EVENTS = Integer.getInteger("freshet.events", 300);
  private static final long SEED = Long.getLong("freshet.seed", 1);
  private static final int WORKERS = 3;
  private static final int BACKLOG = 1_100;
  private static final long MILLIS_BETWEEN_PASSES = 3_000;

  private static final String TIMER = "SnapshotFreshness";
  private static final List<String> QUEUED =
      List.of("TrackCommits", "WriteMarkers", "SendNotifications");
  private static final List<String> TARGETS =
      List.of("TrackCommits", "WriteMarkers", "SendNotifications", TIMER);

  /** Each round ends in a kill, and each half of the run has one in every function. */
  private static final int ROUNDS = 2 * TARGETS.size() * Math.max(1, EVENTS / 400);

  @TempDir Path folder;

  private final Random random = new Random(SEED);
  private final Inbox webhook = new Inbox();
  private final FeedFollower feed = new FeedFollower();
  private final UnreliableEvents events = new UnreliableEvents(random);

  private Workload workload;
  private DeployedZip zip;
  private WorkerFleet fleet;
  private QueueClient eventQueue;
  private List<QueueListener> listeners;
  private DeadLeases leases;
  private LeaseKills leaseKills;
  private int sent;

  @BeforeEach
  void deploy() throws IOException {
    workload = new Workload(folder.resolve("lake"), 4 + EVENTS / 100, random, Clock.systemUTC());
    Path config =
        TestTable.write(
            folder.resolve("freshet.yaml"), workload.config(webhook.url()).getBytes(UTF_8));
    String storage = Azurite.shared().newAccount().connectionString();
    Map<String, String> settings =
        Map.of(
            "AzureWebJobsStorage",
            storage,
            "FRESHET_CONFIG",
            config.toString(),
            "FRESHET_READ_KEYS",
            WorkerFleet.READ_KEY,
            "HOOK_SECRET",
            "secret");
    zip = new DeployedZip(folder.resolve("app"));
    fleet = new WorkerFleet(zip, settings, WORKERS, new Random(SEED));
    eventQueue = FunctionsHost.queueOf(zip, settings, "TrackCommits");
    listeners =
        QUEUED.stream()
            .map(name -> new QueueListener(FunctionsHost.queueOf(zip, settings, name), name, fleet))
            .toList();
    leases = new DeadLeases(TableStore.open(storage, SignIn.of(Map.of())), workload.gates());
    leaseKills = new LeaseKills(fleet, webhook, folder.resolve("lake/Files/_freshet/staging"));
    fleet.repeat(
        () -> {
          fleet.invoke(fleet.any(), TIMER, FunctionsHost.TIMER).get();
          leases.age(fleet);
          return MILLIS_BETWEEN_PASSES;
        });
  }

  @AfterEach
  void stop() throws InterruptedException {
    webhook.close();
    fleet.close();
  }

  @Test
  void workersThatAreKilledInsideTheirFunctionsLoseNothing() throws Exception {
    eventually(() -> workload.checkVerdicts(fleet.get("staleness")));
    for (int round = 0; round < ROUNDS; round++) {
      if (round == ROUNDS / 2) {
        fallBehind();
      }
      if (round % (2 * TARGETS.size()) == 0) {
        leaseKills.arm();
      }
      writeAndKill(round);
    }
    leaseKills.disarm();
    workload.finish();

    awaitEveryPromise();
    fleet.requireNoFault();
    fleet.close();
    workload.checkMarkers();
    Fuzz.assertNoBug(fleet.logs());
    assertThat(fleet.logs()).doesNotContain("Dropped a malformed message", "SEVERE");
    checkTheKills();
    System.out.printf(
        "%d events, %d kills, invocations cut short %s, %d messages handled again, %d leases aged,"
            + " %d markers, %d changes, %d notifications%n",
        sent,
        fleet.kills(),
        fleet.cutShort(),
        listeners.stream().mapToInt(QueueListener::madeGood).sum(),
        leases.aged(),
        workload.openGates().size(),
        feed.size(),
        webhook.received().size());
  }

  /** The workers have read the table, and none of them runs while it gets its backlog. */
  private void fallBehind() {
    String route = "staleness?id=" + workload.backlogTable();
    assertThat(fleet.get(route).at("/assets/0/latestVersion").toString()).isEqualTo("0");
    fleet.whileAllAreDead(() -> send(workload.backlog(BACKLOG)));
  }

  /** Writes the round's share of the commits, and more until the kill has found its function. */
  private void writeAndKill(int round) {
    fleet.ready(WORKERS - 1);
    String target = TARGETS.get(round % TARGETS.size());
    fleet.killDuring(target);
    double progress = (double) round / ROUNDS;
    int share = sent + EVENTS / ROUNDS;
    eventually(
        () -> {
          fleet.requireNoFault();
          events.deliver(workload.burst(1 + random.nextInt(8), progress)).forEach(this::send);
          feed.follow(fleet::get);
          assertThat(sent).isGreaterThanOrEqualTo(share);
          assertThat(fleet.isKillPending()).as("still to kill in %s", target).isFalse();
        });
  }

  /** Event Grid writes each event to the queue as a message of its own, in base64. */
  private void send(Fields event) {
    eventQueue.sendMessage(Base64.getEncoder().encodeToString(event.toString().getBytes(UTF_8)));
    sent++;
  }

  private void awaitEveryPromise() {
    List<FunctionsHost> workers = fleet.ready(WORKERS);
    eventually(
        () -> {
          fleet.requireNoFault();
          workload.checkMarkers();
          workers.forEach(host -> workload.checkVerdicts(WorkerFleet.get(host, "staleness")));
          feed.check(fleet::get, workload, webhook);
          listeners.forEach(listener -> assertThat(listener.owed()).isEmpty());
        });
  }

  /** The kills hit every function, their messages came again, and none was set aside as poison. */
  private void checkTheKills() throws IOException {
    long allowedTries =
        Json.parse("host.json", Files.readString(zip.root.resolve("host.json")))
            .at("/extensions/queues/maxDequeueCount")
            .asLong();
    assertThat(fleet.cutShort())
        .containsOnlyKeys(TARGETS)
        .allSatisfy(
            (function, count) -> assertThat(count).isGreaterThanOrEqualTo(ROUNDS / TARGETS.size()));
    assertThat(leases.aged()).as("leases left by the dead").isPositive();
    for (QueueListener listener : listeners) {
      assertThat(listener.madeGood()).isPositive();
      assertThat(listener.mostTries()).isBetween(2L, allowedTries);
    }
  }
}
