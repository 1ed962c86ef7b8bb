package io.freshet.core.port;

import io.freshet.core.model.common.StorageException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.function.Consumer;
import java.util.function.Function;

/** The threads and locks with which storage-bound work runs side by side. */
public interface Workers {
  /** Returns once every task has ended. A task may call this method too. */
  void runAll(List<? extends FutureTask<?>> tasks) throws InterruptedException;

  Mutex newMutex();

  /** The workers for work that no caller waits for, and that reads only the state. */
  default Workers inBackground() {
    return this;
  }

  /** Maps the items and keeps their order. If one fails, the rest still finish before it throws. */
  default <T, R> List<R> map(Collection<T> items, Function<T, R> work) {
    if (items.size() < 2) {
      return items.stream().map(work).toList();
    }
    List<FutureTask<R>> tasks =
        items.stream().map(item -> new FutureTask<>(() -> work.apply(item))).toList();
    try {
      runAll(tasks);
      List<R> results = new ArrayList<>();
      for (Future<R> result : tasks) {
        results.add(result.get());
      }
      return results;
    } catch (ExecutionException e) {
      throw e.getCause() instanceof RuntimeException cause ? cause : new IllegalStateException(e);
    } catch (InterruptedException e) {
      tasks.forEach(task -> task.cancel(true));
      Thread.currentThread().interrupt();
      throw StorageException.unavailable("Freshet is stopping.", e);
    }
  }

  default <T> void each(Collection<T> items, Consumer<T> work) {
    map(
        items,
        item -> {
          work.accept(item);
          return true;
        });
  }
}
