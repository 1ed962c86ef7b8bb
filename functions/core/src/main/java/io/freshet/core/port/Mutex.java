package io.freshet.core.port;

import java.util.function.Supplier;

/**
 * A lock that may be held across storage calls. Whatever schedules the threads must know of such a
 * lock, so {@link Workers#newMutex} makes it.
 */
public interface Mutex {
  <T> T get(Supplier<T> work);

  default void run(Runnable work) {
    get(
        () -> {
          work.run();
          return true;
        });
  }
}
