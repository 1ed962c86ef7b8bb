package io.freshet.core.rules.gate;

import io.freshet.core.model.asset.AssetKind;
import io.freshet.core.model.calendar.Window;
import io.freshet.core.model.common.Times;
import io.freshet.core.model.config.GateConfig;
import io.freshet.core.model.config.LoadConfig;
import io.freshet.core.model.config.PerSource;
import io.freshet.core.model.facts.Commit;
import io.freshet.core.model.facts.CommitSlice;
import io.freshet.core.model.facts.LogFacts;
import io.freshet.core.model.verdict.Status;
import io.freshet.core.rules.landing.DayPartition;
import io.freshet.core.rules.landing.Landing;
import io.freshet.core.rules.landing.LandingRule;
import io.freshet.core.rules.staleness.Assessment;
import io.freshet.core.rules.staleness.RefreshEvidence;
import io.freshet.core.rules.staleness.Verdict;
import java.time.Instant;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Gathers what a gate's sources did in one window, for {@link GateDecision}. */
public final class GateEvidence {
  private final GateConfig gate;
  private final Window window;
  private final Assessment assessment;
  private final SourceCommits history;
  private final Map<String, CommitSlice> slices = new HashMap<>();

  private final Map<String, Optional<RefreshEvidence>> refreshes = new HashMap<>();

  public GateEvidence(
      GateConfig gate, Window window, Assessment assessment, SourceCommits history) {
    this.gate = gate;
    this.window = window;
    this.assessment = assessment;
    this.history = history;
  }

  /**
   * Each source, and whatever else holds the gate.
   *
   * @param until commits and reports after this have not happened
   */
  public List<SourceDay> sources(GateSources resolved, Instant until) {
    Map<String, SourceDay> sources = new LinkedHashMap<>();
    ViewSourceRules views = viewSources(resolved, until);
    resolved.ids().forEach(id -> sources.put(id, views.afterItsTables(source(id, until))));
    resolved.unresolved().forEach((id, problem) -> sources.put(id, SourceDay.unknown(id, problem)));
    holdIfRowsAreMissing(resolved, sources);
    holdIfNoneIsPartitioned(sources);
    return List.copyOf(sources.values());
  }

  /** A table's log, with all the commits of the window. */
  Optional<LogFacts> logOf(String id) {
    return assessment.log(id).map(log -> log.including(slice(id).commits()));
  }

  Optional<RefreshEvidence> refreshesOf(String view) {
    return refreshes.computeIfAbsent(
        view, id -> logOf(id).map(log -> new RefreshEvidence(log, assessment.facts().runsOf(id))));
  }

  /**
   * The first loads of the tables under those sources that are views. Each can shut a gate that had
   * been open.
   */
  public List<Instant> loadsUnderViews(GateSources resolved, Instant until) {
    return viewSources(resolved, until).loadTimes();
  }

  private ViewSourceRules viewSources(GateSources resolved, Instant until) {
    return new ViewSourceRules(
        resolved.ids(),
        assessment,
        this::refreshesOf,
        table -> landing(table, LandingRule.anyLoad(window), until),
        until);
  }

  private CommitSlice slice(String id) {
    return slices.computeIfAbsent(id, key -> history.of(assessment.table(id).orElseThrow()));
  }

  private SourceDay source(String id, Instant until) {
    Verdict verdict = assessment.verdict(id);
    LogFacts log = assessment.log(id).orElse(null);
    if (log == null || verdict.status() == Status.UNKNOWN) {
      return SourceDay.unknown(id, verdict.reason());
    }
    if (!verdict.blockedBy().isEmpty()) {
      String blocker = verdict.blockedBy().first();
      return SourceDay.unknown(
          id,
          "It depends on "
              + blocker
              + ", which is unknown. "
              + assessment.verdict(blocker).reason());
    }
    boolean isJob = verdict.node().kind() == AssetKind.JOB;
    LoadConfig loads = isJob ? LoadConfig.DEFAULT : gate.loads();
    LoadConfig.Partition wanted = loads.partition().of(id).orElse(null);
    DayPartition partition =
        wanted == null
            ? null
            : log.partitionColumn(wanted.column())
                .map(
                    column ->
                        new DayPartition(
                            column,
                            window.date().plusDays(wanted.offsetDays()),
                            gate.calendar().zone()))
                .orElse(null);
    if (wanted != null && wanted.required() && partition == null) {
      return SourceDay.unknown(
          id, "It is not partitioned by " + wanted.column() + ". Correct the gate's partition.");
    }
    LandingRule rule =
        new LandingRule(
            window,
            loads.minRows().of(id).orElse(0L),
            loads.acceptDeletes(),
            loads.acceptEmptyWrites(),
            partition);
    Landing landing = landing(id, rule, until);
    Instant failedAt = failedLoadOf(id, landing, until);
    String awaited =
        (failedAt == null
                ? ""
                : "Its load was reported as failed at "
                    + Times.spoken(failedAt, assessment.asOf())
                    + ". ")
            + SourceWording.of(landing, rule, wanted, isJob, log, assessment.asOf());
    return new SourceDay(
        id,
        log.identity().tableId(),
        null,
        landing,
        awaited,
        failedAt != null || landing.takenBy() != null,
        slice(id).complete());
  }

  private Landing landing(String id, LandingRule rule, Instant until) {
    List<Commit> commits = LandingRule.upTo(slice(id).commits(), until);
    return rule.apply(
        commits,
        history.files(assessment.table(id).orElseThrow(), rule.needingFiles(commits)),
        assessment.facts().emptyLoads().getOrDefault(id, List.of()),
        until);
  }

  /** A failure is the reason until a load comes after it. */
  private @Nullable Instant failedLoadOf(String id, Landing landing, Instant until) {
    return assessment
        .facts()
        .failedLoadOf(id)
        .filter(time -> window.holds(time) && !time.isAfter(until))
        .filter(time -> landing.loads().stream().noneMatch(load -> load.time().isAfter(time)))
        .orElse(null);
  }

  /**
   * Rows that a policy failed to deliver in this window, anywhere upstream, are not in the day's
   * load.
   */
  private void holdIfRowsAreMissing(GateSources resolved, Map<String, SourceDay> sources) {
    if (assessment.config().platforms().isEmpty()) {
      return;
    }
    for (String id : resolved.watched(assessment.lineage())) {
      assessment.facts().faultsOf(id).stream()
          .filter(
              trouble ->
                  window.holds(trouble.since())
                      || trouble.equals(
                          assessment.facts().described(id).orElseThrow().health().halted()))
          .findFirst()
          .ifPresent(
              trouble ->
                  sources.put(id, SourceDay.unknown(id, trouble.sentences(assessment.asOf()))));
    }
  }

  /** A column that no source has is a typing mistake, and would let every backfill through. */
  private void holdIfNoneIsPartitioned(Map<String, SourceDay> sources) {
    PerSource<LoadConfig.Partition> wanted = gate.loads().partition();
    boolean some =
        sources.values().stream()
            .anyMatch(
                source ->
                    source.problem() != null
                        || wanted
                            .of(source.id())
                            .flatMap(
                                partition ->
                                    assessment
                                        .log(source.id())
                                        .flatMap(log -> log.partitionColumn(partition.column())))
                            .isPresent());
    if (!some) {
      sources.replaceAll(
          (id, source) ->
              wanted
                  .of(id)
                  .map(
                      partition ->
                          SourceDay.unknown(
                              id,
                              "No source is partitioned by "
                                  + partition.column()
                                  + ". Correct the gate's partition."))
                  .orElse(source));
    }
  }
}
