package io.freshet.bench;

import static io.freshet.bench.Report.format;

import io.freshet.core.port.WorkerPool;
import java.io.IOException;
import java.time.Duration;
import java.util.List;

/** Shows how much of a first scan's time is more than waiting for storage. */
final class SlowStorage {
  private static final Duration DELAY = Duration.ofMillis(20);

  private SlowStorage() {}

  static void run(Workbench bench, Report report) throws IOException, InterruptedException {
    SyntheticLake lake = bench.lake(1_000);
    Instance instance = new Instance(lake.config(), SyntheticLake.NOW, DELAY);
    long start = System.nanoTime();
    List<Meter.Call> calls = instance.scan();
    double seconds = Timings.secondsSince(start);
    lake.checkAll(instance.staleness());

    double needed = calls.size() * (DELAY.toMillis() / 1000.0) / WorkerPool.PER_CALL;
    long toLake = calls.stream().filter(Meter.Call::isLake).count();
    report.note(
        "a first scan of 1,000 tables",
        format(
            "%,d lake calls and %,d state calls, which at 20 ms and %d at once need %.1f s",
            toLake, calls.size() - toLake, WorkerPool.PER_CALL, needed));
    report.figure(
        "its time",
        format("%.1f s, %.2f times that", seconds, seconds / needed),
        "at most 2",
        seconds <= 2 * needed);
  }
}
