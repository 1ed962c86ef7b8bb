package io.freshet.bench;

import static io.freshet.bench.Report.format;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** Times one commit that opens every gate, on the local host, and compares two numbers of gates. */
final class ManyGates {
  private static final int TABLES = 1_000;
  private static final int OWN_SOURCES = 3;
  private static final int PATIENCE_SECONDS = 300;

  /**
   * What opening the gates took.
   *
   * @param seconds until the last marker
   * @param cpuPerGate until the feed had every opening
   */
  private record Opening(int gates, double seconds, double cpuPerGate) {
    String describe() {
      return format(
          "%.2f s to the last marker, and %.1f ms of CPU a gate", seconds, 1e3 * cpuPerGate);
    }
  }

  private ManyGates() {}

  static void run(Workbench bench, Report report) throws IOException, InterruptedException {
    int gates = Trial.size(200);
    Opening few = open(bench, gates / 4);
    report.note(format("one commit that opens %d gates", few.gates), few.describe());
    Opening many = open(bench, gates);
    report.figure(
        format("one commit that opens %d gates", many.gates),
        many.describe(),
        "all markers in 5 s",
        many.seconds <= 5);
    // A cost that grew with the square of the gates would give 4.
    double ratio = many.cpuPerGate / few.cpuPerGate;
    report.figure(
        "their CPU a gate",
        format("%.2f times as much", ratio),
        "linear, so at most 1.5",
        ratio <= 1.5);
  }

  private static Opening open(Workbench bench, int count) throws IOException, InterruptedException {
    Lakehouse usual = bench.onDisk(TABLES);
    LakePlan plan = usual.plan();
    long dayStart = plan.dayStartAt(plan.noon).toEpochMilli();
    List<PlannedAsset> tables = plan.unreadTables();
    PlannedAsset last =
        tables.stream().filter(table -> table.loadedAt() < dayStart).findFirst().orElseThrow();
    List<PlannedAsset> landed =
        tables.stream().filter(table -> table.loadedAt() >= dayStart).toList();
    List<PlannedGate> gates = new ArrayList<>();
    for (int i = 0; i < count; i++) {
      List<PlannedAsset> sources = new ArrayList<>(List.of(last));
      IntStream.range(i, i + OWN_SOURCES)
          .forEach(at -> sources.add(landed.get(at % landed.size())));
      gates.add(PlannedGate.ofIds("gate_" + i, sources));
    }
    Lakehouse lake = new Lakehouse(usual.folder(), plan, gates);
    Answers answers = new Answers(lake);

    try (Server server = new Server(bench, lake.config(), plan.noon)) {
      answers.checkEverything(server.api);
      awaitQuiet(server);
      Instant now = Answers.asOf(server.api.json("health"));
      LakeWriter.load(lake, last, now);
      double cpu = server.cpuSeconds();
      long start = System.nanoTime();
      server.api.announce(Lakehouse.event(last));
      for (PlannedGate gate : gates) {
        Path marker = lake.folder().resolve(gate.marker(plan, now));
        await(start, 5, "the marker " + marker, () -> Files.exists(marker));
      }
      double seconds = Timings.secondsSince(start);
      // Reading the feed costs the server CPU too, so it is read seldom.
      await(start, 1_000, "each opening's entry in the feed", () -> announced(server) == count);
      double spent = server.cpuSeconds() - cpu;
      answers.checkEverything(server.api);
      return new Opening(count, seconds, spent / count);
    }
  }

  /** What the first pass has queued must not be charged to the commit. */
  private static void awaitQuiet(Server server) throws IOException, InterruptedException {
    await(
        System.nanoTime(),
        0,
        "the server to fall idle",
        () -> {
          double before = server.cpuSeconds();
          Thread.sleep(1_000);
          return server.cpuSeconds() - before < 0.05;
        });
  }

  private static long announced(Server server) throws IOException, InterruptedException {
    return server
        .api
        .json("changes?type=gateReady&limit=10000")
        .path("changes")
        .valueStream()
        .map(entry -> entry.path("gate").asText())
        .distinct()
        .count();
  }

  private static void await(long start, int pauseMillis, String what, Work<Boolean> done)
      throws IOException, InterruptedException {
    while (!done.run()) {
      assertThat(Timings.secondsSince(start))
          .as("seconds of waiting for %s", what)
          .isLessThan(PATIENCE_SECONDS);
      Thread.sleep(pauseMillis);
    }
  }
}
