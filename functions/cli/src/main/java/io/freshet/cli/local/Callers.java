package io.freshet.cli.local;

import java.io.IOException;
import java.time.Duration;
import java.util.Comparator;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;
import java.util.function.Predicate;

/**
 * Gives each HTTP exchange a thread and memory, and takes them back from a caller that stalls.
 *
 * <p>The JDK's server reads and writes with blocking calls, and its own time limit for an answer
 * would also count the handler's time. So a stalled caller is dropped by interrupting its thread,
 * which closes the connection.
 */
final class Callers implements Executor, AutoCloseable {
  static final int THREADS = 128;

  /** How long a caller may take over one step of sending or reading. */
  static final Duration PATIENCE = Duration.ofSeconds(60);

  /** The same, while another caller needs its thread or its memory. */
  static final Duration PATIENCE_WHEN_FULL = Duration.ofSeconds(2);

  /** The bytes of large bodies and answers from which no more are taken on. */
  static final long MEMORY = 128L << 20;

  /** A body or answer up to this size always has room, since the threads bound their number. */
  private static final int SMALL = 64 << 10;

  private static final long SWEEP_MILLIS = 200;

  private static final ThreadLocal<Caller> CURRENT = new ThreadLocal<>();

  private final LongSupplier nanoTime;
  private final ThreadPoolExecutor threads =
      new ThreadPoolExecutor(THREADS, THREADS, 1, TimeUnit.MINUTES, new LinkedBlockingQueue<>());
  private final ScheduledExecutorService sweeper = Executors.newSingleThreadScheduledExecutor();

  /** Those that have a thread and have not been dropped. */
  private final Set<Caller> served = new HashSet<>();

  private int queued;

  Callers(LongSupplier nanoTime) {
    this.nanoTime = nanoTime;
    threads.allowCoreThreadTimeOut(true);
  }

  @SuppressWarnings("FutureReturnValueIgnored") // A sweep cannot fail.
  void start() {
    sweeper.scheduleWithFixedDelay(this::sweep, SWEEP_MILLIS, SWEEP_MILLIS, TimeUnit.MILLISECONDS);
  }

  /** An exchange begins by reading the request's head, so its caller's first step starts then. */
  @Override
  public synchronized void execute(Runnable exchange) {
    threads.execute(
        () -> {
          Caller caller = admit();
          CURRENT.set(caller);
          try {
            exchange.run();
          } finally {
            CURRENT.remove();
            forget(caller);
          }
        });
    queued++;
  }

  /** The caller whose exchange this thread runs. */
  Caller current() {
    return CURRENT.get();
  }

  private synchronized Caller admit() {
    Caller caller = new Caller();
    queued--;
    served.add(caller);
    return caller;
  }

  private synchronized void forget(Caller caller) {
    served.remove(caller);
  }

  private synchronized void sweep() {
    boolean dropped = true;
    while (dropped) {
      boolean full = served.size() + queued > THREADS;
      dropped = dropSlowest(full ? PATIENCE_WHEN_FULL : PATIENCE, caller -> true);
    }
  }

  private synchronized boolean makeRoom(Caller needy) {
    Predicate<Caller> inTheWay = caller -> !caller.equals(needy) && caller.bytes > SMALL;
    while (served.stream().filter(inTheWay).mapToLong(caller -> caller.bytes).sum() >= MEMORY) {
      if (!dropSlowest(PATIENCE_WHEN_FULL, inTheWay)) {
        return false;
      }
    }
    return true;
  }

  /** Returns whether any of them had taken longer than this over its step. */
  private synchronized boolean dropSlowest(Duration patience, Predicate<Caller> among) {
    long now = nanoTime.getAsLong();
    Optional<Caller> slowest =
        served.stream()
            .filter(among)
            .filter(caller -> caller.timed && now - caller.stepBegan > patience.toNanos())
            .max(Comparator.comparingLong(caller -> now - caller.stepBegan));
    slowest.ifPresent(
        caller -> {
          served.remove(caller);
          caller.thread.interrupt();
        });
    return slowest.isPresent();
  }

  @Override
  public void close() {
    sweeper.shutdownNow();
    threads.shutdownNow();
  }

  /** The other end of one exchange. */
  final class Caller {
    private final Thread thread = Thread.currentThread();
    private boolean timed = true;
    private long stepBegan = nanoTime.getAsLong();
    private long bytes;

    /** Starts the time for the caller's next step. Throws if it has been dropped. */
    void beginStep() throws IOException {
      synchronized (Callers.this) {
        requireServed();
        timed = true;
        stepBegan = nanoTime.getAsLong();
      }
    }

    /**
     * Stops the time. Throws if the caller has been dropped, so that the interrupt that drops it
     * never reaches a handler.
     */
    void endSteps() throws IOException {
      synchronized (Callers.this) {
        requireServed();
        timed = false;
      }
    }

    /** Notes that the exchange now holds so many bytes, or none if there is no room for them. */
    boolean tryToHold(long total) {
      synchronized (Callers.this) {
        boolean fits = total <= SMALL || makeRoom(this);
        hold(fits ? total : 0);
        return fits;
      }
    }

    /** Notes that the exchange now holds so many bytes, whether or not there is room. */
    void hold(long total) {
      synchronized (Callers.this) {
        bytes = total;
      }
    }

    private void requireServed() throws IOException {
      if (!served.contains(this)) {
        throw new IOException("The caller has stalled.");
      }
    }
  }
}
