package io.freshet.core.rules.landing;

import static java.util.Objects.requireNonNullElse;

import io.freshet.core.model.calendar.Period;
import io.freshet.core.model.calendar.Window;
import io.freshet.core.model.facts.Commit;
import io.freshet.core.model.facts.CommitSlice;
import io.freshet.core.model.facts.DayPartition;
import io.freshet.core.model.facts.Effect;
import io.freshet.core.model.facts.FileChanges;
import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The one definition of "landed": rows that were inserted or updated in the window can still be in
 * the table, at least {@code minRows} of them. A load with no rows stands in for them only while
 * there are none.
 *
 * @param minRows 0 if any row will do, counted or not
 * @param acceptDeletes whether every data commit is a load
 * @param acceptEmptyWrites whether a write with no rows says that the load ran
 */
public record LandingRule(
    Window window,
    long minRows,
    boolean acceptDeletes,
    boolean acceptEmptyWrites,
    @Nullable DayPartition partition) {

  /**
   * Decides a gate's {@code minRows}.
   *
   * @param rows the most loaded rows that can still be in the table, as {@link RowLedger} counts
   *     them
   */
  boolean meetsMinRows(long rows) {
    return rows >= minRows;
  }

  /** The rule for {@code dueBy}, forecasts and incidents: any row will do, or an empty load. */
  public static LandingRule anyLoad(Window window) {
    return new LandingRule(window, 0, false, true, null);
  }

  /** The same rule for a window that has no end. */
  public static LandingRule anyLoadSince(Instant start) {
    return anyLoad(new Window(Period.of(LocalDate.EPOCH), start, Instant.MAX));
  }

  /** See {@link CommitSlice#upTo}. */
  public static List<Commit> upTo(List<Commit> commits, Instant time) {
    return CommitSlice.of(commits, true).upTo(time);
  }

  /**
   * The commits whose files {@link #apply} needs. Appends add up by their counts alone, so none is
   * needed unless rows were removed after a load, or the stored counts leave something out.
   */
  public List<Commit> needingFiles(List<Commit> commits) {
    List<Commit> fromFirstLoad = commits.stream().dropWhile(commit -> !commit.isLoad()).toList();
    int end = fromFirstLoad.size();
    while (end > 0 && !needsFiles(fromFirstLoad.get(end - 1), end > 1)) {
      end--;
    }
    return fromFirstLoad.subList(0, end).stream()
        .filter(commit -> commit.restoredVersion() == null && touchesFiles(commit))
        .toList();
  }

  /** The date whose rows must be looked for when files are read, if any. */
  public @Nullable DayPartition search() {
    return partition != null && partition.needsSearch() ? partition : null;
  }

  /** Whether a sum of the commits before this one may not be enough to take it in. */
  boolean looksBack(Commit commit) {
    return commit.isRestore() || needsFiles(commit, true);
  }

  private boolean needsFiles(Commit commit, boolean followsLoad) {
    Effect effect = commit.effect();
    boolean takesRows =
        (commit.removesFiles() || commit.isRestore())
            && !commit.clears()
            && commit.restoredVersion() == null;
    boolean dateNeedsZone =
        partition != null
            && commit.isLoad()
            && (effect == null || effect.hasInstants() || partition.needsSearch());
    // A table is landed after a load that is enough by itself, whatever that load replaced.
    boolean suffices =
        partition == null
            && window.holds(commit.time())
            && commit.isLoad()
            && meetsMinRows(requireNonNullElse(commit.rowsLoaded(), 0L));
    return dateNeedsZone || (takesRows && (effect == null || (followsLoad && !suffices)));
  }

  private static boolean touchesFiles(Commit commit) {
    Effect effect = commit.effect();
    return effect == null || effect.filesAdded() + effect.filesRemoved() > 0;
  }

  /**
   * Follows the loaded rows through the commits, and says when the table counted as landed.
   *
   * @param commits in the order of their versions, from the first in the window
   * @param files by version. A commit whose files are missing removes no rows, unless it clears the
   *     table.
   * @param emptyReports when a load was reported to have run with no rows
   * @param until loads and reports after this do not count
   */
  public Landing apply(
      List<Commit> commits,
      Map<Long, FileChanges> files,
      List<Instant> emptyReports,
      Instant until) {
    if (commits.isEmpty() && emptyReports.isEmpty()) {
      return Landing.NONE;
    }
    Deque<Instant> reports = new ArrayDeque<>(reportsThatCount(emptyReports, until));
    LandingTimeline timeline = new LandingTimeline(this);
    feed(timeline, commits, files, reports, until);
    reports.forEach(timeline::reportEmpty);
    return timeline.result();
  }

  List<Instant> reportsThatCount(List<Instant> emptyReports, Instant until) {
    return emptyReports.stream().filter(time -> counts(time, until)).sorted().toList();
  }

  /**
   * Gives the timeline the commits, and takes from {@code reports} those that come between them.
   */
  void feed(
      LandingTimeline timeline,
      List<Commit> commits,
      Map<Long, FileChanges> files,
      Deque<Instant> reports,
      Instant until) {
    for (Commit stored : commits) {
      FileChanges changes = files.get(stored.version());
      Commit commit =
          stored.effect() == null && changes != null ? stored.with(changes.effect()) : stored;
      while (!reports.isEmpty() && reports.getFirst().isBefore(commit.time())) {
        timeline.reportEmpty(reports.removeFirst());
      }
      timeline.take(commit, changes, counts(commit.time(), until));
    }
  }

  private boolean counts(Instant time, Instant until) {
    return window.holds(time) && !time.isAfter(until);
  }
}
