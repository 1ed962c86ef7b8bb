package io.freshet.core.rules.landing;

import io.freshet.core.model.facts.Commit;
import io.freshet.core.model.facts.DayPartition;
import io.freshet.core.model.facts.FileChanges;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * One commit as {@link RowLedger} takes it, cut down to the partition that counts.
 *
 * @param loaded the most rows that it inserted or updated in that partition, inside the window
 * @param written the rows in its new files in that partition, including rows that it only copied
 * @param added those new files, or a sample of them
 * @param files null if the commit's files were not read
 */
record Write(
    Commit commit,
    long loaded,
    long written,
    List<FileChanges.Added> added,
    @Nullable FileChanges files) {

  /**
   * Narrows a commit to a partition, if one is given.
   *
   * @param ifUncounted the rows to assume for a load that counts none
   */
  static Write of(
      Commit commit,
      @Nullable FileChanges files,
      @Nullable DayPartition partition,
      long ifUncounted) {
    List<Commit.Partition> partitions = files == null ? commit.partitions() : files.partitions();
    long written =
        partition != null
            ? partition.rowsIn(partitions)
            : files == null ? FileChanges.UNCOUNTED : FileChanges.orUncounted(files.rows());
    long loaded = Math.min(written, FileChanges.orUncounted(commit.rowsLoaded()));
    // A count for the whole commit says nothing of a partition whose files have none.
    boolean uncounted =
        loaded == FileChanges.UNCOUNTED
            || (loaded > 0 && partition != null && written == FileChanges.UNCOUNTED);
    Predicate<FileChanges.Added> counts =
        file ->
            partition == null
                || file.partitions().stream().map(partitions::get).anyMatch(partition::matches);
    List<FileChanges.Added> added =
        files == null ? List.of() : files.added().stream().filter(counts).toList();
    return new Write(commit, uncounted ? ifUncounted : loaded, written, added, files);
  }

  /** The same commit when its rows belong to another window. It can still take rows away. */
  Write withoutLoad() {
    return new Write(commit, 0, written, added, files);
  }

  /** The rows in new files that are not followed one by one. */
  long unfollowed() {
    if (files != null && files.complete()) {
      return 0;
    }
    return written == FileChanges.UNCOUNTED
        ? written
        : Math.max(0, written - added.stream().mapToLong(FileChanges.Added::rows).sum());
  }
}
