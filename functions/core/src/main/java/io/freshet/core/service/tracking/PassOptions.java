package io.freshet.core.service.tracking;

import io.freshet.core.model.facts.ScanStatus;
import java.time.Duration;

/**
 * How to run a pass.
 *
 * @param interval the time until the next pass
 * @param standalone whether a command runs the pass, with no queue workers to help. Such a pass
 *     always looks for new tables, and leaves nothing to the queue.
 * @param batchSize a lake with more tables than this is shared out over the queue, in batches of
 *     this size
 */
public record PassOptions(Duration interval, boolean standalone, Progress progress, int batchSize) {
  private static final Duration SLACK = Duration.ofMinutes(1);

  public static PassOptions ofTimer(Duration interval) {
    return new PassOptions(interval, false, Progress.NONE, 500);
  }

  public static PassOptions ofCommand(Duration interval, Progress progress) {
    return new PassOptions(interval, true, progress, Integer.MAX_VALUE);
  }

  public PassOptions with(Progress other) {
    return new PassOptions(interval, standalone, other, batchSize);
  }

  /**
   * How long a pass's facts are trusted. That is three passes, each with its interval and the time
   * that it takes.
   */
  public Duration trustFor(Duration took) {
    return interval.plus(took).multipliedBy(ScanStatus.PASSES_TO_UNKNOWN).plus(SLACK);
  }
}
