package io.freshet.simulation;

import java.time.Duration;

/**
 * How often things go wrong. Each storm has its own mix, since one kind of fault can hide another.
 *
 * @param failures for each read; a write is more likely to fail
 * @param kills for each read; more likely around a write
 * @param jitter for each call, that other work runs before or after it
 * @param stalls for each call, that it takes many seconds
 * @param meddling for each read of a log, that a writer gets in just before it
 * @param losses for each message
 * @param disorder for each message, that it is late, and that it is repeated
 * @param refusals for each notification
 * @param latency what every call takes
 */
record Weather(
    double failures,
    double kills,
    double jitter,
    double stalls,
    double meddling,
    double losses,
    double disorder,
    double refusals,
    Duration latency) {
  static final Weather CALM = new Weather(0, 0, 0, 0, 0, 0, 0, 0, Duration.ZERO);

  static Weather storm(Dice dice) {
    return new Weather(
        dice.oneOf(0.0, 0.004, 0.015),
        dice.oneOf(0.0, 0.001, 0.004),
        dice.oneOf(0.02, 0.1, 0.3),
        dice.oneOf(0.0, 0.004, 0.015),
        dice.oneOf(0.0, 0.01, 0.04),
        dice.oneOf(0.0, 0.0, 0.2, 0.6),
        dice.oneOf(0.0, 0.2, 0.4),
        dice.oneOf(0.0, 0.3),
        Duration.ofSeconds(dice.chance(0.08) ? 4 : 0));
  }

  /** Nothing goes wrong, but that no message arrives. */
  static Weather silence() {
    return new Weather(0, 0, 0, 0, 0, 1, 0, 0, Duration.ZERO);
  }

  /** Nothing fails, but no invocation has time to read {@link Writers#BACKLOG} commits in a row. */
  static Weather crawl() {
    return new Weather(0, 0, 0, 0, 0, 0, 0, 0, Duration.ofSeconds(8));
  }
}
