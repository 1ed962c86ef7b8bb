package io.freshet.core.store;

import io.freshet.core.model.common.SoftCache;
import io.freshet.core.model.facts.Commit;
import io.freshet.core.model.facts.CommitSlice;
import io.freshet.core.model.facts.LogFacts;
import io.freshet.core.model.facts.TableFacts;
import io.freshet.core.port.StateStore;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Gives a gate all of a table's commits since its window began. It keeps the older ones in memory,
 * so that the next check reads only those that are new.
 */
public final class WindowCommits {
  /** The commits of a window that nobody has asked about for this long are let go. */
  private static final Duration UNUSED = Duration.ofHours(1);

  /** The newest version that is no longer in a table's log. */
  private record LogStart(String epoch, long gone) {}

  /**
   * Commits that have left a table's facts.
   *
   * @param commits oldest first, with no version missing
   * @param askedAt for each window's start, the time of the newest commit when it was last asked
   *     for
   */
  private record Kept(
      String epoch,
      LogFacts.Head head,
      List<Commit> commits,
      boolean inTimeOrder,
      Map<Instant, Instant> askedAt) {}

  private final CommitHistory history;
  private final Rows<LogStart> logStarts;
  private final SoftCache<String, Kept> kept = new SoftCache<>();

  WindowCommits(CommitHistory history, StateStore store) {
    this.history = history;
    logStarts = Partition.LOG_STARTS.open(store, LogStart.class);
  }

  /** The commits from the first that is dated at or after an instant. */
  public CommitSlice since(TableFacts table, Instant start, CommitHistory.Backfill backfill) {
    LogFacts log = table.log();
    if (log == null || log.reachesBackTo(start) || !table.isInLake()) {
      return history.since(table, start, Integer.MAX_VALUE, backfill);
    }
    Kept before =
        kept.get(table.id())
            .filter(known -> known.epoch().equals(log.identity().epoch()))
            .orElse(null);
    CommitWalk walk = new CommitWalk(history, table, log, backfill);
    if (before != null && before.head().equals(log.head())) {
      walk.know(before.commits().get(before.commits().size() - 1));
    }
    List<Commit> run = walkBack(walk, log, start, before == null ? List.of() : before.commits());
    walk.store();
    int recent = Math.min(run.size(), LogFacts.RECENT);
    boolean inTimeOrder = isInTimeOrder(run, before);
    CommitSlice older =
        new CommitSlice(
            run.subList(0, run.size() - recent), CommitSlice.Extent.PARTIAL, inTimeOrder);
    keep(table.id(), log, older, start, before);

    int first = Math.max(0, older.countThrough(start::isAfter) - 1);
    long missing = log.head().version() - run.size();
    boolean whole =
        (!run.isEmpty()
                && (run.get(first).time().isBefore(start)
                    || run.get(run.size() - recent).time().isBefore(start)))
            || CommitHistory.hasNothingSince(start, log, missing);
    if (!run.isEmpty() && run.get(run.size() - recent).time().isBefore(start)) {
      first = run.size() - recent;
    }
    while (first < run.size() && run.get(first).time().isBefore(start)) {
      first++;
    }
    return new CommitSlice(
        run.subList(first, run.size()),
        whole ? CommitSlice.Extent.WHOLE : extentAt(missing, table, log, backfill),
        inTimeOrder);
  }

  /** It looks only at the commits that are not among the kept ones. */
  private static boolean isInTimeOrder(List<Commit> run, @Nullable Kept before) {
    int from = 1;
    if (before != null
        && run.size() >= before.commits().size()
        && run.get(0).equals(before.commits().get(0))) {
      if (!before.inTimeOrder()) {
        return false;
      }
      from = before.commits().size();
    }
    return IntStream.range(from, run.size())
        .noneMatch(i -> run.get(i).time().isBefore(run.get(i - 1).time()));
  }

  /**
   * Returns the commits from the head back past the start, or to one that is missing, oldest first.
   */
  private static List<Commit> walkBack(
      CommitWalk walk, LogFacts log, Instant start, List<Commit> kept) {
    long first = log.identity().firstVersion();
    Commit joint = kept.isEmpty() ? null : kept.get(kept.size() - 1);
    Deque<List<Commit>> pieces = new ArrayDeque<>();
    for (long version = log.head().version(); version >= first; ) {
      boolean aboveJoint = joint != null && version >= joint.version();
      Commit commit =
          walk.at(version, joint != null && aboveJoint ? Math.max(first, joint.version()) : first)
              .orElse(null);
      if (commit == null) {
        break;
      }
      // The stored commit is compared, since a table can be created again with the same id.
      List<Commit> piece = commit.equals(joint) ? kept : List.of(commit);
      pieces.addFirst(piece);
      version -= piece.size();
      // Another window may need more of the kept commits than this one, so the walk joins them.
      if (piece.get(0).time().isBefore(start) && (joint == null || version < joint.version())) {
        break;
      }
    }
    List<Commit> run = new ArrayList<>(kept.size() + pieces.size());
    pieces.forEach(run::addAll);
    return run;
  }

  private void keep(
      String id, LogFacts log, CommitSlice slice, Instant start, @Nullable Kept before) {
    List<Commit> older = slice.commits();
    if (older.isEmpty()) {
      return;
    }
    Instant newest = older.get(older.size() - 1).time();
    Map<Instant, Instant> askedAt = new HashMap<>(before == null ? Map.of() : before.askedAt());
    askedAt.put(start, newest);
    askedAt.values().removeIf(time -> time.plus(UNUSED).isBefore(newest));
    Instant needed = Collections.min(askedAt.keySet());
    int first = 0;
    while (first + 1 < older.size() && older.get(first + 1).time().isBefore(needed)) {
      first++;
    }
    kept.put(
        id,
        new Kept(
            log.identity().epoch(),
            log.head(),
            older.subList(first, older.size()),
            slice.inTimeOrder(),
            askedAt));
  }

  /**
   * Whether a missing version is gone, or only unread. A reader that cannot look is told by one
   * that can.
   */
  private CommitSlice.Extent extentAt(
      long missing, TableFacts table, LogFacts log, CommitHistory.Backfill backfill) {
    LogStart start = new LogStart(log.identity().epoch(), missing);
    if (backfill.isSpent()) {
      return logStarts
              .get(table.id())
              .filter(known -> known.epoch().equals(start.epoch()) && known.gone() >= missing)
              .isPresent()
          ? CommitSlice.Extent.PARTIAL
          : CommitSlice.Extent.BEING_READ;
    }
    logStarts.update(table.id(), known -> start);
    return CommitSlice.Extent.PARTIAL;
  }

  void forget(String id) {
    logStarts.deleteAll(List.of(id));
  }
}
