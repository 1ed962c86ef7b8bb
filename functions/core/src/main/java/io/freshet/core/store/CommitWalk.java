package io.freshet.core.store;

import io.freshet.core.model.facts.Commit;
import io.freshet.core.model.facts.LogFacts;
import io.freshet.core.model.facts.TableFacts;
import io.freshet.core.port.WorkerPool;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.LongStream;

/**
 * Walks back through a table's commits: those in its facts, then the stored ones, then those that
 * only its log has. It reads the log several commits at a time, and stores what it reads.
 */
final class CommitWalk {
  private static final int FIRST_PAGE = 200;
  private static final int LATER_PAGES = 1_000;

  private final CommitHistory history;
  private final TableFacts table;
  private final LogFacts log;
  private final CommitHistory.Backfill backfill;
  private final Map<Long, Commit> known = new HashMap<>();
  private final List<Commit> unstored = new ArrayList<>();
  private long listedFrom = Long.MAX_VALUE;
  private int fetched;

  CommitWalk(
      CommitHistory history, TableFacts table, LogFacts log, CommitHistory.Backfill backfill) {
    this.history = history;
    this.table = table;
    this.log = log;
    this.backfill = backfill;
    log.commits().forEach(commit -> known.put(commit.version(), commit));
  }

  /** Adds a commit that the caller has, so that it takes no call. */
  void know(Commit commit) {
    known.putIfAbsent(commit.version(), commit);
  }

  /** A commit that takes no call. */
  Optional<Commit> atHand(long version) {
    return Optional.ofNullable(known.get(version));
  }

  /**
   * Returns a commit, unless it is gone or the backfill reads no more. Ask for newer ones first.
   *
   * @param oldest no older version is read ahead
   */
  Optional<Commit> at(long version, long oldest) {
    if (!known.containsKey(version) && version < listedFrom) {
      listedFrom =
          Math.max(oldest, version + 1 - (listedFrom == Long.MAX_VALUE ? FIRST_PAGE : LATER_PAGES));
      history
          .stored(table.id(), log, listedFrom, version + 1)
          .forEach(commit -> known.putIfAbsent(commit.version(), commit));
    }
    if (!known.containsKey(version) && !backfill.isSpent()) {
      fetch(version, oldest);
    }
    return atHand(version);
  }

  /**
   * It reads more at once as it goes on, so that a short walk makes few calls that it does not
   * need.
   */
  private void fetch(long version, long oldest) {
    int width = Math.max(1, Math.min(fetched / 2, WorkerPool.PER_CALL));
    List<Long> versions =
        LongStream.iterate(
                version,
                each -> each >= Math.max(oldest, listedFrom) && !known.containsKey(each),
                each -> each - 1)
            .limit(width)
            .boxed()
            .toList();
    fetched += versions.size();
    if (unstored.size() + versions.size() > history.sizes().commits()) {
      store();
    }
    for (Optional<Commit> read :
        history.workers().map(versions, each -> backfill.read(table, each))) {
      read.ifPresent(commit -> known.put(commit.version(), commit));
      read.ifPresent(unstored::add);
    }
  }

  /** Call it at the end of the walk. */
  void store() {
    history.put(table.id(), log, unstored);
    unstored.clear();
  }
}
