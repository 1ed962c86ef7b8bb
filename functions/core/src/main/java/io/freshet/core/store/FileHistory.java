package io.freshet.core.store;

import io.freshet.core.model.facts.Commit;
import io.freshet.core.model.facts.FileChanges;
import io.freshet.core.model.facts.FollowedFiles;
import io.freshet.core.model.facts.LogFacts;
import io.freshet.core.model.facts.TableFacts;
import io.freshet.core.port.StateStore;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/**
 * Stores which files each commit added and removed, to tell whether loaded rows are still in a
 * table. They are read from the lake only on demand, so a table that nothing waits for costs
 * nothing.
 */
public record FileHistory(StateStore store) {
  private static final int PAGE = 200;

  /** How long before a window's first load the rows of earlier windows are kept. */
  private static final Duration KEPT = Duration.ofDays(8);

  /** To bound memory, the commits after this many files in one window are not followed. */
  private static final int MOST_FOLLOWED = 200_000;

  /** Reads a commit's files from the lake. Empty if the commit is gone or unreadable. */
  public interface Reader {
    Optional<FileChanges> files(TableFacts table, Commit commit, FollowedFiles followed);
  }

  private Rows<FileChanges> rows(String id) {
    return Partition.FILES.open(store, id, FileChanges.class);
  }

  /**
   * The files of some commits, by version. Those not stored yet come from the reader, and are
   * stored. A commit that neither has is left out.
   *
   * @param commits oldest first
   */
  public Map<Long, FileChanges> of(TableFacts table, List<Commit> commits, Reader reader) {
    LogFacts log = table.log();
    if (log == null || commits.isEmpty()) {
      return Map.of();
    }
    Rows<FileChanges> rows = rows(table.id());
    FollowedFiles followed = new FollowedFiles(commits.get(0).version(), new HashSet<>());
    Map<Long, FileChanges> found = new HashMap<>();
    boolean wrote = false;
    for (int from = 0;
        from < commits.size() && followed.files().size() < MOST_FOLLOWED;
        from += PAGE) {
      List<Commit> page = commits.subList(from, Math.min(commits.size(), from + PAGE));
      Map<String, FileChanges> stored = stored(rows, log, page);
      Map<String, FileChanges> fetched = new HashMap<>();
      for (Commit commit : page) {
        String key = CommitHistory.key(log, commit.version());
        FileChanges files = stored.get(key);
        if (files == null || files.followsFrom() > followed.fromVersion()) {
          Optional<FileChanges> read = reader.files(table, commit, followed);
          read.ifPresent(fresh -> fetched.put(key, fresh));
          files = read.orElse(files);
        }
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
          rows, log, files -> files.time().isBefore(commits.get(0).time().minus(KEPT)));
    }
    return found;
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

  void forget(String id) {
    rows(id).deleteRange("", null);
  }
}
