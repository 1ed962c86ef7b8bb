package io.freshet.bench;

import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;

/** A clock that can jump ahead. Between jumps it runs with real time, or stands still. */
final class BenchClock implements InstantSource {
  final boolean runs;

  /** In milliseconds from the real time if the clock runs, and otherwise from the epoch. */
  private volatile long offset;

  private BenchClock(boolean runs, long offset) {
    this.runs = runs;
    this.offset = offset;
  }

  /** With this, counts of calls do not depend on the machine's speed. */
  static BenchClock stillAt(Instant start) {
    return new BenchClock(false, start.toEpochMilli());
  }

  static BenchClock runningFrom(Instant start) {
    return new BenchClock(true, start.toEpochMilli() - System.currentTimeMillis());
  }

  /** A clock that is the real one once it has jumped this far. */
  static BenchClock runningBehind(Duration lag) {
    return new BenchClock(true, -lag.toMillis());
  }

  synchronized void jump(Duration span) {
    offset += span.toMillis();
  }

  @Override
  public Instant instant() {
    return Instant.ofEpochMilli(offset + (runs ? System.currentTimeMillis() : 0));
  }
}
