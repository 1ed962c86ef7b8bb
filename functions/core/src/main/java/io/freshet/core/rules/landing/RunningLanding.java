package io.freshet.core.rules.landing;

import io.freshet.core.model.common.Times;
import io.freshet.core.model.facts.Commit;
import io.freshet.core.model.facts.FileChanges;
import io.freshet.core.model.facts.LogFacts;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The running sum of one table's window under one rule. It gives what {@link LandingRule#apply}
 * would, and takes in only the commits that are new. It starts again when one of those takes rows
 * away, because that needs the files of the earlier ones.
 */
public final class RunningLanding {
  /** So many commits are taken in at a time, which bounds the memory that a long window needs. */
  private static final int AT_A_TIME = 5_000;

  private final LandingRule rule;
  private final List<Commit> commits;
  private final List<Instant> reports;
  private final Instant until;

  /** It has taken in the commits, and the reports that came before the last of them. */
  private final LandingTimeline timeline;

  private final List<Instant> laterReports;
  private final Instant latestCommit;

  private RunningLanding(
      LandingRule rule,
      List<Commit> commits,
      List<Instant> reports,
      Instant until,
      Map<Long, FileChanges> files,
      @Nullable RunningLanding earlier) {
    this.rule = rule;
    this.commits = commits;
    this.reports = reports;
    this.until = until;
    List<Commit> added =
        commits.subList(earlier == null ? 0 : earlier.commits.size(), commits.size());
    Deque<Instant> waiting = new ArrayDeque<>(earlier == null ? reports : earlier.laterReports);
    LandingTimeline next = earlier == null ? new LandingTimeline(rule) : earlier.timeline.summed();
    int end = added.size();
    while (end > 0 && !rule.looksBack(added.get(end - 1))) {
      end--;
    }
    rule.feed(next, added.subList(0, end), files, waiting, until);
    for (int from = end; from < added.size(); from += AT_A_TIME) {
      next = from == 0 ? next : next.summed();
      rule.feed(
          next,
          added.subList(from, Math.min(added.size(), from + AT_A_TIME)),
          files,
          waiting,
          until);
    }
    timeline = added.size() > 1 ? next.summed() : next;
    laterReports = List.copyOf(waiting);
    latestCommit =
        added.stream()
            .map(Commit::time)
            .reduce(earlier == null ? Instant.MIN : earlier.latestCommit, Times::latest);
  }

  /** Takes the arguments of {@link LandingRule#apply}. */
  public static RunningLanding of(
      LandingRule rule,
      List<Commit> commits,
      Map<Long, FileChanges> files,
      List<Instant> emptyReports,
      Instant until) {
    return new RunningLanding(
        rule, commits, rule.reportsThatCount(emptyReports, until), until, files, null);
  }

  /** The sum of all these commits, or empty if it cannot be made from this one. */
  public Optional<RunningLanding> extendedTo(
      List<Commit> all, List<Instant> emptyReports, Instant nextUntil) {
    boolean countsTheSame =
        reports.equals(rule.reportsThatCount(emptyReports, nextUntil))
            && (until.equals(nextUntil)
                || !(latestCommit.isAfter(until) || latestCommit.isAfter(nextUntil)));
    if (!countsTheSame || !isStartOf(all)) {
      return Optional.empty();
    }
    List<Commit> added = all.subList(commits.size(), all.size());
    if (added.stream().anyMatch(rule::looksBack)) {
      return Optional.empty();
    }
    return Optional.of(
        added.isEmpty() ? this : new RunningLanding(rule, all, reports, nextUntil, Map.of(), this));
  }

  /** Only a log's recent commits can be read anew and differ, so the others are not compared. */
  private boolean isStartOf(List<Commit> all) {
    int size = commits.size();
    int recent = Math.max(0, size - LogFacts.RECENT);
    return size > 0
        && size <= all.size()
        && commits.get(0).equals(all.get(0))
        && commits.subList(recent, size).equals(all.subList(recent, size));
  }

  public Landing landing() {
    LandingTimeline whole = laterReports.isEmpty() ? timeline : timeline.summed();
    laterReports.forEach(whole::reportEmpty);
    return whole.result();
  }
}
