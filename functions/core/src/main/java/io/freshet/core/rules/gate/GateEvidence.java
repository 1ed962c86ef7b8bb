package io.freshet.core.rules.gate;

import io.freshet.core.model.calendar.Window;
import io.freshet.core.model.config.FileConfig;
import io.freshet.core.model.config.GateConfig;
import io.freshet.core.model.facts.Health;
import io.freshet.core.model.facts.LogFacts;
import io.freshet.core.model.verdict.Status;
import io.freshet.core.rules.landing.LandingRule;
import io.freshet.core.rules.staleness.Assessment;
import io.freshet.core.rules.staleness.RefreshEvidence;
import io.freshet.core.rules.staleness.Verdict;
import java.time.Instant;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Gathers what a gate's sources did in one window, for {@link GateDecision}. */
public final class GateEvidence {
  private final GateConfig gate;
  private final Window window;
  private final Assessment assessment;
  private final SourceCommits reader;
  private final TableEvidence tables;
  private final Map<String, Optional<RefreshEvidence>> refreshes = new HashMap<>();

  private final Set<String> warnings = new LinkedHashSet<>();

  public GateEvidence(GateConfig gate, Window window, Assessment assessment, SourceCommits reader) {
    this.gate = gate;
    this.window = window;
    this.assessment = assessment;
    this.reader = reader;
    tables = new TableEvidence(gate, window, assessment, reader, warnings::add);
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
                    id,
                    tables.ifRecent(views.afterItsTables(source(id, partitions, until)), until)));
    resolved.unresolved().forEach((id, problem) -> sources.put(id, SourceDay.unknown(id, problem)));
    tables
        .beingRead()
        .forEach(id -> sources.put(id, SourceDay.unknown(id, SourceWording.BEING_READ)));
    holdIfRowsAreMissing(resolved, sources);

    return List.copyOf(sources.values());
  }

  /** Whether some of what was asked for is still to be read from a log. */
  boolean isBeingRead() {
    return tables.isBeingRead();
  }

  /** What the gate's owner should know of how its sources were judged. */
  Collection<String> warnings() {
    return warnings;
  }

  /** A table's log, with all the commits of the window. */
  Optional<LogFacts> logOf(String id) {
    return assessment.log(id).map(log -> log.including(tables.slice(id).commits()));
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
        table -> tables.landing(table, LandingRule.anyLoad(window), until),
        until);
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
    return assessment
        .config()
        .file(id)
        .map(file -> file(file, until))
        .orElseGet(() -> tables.source(id, log, partitions, until));
  }

  private SourceDay file(FileConfig file, Instant until) {
    boolean forOnePeriod = FileEvidence.isForOnePeriod(gate, file, assessment.config());
    if (!gate.isDaily() && file.isDated() && !forOnePeriod) {
      warnings.add(GateWording.oneFileForAllPeriods(gate.name(), file.id()));
    }
    Window own = DueDates.windowOf(gate, file.id(), window);
    return FileEvidence.of(
        gate, file, forOnePeriod, reader.files(file, own, assessment.facts()), own, until);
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
