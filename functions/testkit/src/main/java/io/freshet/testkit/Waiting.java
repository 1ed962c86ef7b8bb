package io.freshet.testkit;

import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.concurrent.locks.LockSupport;

/** Waits for what another thread or process is to bring about. */
public final class Waiting {
  /** Far longer than anything takes, so that only a hang reaches it. */
  public static final Duration PATIENCE = Duration.ofMinutes(3);

  private Waiting() {}

  /** Repeats a check until it passes. */
  public static void eventually(Runnable check) {
    long end = System.nanoTime() + PATIENCE.toNanos();
    while (true) {
      try {
        check.run();
        return;
      } catch (AssertionError | UncheckedIOException e) {
        if (System.nanoTime() > end) {
          throw e;
        }
        LockSupport.parkNanos(Duration.ofMillis(200).toNanos());
      }
    }
  }
}
