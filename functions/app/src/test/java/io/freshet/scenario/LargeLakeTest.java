package io.freshet.scenario;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.freshet.core.model.event.Hint;
import io.freshet.core.model.event.Message;
import io.freshet.core.port.StateStore;
import io.freshet.core.port.StepSizes;
import io.freshet.core.service.tracking.PassOptions;
import io.freshet.core.service.tracking.Progress;
import io.freshet.testkit.TestTable;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Many tables and gates, with steps that are small in proportion. */
class LargeLakeTest extends Rig {
  private static final int TABLES = 120;
  private static final PassOptions IN_TENS =
      new PassOptions(Duration.ofMinutes(5), false, Progress.NONE, 10);
  private static final String GATES =
      "gates: {morning: {views: [sales.dbo.v7], deadline: '07:00'}, other: {sources:"
          + " [sales.dbo.t1*]}}";

  private final List<TestTable> sources = new ArrayList<>();

  @BeforeEach
  void createTables() {
    sizes = new StepSizes(Duration.ofSeconds(2), 200, 20);
    for (int i = 0; i < TABLES / 2; i++) {
      sources.add(table("t" + i).create(at("02-01 12:00")).append(at("02-03 12:00")));
      table("v" + i).from("t" + i, "t" + i / 2).create(at("02-02 12:00"));
    }
  }

  private void wholePass() {
    freshet.snapshotFreshness().run(IN_TENS);
    drain();
  }

  /**
   * Runs a pass in which each call takes 20 ms, and returns the most calls that one invocation
   * made.
   */
  private int busiestInvocation() {
    AtomicInteger calls = new AtomicInteger();
    Consumer<String> tick =
        call -> {
          synchronized (clock) {
            calls.incrementAndGet();
            clock.set(clock.instant().plusMillis(20));
          }
        };
    lakeCalls.afterEach(tick);
    stateCalls.afterEach(tick);
    freshet.snapshotFreshness().run(IN_TENS);
    int most = calls.getAndSet(0);
    while (!queued.isEmpty()) {
      Queued message = queued.remove(0);
      message.worker().accept(message.text());
      most = Math.max(most, calls.getAndSet(0));
    }
    return most;
  }

  @Test
  void firstSightAndPruningGoInStepsAndGetToTheirEnds() {
    start("retention: 2d");

    assertThat(busiestInvocation()).isLessThan(400);
    assertThat(state.list("verdicts", StateStore.Range.ALL)).hasSize(TABLES);
    assertThat(each(get("changes").path("changes"), "type"))
        .hasSize(TABLES / 2)
        .containsOnly("assetStale");

    sources.forEach(TestTable::drop);
    clock.set(at("03-03 12:00"));
    assertThat(busiestInvocation()).isLessThan(400);
    assertThat(state.list("dropped", StateStore.Range.ALL)).hasSize(TABLES / 2);
    clock.set(at("03-06 12:00"));
    assertThat(busiestInvocation()).isLessThan(400);
    assertThat(state.get("meta", "pruning").orElseThrow().value()).doesNotContain("next");
    assertThat(state.list("history:sales.dbo.v59", StateStore.Range.ALL)).hasSize(1);
  }

  @Test
  void aQuietBatchReadsNoTablesRow() {
    start("");
    wholePass();
    clock.set(at("03-02 12:05"));
    freshet.snapshotFreshness().run(IN_TENS);
    stateCalls.take();

    List.copyOf(queued).forEach(batch -> batch.worker().accept(batch.text()));

    assertThat(stateCalls.take()).isNotEmpty().noneMatch(call -> call.contains(" tables"));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "gates/morning",
        "gates/other",
        "staleness?id=SALES.dbo.v7",
        "commits?id=sales.dbo.t3"
      })
  void aNewInstanceGivesTheSameAnswerFromAFewRows(String route) {
    start(GATES);
    wholePass();
    clock.set(at("03-02 12:03"));
    announce("t3", sources.get(3).append(clock.instant()).version());
    announce("t1new", table("t1new").create(clock.instant()).version());
    JsonNode warm = get(route);
    start(GATES);
    stateCalls.take();

    assertThat(get(route)).isEqualTo(warm);

    assertThat(stateCalls.take())
        .doesNotContain("list tables")
        .filteredOn(call -> call.startsWith("get tables"))
        .hasSizeLessThan(13);
  }

  @Test
  void aNewInstanceSuggestsAnIdAsAnyOtherWould() {
    start(GATES);
    wholePass();
    start(GATES);

    assertThat(call("GET", "staleness?id=sales.dbo.vv17", "").body()).contains("sales.dbo.v17");
  }

  @Test
  void aGateCheckReadsNoOtherGatesRowsAndOneLookAnnouncesAll() {
    start(
        IntStream.range(1, 20)
            .mapToObj(i -> "g%d: {sources: [sales.dbo.t0]}".formatted(i))
            .collect(Collectors.joining(", ", "gates: {", "}")));
    wholePass();
    sources.get(0).append(clock.instant());
    freshet.trackCommits().follow(Hint.commit("sales", "Tables/dbo/t0", 2));
    stateCalls.take();

    freshet.writeMarkers().check(new Message.GateCheck("g7", null));
    assertThat(stateCalls.take())
        .filteredOn(call -> call.contains(" gate:"))
        .isNotEmpty()
        .allMatch(call -> call.contains("gate:g7"));

    drain();
    assertThat(each(get("changes").path("changes"), "type"))
        .filteredOn("gateReady"::equals)
        .hasSize(19);
    // Its own check lists its days three times, and each of two announcements once for each date.
    assertThat(stateCalls.take()).filteredOn("list gate:g9"::equals).hasSizeLessThanOrEqualTo(7);
  }
}
