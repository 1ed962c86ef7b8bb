package io.freshet.core.service;

import io.freshet.core.model.event.Message;
import io.freshet.core.port.Workers;
import io.freshet.core.rules.staleness.Assessment;
import io.freshet.core.service.alert.Announcer;
import io.freshet.core.service.assessment.Assessor;
import io.freshet.core.service.assessment.HistoryReview;
import io.freshet.core.service.history.Pruner;
import io.freshet.core.service.tracking.LakeScanner;
import io.freshet.core.service.tracking.PassOptions;
import io.freshet.core.service.tracking.PlatformPolls;
import io.freshet.core.store.ServiceHealthStore;
import io.freshet.core.store.Snapshots;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;

/**
 * The use case of the timer function, called a pass: it reads every lake, checks every gate, and
 * writes down the result.
 */
public record SnapshotFreshness(
    LakeScanner scanner,
    PlatformPolls polls,
    HistoryReview review,
    Assessor assessor,
    WriteMarkers writeMarkers,
    Announcer announcer,
    Snapshots snapshots,
    Pruner pruner,
    ServiceHealthStore serviceHealth,
    InstantSource clock,
    Workers workers) {

  /** Runs one pass, and returns what went wrong without stopping it. */
  public List<String> run(PassOptions options) {
    Instant start = clock.instant();
    boolean done = read(options, () -> writeMarkers.checkAll(assessor.current()));
    // The last batch of a large lake will conclude the pass. Deadlines, and the gates on other
    // lakes, do not wait for it.
    return done ? conclude(options, start) : writeMarkers.checkAll(assessor.current());
  }

  /**
   * Brings the facts up to date and returns the verdicts. It checks no gate and announces nothing.
   */
  public Assessment catchUp(PassOptions options) {
    read(options, () -> {});
    return review.run();
  }

  /** Reads one batch of a large lake, and concludes the pass if it was the last. */
  public void scan(Message.ScanBatch batch) {
    scanner.read(batch).ifPresent(scan -> conclude(scan.options(), scan.start()));
  }

  public void poll(Message.PlatformPoll poll) {
    polls.run(poll);
  }

  /**
   * Reads the lakes and has the platforms polled. Returns whether every lake is done.
   *
   * @param meanwhile runs after the lakes are read, while a command's platform polls may still be
   *     going
   */
  private boolean read(PassOptions options, Runnable meanwhile) {
    if (options.standalone() && polls.areNeeded()) {
      Runnable lakes =
          () -> {
            scanner.run(options);
            meanwhile.run();
          };
      workers.each(List.of(() -> polls.runAll(options), lakes), Runnable::run);
      return true;
    }
    polls.queueAll(options);
    return scanner.run(options);
  }

  private List<String> conclude(PassOptions options, Instant start) {
    Assessment assessment = review.run();
    // Markers come before the snapshot, because someone may be waiting for one.
    List<String> problems = writeMarkers.checkAll(assessment);
    announcer.announce();
    Instant asOf = assessment.asOf();
    snapshots.record(
        asOf,
        assessment.summary(),
        assessment.verdicts().values().stream().map(verdict -> verdict.toHistory(asOf)).toList());
    Instant prunedAt =
        pruner.run(
            assessment,
            start,
            serviceHealth
                .lastPass()
                .map(ServiceHealthStore.LastPass::prunedAt)
                .orElse(Instant.MIN));
    Instant end = clock.instant();
    Instant overdueAt = end.plus(options.trustFor(Duration.between(start, end)));
    serviceHealth.passEnded(new ServiceHealthStore.LastPass(end, overdueAt, prunedAt, problems));
    return problems;
  }
}
