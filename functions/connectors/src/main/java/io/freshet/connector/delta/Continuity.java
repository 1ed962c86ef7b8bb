package io.freshet.connector.delta;

import io.freshet.core.model.common.Hashes;
import io.freshet.core.model.common.Times;
import io.freshet.core.model.facts.Commit;
import io.freshet.core.model.facts.LogFacts;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;

/** Decides whether a log that was read afresh continues the one we knew. */
final class Continuity {
  private Continuity() {}

  static LogFacts.Identity newTable(String tableId, long firstVersion) {
    return new LogFacts.Identity(tableId, Hashes.brief(tableId), firstVersion, null);
  }

  /**
   * Whether a commit that brings a new table id leaves it the same table. delta-rs has given a new
   * id to a table whose schema an append widened.
   */
  static boolean keepsTable(Commit commit) {
    return !commit.removesFiles() && commit.version() > 0;
  }

  /** Whether a commit that was read again is the one we knew, as far as its time can tell. */
  static boolean isSame(Commit known, Commit read) {
    return read.time().equals(known.statedTime())
        || known.operation() == null
        || read.timeReplaced()
        || (known.timeReplaced() && known.writerTime() == null);
  }

  /**
   * Joins the facts that were just read with those of the earlier ones that still apply.
   *
   * @param idChanged whether the log shows the known id giving way to the new one in the same table
   */
  static LogFacts join(LogFacts known, LogFacts read, boolean idChanged, Instant headFileTime) {
    boolean sameId = idChanged || known.identity().tableId().equals(read.identity().tableId());
    if (!sameId || !continues(known, read)) {
      return read.with(replacing(known, read, headFileTime), read.commits(), read.gap());
    }
    LogFacts.Identity identity = known.identity().withId(read.identity().tableId());
    long oldest = read.gap() == null ? read.identity().firstVersion() : read.gap().until();
    List<Commit> commits = new ArrayList<>(known.commits());
    commits.removeIf(commit -> commit.version() >= oldest);
    read.commits().stream()
        .filter(commit -> commit.version() >= identity.firstVersion())
        .map(commit -> commit.version() == identity.firstVersion() ? commit.asCreation() : commit)
        .map(commit -> asFirstSeen(commit, known))
        .forEach(commits::add);
    LogFacts.Gap gap = known.gap();
    if (read.gap() == null || (gap != null && oldest < gap.until())) {
      gap = read.gap();
    } else if (oldest > known.head().version() + 1) {
      gap = new LogFacts.Gap(known.head().version() + 1, oldest, read.gap().noLaterThan());
    }
    return read.with(identity, commits, gap);
  }

  /** Prefers the known commit, because a corrected time is not in the commit's file. */
  private static Commit asFirstSeen(Commit read, LogFacts known) {
    return known
        .newest(old -> old.version() == read.version() && isSame(old, read))
        .filter(
            old ->
                old.effect() != null
                    && read.effect() != null
                    && old.effect().isAlike(read.effect()))
        .orElse(read);
  }

  /** Returns false for an earlier copy of the table that was put back, and perhaps written to. */
  private static boolean continues(LogFacts known, LogFacts read) {
    long head = known.head().version();
    if (read.head().version() < head) {
      // What we took for a whole commit was cut off at the end of a line, and is still growing.
      return read.head().version() == head - 1 && read.unfinishedSince() != null;
    }
    return known.commits().stream()
        .allMatch(
            old ->
                read.newest(commit -> commit.version() == old.version())
                    .map(commit -> isSame(old, commit))
                    .orElse(true));
  }

  private static LogFacts.Identity replacing(LogFacts known, LogFacts read, Instant headFileTime) {
    LogFacts.Identity fresh = read.identity();
    Instant oldNewest = known.newest(Commit::isChange).map(Commit::time).orElse(Instant.MIN);
    boolean looksOlder =
        read.newest(commit -> commit.isChange() && commit.time().isAfter(oldNewest)).isEmpty();
    String epoch = Hashes.brief(known.identity().epoch() + fresh.tableId() + read.head().tag());
    Instant swappedAt = looksOlder ? Times.latest(headFileTime, oldNewest) : null;
    return new LogFacts.Identity(fresh.tableId(), epoch, fresh.firstVersion(), swappedAt);
  }
}
