package io.freshet.core.model.common;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.function.Consumer;
import java.util.function.Function;

/** Runs storage-bound work side by side. */
public final class Parallel {
  /** The most calls that one piece of work has under way at once. */
  public static final int THREADS = 16;

  private Parallel() {}

  /** Maps the items and keeps their order. If one fails, the rest still finish before it throws. */
  public static <T, R> List<R> map(Collection<T> items, Function<T, R> work) {
    if (items.size() < 2) {
      return items.stream().map(work).toList();
    }
    List<FutureTask<R>> tasks =
        items.stream().map(item -> new FutureTask<>(() -> work.apply(item))).toList();
    try {
      if (Thread.currentThread() instanceof Scheduled thread) {
        thread.runAll(tasks);
      } else {
        runOnThreads(tasks);
      }
      List<R> results = new ArrayList<>();
      for (Future<R> result : tasks) {
        results.add(result.get());
      }
      return results;
    } catch (ExecutionException e) {
      throw e.getCause() instanceof RuntimeException cause ? cause : new IllegalStateException(e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw StorageException.unavailable("Freshet is stopping.", e);
    }
  }

  private static void runOnThreads(List<? extends FutureTask<?>> tasks)
      throws InterruptedException {
    ExecutorService pool = Executors.newFixedThreadPool(Math.min(THREADS, tasks.size()));
    try {
      pool.invokeAll(tasks.stream().map(task -> Executors.callable(task)).toList());
    } finally {
      pool.shutdownNow();
    }
  }

  public static <T> void each(Collection<T> items, Consumer<T> work) {
    map(
        items,
        item -> {
          work.accept(item);
          return true;
        });
  }
}
