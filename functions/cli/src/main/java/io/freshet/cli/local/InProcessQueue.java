package io.freshet.cli.local;

import io.freshet.core.port.WorkQueue;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;

/** A queue in memory. Its messages are lost on exit, and the next pass repeats their work. */
final class InProcessQueue implements WorkQueue, AutoCloseable {
  private static final int TRIES = 5;

  private final ScheduledExecutorService workers;
  private final Set<String> waiting = ConcurrentHashMap.newKeySet();
  private final Consumer<String> handler;
  private final Consumer<RuntimeException> onFailure;
  private final Duration firstPause;

  /** A message whose handler throws comes again after a pause, which doubles each time. */
  InProcessQueue(
      int threads,
      Consumer<String> handler,
      Consumer<RuntimeException> onFailure,
      Duration firstPause) {
    this.workers = new ScheduledThreadPoolExecutor(threads, new ThreadPoolExecutor.DiscardPolicy());
    this.handler = handler;
    this.onFailure = onFailure;
    this.firstPause = firstPause;
  }

  @Override
  public void send(String message, Duration delay) {
    // An equal message that has not started yet will do the same work, so this one is dropped.
    if (!delay.isZero() || waiting.add(message)) {
      schedule(message, delay, 1);
    }
  }

  @SuppressWarnings("FutureReturnValueIgnored") // The task reports its own failures.
  private void schedule(String message, Duration delay, int attempt) {
    workers.schedule(
        () -> {
          waiting.remove(message);
          try {
            handler.accept(message);
          } catch (RuntimeException e) {
            onFailure.accept(e);
            if (attempt < TRIES) {
              schedule(message, firstPause.multipliedBy(1L << (attempt - 1)), attempt + 1);
            }
          }
        },
        delay.toNanos(),
        TimeUnit.NANOSECONDS);
  }

  @Override
  public void close() {
    workers.shutdownNow();
  }
}
