package io.freshet.bench;

import static io.freshet.bench.Report.format;

import io.freshet.core.port.WorkerPool;
import java.io.IOException;
import java.time.Duration;

/** Shows how much of a first pass's time is more than waiting for storage. */
final class SlowStorage {
  private SlowStorage() {}

  static void run(Workbench bench, Report report) throws IOException, InterruptedException {
    int size = Trial.size(1_000);
    Duration delay = Trial.delay();
    Lakehouse lake = bench.planned(size);
    Instance instance = Instance.on(lake);
    instance.runAt(Backlog.Pace.ONE_AT_A_TIME, delay);
    Tally pass = instance.pass(Instance.INTERVAL);
    new Answers(lake).checkEverything(instance);

    double needed = pass.calls() * (delay.toMillis() / 1000.0) / WorkerPool.PER_CALL;
    report.note(
        format("a first pass over %,d tables, one invocation at a time", size),
        format(
            "%,d lake, %,d state and %,d queue calls, which at %d ms and %d at once need %.1f s",
            pass.lake(),
            pass.state(),
            pass.queue(),
            delay.toMillis(),
            WorkerPool.PER_CALL,
            needed));
    report.figure(
        "its time",
        format("%.1f s, %.2f times that", pass.seconds(), pass.seconds() / needed),
        "at most 2",
        pass.seconds() <= 2 * needed);
  }
}
