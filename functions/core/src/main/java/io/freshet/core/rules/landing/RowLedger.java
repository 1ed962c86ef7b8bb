package io.freshet.core.rules.landing;

import io.freshet.core.model.facts.Commit;
import io.freshet.core.model.facts.FileChanges;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Follows the rows that a window's commits loaded, and knows the most of them that can still be in
 * the table.
 *
 * <p>A log says which files came and went, and never which rows. So the files that one commit wrote
 * to one partition are a batch, with a bound on the loaded rows in them. A rewrite may have moved
 * any of a batch's loaded rows to the new files, or none. The batches then form a group, with one
 * bound for all of them, so that no row is counted in both places.
 */
final class RowLedger {
  /** The files that one commit wrote to one partition. Up to {@code most} rows are loaded ones. */
  private static final class Batch {
    long most;

    /** The rows left in the files that are followed one by one, and in those outside a sample. */
    long followed;

    long unfollowed;
    boolean sampled;
    Group group;
    final @Nullable Commit load;
    final List<DataFile> files = new ArrayList<>();

    /** Whether the whole table was cleared. Its files stay known, as a RESTORE can return them. */
    boolean cleared;

    /** Its partition, or null if it can lie in any. */
    final @Nullable Integer place;

    Batch(@Nullable Commit load, @Nullable Integer place, Group group) {
      this.load = load;
      this.place = place;
      this.group = group;
    }

    /** The files outside a sample are taken to go when the whole sample has. */
    long rows() {
      return sampled && followed == 0 ? 0 : followed + unfollowed;
    }

    long loadedRows() {
      return Math.min(most, rows());
    }

    /** The most loaded rows that have left it. Unsampled files may have gone with sampled ones. */
    long taken(long had) {
      long gone = had - rows();
      return gone <= 0 ? 0 : Math.min(most, gone + (rows() > 0 ? unfollowed : 0));
    }
  }

  private static final class Group {
    long most;
    long sumOfBatches;
    final List<Batch> batches = new ArrayList<>();
    @Nullable Commit newest;

    Group(@Nullable Commit newest) {
      this.newest = newest;
    }

    long bound() {
      return Math.min(most, sumOfBatches);
    }
  }

  private static final class DataFile {
    final Batch batch;
    long rows;

    DataFile(Batch batch, long rows) {
      this.batch = batch;
      this.rows = rows;
    }
  }

  /** The writes that a version's rows come from, newest first. A RESTORE goes back to one. */
  private record Applied(Write write, @Nullable Applied before) {}

  private final NavigableMap<Long, Optional<Applied>> versions = new TreeMap<>();
  private final Map<Long, DataFile> files = new HashMap<>();
  private final List<Batch> batches = new ArrayList<>();

  /** For each load, how many groups with rows have it as their newest. */
  private final NavigableMap<Commit, Integer> standingLoads =
      new TreeMap<>(Comparator.comparingLong(Commit::version));

  private @Nullable Applied applied;
  private long rows;

  long rows() {
    return rows;
  }

  /** The newest load that can still have rows in the table. */
  Optional<Commit> newestLoad() {
    return Optional.ofNullable(standingLoads.lastEntry()).map(Map.Entry::getKey);
  }

  /**
   * A ledger with the same count that knows no file or version. It gives the same answers for as
   * long as no write comes with its files, and none is a RESTORE.
   */
  RowLedger summed() {
    RowLedger sum = new RowLedger();
    sum.rows = rows;
    newestLoad().ifPresent(load -> sum.standingLoads.put(load, 1));
    return sum;
  }

  /** Takes writes in the order of their versions. */
  void apply(Write write) {
    Long target = write.commit().restoredVersion();
    if (target == null) {
      take(write);
      applied = new Applied(write, applied);
    } else {
      applied =
          Optional.ofNullable(versions.floorEntry(target))
              .flatMap(Map.Entry::getValue)
              .orElse(null);
      Deque<Write> again = new ArrayDeque<>();
      for (Applied step = applied; step != null; step = step.before()) {
        again.addFirst(step.write());
      }
      clear();
      again.forEach(this::take);
    }
    versions.put(write.commit().version(), Optional.ofNullable(applied));
  }

  private void clear() {
    batches.forEach(batch -> batch.cleared = true);
    batches.clear();
    standingLoads.clear();
    rows = 0;
  }

  private void take(Write write) {
    FileChanges changes = write.files();
    Commit commit = write.commit();
    if (commit.clears()) {
      clear();
    }
    Map<Batch, Long> before = new LinkedHashMap<>();
    Map<Group, Long> touched = new LinkedHashMap<>();
    if (changes != null) {
      changes
          .earlier()
          .forEach((hash, left) -> setRowsLeft(files.get(hash), left, before, touched));
    }
    // New files that hold only the commit's own rows, as with deletion vectors, have taken in no
    // others.
    boolean copies =
        changes != null
            && changes.effect().copies()
            && write.written() > write.loaded()
            && !commit.isRestore();
    CopiedRows copied = new CopiedRows();
    if (copies) {
      before.forEach((batch, had) -> copied.add(batch.place, batch.taken(had)));
    }
    Group own = addBatches(write, copied);
    if (copied.total() > 0) {
      long most = write.loaded() + touched.values().stream().mapToLong(Long::longValue).sum();
      for (Group group : touched.keySet()) {
        own = merge(own, group);
      }
      own.most = most;
    } else {
      touched.keySet().forEach(this::count);
    }
    count(own);
    if (commit.isRestore()) {
      regroup();
    }
  }

  /** Sets the rows left in a file, and notes how its batch and group stood before this commit. */
  private void setRowsLeft(
      @Nullable DataFile file, long left, Map<Batch, Long> before, Map<Group, Long> touched) {
    if (file == null || (file.batch.cleared && left == 0)) {
      return;
    }
    Batch batch = file.batch;
    if (batch.cleared) {
      batch.cleared = false;
      batch.files.forEach(each -> each.rows = 0);
      batch.followed = 0;
      batches.add(batch);
      separate(batch);
    }
    before.putIfAbsent(batch, batch.rows());
    if (touched.putIfAbsent(batch.group, batch.group.bound()) == null) {
      uncount(batch.group);
    }
    batch.group.sumOfBatches -= batch.loadedRows();
    batch.followed += left - file.rows;
    batch.group.sumOfBatches += batch.loadedRows();
    file.rows = left;
  }

  /** The new files of one commit share its loaded rows, so they start as one group. */
  private Group addBatches(Write write, CopiedRows copied) {
    Commit load = write.loaded() > 0 ? write.commit() : null;
    Group group = new Group(load);
    group.most = write.loaded();
    long unfollowed = write.unfollowed();
    if (unfollowed > 0) {
      long most = write.loaded() + copied.total();
      addBatch(new Batch(load, null, group), most, write.added(), unfollowed);
      return group;
    }
    Map<Integer, List<FileChanges.Added>> byPlace =
        write.added().stream().collect(Collectors.groupingBy(FileChanges.Added::place));
    // Maintenance loses no row, even if it changes the partitions.
    long moved = write.commit().isData() ? 0 : copied.outside(byPlace.keySet());
    byPlace.forEach(
        (place, added) -> {
          long most = write.loaded() + copied.into(place) + moved;
          addBatch(new Batch(load, place, group), most, added, 0);
        });
    return group;
  }

  private void addBatch(Batch batch, long most, List<FileChanges.Added> added, long unfollowed) {
    if (most == 0) {
      return;
    }
    for (FileChanges.Added file : added) {
      DataFile followed = new DataFile(batch, file.rows());
      files.put(file.file(), followed);
      batch.files.add(followed);
      batch.followed += file.rows();
    }
    batch.most = Math.min(FileChanges.UNCOUNTED, most);
    batch.unfollowed = unfollowed;
    batch.sampled = batch.followed > 0;
    batches.add(batch);
    batch.group.batches.add(batch);
    batch.group.sumOfBatches += batch.loadedRows();
  }

  /** Moves a batch to a group of its own. */
  private static Group separate(Batch batch) {
    Group group = new Group(batch.load != null ? batch.load : batch.group.newest);
    batch.group = group;
    group.batches.add(batch);
    group.most = batch.most;
    group.sumOfBatches = batch.loadedRows();
    return group;
  }

  /** The smaller group joins the larger, so that a long run of rewrites stays cheap. */
  private static Group merge(Group a, Group b) {
    Group larger = a.batches.size() >= b.batches.size() ? a : b;
    Group smaller = a.batches.size() >= b.batches.size() ? b : a;
    smaller.batches.forEach(batch -> batch.group = larger);
    larger.batches.addAll(smaller.batches);
    larger.sumOfBatches += smaller.sumOfBatches;
    if (larger.newest == null
        || (smaller.newest != null && smaller.newest.version() > larger.newest.version())) {
      larger.newest = smaller.newest;
    }
    return larger;
  }

  /**
   * A RESTORE that names no version is followed by its files alone. It can bring back rows that a
   * group's bound had given up, so each batch counts for itself again.
   */
  private void regroup() {
    standingLoads.clear();
    rows = 0;
    for (Batch batch : batches) {
      count(separate(batch));
    }
  }

  private void count(Group group) {
    rows += group.bound();
    if (group.bound() > 0 && group.newest != null) {
      standingLoads.merge(group.newest, 1, Integer::sum);
    }
  }

  private void uncount(Group group) {
    rows -= group.bound();
    if (group.bound() > 0 && group.newest != null) {
      standingLoads.computeIfPresent(
          group.newest, (load, groups) -> groups == 1 ? null : groups - 1);
    }
  }
}
