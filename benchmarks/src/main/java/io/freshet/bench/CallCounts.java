package io.freshet.bench;

import static io.freshet.bench.LakePlan.NOON;
import static io.freshet.bench.Report.format;
import static org.assertj.core.api.Assertions.assertThat;

import io.freshet.core.store.MemoryStore;
import io.freshet.testkit.TestTable;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Counts the storage calls of passes, of events and of a long log's first reading. */
final class CallCounts {
  private static final int LONG_LOG = 100_000;
  private static final int CHECKPOINT_INTERVAL = 10;
  private static final int GATE_SOURCES = 10;
  private static final Pattern TABLE = Pattern.compile("Tables/dbo/([^/]+).*");

  private record Pass(Tally tally, Queue<Meter.Call> calls) {
    long count(Predicate<Meter.Call> which) {
      return calls.stream().filter(which).count();
    }
  }

  private final Report report;

  private CallCounts(Report report) {
    this.report = report;
  }

  static void run(Workbench bench, Report report) throws IOException, InterruptedException {
    CallCounts counts = new CallCounts(report);
    counts.longLog(bench.newFolder().resolve("Sales.Lakehouse"));
    int most = Trial.size(10_000);
    for (int size : List.of(most / 10, most)) {
      counts.plannedLake(bench.planned(size), format(", among %,d tables", size));
    }
  }

  private void longLog(Path lake) throws IOException, InterruptedException {
    TestTable table =
        new TestTable(lake.resolve("Tables/dbo/long")).create(NOON.minusSeconds(LONG_LOG));
    while (table.version() < LONG_LOG - 1) {
      table.append(NOON.minusSeconds(LONG_LOG - 1 - table.version()));
      if (table.version() == LONG_LOG - CHECKPOINT_INTERVAL) {
        table.checkpoint();
      }
    }
    Instance instance =
        new Instance(
            Lakehouse.configOf(lake),
            GeneratedFiles.realFilesIn(lake),
            new MemoryStore(),
            BenchClock.stillAt(NOON));
    List<Meter.Call> first =
        passAfter(instance, Duration.ZERO).calls.stream()
            .filter(call -> call.isLake() && TABLE.matcher(call.place()).matches())
            .toList();
    assertThat(instance.json("staleness").at("/assets/0/lastDataChangeVersion").asInt())
        .isEqualTo(LONG_LOG - 1);
    int listed = first.stream().filter(Meter.Call::isListing).mapToInt(Meter.Call::rows).sum();
    report.figure(
        "first sight of 100,000 commits",
        format("%d lake calls, which list %d names", first.size(), listed),
        "under 30, and no listing of the whole log",
        first.size() < 30 && listed < LONG_LOG);
    unchanged("a pass over that table, unchanged", passAfter(instance, Instance.INTERVAL));
  }

  private void plannedLake(Lakehouse usual, String where) throws IOException, InterruptedException {
    // The events are for a table that only this gate waits for, along with nine that never land.
    List<PlannedAsset> sources =
        Stream.generate(() -> usual.plan().addWide(false)).limit(GATE_SOURCES).toList();
    Lakehouse lake = usual.withMore(List.of(PlannedGate.ofIds("waiting", sources)));
    Answers answers = new Answers(lake);
    Instance instance = Instance.on(lake);

    pass("the first pass" + where, instance.passAfter(Duration.ZERO));
    Pass quiet = passAfter(instance, Instance.INTERVAL);
    unchanged("a pass over an unchanged table" + where, quiet);
    pass("that whole pass", quiet.tally);
    pass("the hourly pass, which looks for tables", instance.passAfter(Duration.ofHours(1)));
    answers.checkEverything(instance);
    events(instance, sources.get(0), where);
    answers.checkEverything(instance);
    pass("the daily pass, which also prunes" + where, instance.passAfter(Duration.ofDays(1)));
    answers.checkEverything(instance);
  }

  private static Pass passAfter(Instance instance, Duration wait) throws InterruptedException {
    Queue<Meter.Call> calls = new ConcurrentLinkedQueue<>();
    instance.watch(calls::add);
    Tally tally = instance.passAfter(wait);
    instance.watch(call -> {});
    return new Pass(tally, calls);
  }

  private void unchanged(String what, Pass pass) {
    long most =
        Collections.max(
            pass.calls.stream()
                .filter(Meter.Call::isLake)
                .map(call -> TABLE.matcher(call.place()))
                .filter(Matcher::matches)
                .collect(Collectors.groupingBy(path -> path.group(1), Collectors.counting()))
                .values());
    long listings = pass.count(call -> call.isLake() && call.isListing());
    long writes =
        pass.count(
            call ->
                call.isStateWrite()
                    && call.rows() > 0
                    && (call.isToTables() || call.place().contains(".dbo.")));
    report.figure(
        what,
        format("%d lake calls, %d listings, %d state writes", most, listings, writes),
        "at most 2, 0 and 0",
        most <= 2 && listings == 0 && writes == 0);
  }

  private void pass(String what, Tally tally) {
    report.note(
        what,
        format("%s; %,d calls in the largest invocation", tally.describe(), tally.mostCalls()));
  }

  /** An instance's first event in a while also does its bookkeeping, and the second does not. */
  private void events(Instance instance, PlannedAsset table, String where)
      throws InterruptedException {
    table.load(instance.clock.instant());
    Tally first = instance.track(Lakehouse.event(table));
    instance.runDue();
    table.load(instance.clock.instant());
    Tally event = instance.track(Lakehouse.event(table));
    Tally check = instance.drain();

    report.figure(
        "one event that opens no gate" + where,
        format("%d lake calls, %d state calls", event.lake(), event.state()),
        "at most 3 and 4",
        event.lake() <= 3 && event.state() <= 4);
    report.note(
        "an instance's bookkeeping, at most twice a minute",
        format("%d more calls", first.calls() - event.calls()));
    report.note("what follows, for a gate that the table is a source of", check.describe());
  }
}
