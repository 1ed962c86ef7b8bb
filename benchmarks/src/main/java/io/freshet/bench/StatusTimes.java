package io.freshet.bench;

import static io.freshet.bench.Report.format;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Times {@code freshet status} as a whole process, alone and against the peers. */
final class StatusTimes {
  private static final int TABLES = Trial.size(1_000);

  private record Runs(Timings times, long peakMib) {}

  private final Workbench bench;
  private final Report report;
  private @Nullable Runs thousand;
  private @Nullable Runs plain;

  StatusTimes(Workbench bench, Report report) {
    this.bench = bench;
    this.report = report;
  }

  void demo() throws IOException, InterruptedException {
    Path folder = bench.newFolder();
    bench.freshet("", "demo", "--once", "--dir", folder);
    Path lake = folder.resolve("Sales.Lakehouse");
    Consumer<JsonNode> check = body -> assertThat(body.at("/summary/fresh").asInt()).isEqualTo(6);
    Timings times = status("", 11, check, lake).times();
    report.figure(
        "status on the demo lake", times.inSeconds(), "under 0.7 s", times.median() < 0.7);
    report.note(
        "the same without the launcher's class archive",
        status("-XX:SharedArchiveFile=", 11, check, lake).times().inSeconds());
  }

  void thousandTables() throws IOException, InterruptedException {
    Runs runs = thousand();
    report.note(format("status on %,d tables", TABLES), runs.times().inSeconds());
    report.figure(
        "its peak resident memory", runs.peakMib() + " MiB", "under 256 MiB", runs.peakMib() < 256);
  }

  void tenThousandTables() throws IOException, InterruptedException {
    double base = thousand().times().median();
    Runs runs = status(bench.onDisk(10 * TABLES), "-Xmx512m", 5);
    double ratio = runs.times().median() / base;
    report.note(
        format("status on %,d tables in a 512 MiB heap", 10 * TABLES),
        runs.times().inSeconds() + ", " + runs.peakMib() + " MiB resident");
    report.figure(
        format("against %,d tables", TABLES),
        format("%.1f times the time", ratio),
        "at most 12",
        ratio <= 12);
  }

  void againstDeltaRs() throws IOException, InterruptedException {
    Path tables = bench.onDisk(TABLES).tables();
    double ours = withoutConfig();
    double ratio = peer("delta-rs on 16 threads", 3, "delta_rs.py", tables) / ours;
    report.figure(
        "status without a config against it",
        format("%.1f times as fast", ratio),
        "at least 12",
        ratio >= 12);
    peer("the same, with without_files", 3, "delta_rs.py", tables, "--without-files");
  }

  void againstSpark() throws IOException, InterruptedException {
    peer(
        "Spark on 16 threads",
        1,
        "spark.py",
        bench.onDisk(TABLES).tables(),
        Workbench.PEERS.resolve("jars"));
  }

  /** Returns a peer's median time, and prints it beside both of ours. */
  private double peer(String name, int runs, String script, Object... arguments)
      throws IOException, InterruptedException {
    double bare = withoutConfig();
    double configured = thousand().times().median();
    Timings times = new Timings();
    for (int run = 0; run < runs; run++) {
      Workbench.Finished finished = bench.peer(script, arguments);
      new Answers(bench.onDisk(TABLES)).checkPeer(finished.out());
      times.add(finished.seconds());
    }
    report.note(
        name,
        format(
            "%s; %.1f times as long as status without a config, and %.1f times with",
            times.inSeconds(), times.median() / bare, times.median() / configured));
    return times.median();
  }

  /** This is the nearest to the peers' work, since they have no deadlines to judge or forecast. */
  private double withoutConfig() throws IOException, InterruptedException {
    if (plain == null) {
      Lakehouse lake = bench.onDisk(TABLES);
      plain =
          status(
              "",
              7,
              new Answers(lake)::checkWithoutRules,
              lake.folder(),
              "--now",
              lake.plan().noon);
      report.note(
          format("status on %,d tables, without a config", TABLES), plain.times().inSeconds());
    }
    return plain.times().median();
  }

  private Runs thousand() throws IOException, InterruptedException {
    if (thousand == null) {
      thousand = status(bench.onDisk(TABLES), "", 7);
    }
    return thousand;
  }

  /** The config gives the lake its rules, which the peers have nothing like. */
  private Runs status(Lakehouse lake, String javaOptions, int runs)
      throws IOException, InterruptedException {
    Path config = Files.writeString(bench.newFolder().resolve("freshet.yaml"), lake.config());
    Consumer<JsonNode> check = new Answers(lake)::checkAll;
    return status(javaOptions, runs, check, "--config", config, "--now", lake.plan().noon);
  }

  private Runs status(String javaOptions, int runs, Consumer<JsonNode> check, Object... lake)
      throws IOException, InterruptedException {
    Object[] arguments = Stream.concat(Stream.of("status", "--json"), Stream.of(lake)).toArray();
    // An untimed run brings the files into the system's cache, where the peers find them too.
    bench.freshet(javaOptions, arguments);
    Timings times = new Timings();
    long peak = 0;
    for (int run = 0; run < runs; run++) {
      Workbench.Finished finished = bench.freshet(javaOptions, arguments);
      check.accept(finished.json());
      times.add(finished.seconds());
      peak = Math.max(peak, finished.peakMib());
    }
    return new Runs(times, peak);
  }
}
