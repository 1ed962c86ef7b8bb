package io.freshet.bench;

import static io.freshet.bench.Report.format;

import io.freshet.core.model.common.Json;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Compares the cost of reading a gate that has many sources with that of one that has four times as
 * many. Nine in ten are still awaited. Two instances take turns, so that the compiler and the
 * machine's load treat them alike.
 */
final class WideGate {
  private static final int TABLES = 1_000;
  private static final int WARM_UP = Trial.repeats(60);
  private static final int REQUESTS = Trial.repeats(60);

  private final Answers answers;
  private final PlannedGate gate;
  private final Instance instance;
  private final Timings cpu = new Timings();

  private WideGate(Workbench bench, int width) throws IOException, InterruptedException {
    Lakehouse usual = bench.planned(TABLES);
    List<PlannedAsset> sources =
        IntStream.range(0, width).mapToObj(i -> usual.plan().addWide(i % 10 == 0)).toList();
    String pattern = PlannedAsset.ID_PREFIX + PlannedAsset.Kind.WIDE.prefix() + "*";
    gate = PlannedGate.ofPattern("wide", pattern, sources);
    Lakehouse lake = usual.withMore(List.of(gate));
    answers = new Answers(lake);
    instance = Instance.on(lake);
    instance.pass(Instance.INTERVAL);
  }

  static void run(Workbench bench, Report report) throws IOException, InterruptedException {
    int width = Trial.size(4_000);
    WideGate narrow = new WideGate(bench, width / 4);
    WideGate wide = new WideGate(bench, width);
    for (int request = -WARM_UP; request < REQUESTS; request++) {
      narrow.read(request);
      wide.read(request);
    }
    report.note(format("GET /gates/{name} with %,d sources", width / 4), narrow.cpu.asCpu());
    report.note(format("the same with %,d", width), wide.cpu.asCpu());
    double ratio = wide.cpu.median() / narrow.cpu.median();
    report.figure("their CPU", format("%.1f times as much", ratio), "at most 5", ratio <= 5);
  }

  private void read(int request) throws IOException, InterruptedException {
    // An answer may be reused for a second.
    instance.clock.jump(Duration.ofSeconds(2));
    CpuTime.Spent<String> answer = CpuTime.of(() -> instance.get("gates/" + gate.name()));
    answers.checkGate(gate, Json.parse("The gate", answer.result()), instance.clock.instant());
    if (request >= 0) {
      cpu.add(answer.seconds());
    }
  }
}
