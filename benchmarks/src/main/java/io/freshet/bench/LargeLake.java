package io.freshet.bench;

import static io.freshet.bench.Report.format;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.freshet.cli.sqlite.SqliteStore;
import io.freshet.core.port.StateStore;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.lang.management.MemoryMXBean;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.function.Consumer;

/**
 * Runs a day of one deployment with 100,000 tables on slow storage, and then times its answers. It
 * is a program, which takes a folder for the state.
 *
 * <p>The clock runs with real time, and jumps between the passes. It starts as far behind as it
 * will jump, so the last pass is at the real time, where the Functions zip will look for it.
 */
public final class LargeLake {
  private static final Duration TO_IDLE = Instance.INTERVAL;
  private static final Duration TO_HOURLY = Duration.ofHours(1);
  private static final Duration TO_DAILY = Duration.ofHours(23);
  private static final Duration TO_LAST = Instance.INTERVAL;
  private static final int COLD_RUNS = 5;

  private final Workbench bench;
  private final Report report = new Report();
  private final StateStore state;
  private final Lakehouse lake;
  private final Answers answers;
  private final Instance instance;
  private final String where;

  private LargeLake(Workbench bench, StateStore state, int size) throws IOException {
    this.bench = bench;
    this.state = state;
    BenchClock clock =
        BenchClock.runningBehind(
            TO_IDLE.plus(TO_HOURLY).plus(TO_DAILY).plus(TO_LAST.multipliedBy(2)));
    lake = Lakehouse.in(bench.newFolder(), new LakePlan(size, clock.instant()));
    answers = new Answers(lake);
    instance = Instance.on(lake, state, clock);
    where = format(", among %,d tables", size);
  }

  public static void main(String[] arguments) {
    int exit = 0;
    try (Workbench bench = new Workbench();
        SqliteStore state = new SqliteStore(Path.of(arguments[0]))) {
      LargeLake run = new LargeLake(bench, state, Trial.size(100_000));
      run.passes();
      run.coldAnswers();
      run.afterCommits();
    } catch (IOException | InterruptedException | RuntimeException | AssertionError e) {
      System.err.println("error: " + e);
      exit = 2;
    }
    System.exit(exit);
  }

  private void passes() throws IOException, InterruptedException {
    instance.runAt(Backlog.Pace.AS_IN_FUNCTIONS, Trial.delay());
    pass("the first pass", TO_IDLE);
    instance.clock.jump(TO_IDLE);
    pass("the second pass, which ends the first one's searches", TO_HOURLY);
    instance.clock.jump(TO_HOURLY);
    pass("the hourly pass, which looks for tables", TO_DAILY);
    instance.clock.jump(TO_DAILY);
    // Only the streams load on the second day, so that some gates open and the others wait.
    int loads = (int) TO_DAILY.dividedBy(Instance.INTERVAL);
    for (PlannedAsset stream : lake.plan().all(PlannedAsset.Kind.STREAM)) {
      stream.loadOver(TO_DAILY, loads, instance.clock.instant());
    }
    pass("the daily pass, which also prunes", TO_LAST);
    instance.clock.jump(TO_LAST);
    instance.kill();
    pass("the next pass, which ends that work on a new instance", TO_LAST);
    instance.clock.jump(TO_LAST);
    pass("an idle pass", Instance.INTERVAL);
  }

  /** A pass is told when the next one really is, or each jump would look like an outage. */
  private void pass(String what, Duration untilNext) throws IOException, InterruptedException {
    Instant start = instance.clock.instant();
    Tally tally = instance.pass(untilNext);
    Duration took = Duration.between(start, instance.clock.instant());
    String endedAt = instance.json("health").path("lastPassAt").asText(Instant.EPOCH.toString());
    assertThat(Instant.parse(endedAt)).as("the end of the last pass").isAfterOrEqualTo(start);
    answers.checkEverything(instance);

    report.figure(
        format("%s%s, at %d ms a call", what, where, Trial.delay().toMillis()),
        format(
            "the longest invocation took %.1f s, for %s", tally.longest(), tally.longestTrigger()),
        "none over 60 s",
        tally.longest() <= 60);
    MemoryMXBean memory = ManagementFactory.getMemoryMXBean();
    memory.gc();
    report.note(
        "all its work",
        format(
            "%,d s; %s; %d MiB of heap kept",
            took.toSeconds(), tally.describe(), memory.getHeapMemoryUsage().getUsed() >> 20));
  }

  private void afterCommits() throws IOException, InterruptedException {
    instance.runAt(Backlog.Pace.AS_IN_FUNCTIONS, Duration.ZERO);
    Timings times =
        ApiTimes.afterCommits(
            instance,
            lake,
            (table, time) -> {
              // The work that the commit before has queued is done between the requests.
              instance.runDue();
              table.load(instance.clock.instant());
              instance.track(Lakehouse.event(table));
            });
    ApiTimes.figure(report, "GET /staleness just after a commit" + where, times, 100);
  }

  private void coldAnswers() throws IOException, InterruptedException {
    // The stand-in for Table Storage shares the heap, and needs the room.
    instance.kill();
    FunctionsZip zip = new FunctionsZip(bench);
    PlannedGate gate =
        lake.gates().stream()
            .filter(PlannedGate::namesViews)
            .max(Comparator.comparing(each -> each.sources().size()))
            .orElseThrow();
    cold(
        zip,
        "gates/" + gate.name(),
        format("a gate of views over %d tables", gate.sources().size()),
        body -> answers.checkGate(gate, body, Instant.now()));

    // The views come level by level, so the last stale one is among the deepest.
    PlannedAsset view =
        lake.plan().assets().stream()
            .filter(Expected::isStale)
            .reduce((earlier, later) -> later)
            .orElseThrow();
    cold(
        zip,
        "staleness?id=" + view.id(),
        "a view four deep",
        body -> answers.checkOnly(view, body));
  }

  private void cold(FunctionsZip zip, String route, String what, Consumer<JsonNode> check)
      throws IOException, InterruptedException {
    // A config that is given as text would be saved in the state, and the stand-in only reads.
    Path config = Files.writeString(bench.newFolder().resolve("freshet.yaml"), lake.config());
    try (TableStandIn table = new TableStandIn(state)) {
      FunctionsZip.App app = new FunctionsZip.App(config.toString(), table.connectionString());
      Timings times = zip.firstAnswers(app, route, COLD_RUNS, check);
      report.figure(
          "from loading the zip to its first answer for " + what + where,
          format(
              "%s, with %,d requests for %,d rows",
              times.inSeconds(), table.requests() / COLD_RUNS, table.rowsServed() / COLD_RUNS),
          "2 s",
          times.median() <= 2);
    }
  }
}
