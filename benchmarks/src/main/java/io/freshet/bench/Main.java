package io.freshet.bench;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Runs the named benchmarks, or all of them. */
public final class Main {
  private interface Benchmark {
    void run() throws IOException, InterruptedException;
  }

  private Main() {}

  public static void main(String[] arguments) {
    Report report = new Report();
    int exit;
    try (Workbench bench = new Workbench()) {
      Map<String, Benchmark> all = benchmarks(bench, report);
      List<String> names = arguments.length == 0 ? List.copyOf(all.keySet()) : List.of(arguments);
      if (!all.keySet().containsAll(names)) {
        System.err.println(
            "Usage: benchmarks/run [--no-build] [NAME...]\nNames: "
                + String.join(" ", all.keySet()));
        exit = 2;
      } else {
        report.machine();
        for (String name : names) {
          report.heading(name);
          requireNonNull(all.get(name)).run();
        }
        exit = report.conclude() ? 0 : 1;
      }
    } catch (IOException | InterruptedException | RuntimeException | AssertionError e) {
      System.err.println("error: " + e);
      exit = 2;
    }
    // Azurite stops in a shutdown hook.
    System.exit(exit);
  }

  private static Map<String, Benchmark> benchmarks(Workbench bench, Report report) {
    StatusTimes status = new StatusTimes(bench, report);
    Map<String, Benchmark> all = new LinkedHashMap<>();
    all.put("demo", status::demo);
    all.put("status", status::thousandTables);
    all.put("scale", status::tenThousandTables);
    all.put("delta-rs", status::againstDeltaRs);
    all.put("spark", status::againstSpark);
    all.put(
        "spark-lineage",
        () -> {
          bench
              .peer(
                  "spark_lineage.py",
                  Workbench.FRESHET,
                  Workbench.PEERS.resolve("jars"),
                  bench.newFolder())
              .out()
              .lines()
              .forEach(step -> report.note("right by the rows", step));
        });
    all.put("latency", () -> SlowStorage.run(bench, report));
    all.put("calls", () -> CallCounts.run(bench, report));
    all.put("large-files", () -> LargeFiles.run(bench, report));
    all.put("marker", () -> MarkerDelay.run(bench, report));
    all.put("catch-up", () -> CatchUp.run(bench, report));
    all.put("busy-source", () -> BusySource.run(bench, report));
    all.put("many-gates", () -> ManyGates.run(bench, report));
    all.put("wide-gate", () -> WideGate.run(bench, report));
    all.put("api", () -> ApiTimes.run(bench, report));
    all.put("cold-start", () -> ColdStart.run(bench, report));
    all.put("large-lake", () -> LargeLakeProcess.run(bench, report));
    all.put(
        "page", () -> bench.show("node", Workbench.ROOT.resolve("benchmarks/page/timings.mjs")));
    return all;
  }
}
