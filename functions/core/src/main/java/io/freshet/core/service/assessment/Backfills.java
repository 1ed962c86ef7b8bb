package io.freshet.core.service.assessment;

import static java.util.Objects.requireNonNull;

import io.freshet.core.model.common.StorageException;
import io.freshet.core.model.facts.Commit;
import io.freshet.core.model.facts.DateColumn;
import io.freshet.core.model.facts.FileChanges;
import io.freshet.core.model.facts.FollowedFiles;
import io.freshet.core.model.facts.Location;
import io.freshet.core.model.facts.TableFacts;
import io.freshet.core.port.Budget;
import io.freshet.core.port.DeltaLogs;
import io.freshet.core.port.LakeFiles;
import io.freshet.core.port.OpenLakes;
import io.freshet.core.port.StepSizes;
import io.freshet.core.store.CommitHistory;
import java.time.InstantSource;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;

/** Reads from the lakes the older commits and the files that the store lacks. */
public record Backfills(OpenLakes lakes, DeltaLogs logs, StepSizes sizes, InstantSource clock) {
  /** A backfill that reads whatever it is asked for, for a command. */
  public CommitHistory.Backfill unlimited() {
    return new Limited(Long.MAX_VALUE, Budget.UNLIMITED);
  }

  /**
   * A backfill for one piece of work. What it reads is stored, so the next one goes on from there.
   */
  public CommitHistory.Backfill limited() {
    return new Limited(
        (long) sizes.commits() * StepSizes.STEPS_IN_PASSING, sizes.budget(clock).sharedBy(3));
  }

  /** Only a read that finds something counts, so work that is resumed always gets further. */
  private final class Limited implements CommitHistory.Backfill {
    private final long most;
    private final Budget budget;
    private final AtomicLong found = new AtomicLong();

    Limited(long most, Budget budget) {
      this.most = most;
      this.budget = budget;
    }

    @Override
    public boolean isSpent() {
      return found.get() >= most || (found.get() > 0 && budget.isSpent());
    }

    @Override
    public Optional<Commit> read(TableFacts table, long version) {
      return inLake(
          table, at -> logs.commit(lakes.files(at.lake()), at.path(), version, clock.instant()));
    }

    @Override
    public Optional<FileChanges> files(TableFacts table, Commit commit, FollowedFiles followed) {
      return inLake(
          table,
          at -> {
            LakeFiles files = lakes.files(at.lake());
            Optional<FileChanges> changes =
                logs.files(files, at.path(), commit, followed, clock.instant());
            // A commit without files is taken to remove no rows, which is fair only if a clean-up
            // took it.
            if (changes.isEmpty()
                && !logs.stillHas(
                    files, at.path(), requireNonNull(table.log()).head(), clock.instant())) {
              throw StorageException.unavailable(
                  "The log of " + table.id() + " changed while it was being read. Try again.",
                  null);
            }
            return changes;
          });
    }

    @Override
    public DateColumn dateColumn(TableFacts table, String name) {
      return logs.dateColumn(lakes.files(table.lake()), table.path(), name, clock.instant());
    }

    private <T> Optional<T> inLake(TableFacts table, Function<Location.InLake, Optional<T>> read) {
      Optional<T> result =
          table.location() instanceof Location.InLake at ? read.apply(at) : Optional.empty();
      result.ifPresent(any -> found.incrementAndGet());
      return result;
    }
  }
}
