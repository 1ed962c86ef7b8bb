package io.freshet.core.rules.gate;

import io.freshet.core.model.asset.AssetKind;
import io.freshet.core.model.calendar.Window;
import io.freshet.core.model.config.FileConfig;
import io.freshet.core.model.config.GateConfig;
import io.freshet.core.model.config.LoadConfig;
import io.freshet.core.model.facts.Commit;
import io.freshet.core.model.facts.CommitSlice;
import io.freshet.core.model.facts.DayPartition;
import io.freshet.core.model.facts.Health;
import io.freshet.core.model.facts.LogFacts;
import io.freshet.core.model.verdict.Status;
import io.freshet.core.rules.landing.Landing;
import io.freshet.core.rules.landing.LandingRule;
import io.freshet.core.rules.staleness.Assessment;
import io.freshet.core.rules.staleness.RefreshEvidence;
import io.freshet.core.rules.staleness.Verdict;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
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
  private final Set<String> warnings = new LinkedHashSet<>();
  private final Map<String, Window> windows = new HashMap<>();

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
            .filter(table -> table.failure() == null && gate.waits().due().of(table.id()).isEmpty())
            .toList(),
        window);
    ViewSourceRules views = viewSources(resolved, until);
    PartitionRules partitions =
        new PartitionRules(gate, window.date(), resolved, assessment, reader);
    resolved
        .ids()
        .forEach(
            id ->
                sources.put(
                    id, ifRecent(views.afterItsTables(source(id, partitions, until)), until)));
    resolved.unresolved().forEach((id, problem) -> sources.put(id, SourceDay.unknown(id, problem)));
    beingRead.forEach(id -> sources.put(id, SourceDay.unknown(id, SourceWording.BEING_READ)));
    holdIfRowsAreMissing(resolved, sources);

    return List.copyOf(sources.values());
  }

  /** Whether some of what was asked for is still to be read from a log. */
  boolean isBeingRead() {
    return !beingRead.isEmpty()
        || slices.values().stream()
            .anyMatch(slice -> slice.extent() == CommitSlice.Extent.BEING_READ);
  }

  /** What the gate's owner should know of how its sources were judged. */
  Collection<String> warnings() {
    return warnings;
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
    return slices.computeIfAbsent(
        id, key -> reader.of(assessment.table(id).orElseThrow(), windowOf(id)));
  }

  private Window windowOf(String id) {
    return windows.computeIfAbsent(
        id,
        key ->
            DueDates.isDue(gate, id, window.date()) ? DueDates.windowOf(gate, id, window) : window);
  }

  private SourceDay source(String id, PartitionRules partitions, Instant until) {
    Verdict verdict = assessment.verdict(id);
    LogFacts log = assessment.log(id).orElse(null);
    if (log == null || verdict.status() == Status.UNKNOWN) {
      return SourceDay.unknown(id, verdict.reason());
    }
    if (!verdict.blockedBy().isEmpty()) {
      Verdict blocker = assessment.verdict(verdict.blockedBy().first());
      return SourceDay.unknown(id, SourceWording.dependsOn(blocker));
    }
    if (!DueDates.isDue(gate, id, window.date())) {
      return SourceDay.notDue(id, SourceWording.notDue(gate.waits().due().of(id).orElseThrow()));
    }
    FileConfig file = assessment.config().file(id).orElse(null);
    if (file != null) {
      boolean forOnePeriod = FileEvidence.isForOnePeriod(gate, file, assessment.config());
      if (!gate.isDaily() && file.isDated() && !forOnePeriod) {
        warnings.add(GateWording.oneFileForAllPeriods(gate.name(), id));
      }
      return FileEvidence.of(
          gate,
          file,
          forOnePeriod,
          reader.files(file, windowOf(id), assessment.facts()),
          windowOf(id),
          until);
    }
    if (slice(id).extent() == CommitSlice.Extent.TOO_FAR_BACK) {
      return SourceDay.unknown(id, SourceWording.TOO_FAR_BACK);
    }
    boolean isJob = verdict.node().kind() == AssetKind.JOB;
    PartitionRules.Choice choice = isJob ? PartitionRules.Choice.ALL_ROWS : partitions.of(id);
    if (partitions.passesOver(id)) {
      warnings.add(GateWording.partitionPassesOver(gate.name(), id));
    }
    if (SourceWording.BEING_READ.equals(choice.problem())) {
      beingRead.add(id);
    }
    return choice.problem() != null
        ? SourceDay.unknown(id, choice.problem())
        : table(id, log, isJob, choice.partition(), until);
  }

  private SourceDay table(
      String id, LogFacts log, boolean isJob, @Nullable DayPartition partition, Instant until) {
    LoadConfig loads = isJob ? LoadConfig.DEFAULT : gate.loads();
    LoadConfig.Partition wanted = loads.partition().of(id).orElse(null);
    LoadConfig.MinRows least = loads.minRows().of(id).orElse(new LoadConfig.MinRows(0, false));
    Long usual = least.isPercentage() ? usualRows(id, wanted, partition) : null;
    long minRows =
        !least.isPercentage()
            ? least.number()
            : usual == null ? 0 : (usual * least.number() + 99) / 100;
    LandingRule rule =
        new LandingRule(
            windowOf(id), minRows, loads.acceptDeletes(), loads.acceptEmptyWrites(), partition);
    Landing landing = landing(id, rule, until);
    GateWarnings.ofLanding(gate, id, rule, landing, assessment.asOf()).forEach(warnings::add);
    Instant failedAt = failedLoadOf(id, landing, until);
    Instant now = assessment.asOf();
    String why =
        (failedAt == null ? "" : SourceWording.loadFailed(failedAt, now))
            + SourceWording.notLanded(landing, rule, wanted, isJob, log, now)
            + (usual == null || landing.loads().isEmpty()
                ? ""
                : SourceWording.shareOfUsual(least.number(), usual))
            + (landing.loads().isEmpty()
                    && window.start().isAfter(gate.periods().window(window.period()).start())
                ? SourceWording.CUT_SHORT
                : "")
            + (slice(id).complete() || log.kind() != LogFacts.Kind.DELTA_LOG
                ? ""
                : SourceWording.START_IS_GONE);
    boolean wentWrong = failedAt != null || landing.takenBy() != null;
    return new SourceDay(
        id,
        new SourceDay.Table(log.identity().tableId()),
        null,
        landing,
        why,
        wentWrong,
        slice(id).complete());
  }

  /** Null if there is too little history to tell, or it is still being read. */
  private @Nullable Long usualRows(
      String id, LoadConfig.@Nullable Partition wanted, @Nullable DayPartition partition) {
    UsualLoad question =
        UsualLoad.of(
            gate,
            id,
            window,
            date ->
                wanted == null || partition == null
                    ? null
                    : partition.on(wanted.dateFor(date, gate.calendar())));
    UsualLoad.Answer usual =
        reader.usualLoad(assessment.table(id).orElseThrow(), question).orElse(null);
    if (usual == null) {
      beingRead.add(id);
    } else if (usual.rows() == null) {
      warnings.add(GateWording.noUsualLoad(gate.name(), id));
    }
    return usual == null ? null : usual.rows();
  }

  private SourceDay ifRecent(SourceDay source, Instant until) {
    Duration limit = gate.waits().freshWithin().of(source.id()).orElse(null);
    if (limit == null || source.problem() != null || !source.isDue()) {
      return source;
    }
    Stream<Instant> emptyLoads =
        Stream.concat(
            assessment.facts().emptyLoads().getOrDefault(source.id(), List.of()).stream(),
            slice(source.id()).commits().stream()
                .filter(commit -> gate.loads().acceptEmptyWrites() && commit.isEmptyLoad())
                .map(Commit::time));
    Instant now = assessment.asOf();
    return Recency.apply(
        source,
        limit,
        emptyLoads.filter(time -> window.holds(time) && !time.isAfter(until)),
        Collections.min(List.of(until, now)),
        now);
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
        .filter(
            time -> windowOf(id).holds(time) && !time.isAfter(until) && !landing.hasLoadAfter(time))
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
}
