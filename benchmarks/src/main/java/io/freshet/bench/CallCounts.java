package io.freshet.bench;

import static io.freshet.bench.Report.format;
import static org.assertj.core.api.Assertions.assertThat;

import io.freshet.core.rules.staleness.Assessment;
import io.freshet.testkit.TestTable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Counts the storage calls of passes, of events and of a long log's first reading. */
final class CallCounts {
  private static final int LONG_LOG = 100_000;
  private static final int CHECKPOINT_INTERVAL = 10;
  private static final Pattern TABLE = Pattern.compile("Tables/dbo/([^/]+).*");

  private final Report report;

  private CallCounts(Report report) {
    this.report = report;
  }

  static void run(Workbench bench, Report report) throws IOException, InterruptedException {
    CallCounts counts = new CallCounts(report);
    counts.longLog(bench.newFolder().resolve("Sales.Lakehouse"));
    for (int size : List.of(1_000, 10_000)) {
      SyntheticLake lake = bench.lake(size);
      List<String> sources = lake.unreadTables().subList(0, 10);
      String gate =
          "gates:\n  g: {dayStarts: '11:00', sources: [sales.dbo."
              + String.join(", sales.dbo.", sources)
              + "]}\n";
      Instance instance = new Instance(lake.config() + gate, SyntheticLake.NOW, Duration.ZERO);
      String where = format(", among %,d tables", size);
      counts.passes(instance, lake, where);
      counts.events(instance, lake.tables().resolve(sources.get(0)), where);
      counts.pass(
          "the daily pass, which also prunes" + where, instance.passAfter(Duration.ofDays(1)));
    }
  }

  private void longLog(Path lake) {
    TestTable table =
        new TestTable(lake.resolve("Tables/dbo/long"))
            .create(SyntheticLake.NOW.minusSeconds(LONG_LOG));
    while (table.version() < LONG_LOG - 1) {
      table.append(SyntheticLake.NOW.minusSeconds(LONG_LOG - 1 - table.version()));
      if (table.version() == LONG_LOG - CHECKPOINT_INTERVAL) {
        table.checkpoint();
      }
    }
    Instance instance =
        new Instance(SyntheticLake.configOf(lake), SyntheticLake.NOW, Duration.ZERO);
    List<Meter.Call> first =
        instance.scan().stream()
            .filter(call -> call.isLake() && TABLE.matcher(call.place()).matches())
            .toList();
    assertThat(instance.staleness().at("/assets/0/lastDataChangeVersion").asInt())
        .isEqualTo(LONG_LOG - 1);
    int listed = first.stream().filter(Meter.Call::isListing).mapToInt(Meter.Call::rows).sum();
    report.figure(
        "first sight of 100,000 commits",
        format("%d lake calls, which list %d names", first.size(), listed),
        "under 30, and no listing of the whole log",
        first.size() < 30 && listed < LONG_LOG);
    unchanged("a pass over that table, unchanged", instance.passAfter(Instance.INTERVAL));
  }

  private void passes(Instance instance, SyntheticLake lake, String where) {
    pass("the first pass" + where, instance.passAfter(Duration.ZERO));
    List<List<Meter.Call>> quiet = instance.passAfter(Instance.INTERVAL);
    unchanged("a pass over an unchanged table" + where, quiet);
    pass("that whole pass", quiet);
    pass("the hourly pass, which looks for tables", instance.passAfter(Duration.ofHours(1)));
    lake.checkAll(instance.staleness());
  }

  private void unchanged(String what, List<List<Meter.Call>> invocations) {
    List<Meter.Call> calls = invocations.stream().flatMap(List::stream).toList();
    long most =
        Collections.max(
            calls.stream()
                .filter(Meter.Call::isLake)
                .map(call -> TABLE.matcher(call.place()))
                .filter(Matcher::matches)
                .collect(Collectors.groupingBy(path -> path.group(1), Collectors.counting()))
                .values());
    long listings = count(calls, call -> call.isLake() && call.isListing());
    long writes =
        count(
            calls,
            call ->
                call.isStateWrite()
                    && (call.place().equals("tables") || call.place().contains(".dbo.")));
    report.figure(
        what,
        format("%d lake calls, %d listings, %d state writes", most, listings, writes),
        "at most 2, 0 and 0",
        most <= 2 && listings == 0 && writes == 0);
  }

  private void pass(String what, List<List<Meter.Call>> invocations) {
    List<Meter.Call> calls = invocations.stream().flatMap(List::stream).toList();
    List<Meter.Call> state = calls.stream().filter(call -> !call.isLake()).toList();
    report.note(
        what,
        format(
            "%d invocations, the largest of %,d calls; %,d lake calls, of which %,d list; %,d Table"
                + " Storage requests; in `tables`, %,d rows read and %,d written",
            invocations.size(),
            invocations.stream().mapToInt(List::size).max().orElseThrow(),
            calls.size() - state.size(),
            count(calls, call -> call.isLake() && call.isListing()),
            state.stream().mapToInt(Meter.Call::tableRequests).sum(),
            tableRows(state, call -> !call.isStateWrite()),
            tableRows(state, Meter.Call::isStateWrite)));
  }

  private static int tableRows(List<Meter.Call> state, Predicate<Meter.Call> which) {
    return state.stream()
        .filter(call -> call.place().equals("tables"))
        .filter(which)
        .mapToInt(Meter.Call::rows)
        .sum();
  }

  /** An instance's first event in a while also does its bookkeeping, and the second does not. */
  private void events(Instance instance, Path folder, String where) throws IOException {
    String name = folder.getFileName().toString();
    TestTable table = new TestTable(folder).nextIs(SyntheticLake.COMMITS);
    List<Meter.Call> first =
        instance.track(SyntheticLake.event(name, table.append(instance.clock.instant()).version()));
    instance.checkGates();
    List<Meter.Call> event =
        instance.track(SyntheticLake.event(name, table.append(instance.clock.instant()).version()));
    List<Meter.Call> check = instance.checkGates();
    Assessment assessment = instance.freshet.assessor().current();
    assertThat(assessment.log("sales.dbo." + name).orElseThrow().head().version())
        .isEqualTo(table.version());
    assertThat(instance.freshet.gates().today(assessment).get(0).missing()).hasSize(9);

    long toLake = count(event, Meter.Call::isLake);
    long toState = event.size() - toLake;
    report.figure(
        "one event that opens no gate" + where,
        format("%d lake calls, %d state calls", toLake, toState),
        "at most 3 and 4",
        toLake <= 3 && toState <= 4);
    report.note(
        "an instance's bookkeeping, at most twice a minute",
        format("%d more calls", first.size() - event.size()));
    long checkToLake = count(check, Meter.Call::isLake);
    report.note(
        "the check of a gate that the table is a source of",
        format(
            "%d lake calls, %d state calls for %d rows",
            checkToLake,
            check.size() - checkToLake,
            check.stream().mapToInt(Meter.Call::rows).sum()));
    // Other benchmarks share the lake.
    Files.delete(table.path(TestTable.commitFile(table.version())));
    Files.delete(table.path(TestTable.commitFile(table.version() - 1)));
  }

  private static long count(List<Meter.Call> calls, Predicate<Meter.Call> which) {
    return calls.stream().filter(which).count();
  }
}
