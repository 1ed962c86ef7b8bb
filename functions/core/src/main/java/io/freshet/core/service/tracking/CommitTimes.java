package io.freshet.core.service.tracking;

import io.freshet.core.model.facts.Commit;
import io.freshet.core.model.facts.LogFacts;
import io.freshet.core.port.SetClock;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Corrects the times of commits whose writer's clock is wrong. A commit that was absent at a check
 * happened after that check, and one that can be read has already happened.
 */
public final class CommitTimes {
  /** A commit this recent cannot be far out, so no state is read to check its time. */
  private static final Duration JUST_NOW = Duration.ofSeconds(5);

  /** No clock is this wrong. An older file was copied in, or arrived while nobody was looking. */
  private static final Duration MAX_CLOCK_ERROR = Duration.ofHours(12);

  /** The clocks of two instances differ by less than this. */
  private static final Duration INSTANCE_CLOCK_ERROR = Duration.ofMinutes(1);

  private CommitTimes() {}

  /**
   * Dates the commits that are new in a log.
   *
   * @param absentAt when the known log was last seen to have no more commits
   * @param fileTime when storage says that a version was written
   */
  public static LogFacts correct(
      @Nullable LogFacts known,
      LogFacts read,
      Supplier<Instant> absentAt,
      Function<Long, Optional<Instant>> fileTime,
      InstantSource clock) {
    Instant now = clock.instant();
    long seen = known != null && continues(known, read) ? known.head().version() : -1;
    Predicate<Commit> isNew = commit -> commit.version() > seen && !commit.timeReplaced();
    Instant young = now.minus(JUST_NOW);
    Instant checked =
        seen >= 0 && read.newest(isNew.and(commit -> commit.time().isBefore(young))).isPresent()
            ? absentAt.get()
            : Instant.MIN;
    // A check that is dated after now was made by another clock. If that one is only a little
    // ahead, the check was made just now. Otherwise it proves nothing on this one.
    boolean justChecked =
        !(clock instanceof SetClock) && checked.isBefore(now.plus(INSTANCE_CLOCK_ERROR));
    Instant after = !checked.isAfter(now) ? checked : justChecked ? now : Instant.MIN;
    // A commit that was dated by its file shows a fast clock. No older commit can be later.
    Optional<Commit> ahead =
        read.newest(
            commit ->
                commit.version() > seen && commit.timeReplaced() && commit.time().isBefore(now));
    List<Commit> commits = new ArrayList<>();
    boolean copiedIn = false;
    for (Commit commit : read.commits()) {
      Instant until =
          ahead.filter(newer -> newer.version() > commit.version()).map(Commit::time).orElse(now);
      if (!isNew.test(commit) || isBetween(commit.time(), after, until)) {
        commits.add(commit);
        continue;
      }
      Instant written = fileTime.apply(commit.version()).orElse(commit.time());
      if (written.plus(MAX_CLOCK_ERROR).isBefore(after) && commit.time().isBefore(after)) {
        // An old load must not count for today, and no view can be trusted to have read it.
        copiedIn |= commit.isChange();
        commits.add(commit);
      } else {
        commits.add(redate(commit, written, after, now, clock instanceof SetClock));
      }
    }
    return copiedIn ? read.with(commits).swappedAt(after) : read.with(commits);
  }

  /** Whether the versions run on from the known ones, in the same table or its replacement. */
  private static boolean continues(LogFacts known, LogFacts read) {
    return known.identity().epoch().equals(read.identity().epoch())
        || read.identity().firstVersion() > known.head().version();
  }

  private static boolean isBetween(Instant time, Instant from, Instant until) {
    return !time.isBefore(from) && !time.isAfter(until);
  }

  private static Commit redate(
      Commit commit, Instant written, Instant after, Instant now, boolean hidesLater) {
    if (isBetween(written, after, now)) {
      return commit.datedByFile(written);
    }
    if (commit.time().isBefore(after) || written.isBefore(after)) {
      return commit.movedTo(after.isBefore(now) ? after.plusMillis(1) : now);
    }
    return hidesLater ? commit : commit.movedTo(now);
  }
}
