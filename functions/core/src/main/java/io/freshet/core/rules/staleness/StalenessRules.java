package io.freshet.core.rules.staleness;

import static java.util.Objects.requireNonNull;

import io.freshet.core.model.asset.AssetIds;
import io.freshet.core.model.asset.AssetKind;
import io.freshet.core.model.asset.Follows;
import io.freshet.core.model.common.Times;
import io.freshet.core.model.common.Words;
import io.freshet.core.model.facts.Commit;
import io.freshet.core.model.facts.Description;
import io.freshet.core.model.facts.Facts;
import io.freshet.core.model.facts.Health;
import io.freshet.core.model.facts.JobRun;
import io.freshet.core.model.facts.LogFacts;
import io.freshet.core.model.facts.PlatformRefreshes;
import io.freshet.core.model.facts.TableFacts;
import io.freshet.core.model.verdict.Status;
import io.freshet.core.rules.lineage.Lineage;
import io.freshet.core.rules.lineage.Node;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Works out each asset's status, sources first. */
final class StalenessRules {
  private static final NavigableSet<String> NONE = Collections.emptyNavigableSet();

  private static final Duration SCHEDULE_GRACE = Duration.ofMinutes(15);

  private final Facts facts;
  private final Lineage lineage;
  private final Instant now;
  private final Map<String, Verdict> verdicts = new HashMap<>();

  private StalenessRules(Facts facts, Lineage lineage, Instant now) {
    this.facts = facts;
    this.lineage = lineage;
    this.now = now;
  }

  static Map<String, Verdict> all(Facts facts, Lineage lineage, Instant now) {
    StalenessRules judge = new StalenessRules(facts, lineage, now);
    lineage.inOrder().forEach(node -> judge.verdicts.put(node.id(), judge.judge(node)));
    return judge.verdicts;
  }

  private Verdict judge(Node node) {
    TableFacts table = facts.tables().get(node.id());
    Trust trust =
        table == null ? Trust.NO_LOG : Trust.of(table, facts.scanStatusOf(table.lake()), now);
    String problem = ownProblem(node, trust);
    if (problem != null || table == null || table.log() == null) {
      return new Verdict(
          node,
          Status.UNKNOWN,
          requireNonNull(problem),
          NONE,
          new TreeSet<>(Set.of(node.id())),
          null,
          List.of(),
          null,
          trust);
    }
    if (!node.isView()) {
      return new Verdict(
          node,
          Status.FRESH,
          describeTable(node, table.log()),
          NONE,
          NONE,
          null,
          List.of(),
          null,
          trust);
    }
    if (node.follows() != Follows.REFRESH) {
      String ifFresh =
          node.follows() == Follows.INGESTION
              ? describeTable(node, table.log())
              : "A query of it sees its sources as they are.";
      return judgeView(node, List.of(), null, null, ifFresh, trust);
    }
    RefreshEvidence refreshes = new RefreshEvidence(table.log(), facts.runsOf(node.id()));
    List<Edge> edges = new ArrayList<>();
    for (String source : node.sources()) {
      lineage
          .holders(source)
          .forEach(holder -> edges.add(Edge.of(source, lineage.node(holder), refreshes, facts)));
    }
    RefreshEvidence.Refresh last = refreshes.last();
    String ifFresh =
        last == null
            ? "No source has changed."
            : "No source has changed since its refresh at "
                + Times.spoken(last.endedAt(), now)
                + ".";
    return judgeView(
        node,
        edges,
        last,
        refreshes.emptiedBy().map(commit -> emptied(node, commit)).orElse(null),
        ifFresh,
        trust.warning(refreshWarnings(node.id(), table, last, edges)));
  }

  private static Health.Trouble emptied(Node view, Commit commit) {
    return new Health.Trouble(
        commit.time(),
        AssetIds.name(view.id())
            + " was emptied ("
            + commit.operation()
            + ", version "
            + commit.version()
            + ")",
        "Refresh this view in full.");
  }

  private List<String> refreshWarnings(
      String id, TableFacts view, RefreshEvidence.@Nullable Refresh last, List<Edge> edges) {
    List<String> warnings = new ArrayList<>();

    List<JobRun> sure = facts.jobsOf(id);
    List<JobRun> doubtful = facts.doubtfulJobsOf(id);
    Stream.concat(sure.stream(), doubtful.stream())
        .max(Comparator.comparing(JobRun::time))
        .filter(
            job ->
                job.outcome() != JobRun.State.COMPLETED
                    && (last == null || job.time().isAfter(last.endedAt())))
        .ifPresent(job -> warnings.add("Its last refresh job " + job.setback()));
    uncountedJob(doubtful, edges).ifPresent(warnings::add);
    if (facts.fabricInfoOf(view.lake()).scopes().problem() != null
        && sure.stream().anyMatch(JobRun::scheduled)) {
      warnings.add(
          "Fabric's schedules cannot be read, so a scheduled refresh of other views may count for"
              + " it. See freshet doctor.");
    }
    failedRun(id, last).ifPresent(warnings::add);
    if (facts.fabricInfoOf(view.lake()).problem() != null && facts.config().refreshJobsCover(id)) {
      warnings.add(
          "Fabric's refresh jobs cannot be read, so a refresh that wrote nothing may be missed.");
    }
    PlatformRefreshes upkeep =
        view.description().map(Description::upkeep).orElse(PlatformRefreshes.NONE);
    Instant checkedAt = facts.scanStatusOf(view.lake()).checkedAt();
    if (upkeep.nextDue() != null
        && checkedAt != null
        && checkedAt.isAfter(upkeep.nextDue().plus(SCHEDULE_GRACE))) {
      warnings.add(
          "Its scheduled refresh is overdue: one was due at "
              + Times.spoken(upkeep.nextDue(), now)
              + " ("
              + upkeep.schedule()
              + "). Check its schedule.");
    }
    return warnings;
  }

  /** Says why a job that would have brought a view up to date does not count. */
  private Optional<String> uncountedJob(List<JobRun> doubtful, List<Edge> edges) {
    return doubtful.stream()
        .filter(job -> job.completed().isPresent())
        .findFirst()
        .filter(
            job ->
                edges.stream()
                    .flatMap(edge -> Stream.ofNullable(edge.unconsumed()))
                    .anyMatch(change -> !change.time().isAfter(job.time())))
        .map(
            job ->
                "The refresh job that began at "
                    + Times.spoken(job.time(), now)
                    + " does not count for it, because "
                    + (job.scheduled()
                        ? "it may be from a schedule, now on or off, that leaves this view out"
                        : "a run by hand or through the API may have been for other views")
                    + ". If the job did refresh it, run the lineage notebook, which reports that.");
  }

  /** What to say of a run that was reported as failed, unless a refresh has ended since. */
  private Optional<String> failedRun(String id, RefreshEvidence.@Nullable Refresh last) {
    return facts
        .failedRunOf(id)
        .filter(run -> last == null || !last.endedAt().isAfter(run.endedAt()))
        .map(
            run ->
                "Its last refresh was reported as failed at "
                    + Times.spoken(run.endedAt(), now)
                    + ".");
  }

  private @Nullable String ownProblem(Node node, Trust trust) {
    List<String> cycle = lineage.cycleOf(node.id());
    if (trust.problem() != null || cycle.isEmpty()) {
      return trust.problem() != null ? trust.problem() : node.problem();
    }
    List<String> named = cycle.subList(0, Math.min(cycle.size(), 50));
    String rest =
        named.size() < cycle.size() ? " and " + (cycle.size() - named.size()) + " more" : "";
    return "Its lineage is a cycle of "
        + String.join(", ", named)
        + rest
        + ": correct their sources under views in the config.";
  }

  private String describeTable(Node node, LogFacts log) {
    if (node.kind() == AssetKind.JOB) {
      return log.lastDataChange()
          .map(run -> "It last succeeded at " + Times.spoken(run.time(), now) + ".")
          .orElse("No run of it is known to have succeeded.");
    }
    Optional<Instant> bound = log.hiddenUntil(Commit::isData);
    if (bound.isPresent()) {
      return "Its data last changed no later than " + Times.spoken(bound.get(), now) + ".";
    }
    return log.lastDataChange()
        .map(commit -> "Its data last changed at " + Times.spoken(commit.time(), now) + ".")
        .orElse("No data has been written to it.");
  }

  private Verdict judgeView(
      Node node,
      List<Edge> edges,
      RefreshEvidence.@Nullable Refresh last,
      Health.@Nullable Trouble emptied,
      String ifFresh,
      Trust trust) {
    List<Change> changes = new ArrayList<>();
    List<String> staleSources = new ArrayList<>();
    NavigableSet<String> rootCauses = new TreeSet<>();
    NavigableSet<String> blockedBy = new TreeSet<>();
    Health.Trouble fault = facts.faultsOf(node.id()).stream().findFirst().orElse(emptied);
    if (fault != null) {
      changes.add(new Change(node.id(), fault.since(), null, fault));
      rootCauses.add(node.id());
    }
    for (Edge edge : edges) {
      if (edge.unconsumed() != null) {
        changes.add(edge.unconsumed());
        rootCauses.add(edge.holder());
      }
    }
    for (String id : node.sources()) {
      Verdict source = verdict(id);
      blockedBy.addAll(source.blockedBy());
      if (source.oldestChange() != null) {
        changes.add(source.oldestChange());
        rootCauses.addAll(source.rootCauses());
        staleSources.add(AssetIds.name(id));
      }
    }
    if (!changes.isEmpty()) {
      Change oldest = Collections.min(changes, Comparator.comparing(Change::time));
      String reason =
          fault != null
              ? fault.sentences(now)
              : describeStale(oldest, staleSources, rootCauses.size() - 1);
      return new Verdict(
          node,
          Status.STALE,
          reason + failedRun(node.id(), last).map(text -> " " + text).orElse(""),
          rootCauses,
          blockedBy,
          oldest,
          edges,
          last,
          trust);
    }
    Optional<String> doubt = edges.stream().map(Edge::doubt).filter(Objects::nonNull).findFirst();
    if (doubt.isPresent()) {
      blockedBy.add(node.id());
    }
    if (!blockedBy.isEmpty()) {
      String reason =
          doubt
              .map(text -> text + ": refresh it to be sure.")
              .orElseGet(() -> describeBlocked(blockedBy));
      return new Verdict(node, Status.UNKNOWN, reason, NONE, blockedBy, null, edges, last, trust);
    }
    return new Verdict(node, Status.FRESH, ifFresh, NONE, NONE, null, edges, last, trust);
  }

  private String describeStale(Change oldest, List<String> staleSources, int otherCauses) {
    String change = oldest.spoken(now);
    String others =
        otherCauses == 0 ? "" : ", and " + Words.count(otherCauses, "more source") + " after it";
    if (staleSources.isEmpty()) {
      return change + others + ": refresh this view.";
    }
    return Words.list(staleSources)
        + (staleSources.size() == 1 ? " is" : " are")
        + " stale: "
        + change
        + others
        + ".";
  }

  private String describeBlocked(NavigableSet<String> blockedBy) {
    String lead =
        "It depends on "
            + Words.list(blockedBy)
            + ", which "
            + (blockedBy.size() == 1 ? "is" : "are")
            + " unknown";
    return blockedBy.size() == 1 ? lead + ". " + verdict(blockedBy.first()).reason() : lead + ".";
  }

  private Verdict verdict(String id) {
    return requireNonNull(verdicts.get(id), id);
  }
}
