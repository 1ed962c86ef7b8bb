package io.freshet.core.store;

import io.freshet.core.model.facts.Commit;
import io.freshet.core.model.facts.CommitSlice;
import io.freshet.core.model.facts.FileChanges;
import io.freshet.core.model.facts.FollowedFiles;
import io.freshet.core.model.facts.LogFacts;
import io.freshet.core.model.facts.TableFacts;
import io.freshet.core.port.StateStore;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Stores the commits that are older than those in a table's facts, one row each. */
public final class CommitHistory {
  /** How many versions to look at for the commits of one window. */
  public static final int WINDOW_VERSIONS = 100_000;

  private static final int PAGE = 200;

  /** Reads a commit that is not stored from the lake. It is empty if it is gone or unreadable. */
  public interface Backfill extends FileHistory.Reader {
    /** For callers that must not touch a lake. */
    Backfill NONE =
        new Backfill() {
          @Override
          public Optional<Commit> read(TableFacts table, long version) {
            return Optional.empty();
          }

          @Override
          public Optional<FileChanges> files(
              TableFacts table, Commit commit, FollowedFiles followed) {
            return Optional.empty();
          }
        };

    Optional<Commit> read(TableFacts table, long version);
  }

  private final StateStore store;
  private final FileHistory files;

  public CommitHistory(StateStore store) {
    this.store = store;
    files = new FileHistory(store);
  }

  public FileHistory files() {
    return files;
  }

  private Rows<Commit> rows(String id) {
    return Partition.COMMITS.open(store, id, Commit.class);
  }

  static String key(LogFacts log, long version) {
    String digits = Long.toString(version);
    return log.identity().epoch() + "-" + "0".repeat(19 - digits.length()) + digits;
  }

  /** Stores the commits that are about to leave the table's facts. */
  public void keepOlder(String id, @Nullable LogFacts before, LogFacts after) {
    Set<Commit> kept = new HashSet<>();
    if (before != null && before.identity().epoch().equals(after.identity().epoch())) {
      before.commits().stream().filter(commit -> !before.isRecent(commit)).forEach(kept::add);
    }
    put(
        id,
        after,
        after.commits().stream()
            .filter(commit -> !after.isRecent(commit) && !kept.contains(commit))
            .toList());
  }

  private void put(String id, LogFacts log, List<Commit> commits) {
    rows(id)
        .putAll(
            commits.stream()
                .collect(Collectors.toMap(commit -> key(log, commit.version()), commit -> commit)));
  }

  private List<Commit> stored(String id, LogFacts log, long from, long until) {
    return rows(id)
        .list(new StateStore.Range(key(log, from), key(log, until), Integer.MAX_VALUE))
        .stream()
        .map(Stored::value)
        .toList();
  }

  /** The known commits below a version, newest first. */
  public List<Commit> before(String id, LogFacts log, long version, int limit) {
    NavigableMap<Long, Commit> found = new TreeMap<>();
    long until = Math.min(version, Math.max(0, log.head().version() + 1 - LogFacts.RECENT));
    // Rows are found by version and history has holes, so the span grows until it holds enough.
    for (long span = limit;
        until > log.identity().firstVersion() && found.size() < limit;
        span *= 4) {
      long from = Math.max(log.identity().firstVersion(), until - span);
      stored(id, log, from, until).forEach(commit -> found.put(commit.version(), commit));
      until = from;
    }
    log.commits().forEach(commit -> found.put(commit.version(), commit));
    return found.headMap(version, false).descendingMap().values().stream().limit(limit).toList();
  }

  /**
   * The commits from the first that is dated at or after an instant. Those not stored yet come from
   * the backfill, and are stored.
   *
   * @param limit how many versions to look at
   */
  public CommitSlice since(TableFacts table, Instant start, int limit, Backfill backfill) {
    LogFacts log = table.log();
    if (log == null) {
      return new CommitSlice(List.of(), false);
    }
    Map<Long, Commit> known = new HashMap<>();
    log.commits().forEach(commit -> known.put(commit.version(), commit));
    Deque<Commit> found = new ArrayDeque<>();
    List<Commit> fetched = new ArrayList<>();
    long first = log.identity().firstVersion();
    long lookedFrom = Long.MAX_VALUE;
    long version = log.head().version();
    // Writers' clocks differ, so the search goes on past an old commit while more are in memory.
    boolean passedStart = false;
    for (; version >= first && log.head().version() - version < limit; version--) {
      if (!known.containsKey(version) && !passedStart && version < lookedFrom) {
        lookedFrom = Math.max(first, version - PAGE);
        stored(table.id(), log, lookedFrom, version + 1).forEach(c -> known.put(c.version(), c));
      }
      Commit commit = known.get(version);
      if (commit == null && !passedStart) {
        commit = backfill.read(table, version).orElse(null);
        if (commit != null) {
          fetched.add(commit);
        }
      }
      if (commit == null) {
        break;
      }
      passedStart = commit.time().isBefore(start);
      found.addFirst(commit);
    }
    put(table.id(), log, fetched);
    boolean gapIsOlder =
        log.gap() != null && version < log.gap().until() && log.gap().noLaterThan().isBefore(start);
    return new CommitSlice(
        found.stream().dropWhile(commit -> commit.time().isBefore(start)).toList(),
        passedStart || version < first || gapIsOlder);
  }

  /** Deletes the rows of earlier tables of this name, and commits older than the cutoff. */
  public void prune(String id, LogFacts log, Instant cutoff) {
    prune(rows(id), log, commit -> commit.time().isBefore(cutoff));
  }

  static <T> void prune(Rows<T> rows, LogFacts log, Predicate<T> isOld) {
    String epoch = log.identity().epoch();
    rows.deleteRange(epoch + ".", null);
    List<String> old;
    do {
      old =
          rows.list(new StateStore.Range("", null, PAGE)).stream()
              .takeWhile(row -> !row.key().startsWith(epoch) || isOld.test(row.value()))
              .map(Stored::key)
              .toList();
      rows.deleteAll(old);
    } while (old.size() == PAGE);
  }

  public void forget(String id) {
    rows(id).deleteRange("", null);
    files.forget(id);
  }
}
