package io.freshet.core.port;

import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.FutureTask;
import java.util.concurrent.Semaphore;
import java.util.function.Supplier;

/**
 * A bounded pool of threads. A caller works through its own tasks and is helped by the threads that
 * are free, so nested work cannot deadlock and a full pool stops nobody.
 */
public final class WorkerPool implements Workers {
  /** The most tasks of one call that are under way at once. */
  public static final int PER_CALL = 16;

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
    this(16 * PER_CALL);
  }

  WorkerPool(int size) {
    free = new Semaphore(size);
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
