package io.freshet.core.service.alert;

import io.freshet.core.store.AnnouncementRequests;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BooleanSupplier;

/**
 * Lets one thread at a time serve the requests to announce. It then rests three times as long as
 * that took, so that a burst of gate checks is not slowed by a look at every gate after each.
 */
final class AnnouncementPacer {
  private static final Duration LONGEST_REST = Duration.ofSeconds(20);

  /** The pause after this instance's last look, and whether a message is due at its end. */
  private record Rest(Instant until, AtomicBoolean hasWakeUp) {}

  private final AnnouncementRequests requests;
  private final InstantSource clock;
  private final AtomicBoolean serving = new AtomicBoolean();
  private volatile Rest rest = new Rest(Instant.MIN, new AtomicBoolean());

  AnnouncementPacer(AnnouncementRequests requests, InstantSource clock) {
    this.requests = requests;
    this.clock = clock;
  }

  void serve(BooleanSupplier announce) {
    Instant start = clock.instant();
    Rest last = rest;
    Duration left =
        start.isBefore(last.until()) ? Duration.between(start, last.until()) : Duration.ZERO;
    if (!left.isZero() && left.compareTo(LONGEST_REST) <= 0) {
      if (!last.hasWakeUp().get()) {
        // It is queued a second late, because the queue's clock can run ahead of ours.
        requests.wake(left.plusSeconds(1));
        last.hasWakeUp().set(true);
      }
    } else if (serving.compareAndSet(false, true)) {
      try {
        if (requests.serve(announce)) {
          rest = restAfter(start, clock.instant());
        }
      } finally {
        serving.set(false);
      }
      // This comes last, because the message of a request that came meanwhile may have been
      // dropped.
      if (requests.areWaiting()) {
        requests.wake(Duration.ZERO);
      }
    }
  }

  private static Rest restAfter(Instant start, Instant end) {
    Duration length =
        Collections.min(List.of(LONGEST_REST, Duration.between(start, end).multipliedBy(3)));
    return new Rest(end.plus(length), new AtomicBoolean());
  }
}
