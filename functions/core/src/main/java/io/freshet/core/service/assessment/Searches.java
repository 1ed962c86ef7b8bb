package io.freshet.core.service.assessment;

import io.freshet.core.port.Budget;
import io.freshet.core.port.Workers;
import io.freshet.core.store.CommitHistory;
import java.util.Collection;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Supplier;

/**
 * Runs the searches of older commits that one invocation has time for, and notes whether any is
 * left.
 */
final class Searches {
  private final Supplier<CommitHistory.Backfill> backfills;
  private final Budget budget;
  private final Workers workers;
  private volatile boolean cutShort;

  Searches(Supplier<CommitHistory.Backfill> backfills, Budget budget, Workers workers) {
    this.backfills = backfills;
    this.budget = budget;
    this.workers = workers;
  }

  /** Each item has a backfill of its own, so that one long log does not hold up the others. */
  <T> void each(Collection<T> items, BiConsumer<T, CommitHistory.Backfill> search) {
    List<T> left =
        budget.spendOn(
            items,
            workers,
            item -> {
              CommitHistory.Backfill backfill = backfills.get();
              search.accept(item, backfill);
              if (backfill.isSpent()) {
                cutShort = true;
              }
            });
    if (!left.isEmpty()) {
      cutShort = true;
    }
  }

  boolean areDone() {
    return !cutShort;
  }
}
