package io.freshet.core.rules.landing;

import static java.util.Objects.requireNonNullElse;

import io.freshet.core.model.common.Times;
import io.freshet.core.model.facts.Commit;
import io.freshet.core.model.facts.DayPartition;
import io.freshet.core.model.facts.FileChanges;
import io.freshet.core.model.facts.Landed;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Takes a window's commits and reports in order, and notes when the table counted as landed. */
final class LandingTimeline {
  private final LandingRule rule;

  /** Whether any row is left. A load whose writer counted no rows is taken to have one. */
  private RowLedger present = new RowLedger();

  /** The rows for {@code minRows}. An uncounted load is taken to have none, as it proves none. */
  private RowLedger counted = new RowLedger();

  private final List<Landed> stretches = new ArrayList<>();
  private final List<Commit> dataCommits = new ArrayList<>();
  private final List<Commit> loads = new ArrayList<>();
  private final List<Landing.Newest> newestLoads = new ArrayList<>();
  private final List<Loss> losses = new ArrayList<>();
  private Instant time;
  private boolean ranEmpty;
  private boolean uncounted;
  private @Nullable Commit acceptedDelete;
  private @Nullable Commit latestLoad;
  private @Nullable Commit takenBy;
  private @Nullable Instant loadedAt;
  private FileChanges.@Nullable Searched searched;

  LandingTimeline(LandingRule rule) {
    this.rule = rule;
    time = rule.window().start();
  }

  /** A copy that goes on by itself. See {@link RowLedger#summed} for what it can take. */
  LandingTimeline summed() {
    LandingTimeline copy = new LandingTimeline(rule);
    copy.present = present.summed();
    copy.counted = counted.summed();
    copy.stretches.addAll(stretches);
    copy.dataCommits.addAll(dataCommits);
    copy.loads.addAll(loads);
    copy.newestLoads.addAll(newestLoads);
    copy.losses.addAll(losses);
    copy.time = time;
    copy.ranEmpty = ranEmpty;
    copy.uncounted = uncounted;
    copy.acceptedDelete = acceptedDelete;
    copy.latestLoad = latestLoad;
    copy.takenBy = takenBy;
    copy.loadedAt = loadedAt;
    copy.searched = searched;
    return copy;
  }

  void reportEmpty(Instant at) {
    time = Times.latest(time, at);
    ranEmpty = true;
    updateStretches(false);
  }

  /** A commit outside the window loads nothing, and can still take rows away. */
  void take(Commit commit, @Nullable FileChanges files, boolean inWindow) {
    boolean hadRows = present.rows() > 0;
    boolean wasLoaded = loadedAt != null;
    long newestBefore = newestLoad();
    Write write = Write.of(commit, files, rule.partition(), 1);
    present.apply(inWindow ? write : write.withoutLoad());
    if (rule.minRows() > 0) {
      Write exact = Write.of(commit, files, rule.partition(), 0);
      counted.apply(inWindow ? exact : exact.withoutLoad());
      uncounted |= inWindow && exact.loaded() < write.loaded();
    }
    if (commit.wipes()) {
      ranEmpty = false;
      acceptedDelete = null;
    }
    if (inWindow) {
      recordInWindow(write);
    }
    if (inWindow || (hadRows && present.rows() == 0)) {
      time = Times.latest(time, commit.time());
    }
    takenBy = present.rows() > 0 ? null : hadRows ? commit : takenBy;
    updateStretches(commit.isRestore());
    if (commit.isRestore() && !wasLoaded && loadedAt != null) {
      // A RESTORE can roll one load back and land the table again with an older one.
      makeUpLosses();
    }
    updateLosses(write, hadRows, newestBefore);
  }

  /** Records a commit that lost a load, or marks the earlier losses that it has made up for. */
  private void updateLosses(Write write, boolean hadRows, long newestBefore) {
    Commit commit = write.commit();
    boolean allGone =
        hadRows
            && present.rows() <= write.loaded()
            && !(commit.effect() != null && commit.effect().copies() && present.rows() > 0);
    boolean lost =
        commit.isRestore()
            ? newestLoad() < newestBefore
            : loadedAt == null && (allGone || commit.wipes());
    if (lost && acceptedDelete == null) {
      losses.add(
          new Loss(commit, time, commit.isRestore() ? newestLoad() : -1, loadedAt != null, null));
    } else if (loadedAt != null && (newestLoad() > newestBefore || commit.equals(acceptedDelete))) {
      makeUpLosses();
    }
  }

  private void makeUpLosses() {
    for (int i = losses.size() - 1; i >= 0 && losses.get(i).madeUpAt() == null; i--) {
      losses.set(i, losses.get(i).madeUp(time));
    }
  }

  private long newestLoad() {
    return present.newestLoad().map(Commit::version).orElse(-1L);
  }

  private void recordInWindow(Write write) {
    Commit commit = write.commit();
    ranEmpty |= rule.acceptEmptyWrites() && commit.isEmptyLoad();
    if (!commit.isData()) {
      return;
    }
    dataCommits.add(commit);
    if (write.files() != null && commit.isLoad() && (write.loaded() > 0 || loads.isEmpty())) {
      searched = write.files().searched();
    }
    if (rule.acceptDeletes() && isInPartition(write)) {
      acceptedDelete = commit;
    } else if (write.loaded() <= 0) {
      return;
    }
    loads.add(commit);
    latestLoad =
        latestLoad == null || commit.time().isAfter(latestLoad.time()) ? commit : latestLoad;
  }

  private void noteNewest(Commit load) {
    int last = newestLoads.size() - 1;
    if (last >= 0 && newestLoads.get(last).from().equals(time)) {
      newestLoads.remove(last);
    }
    newestLoads.add(new Landing.Newest(time, load));
  }

  /** A file that comes back with a deletion vector is in its partition, and adds no row there. */
  private boolean isInPartition(Write write) {
    DayPartition partition = rule.partition();
    return partition == null
        || write.written() > 0
        || (write.commit().removesFiles()
            && write.commit().partitions().stream().anyMatch(partition::matches));
  }

  private void updateStretches(boolean byRestore) {
    boolean hasRows = present.rows() > 0;
    // A load with no rows excuses neither a short load, nor one that is undone after it.
    ranEmpty &= !hasRows;
    boolean enough =
        rule.minRows() > 0 ? rule.meetsMinRows(counted.rows()) : hasRows || acceptedDelete != null;
    loadedAt = !enough ? null : requireNonNullElse(loadedAt, time);
    Optional.ofNullable(acceptedDelete).or(present::newestLoad).ifPresent(this::noteNewest);
    int last = stretches.size() - 1;
    boolean wasLanded = last >= 0 && stretches.get(last).lasts();
    if (wasLanded && !enough && !ranEmpty) {
      stretches.set(last, stretches.get(last).ended(time, byRestore));
    } else if (wasLanded && enough && stretches.get(last).empty()) {
      stretches.set(last, stretches.get(last).ended(time, false));
      stretches.add(new Landed(time, false, null, false));
    } else if (!wasLanded && (enough || ranEmpty)) {
      stretches.add(new Landed(time, !enough, null, false));
    }
  }

  Landing result() {
    long rows = rule.minRows() > 0 ? counted.rows() : present.rows();
    return new Landing(
        stretches,
        loadedAt,
        rows,
        uncounted,
        dataCommits,
        loads,
        latestLoad,
        newestLoads,
        losses,
        takenBy,
        searched);
  }
}
