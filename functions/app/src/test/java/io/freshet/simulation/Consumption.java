package io.freshet.simulation;

import io.freshet.core.model.verdict.Status;
import java.time.Instant;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** How far a view has consumed its sources, from what was done to it and what was reported. */
final class Consumption {
  private static final Set<Act> REFRESHES =
      EnumSet.of(Act.CREATE, Act.APPEND, Act.OVERWRITE, Act.UPSERT, Act.WRITE_NOTHING);

  /** A RESTORE to a refresh that is further back than this may leave the verdict unknown. */
  private static final int COMMITS_KEPT = 20;

  private final Table view;
  private final List<Step> log;

  /** Whether cleanup has deleted a commit that the answer rests on. */
  private boolean restsOnCleaned;

  Consumption(Table view) {
    this.view = view;
    log = view.log();
  }

  /** The statuses that the view may have because of one source's last change. */
  Set<Status> statusTowards(Table source) {
    Instant surely = surelyUpTo(log.size() - 1, true);
    Instant possibly = possiblyUpTo(log.size() - 1, Instant.MAX);
    List<Step> emptyings = emptyings(log.size() - 1).toList();
    Step change = Table.lastChange(source.log()).orElse(null);
    Set<Status> right = EnumSet.noneOf(Status.class);
    // A log does not say that a DELETE with a condition left no row, so the view may pass.
    if (emptyings.stream().allMatch(step -> step.act == Act.DELETE || step.cleaned)
        && (change == null || !possibly.isBefore(change.time.earliest()))) {
      right.add(Status.FRESH);
    }
    if (!emptyings.isEmpty() || (change != null && surely.isBefore(change.time.latest()))) {
      right.add(Status.STALE);
    }
    if (restsOnCleaned || (change != null && change.cleaned)) {
      right.add(Status.UNKNOWN);
    }
    return right;
  }

  /** The commits since its last refresh that took its last row. A report brings no row back. */
  private Stream<Step> emptyings(int version) {
    Step step = log.get(version);
    if (REFRESHES.contains(step.act)) {
      return Stream.empty();
    } else if (goesBack(step)) {
      return emptyings(step.restored.version);
    }
    return step.changesData() && step.files().isEmpty() ? Stream.of(step) : emptyings(version - 1);
  }

  /** A restored view surely has what its commits consumed, and perhaps what was reported too. */
  private Instant surelyUpTo(int version, boolean withReports) {
    Step step = log.get(version);
    boolean restoredFromAfar = !withReports && version < log.size() - COMMITS_KEPT;
    restsOnCleaned |= step.cleaned || restoredFromAfar;
    if (!REFRESHES.contains(step.act) && !goesBack(step)) {
      return surelyUpTo(version - 1, withReports);
    }
    Instant reported = withReports ? reported(step.time.latest(), Instant.MAX, true) : Instant.MIN;
    return Span.max(
        reported, goesBack(step) ? surelyUpTo(step.restored.version, false) : step.time.earliest());
  }

  /** A RESTORE undoes the runs that came after the next change of the rows that it goes back to. */
  private Instant possiblyUpTo(int version, Instant until) {
    Step step = log.get(version);
    if (!REFRESHES.contains(step.act) && !goesBack(step)) {
      return possiblyUpTo(version - 1, until);
    }
    Instant reported = reported(step.time.earliest().minusMillis(1), until, false);
    if (!goesBack(step)) {
      return Span.max(reported, step.time.latest());
    }
    int target = step.restored.version;
    Instant undoneFrom =
        log.subList(target + 1, version).stream()
            .filter(Step::changesData)
            .findFirst()
            .orElse(step)
            .time
            .latest();
    return Span.max(reported, possiblyUpTo(target, Span.min(until, undoneFrom)));
  }

  /** A RESTORE that changes no file leaves the view with the rows that it had. */
  private static boolean goesBack(Step step) {
    return step.restored != null && step.changesData();
  }

  private Instant reported(Instant after, Instant until, boolean surelyStored) {
    return view.reports.keySet().stream()
        .filter(time -> time.isAfter(after) && !time.isAfter(until))
        .filter(time -> view.reports.get(time) || !surelyStored)
        .reduce(Instant.MIN, Span::max);
  }
}
