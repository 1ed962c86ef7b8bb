package io.freshet.core.port;

import java.time.Duration;
import java.time.InstantSource;

/**
 * How much work is done at a time. Whatever is larger stores its progress and queues the rest.
 *
 * @param time how long an invocation goes on beginning new work
 * @param commits how many commits of a log are read before they are stored
 * @param rows how many rows are listed, or entries announced, in one go
 */
public record StepSizes(Duration time, int commits, int rows) {
  /** These keep an invocation under a minute if each storage call takes 20 ms. */
  public static final StepSizes USUAL = new StepSizes(Duration.ofSeconds(25), 200, 1_000);

  /** How many steps of one log are read by work that has other things to do, such as a pass. */
  public static final int STEPS_IN_PASSING = 10;

  public Budget budget(InstantSource clock) {
    return new Budget(clock, clock.instant().plus(time));
  }
}
