package io.freshet.core.rules.gate;

import io.freshet.core.model.asset.AssetKind;
import io.freshet.core.model.calendar.Window;
import io.freshet.core.model.config.GateConfig;
import io.freshet.core.model.config.LoadConfig;
import io.freshet.core.model.facts.CommitSlice;
import io.freshet.core.model.facts.Health;
import io.freshet.core.model.facts.LogFacts;
import io.freshet.core.model.verdict.Status;
import io.freshet.core.rules.landing.DayPartition;
import io.freshet.core.rules.landing.Landing;
import io.freshet.core.rules.landing.LandingRule;
import io.freshet.core.rules.staleness.Assessment;
import io.freshet.core.rules.staleness.RefreshEvidence;
import io.freshet.core.rules.staleness.Verdict;
import java.time.Instant;
import java.time.LocalDate;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Gathers what a gate's sources did in one window, for {@link GateDecision}. */
public final class GateEvidence {
  private final GateConfig gate;
  private final Window window;
  private final Assessment assessment;
  private final SourceCommits reader;
  private final Map<String, CommitSlice> slices = new HashMap<>();
  private final Map<String, Optional<RefreshEvidence>> refreshes = new HashMap<>();

  private final Set<String> beingRead = new TreeSet<>();

  public GateEvidence(GateConfig gate, Window window, Assessment assessment, SourceCommits reader) {
    this.gate = gate;
    this.window = window;
    this.assessment = assessment;
    this.reader = reader;
  }

  /**
   * Lists each source, and adds as an unknown source any other asset that holds the gate.
   *
   * @param until commits and reports after this instant are ignored
   */
  public List<SourceDay> sources(GateSources resolved, Instant until) {
    Map<String, SourceDay> sources = new LinkedHashMap<>();
    reader.prepare(
        resolved.ids().stream()
            .flatMap(id -> assessment.table(id).stream())
            .filter(table -> table.failure() == null)
            .toList());
    ViewSourceRules views = viewSources(resolved, until);
    resolved.ids().forEach(id -> sources.put(id, views.afterItsTables(source(id, until))));
    resolved.unresolved().forEach((id, problem) -> sources.put(id, SourceDay.unknown(id, problem)));
    beingRead.forEach(id -> sources.put(id, SourceDay.unknown(id, SourceWording.BEING_READ)));
    holdIfRowsAreMissing(resolved, sources);
    holdIfNoneIsPartitioned(sources);
    return List.copyOf(sources.values());
  }

  /** Whether some of what was asked for is still to be read from a log. */
  boolean isBeingRead() {
    return !beingRead.isEmpty()
        || slices.values().stream()
            .anyMatch(slice -> slice.extent() == CommitSlice.Extent.BEING_READ);
  }

  /** A table's log, with all the commits of the window. */
  Optional<LogFacts> logOf(String id) {
    return assessment.log(id).map(log -> log.including(slice(id).commits()));
  }

  Optional<RefreshEvidence> refreshesOf(String view) {
    return refreshes.computeIfAbsent(
        view,
        id ->
            logOf(id)
                .map(
                    log -> new RefreshEvidence(id, log, assessment.facts(), assessment.lineage())));
  }

  /**
   * When a table under a source that is a view first landed, or lost its load. Each of these can
   * shut a gate whose conditions had held.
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
    return slices.computeIfAbsent(id, key -> reader.of(assessment.table(id).orElseThrow()));
  }

  private SourceDay source(String id, Instant until) {
    Verdict verdict = assessment.verdict(id);
    LogFacts log = assessment.log(id).orElse(null);
    if (log == null || verdict.status() == Status.UNKNOWN) {
      return SourceDay.unknown(id, verdict.reason());
    }
    if (!verdict.blockedBy().isEmpty()) {
      Verdict blocker = assessment.verdict(verdict.blockedBy().first());
      return SourceDay.unknown(id, SourceWording.dependsOn(blocker));
    }
    if (slice(id).extent() == CommitSlice.Extent.TOO_FAR_BACK) {
      return SourceDay.unknown(id, SourceWording.TOO_FAR_BACK);
    }
    boolean isJob = verdict.node().kind() == AssetKind.JOB;
    LoadConfig loads = isJob ? LoadConfig.DEFAULT : gate.loads();
    LoadConfig.Partition wanted = loads.partition().of(id).orElse(null);
    DayPartition partition = wanted == null ? null : dayPartition(log, wanted);
    if (wanted != null && wanted.required() && partition == null) {
      return SourceDay.unknown(id, SourceWording.notPartitioned(wanted));
    }
    long minRows = loads.minRows().of(id).orElse(0L);
    LandingRule rule =
        new LandingRule(
            window, minRows, loads.acceptDeletes(), loads.acceptEmptyWrites(), partition);
    Landing landing = landing(id, rule, until);
    Instant failedAt = failedLoadOf(id, landing, until);
    Instant now = assessment.asOf();
    String why =
        (failedAt == null ? "" : SourceWording.loadFailed(failedAt, now))
            + SourceWording.notLanded(landing, rule, wanted, isJob, log, now)
            + (slice(id).complete() || log.kind() != LogFacts.Kind.DELTA_LOG
                ? ""
                : SourceWording.START_IS_GONE);
    boolean wentWrong = failedAt != null || landing.takenBy() != null;
    return new SourceDay(
        id, log.identity().tableId(), null, landing, why, wentWrong, slice(id).complete());
  }

  /** The partition whose rows count, or null if the table lacks the column. */
  private @Nullable DayPartition dayPartition(LogFacts log, LoadConfig.Partition wanted) {
    LocalDate date = window.date().plusDays(wanted.offsetDays());
    return log.partitionColumn(wanted.column())
        .map(column -> new DayPartition(column, date, gate.calendar().zone()))
        .orElse(null);
  }

  private Landing landing(String id, LandingRule rule, Instant until) {
    Optional<Landing> landing =
        slice(id).extent() == CommitSlice.Extent.BEING_READ
            ? Optional.empty()
            : reader.landing(
                assessment.table(id).orElseThrow(),
                rule,
                slice(id).upTo(until),
                assessment.facts().emptyLoads().getOrDefault(id, List.of()),
                until);
    if (landing.isEmpty()) {
      beingRead.add(id);
    }
    return landing.orElse(Landing.NONE);
  }

  /** When a load was reported as failed in the window, unless another load came after it. */
  private @Nullable Instant failedLoadOf(String id, Landing landing, Instant until) {
    return assessment
        .facts()
        .failedLoadOf(id)
        .filter(time -> window.holds(time) && !time.isAfter(until) && !landing.hasLoadAfter(time))
        .orElse(null);
  }

  /** An update policy that failed in this window, anywhere upstream, left the day incomplete. */
  private void holdIfRowsAreMissing(GateSources resolved, Map<String, SourceDay> sources) {
    if (assessment.config().platforms().isEmpty()) {
      return;
    }
    for (String id : resolved.watched(assessment.lineage())) {
      Optional<Health.Trouble> halted =
          assessment.facts().described(id).map(asset -> asset.health().halted());
      assessment.facts().faultsOf(id).stream()
          .filter(fault -> window.holds(fault.since()) || halted.equals(Optional.of(fault)))
          .findFirst()
          .map(fault -> SourceDay.unknown(id, fault.sentences(assessment.asOf())))
          .ifPresent(held -> sources.put(id, held));
    }
  }

  /** A column that no source has is a typing mistake, and would let every backfill through. */
  private void holdIfNoneIsPartitioned(Map<String, SourceDay> sources) {
    if (sources.values().stream().anyMatch(this::mayBePartitioned)) {
      return;
    }
    for (String id : List.copyOf(sources.keySet())) {
      Optional<String> why = gate.loads().partition().of(id).map(SourceWording::nonePartitioned);
      why.ifPresent(problem -> sources.put(id, SourceDay.unknown(id, problem)));
    }
  }

  private boolean mayBePartitioned(SourceDay source) {
    LoadConfig.Partition wanted = gate.loads().partition().of(source.id()).orElse(null);
    return source.problem() != null
        || (wanted != null
            && assessment
                .log(source.id())
                .flatMap(log -> log.partitionColumn(wanted.column()))
                .isPresent());
  }
}
