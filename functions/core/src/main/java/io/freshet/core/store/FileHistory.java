package io.freshet.core.store;

import io.freshet.core.model.common.Hashes;
import io.freshet.core.model.facts.Commit;
import io.freshet.core.model.facts.DayPartition;
import io.freshet.core.model.facts.FileChanges;
import io.freshet.core.model.facts.FollowedFiles;
import io.freshet.core.model.facts.LogFacts;
import io.freshet.core.model.facts.TableFacts;
import io.freshet.core.port.Budget;
import io.freshet.core.port.StateStore;
import io.freshet.core.port.Workers;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Stores which files each commit added and removed, to tell whether loaded rows are still in a
 * table. They are read from the lake only on demand, so a table that nothing waits for costs
 * nothing.
 */
public record FileHistory(StateStore store, Workers workers) {
  private static final int PAGE = 200;

  /** How long before a window's first load the rows of earlier windows are kept. */
  private static final Duration KEPT = Duration.ofDays(8);

  /** To bound memory, the commits after this many files in one window are not followed. */
  private static final int MOST_FOLLOWED = 200_000;

  /** Reads a commit's files from the lake. Empty if the commit is gone or unreadable. */
  public interface Reader {
    Optional<FileChanges> files(TableFacts table, Commit commit, FollowedFiles followed);

    /** Whether it is not to be asked for more in this invocation. */
    default boolean isSpent() {
      return false;
    }
  }

  /**
   * The files of some commits, by version.
   *
   * @param cutShort whether the reader was spent before each commit had been looked for
   */
  public record Found(Map<Long, FileChanges> byVersion, boolean cutShort) {}

  private Rows<FileChanges> rows(String id) {
    return Partition.FILES.open(store, id, FileChanges.class);
  }

  /**
   * The files of some commits, by version. Those not stored yet come from the reader, and are
   * stored. A commit that neither has is left out.
   *
   * @param commits oldest first
   */
  public Found of(TableFacts table, List<Commit> commits, Reader reader) {
    return of(table, commits, null, reader);
  }

  /**
   * The same, with the files that hold rows of one date picked out. Those have rows of their own.
   */
  public Found of(
      TableFacts table, List<Commit> commits, @Nullable DayPartition search, Reader reader) {
    LogFacts log = table.log();
    if (log == null || commits.isEmpty()) {
      return new Found(Map.of(), false);
    }
    Rows<FileChanges> rows = rows(table.id());
    FollowedFiles followed = new FollowedFiles(commits.get(0).version(), new HashSet<>(), search);
    String suffix = search == null ? "" : "-" + Hashes.brief(search.toString());
    Map<Long, FileChanges> found = new HashMap<>();
    boolean wrote = false;
    boolean cutShort = false;
    for (int from = 0;
        from < commits.size() && followed.files().size() < MOST_FOLLOWED;
        from += PAGE) {
      List<Commit> page = commits.subList(from, Math.min(commits.size(), from + PAGE));
      Map<String, FileChanges> stored = stored(rows, log, page);
      Predicate<Commit> isUnread =
          commit -> {
            FileChanges files = stored.get(CommitHistory.key(log, commit.version()) + suffix);
            return files == null || files.followsFrom() > followed.fromVersion();
          };
      boolean reads = page.stream().anyMatch(isUnread) && !reader.isSpent();
      cutShort |= !reads && page.stream().anyMatch(isUnread);
      Map<String, FileChanges> fetched = new ConcurrentHashMap<>();
      Consumer<Commit> fetch =
          commit ->
              reader
                  .files(table, commit, followed)
                  .ifPresent(
                      files ->
                          fetched.put(CommitHistory.key(log, commit.version()) + suffix, files));
      workers.each(
          page.stream()
              .filter(commit -> reads && onlyAdds(commit) && isUnread.test(commit))
              .toList(),
          fetch);
      for (Commit commit : page) {
        if (reads && !onlyAdds(commit) && isUnread.test(commit)) {
          fetch.accept(commit);
        }
        String key = CommitHistory.key(log, commit.version()) + suffix;
        FileChanges files = fetched.getOrDefault(key, stored.get(key));
        if (files != null && followed.files().size() < MOST_FOLLOWED) {
          found.put(commit.version(), files);
          files.added().forEach(file -> followed.files().add(file.file()));
        }
      }
      rows.putAll(fetched);
      wrote |= !fetched.isEmpty();
    }
    if (wrote) {
      CommitHistory.prune(
          rows,
          log,
          files -> files.time().isBefore(commits.get(0).time().minus(KEPT)),
          Budget.UNLIMITED);
    }
    return new Found(found, cutShort);
  }

  /** Such a commit touches no earlier file, so it can be read before those are known. */
  private static boolean onlyAdds(Commit commit) {
    return commit.effect() != null && commit.effect().filesRemoved() == 0 && !commit.isRestore();
  }

  private static Map<String, FileChanges> stored(
      Rows<FileChanges> rows, LogFacts log, List<Commit> page) {
    return rows
        .list(
            new StateStore.Range(
                CommitHistory.key(log, page.get(0).version()),
                CommitHistory.key(log, page.get(page.size() - 1).version() + 1),
                Integer.MAX_VALUE))
        .stream()
        .collect(Collectors.toMap(Stored::key, Stored::value));
  }

  boolean forget(String id, Budget budget) {
    return rows(id).deleteRange("", null, budget);
  }
}
