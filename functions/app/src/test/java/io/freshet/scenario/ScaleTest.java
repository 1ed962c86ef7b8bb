package io.freshet.scenario;

import static org.assertj.core.api.Assertions.assertThat;

import io.freshet.core.Freshet;
import io.freshet.core.model.event.Hint;
import io.freshet.core.model.event.Message;
import io.freshet.core.port.StateStore;
import io.freshet.core.rules.lineage.Lineage;
import io.freshet.core.service.tracking.PassOptions;
import io.freshet.core.service.tracking.Progress;
import io.freshet.testkit.TestEvents;
import io.freshet.testkit.TestTable;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ScaleTest extends GateRig {
  private static final PassOptions IN_PAIRS =
      new PassOptions(Duration.ofMinutes(5), false, Progress.NONE, 2);

  private void sixTables() {
    Stream.of("c", "d", "e", "f").forEach(name -> table(name).create(at("02-01 12:00")));
    startGate("");
    freshet.snapshotFreshness().run(IN_PAIRS);
    drain();
  }

  private Instant checkedAt() {
    return freshet.assessor().current().facts().scanStatusOf("sales").checkedAt();
  }

  @Test
  void aLargePassFansOutAndEndsWithItsLastBatch() {
    sixTables();
    bothLand("03-03 01:00");
    queued.clear();
    lakeCalls.take();
    freshet.snapshotFreshness().run(IN_PAIRS);
    assertThat(lakeCalls.take()).noneMatch(call -> call.contains(".json"));
    assertThat(queued).filteredOn(message -> message.text().contains("Batch")).hasSize(3);
    assertThat(checkedAt()).isEqualTo(at("03-02 12:00"));

    queued.addAll(List.copyOf(queued));
    drain();
    assertThat(checkedAt()).isEqualTo(at("03-03 01:00"));
    assertThat(markers()).containsExactly(TUESDAY);
    assertThat(get("history").path("history")).hasSize(2);
    assertThat(state.list("batches:sales", StateStore.Range.ALL)).isEmpty();
  }

  @Test
  void aLostBatchLeavesTheLakeUnverifiedUntilTheNextPassAsksAgain() {
    sixTables();
    a.append(at("03-02 12:01"));
    clock.set(at("03-02 12:05"));
    freshet.snapshotFreshness().run(IN_PAIRS);
    queued.removeIf(message -> message.text().contains("-0\""));
    drain();
    assertThat(checkedAt()).isEqualTo(at("03-02 12:00"));

    clock.set(at("03-02 12:10"));
    freshet.snapshotFreshness().run(IN_PAIRS);
    drain();
    assertThat(checkedAt()).isEqualTo(at("03-02 12:05"));
    assertThat(asset(A).path("latestVersion").asInt()).isEqualTo(1);
  }

  @Test
  void anOutageDuringASweepIsTheLakesOutage() {
    sixTables();
    freshet.snapshotFreshness().run(IN_PAIRS);
    lakeCalls.failBefore(call -> true, OUTAGE);
    freshet.snapshotFreshness().run(IN_PAIRS);

    assertThat(get("health").path("warnings").toString()).contains("The lake sales cannot be read");
  }

  @Test
  void eventsForATableThatIsBeingReadTieUpOnlyOneMoreWorker() throws Exception {
    start("");
    pass();
    CompletableFuture<Void> mayGoOn = new CompletableFuture<>();
    lakeCalls.afterEach(call -> mayGoOn.join());
    a.append(at("03-02 11:00"));
    CountDownLatch returned = new CountDownLatch(6);
    List<Thread> workers =
        IntStream.range(0, 8)
            .mapToObj(
                i ->
                    new Thread(
                        () -> {
                          freshet.trackCommits().follow(Hint.commit("sales", "Tables/dbo/a", 1));
                          returned.countDown();
                        }))
            .toList();
    workers.forEach(Thread::start);
    boolean released = returned.await(1, TimeUnit.MINUTES);
    mayGoOn.complete(null);
    for (Thread worker : workers) {
      worker.join();
    }

    assertThat(released).isTrue();
    assertThat(asset(A).path("latestVersion").asInt()).isEqualTo(1);
  }

  @Test
  void aSlowPassHandsOnWhatItHasNoTimeFor() {
    IntStream.range(0, 40).forEach(i -> table("t" + i).create(at("02-01 12:00")));
    start("");
    pass();
    lakeCalls.take();
    lakeCalls.afterEach(
        call -> clock.set(call.contains("_delta_log") ? at("03-02 12:10") : clock.instant()));
    passAt("03-02 12:05");
    assertThat(lakeCalls.take()).hasSizeLessThan(40);

    drain();
    assertThat(checkedAt()).isEqualTo(at("03-02 12:05"));
  }

  @Test
  void aBurstOfEventsForOneTableIsOneRead() {
    start("");
    pass();
    IntStream.range(0, 50).forEach(i -> a.append(at("03-02 11:00")));
    announce("a", 1);
    lakeCalls.take();
    IntStream.rangeClosed(2, 50).forEach(version -> announce("a", version));
    assertThat(lakeCalls.take()).isEmpty();

    a.drop().create(at("03-02 11:30"));
    announce("a", 0);
    assertThat(asset(A).path("tableId").asText()).isEqualTo(a.id());
  }

  @Test
  void anEventCostsThreeLakeCallsAndFourStateCallsAndItsGateCheckListsNoTables() {
    IntStream.range(0, 30).forEach(i -> a.append(at("02-02 12:00")));
    table("v").from("a", "b").create(at("02-03 12:00"));
    startGate("sources: []; views: [sales.dbo.v]");
    pass();
    announce("a", a.append(clock.instant()).version());
    a.append(clock.instant());
    lakeCalls.take();
    stateCalls.take();

    call(
        "POST",
        "events",
        TestEvents.adls(
                "BlobRenamed", "RenameFile", "Tables/dbo/a/" + TestTable.commitFile(a.version()))
            .toString());
    assertThat(lakeCalls.take()).hasSize(3);
    assertThat(stateCalls.take()).hasSize(4);
    drain();
    assertThat(lakeCalls.take()).isEmpty();
    assertThat(stateCalls.take()).isNotEmpty().doesNotContain("list tables");
  }

  @Test
  void anotherInstanceSeesAChangeWithoutListingTheTables() {
    start("");
    pass();
    Freshet other = Freshet.wire(freshet.config(), ports);
    other.assessor().current();
    a.append(at("03-02 11:00"));
    announce("a", 1);
    stateCalls.take();

    assertThat(other.assessor().current().log(A).orElseThrow().head().version()).isEqualTo(1);
    assertThat(stateCalls.take()).containsExactly("list lakes", "list journal", "get tables " + A);
  }

  @Test
  void theGraphIsBuiltAgainOnlyWhenACommitCanChangeIt() {
    TestTable view = table("v").from("a").create(at("02-03 12:00"));
    start("");
    pass();
    Lineage before = freshet.assessor().current().lineage();
    announce("a", a.append(at("03-02 11:00")).version());
    assertThat(freshet.assessor().current().lineage()).isSameAs(before);
    assertThat(status(V)).isEqualTo("stale");

    announce(
        "v",
        view.commit(at("03-02 11:10"), "SET TBLPROPERTIES", view.from("b").metadata()).version());
    assertThat(texts(asset(V).path("sources"))).containsExactly(B);
  }

  @Test
  void aCopyThatMissedAChangeOpensNoGate() {
    startGate("");
    pass();
    clock.set(at("03-03 01:00"));
    a.append(at("03-03 00:10"));
    announce("a", 1);
    Freshet other = Freshet.wire(freshet.config(), ports);
    other.assessor().current();
    a.drop().createEmpty(at("03-03 00:20"));
    announce("a", 0);
    state.deleteAll(
        "journal",
        state.list("journal", StateStore.Range.ALL).stream().map(StateStore.Row::key).toList());
    b.append(at("03-03 00:30"));
    announce("b", 1);

    other.writeMarkers().check(new Message.GateCheck("morning", null));
    assertThat(markers()).isEmpty();
  }
}
