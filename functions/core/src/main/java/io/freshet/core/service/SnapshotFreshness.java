package io.freshet.core.service;

import io.freshet.core.model.event.Message;
import io.freshet.core.model.facts.TableFacts;
import io.freshet.core.port.Budget;
import io.freshet.core.port.Queues;
import io.freshet.core.port.StepSizes;
import io.freshet.core.port.Workers;
import io.freshet.core.rules.staleness.Assessment;
import io.freshet.core.service.assessment.Assessor;
import io.freshet.core.service.tracking.LakeScanner;
import io.freshet.core.service.tracking.ManifestTracker;
import io.freshet.core.service.tracking.PassOptions;
import io.freshet.core.service.tracking.PlatformPolls;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;

/**
 * The use case of the timer function, called a pass: it reads every lake, checks every gate, and
 * writes down the result. Work that does not fit in one invocation goes on through the queue.
 */
public record SnapshotFreshness(
    LakeScanner scanner,
    PlatformPolls polls,
    ManifestTracker manifests,
    PassConclusion conclusion,
    Assessor assessor,
    WriteMarkers writeMarkers,
    SendNotifications notifications,
    Queues queues,
    StepSizes sizes,
    InstantSource clock,
    Workers workers) {

  /** Runs one pass, and returns what went wrong without stopping it. */
  public List<String> run(PassOptions options) {
    Instant start = clock.instant();
    Budget budget = budgetOf(options);
    Budget firstHalf = budget.sharedBy(2);
    boolean done =
        read(
            options,
            budget,
            () -> writeMarkers.checkAll(budget),
            () -> {
              conclusion.signal();
              notifications.deliverAll();
            });
    if (done && !firstHalf.isSpent()) {
      return conclusion.run(options, start, budgetOf(options));
    }
    if (done) {
      queues.send(new Message.PassEnd(start, options.interval()));
    }
    // A worker will conclude the pass. Deadlines, and the gates on other lakes, do not wait for it.
    return writeMarkers.checkAll(budgetOf(options).sharedBy(2));
  }

  private Budget budgetOf(PassOptions options) {
    return options.standalone() ? Budget.UNLIMITED : sizes.budget(clock);
  }

  /**
   * Brings the facts up to date and returns the verdicts. It checks no gate and announces nothing.
   */
  public Assessment catchUp(PassOptions options) {
    read(options, Budget.UNLIMITED, () -> {}, () -> {});
    conclusion.review().run(Budget.UNLIMITED);
    return assessor.current();
  }

  /** Reads one batch of a large lake, and has the pass concluded if it was the last. */
  public void scan(Message.ScanBatch batch) {
    scanner.reader().read(batch, sizes.budget(clock)).ifPresent(queues::send);
  }

  public void end(Message.PassEnd end) {
    conclusion.run(PassOptions.ofTimer(end.interval()), end.start(), sizes.budget(clock));
  }

  public void resume(Message.PassRest rest) {
    conclusion.resume(rest, sizes.budget(clock));
  }

  public void poll(Message.PlatformPoll poll) {
    polls.run(poll);
  }

  /**
   * Reads the lakes and has the platforms polled. Returns whether every lake is done.
   *
   * @param meanwhile runs after the lakes are read, while a command's platform polls may still be
   *     going
   * @param beforeCatchingUp runs before a command reads on in the logs that are far behind
   */
  private boolean read(
      PassOptions options, Budget budget, Runnable meanwhile, Runnable beforeCatchingUp) {
    manifests.run();
    if (!options.standalone()) {
      polls.queueAll(options);
      return scanner.run(options, budget);
    }
    Runnable lakes =
        () -> {
          scanner.run(options, budget);
          List<TableFacts> behind = scanner.behind();
          if (!behind.isEmpty()) {
            beforeCatchingUp.run();
            scanner.catchUp(behind);
          }
          if (polls.areNeeded()) {
            meanwhile.run();
          }
        };
    workers.each(
        polls.areNeeded() ? List.of(() -> polls.runAll(options), lakes) : List.of(lakes),
        Runnable::run);
    return true;
  }
}
