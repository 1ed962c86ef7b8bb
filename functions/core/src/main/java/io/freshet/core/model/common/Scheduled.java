package io.freshet.core.model.common;

import java.util.List;
import java.util.function.BooleanSupplier;

/**
 * A thread whose owner decides the order of all work, so that a simulation can repeat a race.
 * {@link Parallel} and {@link Mutex} leave their waiting to it.
 */
public interface Scheduled {
  /** Returns once every task has run. */
  void runAll(List<? extends Runnable> tasks);

  /** Lets other work run until the attempt succeeds. */
  void await(BooleanSupplier attempt);
}
