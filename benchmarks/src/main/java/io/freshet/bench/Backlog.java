package io.freshet.bench;

import static org.assertj.core.api.Assertions.assertThat;

import io.freshet.core.model.common.StorageException;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Iterator;
import java.util.Map;
import java.util.NavigableSet;
import java.util.TreeSet;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** The invocations that wait to be run, and the running of them as the Functions host does it. */
final class Backlog {
  /** How many invocations run at once. */
  enum Pace {
    ONE_AT_A_TIME,
    /** Up to 16 of each queue, which is the size of the host's batch. */
    AS_IN_FUNCTIONS
  }

  /** What is delayed for longer is a gate's alarm for its deadline, and not work that follows. */
  private static final Duration HORIZON = Duration.ofMinutes(1);

  /** Work that is still queuing more work after this long will never end. */
  private static final Duration PATIENCE = Duration.ofHours(2);

  private static final int PER_QUEUE = 16;

  /** These two are the settings in {@code host.json}. */
  private static final Duration RETRY_AFTER = Duration.ofSeconds(30);

  private static final int TRIES = 10;

  private static final ExecutorService THREADS = Executors.newCachedThreadPool();

  private record Invocation(
      String trigger, BooleanSupplier work, Instant due, long place, int failures) {}

  private final BenchClock clock;
  private final NavigableSet<Invocation> waiting =
      new TreeSet<>(Comparator.comparing(Invocation::due).thenComparing(Invocation::place));
  private final Map<String, Integer> running = new HashMap<>();
  private long places;
  private @Nullable Throwable failure;

  Backlog(BenchClock clock) {
    this.clock = clock;
  }

  /** The work returns false if its instance was killed under it, and then comes again at once. */
  void add(String trigger, Duration delay, BooleanSupplier work) {
    if (delay.compareTo(HORIZON) <= 0) {
      add(trigger, delay, work, 0);
    }
  }

  private synchronized void add(
      String trigger, Duration delay, BooleanSupplier work, int failures) {
    waiting.add(new Invocation(trigger, work, clock.instant().plus(delay), places++, failures));
    notifyAll();
  }

  /** Runs until nothing is left. A clock that stands still is moved on to each delayed message. */
  void drain(Pace pace, Tally tally) throws InterruptedException {
    run(pace, tally, true);
  }

  /** Runs until only delayed messages are left. */
  void runDue(Pace pace, Tally tally) throws InterruptedException {
    run(pace, tally, false);
  }

  private void run(Pace pace, Tally tally, boolean waits) throws InterruptedException {
    Instant limit = clock.instant().plus(PATIENCE);
    for (Invocation next = take(waits); next != null; next = take(waits)) {
      assertThat(clock.instant()).as("the clock, with work still queued").isBefore(limit);
      Invocation taken = next;
      if (pace == Pace.ONE_AT_A_TIME) {
        invoke(taken, tally);
      } else {
        THREADS.execute(() -> invoke(taken, tally));
      }
    }
  }

  private synchronized @Nullable Invocation take(boolean waits) throws InterruptedException {
    while (failure == null) {
      Instant now = clock.instant();
      for (Iterator<Invocation> all = waiting.iterator(); all.hasNext(); ) {
        Invocation next = all.next();
        if (next.due.isAfter(now)) {
          break;
        }
        if (running.getOrDefault(next.trigger, 0) < PER_QUEUE) {
          all.remove();
          running.merge(next.trigger, 1, Integer::sum);
          return next;
        }
      }
      boolean idle = running.values().stream().allMatch(count -> count == 0);
      if (idle && (waiting.isEmpty() || !waits)) {
        return null;
      }
      if (idle && !clock.runs) {
        // The clock counts whole milliseconds, and a delay may not.
        clock.jump(Duration.between(now, waiting.first().due).plusMillis(1));
      } else {
        wait(20);
      }
    }
    throw new IllegalStateException("An invocation failed with " + failure, failure);
  }

  private void invoke(Invocation invocation, Tally tally) {
    long start = System.nanoTime();
    boolean finished = false;
    Throwable fatal = null;
    try {
      finished = invocation.work.getAsBoolean();
      if (!finished) {
        add(invocation.trigger, Duration.ZERO, invocation.work, invocation.failures);
      }
    } catch (StorageException e) {
      // An invocation that loses too many races for a row asks to be run again.
      if (e.isRefusal() || invocation.failures + 1 == TRIES) {
        fatal = e;
      } else {
        add(invocation.trigger, RETRY_AFTER, invocation.work, invocation.failures + 1);
      }
    } catch (RuntimeException | Error e) {
      fatal = e;
    }
    tally.addInvocation(invocation.trigger, Timings.secondsSince(start), finished);
    ended(invocation, fatal);
  }

  private synchronized void ended(Invocation invocation, @Nullable Throwable fatal) {
    running.merge(invocation.trigger, -1, Integer::sum);
    failure = failure == null ? fatal : failure;
    notifyAll();
  }
}
