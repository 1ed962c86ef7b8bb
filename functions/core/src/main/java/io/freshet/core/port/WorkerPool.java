package io.freshet.core.port;

import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.FutureTask;
import java.util.concurrent.Semaphore;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A bounded pool of threads. A caller works through its own tasks and is helped by the threads that
 * are free, so nested work cannot deadlock and a full pool stops nobody.
 */
public final class WorkerPool implements Workers {
  /** The most tasks of one call that are under way at once. */
  public static final int PER_CALL = 16;

  private static final int THREADS = 16 * PER_CALL;

  private final @Nullable Workers background;
  private final Semaphore free;
  private final ExecutorService threads =
      Executors.newCachedThreadPool(
          work -> {
            Thread thread = new Thread(work, "freshet-worker");
            thread.setDaemon(true);
            return thread;
          });

  /** Makes a pool with enough threads for sixteen calls that each run the most tasks at once. */
  public WorkerPool() {
    this(THREADS);
  }

  WorkerPool(int size) {
    this(size, null);
  }

  private WorkerPool(int size, @Nullable Workers background) {
    free = new Semaphore(size);
    this.background = background;
  }

  /**
   * Makes a pool for a state that serves one call at a time. More threads for background work would
   * gain nothing there, and would take the processors from requests.
   */
  public static WorkerPool forSerialState() {
    return new WorkerPool(THREADS, new WorkerPool(0));
  }

  @Override
  public Workers inBackground() {
    return background == null ? this : background;
  }

  @Override
  public void runAll(List<? extends FutureTask<?>> tasks) throws InterruptedException {
    Queue<Runnable> waiting = new ConcurrentLinkedQueue<>(tasks);
    int most = Math.min(PER_CALL, tasks.size()) - 1;
    int helpers = 0;
    Semaphore ended = new Semaphore(0);
    for (Runnable task = waiting.poll(); task != null; task = waiting.poll()) {
      if (Thread.interrupted()) {
        throw new InterruptedException();
      }
      for (; helpers < most && free.tryAcquire(); helpers++) {
        threads.execute(() -> help(waiting, ended));
      }
      task.run();
    }
    ended.acquire(helpers);
  }

  /** A FutureTask catches what its work throws, so this always releases both semaphores. */
  private void help(Queue<Runnable> waiting, Semaphore ended) {
    for (Runnable task = waiting.poll(); task != null; task = waiting.poll()) {
      task.run();
    }
    free.release();
    ended.release();
  }

  @Override
  public Mutex newMutex() {
    return new Mutex() {
      @Override
      public synchronized <T> T get(Supplier<T> work) {
        return work.get();
      }
    };
  }
}
