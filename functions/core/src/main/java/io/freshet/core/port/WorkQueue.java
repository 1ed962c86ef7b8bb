package io.freshet.core.port;

import java.time.Duration;

/**
 * Hands a short text to a worker, at least once and in any order. Work may be lost, because the
 * next pass repeats it.
 */
public interface WorkQueue {
  /** Sends a message that becomes visible no sooner than the delay, which is under 6 days. */
  void send(String message, Duration delay);
}
