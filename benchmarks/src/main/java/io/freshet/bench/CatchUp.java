package io.freshet.bench;

import static io.freshet.bench.Report.format;
import static org.assertj.core.api.Assertions.assertThat;

import io.freshet.core.store.MemoryStore;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;

/**
 * Times catching up with a stream after an outage, on slow storage and through kills. A gate needs
 * the rows of every commit, so its marker shows when the last one has been taken in.
 */
final class CatchUp {
  private static final int TABLES = 1_000;
  private static final Duration OUTAGE = Duration.ofMinutes(250);

  /** The instance dies when these shares of the commits have been read. None is a round number. */
  private static final List<Double> KILLS = List.of(0.2137, 0.4671, 0.7219);

  private final Lakehouse lake;
  private final PlannedAsset stream;
  private final PlannedGate gate;
  private final Instance instance;
  private final int behind;
  private final String log;
  private final String marker;
  private int reads;
  private int kills;
  private long markedAt;

  /** Leaves the stream behind, on an instance that knew it before the outage. */
  private CatchUp(Workbench bench, int behind) throws IOException, InterruptedException {
    this.behind = behind;
    Lakehouse usual = bench.planned(TABLES);
    LakePlan plan = usual.plan();
    stream = plan.assets().get(1);
    long dayStart = plan.dayStartAt(plan.noon).toEpochMilli();
    int loaded = (int) stream.loadsBetween(dayStart, plan.noon.toEpochMilli()).count();
    gate = PlannedGate.ofIds("caught_up", List.of(stream)).needing(loaded + behind);
    lake = usual.withMore(List.of(gate));
    log = Lakehouse.TABLES + "/" + stream.name() + "/";
    marker = gate.marker(plan, plan.noon);

    instance = Instance.on(lake, new MemoryStore(), BenchClock.runningFrom(plan.noon));
    instance.pass(Instance.INTERVAL);
    instance.kill();
    instance.clock.jump(OUTAGE);
    stream.loadOver(OUTAGE, behind, instance.clock.instant());
  }

  static void run(Workbench bench, Report report) throws IOException, InterruptedException {
    int behind = Trial.size(15_000);
    CatchUp byEvent = new CatchUp(bench, behind);
    byEvent.instance.announce(Lakehouse.event(byEvent.stream));
    byEvent.time(report, "after an event", byEvent.instance::drain);
    CatchUp byPass = new CatchUp(bench, behind);
    byPass.time(report, "by the timer's pass", () -> byPass.instance.pass(Instance.INTERVAL));
  }

  private void time(Report report, String how, Work<Tally> work)
      throws IOException, InterruptedException {
    instance.runAt(Backlog.Pace.AS_IN_FUNCTIONS, Trial.delay());
    instance.watch(this::see);
    long start = System.nanoTime();
    Tally tally = work.run();

    Answers answers = new Answers(lake);
    Instant now = instance.clock.instant();
    answers.checkMarker(gate, now);
    answers.checkOnly(stream, instance.json("staleness?id=" + stream.id()));
    double seconds = conclude(start);
    report.figure(
        format("%,d commits behind, at %d ms a call, %s", behind, Trial.delay().toMillis(), how),
        format("caught up in %.1f s, through %d kills", seconds, KILLS.size()),
        "60 s",
        seconds <= 60);
    report.note("all its work", tally.describe());

    // The outage has left the other tables unknown until a pass has seen them.
    instance.runAt(Backlog.Pace.AS_IN_FUNCTIONS, Duration.ZERO);
    instance.pass(Instance.INTERVAL);
    answers.checkEverything(instance);
  }

  private synchronized void see(Meter.Call call) {
    if (!call.isLake()) {
      return;
    }
    if (call.place().equals(marker) && call.method().equals("createIfAbsent") && markedAt == 0) {
      markedAt = System.nanoTime();
    }
    if (call.place().startsWith(log) && call.method().equals("open")) {
      reads++;
      if (kills < KILLS.size() && reads >= KILLS.get(kills) * behind) {
        kills++;
        instance.kill();
      }
    }
  }

  /** Returns the seconds until the marker was written. */
  private synchronized double conclude(long start) {
    assertThat(kills).as("kills").isEqualTo(KILLS.size());
    assertThat(markedAt).as("the time of the marker's write").isNotZero();
    return (markedAt - start) / 1e9;
  }
}
