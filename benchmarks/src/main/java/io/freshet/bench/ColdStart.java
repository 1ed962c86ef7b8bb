package io.freshet.bench;

import static io.freshet.bench.Report.format;

import io.freshet.connector.azure.identity.SignIn;
import io.freshet.connector.azure.state.TableStore;
import io.freshet.core.port.StateStore;
import io.freshet.core.store.MemoryStore;
import io.freshet.testkit.Azurite;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;

/** Times a new process from loading the Functions zip to its answers, with state on Azurite. */
final class ColdStart {
  private static final String ROUTE = "staleness";
  private static final int WARM_UP = Trial.repeats(100);
  private static final int WARM_CALLS = Trial.repeats(200);

  /** The pass is dated this far back, so that its delayed work ends before the real now. */
  private static final Duration PASS_AGE = Duration.ofMinutes(3);

  private ColdStart() {}

  static void run(Workbench bench, Report report) throws IOException, InterruptedException {
    FunctionsZip zip = new FunctionsZip(bench);

    Lakehouse small = lakeOfToday(bench, 300);
    Timings first = zip.firstAnswers(appOf(small), ROUTE, 7, new Answers(small)::checkPage);
    report.figure(
        "from loading the zip to the first GET /staleness, 300 assets",
        first.inSeconds(),
        "under 2 s, with no Hadoop or Parquet class",
        first.median() < 2);

    int size = Trial.size(10_000);
    Lakehouse large = lakeOfToday(bench, size);
    Answers answers = new Answers(large);
    FunctionsZip.App app = appOf(large);
    report.note(
        format("the same with %,d assets", size),
        zip.firstAnswers(app, ROUTE, 3, answers::checkPage).inSeconds());
    Timings warm = new Timings();
    zip.call(app, ROUTE, WARM_UP + WARM_CALLS, answers::checkPage).stream()
        .skip(WARM_UP)
        .forEach(warm::add);
    report.note("that instance's later pages", warm.inMillis());
  }

  /** The zip uses the real clock. */
  private static Lakehouse lakeOfToday(Workbench bench, int size) throws IOException {
    return Lakehouse.in(bench.newFolder(), new LakePlan(size, Instant.now().minus(PASS_AGE)));
  }

  /** A pass runs in memory, since Azurite takes single rows slowly. */
  private static FunctionsZip.App appOf(Lakehouse lake) throws IOException, InterruptedException {
    StateStore memory = new MemoryStore();
    Instance instance = Instance.on(lake, memory, BenchClock.stillAt(lake.plan().noon));
    Set<String> written = ConcurrentHashMap.newKeySet();
    instance.watch(
        call -> {
          // An asset's own partitions hold history, which verdicts do not need.
          if (call.isStateWrite() && !call.place().contains(PlannedAsset.ID_PREFIX)) {
            written.add(call.place());
          }
        });
    instance.pass(Instance.INTERVAL);
    String account = Azurite.shared().newAccount().connectionString();
    StateStore table = TableStore.open(account, SignIn.of(Map.of()));
    for (String partition : written) {
      table.putAll(
          partition,
          memory.list(partition, StateStore.Range.ALL).stream()
              .collect(Collectors.toMap(StateStore.Row::key, StateStore.Row::value)));
    }
    return new FunctionsZip.App(lake.config(), account);
  }
}
