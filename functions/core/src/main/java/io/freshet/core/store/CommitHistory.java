package io.freshet.core.store;

import static java.util.Objects.requireNonNull;

import io.freshet.core.model.facts.Commit;
import io.freshet.core.model.facts.CommitSlice;
import io.freshet.core.model.facts.DateColumn;
import io.freshet.core.model.facts.FileChanges;
import io.freshet.core.model.facts.FollowedFiles;
import io.freshet.core.model.facts.LogFacts;
import io.freshet.core.model.facts.TableFacts;
import io.freshet.core.port.Budget;
import io.freshet.core.port.StateStore;
import io.freshet.core.port.StepSizes;
import io.freshet.core.port.Workers;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Stores the commits that are older than those in a table's facts, one row each. */
public final class CommitHistory {

  private static final int PAGE = 200;

  /** Reads a commit that is not stored from the lake. It is empty if it is gone or unreadable. */
  public interface Backfill extends FileHistory.Reader {
    /** For callers that must not touch a lake. */
    Backfill NONE =
        new Backfill() {
          @Override
          public boolean isSpent() {
            return true;
          }

          @Override
          public DateColumn dateColumn(TableFacts table, String name) {
            throw new IllegalStateException("This reader is always spent");
          }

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

    /** Reads a table's schema for one column. It must not be asked once it is spent. */
    DateColumn dateColumn(TableFacts table, String name);
  }

  private final StateStore store;
  private final FileHistory files;
  private final WindowCommits windows;
  private final DateColumns dateColumns;
  private final Workers workers;
  private final StepSizes sizes;

  public CommitHistory(StateStore store, Workers workers, StepSizes sizes) {
    this.store = store;
    this.workers = workers;
    this.sizes = sizes;
    files = new FileHistory(store, workers);
    windows = new WindowCommits(this, store);
    dateColumns = new DateColumns(store);
  }

  public DateColumns dateColumns() {
    return dateColumns;
  }

  public WindowCommits windows() {
    return windows;
  }

  Workers workers() {
    return workers;
  }

  StepSizes sizes() {
    return sizes;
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

  /**
   * Stores the commits that are about to leave the table's facts. Those that left earlier are not
   * stored again after a full read, since their rows may hold corrected times.
   */
  public void keepOlder(String id, @Nullable LogFacts before, LogFacts after) {
    boolean isSameLog =
        before != null && before.identity().epoch().equals(after.identity().epoch());
    put(
        id,
        after,
        after.commits().stream()
            .filter(commit -> !after.isRecent(commit))
            .filter(commit -> !isSameLog || requireNonNull(before).isRecent(commit))
            .toList());
  }

  void put(String id, LogFacts log, List<Commit> commits) {
    rows(id)
        .putAll(
            commits.stream()
                .collect(Collectors.toMap(commit -> key(log, commit.version()), commit -> commit)));
  }

  List<Commit> stored(String id, LogFacts log, long from, long until) {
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
      return CommitSlice.of(List.of(), false);
    }
    CommitWalk walk = new CommitWalk(this, table, log, backfill);
    Deque<Commit> found = new ArrayDeque<>();
    long oldest = Math.max(log.identity().firstVersion(), log.head().version() + 1 - limit);
    long version = log.head().version();
    // Writers' clocks differ, so the search goes on past an old commit among the recent ones.
    boolean passedStart = false;
    for (;
        version >= oldest && (!passedStart || version > log.head().version() - LogFacts.RECENT);
        version--) {
      Commit commit = (passedStart ? walk.atHand(version) : walk.at(version, oldest)).orElse(null);
      if (commit == null) {
        break;
      }
      passedStart = commit.time().isBefore(start);
      found.addFirst(commit);
    }
    walk.store();
    return CommitSlice.of(
        found.stream().dropWhile(commit -> commit.time().isBefore(start)).toList(),
        passedStart || hasNothingSince(start, log, version));
  }

  /** Whether the versions up to this one, unread as they are, hold no commit since an instant. */
  static boolean hasNothingSince(Instant start, LogFacts log, long version) {
    return version < log.identity().firstVersion()
        || (log.gap() != null
            && version < log.gap().until()
            && log.gap().noLaterThan().isBefore(start));
  }

  /** One commit, from the facts, the store or the backfill. It is empty if it is gone. */
  Optional<Commit> at(TableFacts table, LogFacts log, long version, Backfill backfill) {
    CommitWalk walk = new CommitWalk(this, table, log, backfill);
    Optional<Commit> commit = walk.at(version, version);
    walk.store();
    return commit;
  }

  /**
   * Deletes the rows of earlier tables of this name, and commits older than the cutoff. Returns
   * whether there was time for all.
   */
  public boolean prune(String id, LogFacts log, Instant cutoff, Budget budget) {
    return prune(rows(id), log, commit -> commit.time().isBefore(cutoff), budget);
  }

  static <T> boolean prune(Rows<T> rows, LogFacts log, Predicate<T> isOld, Budget budget) {
    String epoch = log.identity().epoch();
    boolean othersGone = rows.deleteRange(epoch + ".", null, budget);
    List<String> old;
    do {
      old =
          rows.list(new StateStore.Range("", null, PAGE)).stream()
              .takeWhile(row -> !row.key().startsWith(epoch) || isOld.test(row.value()))
              .map(Stored::key)
              .toList();
      rows.deleteAll(old);
    } while (old.size() == PAGE && !budget.isSpent());
    return othersGone && old.size() < PAGE;
  }

  /** Returns whether there was time to delete everything. */
  public boolean forget(String id, Budget budget) {
    windows.forget(id);
    dateColumns.forget(id);
    return rows(id).deleteRange("", null, budget) && files.forget(id, budget);
  }
}
