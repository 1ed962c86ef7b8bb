package io.freshet.simulation;

import io.freshet.core.port.Mutex;
import io.freshet.core.port.Workers;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.FutureTask;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;

/**
 * The clock, and the order of everything. Each strand of work has a thread, but only one runs at a
 * time, and it gives way only where it sleeps. So work interleaves, and a seed decides how.
 */
final class Scheduler implements InstantSource, Workers {
  private static final ExecutorService THREADS =
      Executors.newCachedThreadPool(
          work -> {
            Thread thread = new Thread(work, "simulation");
            thread.setDaemon(true);
            return thread;
          });

  /** Stops a run that is stuck on a real lock. No result depends on it. */
  private static final int STUCK_AFTER_SECONDS = 120;

  /** One line of work. Those that it forks share its {@code owner}. */
  static final class Strand {
    final Object owner;
    private final Semaphore turn = new Semaphore(0);
    private Runnable unstarted;

    private Strand(Object owner, Runnable body) {
      this.owner = owner;
      this.unstarted = body;
    }
  }

  private record Event(long time, long order, Strand strand, Runnable action) {}

  private final PriorityQueue<Event> events =
      new PriorityQueue<>(Comparator.comparingLong(Event::time).thenComparingLong(Event::order));
  private final CompletableFuture<Void> ended = new CompletableFuture<>();
  private final Dice dice;
  private long now;
  private long order;
  private Strand current;

  Scheduler(Dice dice, Instant start) {
    this.dice = dice;
    now = start.toEpochMilli();
  }

  @Override
  public Instant instant() {
    return Instant.ofEpochMilli(now);
  }

  Strand current() {
    return current;
  }

  /** Runs the script, and then whatever it has left waiting. */
  void run(Runnable script) {
    start(this, script);
    handTo(next());
    ended.orTimeout(STUCK_AFTER_SECONDS, TimeUnit.SECONDS).join();
  }

  /** Runs an action that never sleeps. */
  void after(Duration delay, Runnable action) {
    events.add(new Event(now + Math.max(0, delay.toMillis()), order++, null, action));
  }

  void start(Object owner, Runnable body) {
    wake(new Strand(owner, body), Duration.ZERO);
  }

  void sleep(Duration time) {
    wake(current, time);
    giveWay();
  }

  void sleepUntil(Instant time) {
    sleep(Duration.between(instant(), time));
  }

  private void wake(Strand strand, Duration delay) {
    events.add(new Event(now + Math.max(0, delay.toMillis()), order++, strand, null));
  }

  /** One after another is also a legal order, and is much cheaper than switching threads. */
  @Override
  public void runAll(List<? extends FutureTask<?>> tasks) {
    if (dice.chance(0.75)) {
      dice.shuffled(tasks).forEach(Runnable::run);
      return;
    }
    Strand parent = current;
    AtomicInteger left = new AtomicInteger(tasks.size());
    for (Runnable task : dice.shuffled(tasks)) {
      start(
          parent.owner,
          () -> {
            task.run();
            if (left.decrementAndGet() == 0) {
              wake(parent, Duration.ZERO);
            }
          });
    }
    giveWay();
  }

  /** A strand that waits for it sleeps, so that the one that holds it can run. */
  @Override
  public Mutex newMutex() {
    ReentrantLock lock = new ReentrantLock();
    return new Mutex() {
      @Override
      public <T> T get(Supplier<T> work) {
        for (long pause = 10; !lock.tryLock(); pause = Math.min(pause * 3, 5_000)) {
          sleep(Duration.ofMillis(pause));
        }
        try {
          return work.get();
        } finally {
          lock.unlock();
        }
      }
    };
  }

  private void giveWay() {
    Strand self = current;
    Strand next = next();
    if (next != self) {
      handTo(next);
      self.turn.acquireUninterruptibly();
    }
  }

  /** Moves the clock on, through any actions, to the next strand. Null if nothing is left. */
  private Strand next() {
    for (Event event = events.poll(); event != null; event = events.poll()) {
      now = event.time();
      if (event.strand() != null) {
        current = event.strand();
        return current;
      }
      try {
        event.action().run();
      } catch (RuntimeException e) {
        // It must not surface in whichever strand happens to be giving way.
        ended.completeExceptionally(e);
      }
    }
    return null;
  }

  private void handTo(Strand strand) {
    if (strand == null) {
      ended.complete(null);
    } else if (strand.unstarted != null) {
      THREADS.execute(() -> carry(strand));
    } else {
      strand.turn.release();
    }
  }

  private void carry(Strand first) {

    try {
      Strand strand = first;
      for (; strand != null && strand.unstarted != null; strand = next()) {
        Runnable body = strand.unstarted;
        strand.unstarted = null;
        body.run();
      }
      handTo(strand);
    } catch (RuntimeException | Error e) {
      ended.completeExceptionally(e);
    }
  }
}
