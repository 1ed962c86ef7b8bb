package io.freshet.core.model.common;

import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;

/** A lock to hold across storage calls, where a monitor would stop a {@link Scheduled} thread. */
public final class Mutex {
  private final Lock lock = new ReentrantLock();

  public <T> T get(Supplier<T> work) {
    if (Thread.currentThread() instanceof Scheduled thread) {
      thread.await(lock::tryLock);
    } else {
      lock.lock();
    }
    try {
      return work.get();
    } finally {
      lock.unlock();
    }
  }

  public void run(Runnable work) {
    get(
        () -> {
          work.run();
          return true;
        });
  }
}
