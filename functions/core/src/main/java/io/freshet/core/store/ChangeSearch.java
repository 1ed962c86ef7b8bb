package io.freshet.core.store;

import io.freshet.core.model.facts.Commit;
import io.freshet.core.model.facts.CommitSlice;
import io.freshet.core.model.facts.LogFacts;
import io.freshet.core.model.facts.TableFacts;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Optional;

/** Finds a table's first change after an instant, however far back in its log that is. */
public record ChangeSearch(
    CommitHistory history, TableFacts table, LogFacts log, CommitHistory.Backfill backfill) {

  /** It is empty if there is no such change, or if the backfill was spent before it was found. */
  public Optional<TableFacts.Landmark> firstAfter(Instant after) {
    Instant start = after.plusNanos(1);
    CommitSlice near = history.since(table, start, history.sizes().commits(), backfill);
    if (near.complete()) {
      return near.commits().stream()
          .filter(commit -> commit.isChange() && commit.time().isAfter(after))
          .findFirst()
          .map(change -> new TableFacts.Landmark(after, change, true));
    }
    // Logs are cleaned from their old end, so a commit that is gone is taken to be an early one.
    long low = log.identity().firstVersion();
    long high = log.head().version();
    boolean exact = true;
    while (low < high) {
      long middle = low + (high - low) / 2;
      Optional<Commit> commit = history.at(table, log, middle, backfill);
      if (commit.isEmpty() && backfill.isSpent()) {
        return Optional.empty();
      }
      if (commit.filter(found -> found.time().isAfter(after)).isPresent()) {
        high = middle;
      } else {
        low = middle + 1;
        exact = commit.isPresent() || CommitHistory.hasNothingSince(start, log, middle);
      }
    }
    return firstFrom(low, after, exact);
  }

  /**
   * Reads on in ever longer stretches, since a stream can make thousands of commits with no rows.
   */
  private Optional<TableFacts.Landmark> firstFrom(long first, Instant after, boolean noneEarlier) {
    boolean exact = noneEarlier;
    long width = 1;
    for (long from = first;
        from <= log.head().version();
        from += width, width = Math.min(4 * width, history.sizes().commits())) {
      CommitWalk walk = new CommitWalk(history, table, log, backfill);
      Deque<Optional<Commit>> stretch = new ArrayDeque<>();
      for (long version = Math.min(log.head().version(), from + width - 1);
          version >= from;
          version--) {
        stretch.addFirst(walk.at(version, from));
      }
      walk.store();
      for (Optional<Commit> commit : stretch) {
        if (commit.isEmpty() && backfill.isSpent()) {
          return Optional.empty();
        }
        exact &= commit.isPresent();
        if (commit.filter(found -> found.isChange() && found.time().isAfter(after)).isPresent()) {
          return Optional.of(new TableFacts.Landmark(after, commit.get(), exact));
        }
      }
    }
    return Optional.empty();
  }
}
