package io.freshet.core.model.facts;

import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a table's Delta log said when it was last read.
 *
 * @param partitionColumns each with the name that commits use for it
 * @param commits oldest first: the newest few, and the older ones that verdicts rest on
 * @param gap set unless every commit of this table has been read
 * @param unfinishedSince the file time of a next commit that is empty or cut off
 */
public record LogFacts(
    Identity identity,
    Map<String, String> properties,
    Map<String, String> partitionColumns,
    @Nullable String unsupported,
    Head head,
    List<Commit> commits,
    @Nullable Gap gap,
    @Nullable Instant unfinishedSince) {

  /** How many of the newest commits stay with the table's facts. Older ones get their own rows. */
  public static final int RECENT = 20;

  /**
   * Which table the log describes.
   *
   * @param epoch names this run of history, so that commits of an earlier one are never mixed in
   * @param firstVersion no earlier commit belongs to this table
   * @param swappedAt when it took another table's place, if its own commits are older than that
   */
  public record Identity(
      String tableId, String epoch, long firstVersion, @Nullable Instant swappedAt) {
    public Identity withId(String next) {
      return new Identity(next, epoch, firstVersion, swappedAt);
    }
  }

  /** The newest version, with the file and tag that prove it has not been replaced. */
  public record Head(long version, String file, String tag) {
    /** The head of {@link Kind#LISTED_CHANGES}, which no file stands behind. */
    public static Head ofListedChanges(long version) {
      return new Head(version, "", "");
    }
  }

  /** What the commits were made from. */
  public enum Kind {
    DELTA_LOG,
    /** A platform's list of changes. Freshet numbers them itself, and there are no properties. */
    LISTED_CHANGES
  }

  /**
   * Versions that were not read, from {@code from} up to and not including {@code until}.
   *
   * @param noLaterThan none of them is newer than this
   */
  public record Gap(long from, long until, Instant noLaterThan) {}

  /** The newest known commit that passes the test. */
  public Optional<Commit> newest(Predicate<Commit> test) {
    for (int i = commits.size() - 1; i >= 0; i--) {
      if (test.test(commits.get(i))) {
        return Optional.of(commits.get(i));
      }
    }
    return Optional.empty();
  }

  /** If the newest commit that passes the test may lie in the gap, the latest that it can be. */
  public Optional<Instant> hiddenUntil(Predicate<Commit> test) {
    return gap == null || newest(test).filter(commit -> commit.version() >= gap.until()).isPresent()
        ? Optional.empty()
        : Optional.of(gap.noLaterThan());
  }

  /** The last data change, if it is known exactly. */
  public Optional<Commit> lastDataChange() {
    return hiddenUntil(Commit::isData).isPresent() ? Optional.empty() : newest(Commit::isData);
  }

  public Kind kind() {
    return head.file().isEmpty() ? Kind.LISTED_CHANGES : Kind.DELTA_LOG;
  }

  public boolean isRecent(Commit commit) {
    return commit.version() > head.version() - RECENT;
  }

  public LogFacts swappedAt(Instant time) {
    Identity swapped =
        new Identity(identity.tableId(), identity.epoch(), identity.firstVersion(), time);
    return new LogFacts(
        swapped, properties, partitionColumns, unsupported, head, commits, gap, unfinishedSince);
  }

  /** The same facts with only the commits that verdicts need. */
  public LogFacts trimmed() {
    Set<Commit> needed = new HashSet<>();
    Stream.<Predicate<Commit>>of(
            Commit::isData, Commit::isChange, Commit::isRefresh, Commit::isLoad, Commit::resetsAge)
        .forEach(test -> newest(test).ifPresent(needed::add));
    if (newest(commit -> commit.isRestore() || commit.empties()).isPresent()) {
      needed.addAll(Restores.of(commits).sinceLastRefresh());
    }
    return with(
        commits.stream().filter(commit -> isRecent(commit) || needed.contains(commit)).toList());
  }

  public LogFacts with(List<Commit> next) {
    return new LogFacts(
        identity, properties, partitionColumns, unsupported, head, next, gap, unfinishedSince);
  }

  /** The same facts with older commits from the table's history. */
  public LogFacts including(List<Commit> older) {
    Map<Long, Commit> all = new TreeMap<>();
    Stream.concat(older.stream(), commits.stream())
        .forEach(commit -> all.put(commit.version(), commit));
    return with(List.copyOf(all.values()));
  }

  /** Whether every commit since an instant is among those at hand. */
  public boolean reachesBackTo(Instant time) {
    long next = head.version();
    for (int i = commits.size() - 1; i >= 0 && commits.get(i).version() == next; i--, next--) {
      if (commits.get(i).time().isBefore(time)) {
        return true;
      }
    }
    return next < identity.firstVersion()
        || (gap != null && next < gap.until() && gap.noLaterThan().isBefore(time));
  }

  /** The commits at hand, from the first that is dated at or after an instant. */
  public List<Commit> since(Instant time) {
    return commits.stream().dropWhile(commit -> commit.time().isBefore(time)).toList();
  }

  /** The name that commits use for a partition column. */
  public Optional<String> partitionColumn(String name) {
    return partitionColumns.entrySet().stream()
        .filter(column -> column.getKey().equalsIgnoreCase(name))
        .map(Map.Entry::getValue)
        .findFirst();
  }
}
