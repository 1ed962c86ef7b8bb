package io.freshet.core.rules.alert;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.freshet.core.model.alert.Problem;
import io.freshet.core.model.alert.Problem.Kind;
import io.freshet.core.model.asset.AssetIds;
import io.freshet.core.model.calendar.DailyHours;
import io.freshet.core.model.config.Config;
import io.freshet.core.model.config.DataSystem;
import io.freshet.core.model.config.FileConfig;
import io.freshet.core.model.config.Rule;
import io.freshet.core.model.facts.ScanStatus;
import io.freshet.core.model.facts.TableFacts;
import io.freshet.core.model.verdict.Status;
import io.freshet.core.model.verdict.Timeliness;
import io.freshet.core.rules.alert.Causes.Cause;
import io.freshet.core.rules.gate.GateDecision;
import io.freshet.core.rules.gate.GateStatus;
import io.freshet.core.rules.gate.SourceDay;
import io.freshet.core.rules.gate.UndoneLoad;
import io.freshet.core.rules.lineage.Lineage;
import io.freshet.core.rules.staleness.Arrivals;
import io.freshet.core.rules.staleness.Assessment;
import io.freshet.core.rules.staleness.Verdict;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Traces everything that is late or unknown to its root causes. */
public final class IncidentRules {
  private final Assessment assessment;
  private final List<GateStatus> gates;
  private final Causes causes = new Causes();
  private final UpstreamIndex upstream;
  private final Arrivals arrivals;
  private final GateChains chains;
  private final Map<String, List<GateStatus>> gatesByView = new HashMap<>();
  private final Map<String, Problem> problems;

  /** Takes each gate's status in its live periods, oldest first. */
  public IncidentRules(Assessment assessment, List<GateStatus> statuses) {
    this.assessment = assessment;
    upstream = new UpstreamIndex(assessment, causes);
    arrivals = new Arrivals(assessment.facts(), assessment.lineage());
    chains = new GateChains(assessment, causes, this::awaitedCauses);
    gates = statuses.stream().filter(status -> !status.gate().shadow()).toList();
    // The order matters: each step blames the causes found so far before it adds one of its own.
    assessment.config().systems().stream()
        .filter(this::isUnreadable)
        .forEach(lake -> lakeCause(lake.name()));
    FaultRules faults = new FaultRules(assessment, causes);
    assessment.facts().tables().forEach(faults::check);
    gates.forEach(faults::check);
    gates.forEach(this::traceUndoneLoads);
    List<Verdict> inOrder =
        assessment.lineage().inOrder().stream().map(node -> assessment.verdict(node.id())).toList();
    inOrder.stream()
        .filter(verdict -> !verdict.node().isView() && verdict.isSurelyLate())
        .forEach(table -> assetCause(table.id(), requireNonNull(table.timing().reason())));
    inOrder.stream()
        .filter(verdict -> verdict.timing().timeliness() == Timeliness.UNKNOWN)
        .forEach(verdict -> verdict.blockedBy().forEach(id -> assetCause(id, "")));
    gates.forEach(this::traceSignals);
    for (GateStatus status : gates) {
      traceLateGate(status);
      indexViewsOf(status);
    }
    inOrder.stream()
        .filter(verdict -> verdict.node().isView() && verdict.isSurelyLate())
        .forEach(this::traceView);
    for (GateStatus status : gates.stream().filter(GateStatus::isCurrent).toList()) {
      status.missing().stream()
          .flatMap(id -> causes.find(Kind.LATE_SOURCE, id).stream())
          .forEach(cause -> cause.block(status));
    }
    chains.spreadCauses(gates);
    problems = causes.problems();
  }

  /** The problems that there are now, by their keys. */
  public Map<String, Problem> problems() {
    return problems;
  }

  /** Whether a problem has gone, and is not merely hidden by an outage, a pause or a hold. */
  public boolean isOver(Problem problem) {
    if (problems.containsKey(problem.key())) {
      return false;
    }
    if (problem.kind() == Kind.UNREADABLE_LAKE || problem.kind() == Kind.UNREADABLE_PLATFORM) {
      String lake =
          assessment.config().system(problem.rootCause()).map(DataSystem::name).orElse(null);
      return lake == null
          || (assessment.facts().scanStatusOf(lake).problem() == null && !allTablesFail(lake));
    }
    boolean awaited =
        gates.stream()
            .filter(status -> problem.gates().contains(status.gate().name()))
            .filter(status -> status.isCurrent() && status.isLate())
            .anyMatch(status -> status.missing().contains(problem.rootCause()));
    boolean stillBehind =
        problem.kind() == Kind.NOT_REFRESHED
            && problem.views().stream()
                .map(assessment.verdicts()::get)
                .filter(Objects::nonNull)
                .anyMatch(
                    view ->
                        view.trust().unverified()
                            || (mayBeLate(view)
                                && view.rootCauses().contains(problem.rootCause())));
    Verdict root = assessment.verdicts().get(problem.rootCause());
    if (problem.kind() == Kind.LOAD_UNDONE && root != null && root.status() == Status.UNKNOWN) {
      return false;
    }
    return !awaited && !stillBehind && (root == null || !root.trust().unverified());
  }

  /** A view whose lag cannot be told for now has not recovered. */
  private static boolean mayBeLate(Verdict view) {
    return view.isSurelyLate() || view.timing().timeliness() == Timeliness.UNKNOWN;
  }

  private boolean isUnreadable(DataSystem system) {
    ScanStatus scan = assessment.facts().scanStatusOf(system.name());
    boolean factsExpired =
        scan.checkedAt() == null
            || scan.missedPasses() >= ScanStatus.PASSES_TO_UNKNOWN
            || assessment.asOf().isAfter(scan.checkedAt().plus(scan.trustFor()));
    return (scan.problem() != null && factsExpired) || allTablesFail(system.name());
  }

  private List<Verdict> tablesOf(String lake) {
    return assessment.facts().tables().entrySet().stream()
        .filter(table -> table.getValue().lake().equals(lake))
        .map(table -> assessment.verdict(table.getKey()))
        .toList();
  }

  /** Storage can list a lake and still refuse to read every one of its tables. */
  private boolean allTablesFail(String lake) {
    List<Verdict> tables = tablesOf(lake);
    return tables.size() > 1
        && assessment.config().file(tables.get(0).id()).isEmpty()
        && tables.stream().allMatch(this::failsInStorage);
  }

  private boolean failsInStorage(Verdict table) {
    TableFacts.Failure failure = assessment.table(table.id()).map(TableFacts::failure).orElse(null);
    return table.trust().problem() != null && failure != null && failure.inStorage();
  }

  /** A lake's cause. There is none during its pause, nor until a pass has failed outside it. */
  private Optional<Cause> lakeCause(String lake) {
    ScanStatus scan = assessment.facts().scanStatusOf(lake);
    DailyHours pause = assessment.config().system(lake).map(DataSystem::pausedBetween).orElse(null);
    if (pause != null
        && (pause.hold(assessment.asOf())
            || (scan.failedAt() != null && pause.hold(scan.failedAt())))) {
      return Optional.empty();
    }
    return Optional.of(causes.find(Kind.UNREADABLE_LAKE, lake).orElseGet(() -> addLakeCause(lake)));
  }

  private Cause addLakeCause(String lake) {
    Config config = assessment.config();
    List<Verdict> tables = tablesOf(lake);
    String reason =
        Stream.concat(
                Stream.ofNullable(assessment.facts().scanStatusOf(lake).problem()),
                tables.stream().flatMap(table -> Stream.ofNullable(table.trust().problem())))
            .findFirst()
            .orElse(IncidentWording.NOT_READ_YET);
    Kind kind = config.lake(lake).isPresent() ? Kind.UNREADABLE_LAKE : Kind.UNREADABLE_PLATFORM;
    String owner = Rule.of(AssetIds.of(lake, List.of("*")), config).owner();
    Cause cause = causes.of(kind, lake, reason).ownedBy(owner);
    Set<String> ids = tables.stream().map(Verdict::id).collect(Collectors.toSet());
    assessment.verdicts().values().stream()
        .filter(view -> view.node().isView() && !Collections.disjoint(view.blockedBy(), ids))
        .forEach(view -> cause.views.add(view.id()));
    gates.stream()
        .filter(GateStatus::isCurrent)
        .filter(
            status ->
                status.missing().stream().map(AssetIds::lake).anyMatch(lake::equalsIgnoreCase))
        .forEach(cause::block);
    return cause;
  }

  /** The cause for an asset that is late, unknown or absent: itself, or else its whole lake. */
  private Optional<Cause> assetCause(String id, String lateBecause) {
    Optional<Cause> fault =
        causes.find(Kind.MISSING_ROWS, id).or(() -> causes.find(Kind.LOAD_UNDONE, id));
    if (fault.isPresent()) {
      return fault;
    }
    Verdict verdict = assessment.verdicts().get(id);
    if (verdict != null && assessment.isCatchingUp(verdict)) {
      return Optional.empty();
    }
    DataSystem system =
        assessment
            .config()
            .file(id)
            .<DataSystem>map(FileConfig::lake)
            .filter(
                lake ->
                    lake.pausedBetween() != null
                        || assessment.facts().scanStatusOf(lake.name()).problem() != null)
            .or(() -> assessment.config().system(AssetIds.lake(id)))
            .orElse(null);
    if (system != null && (verdict == null || verdict.status() == Status.UNKNOWN)) {
      boolean passesStopped =
          verdict != null
              && verdict.trust().unverified()
              && assessment.table(id).map(TableFacts::failure).isEmpty();
      if (passesStopped
          || assessment.facts().scanStatusOf(system.name()).problem() != null
          || causes.find(Kind.UNREADABLE_LAKE, system.name()).isPresent()) {
        return lakeCause(system.name());
      }
      boolean paused =
          system.pausedBetween() != null && system.pausedBetween().hold(assessment.asOf());
      if (paused && assessment.table(id).map(TableFacts::failure).isPresent()) {
        return Optional.empty();
      }
    }
    if (verdict == null) {
      String owner = Rule.of(id, assessment.config()).owner();
      return Optional.of(causes.of(Kind.UNKNOWN_ASSET, id, lateBecause).ownedBy(owner));
    }
    Optional<Cause> known = causes.find(Kind.LATE_SOURCE, id);
    if (known.isPresent()) {
      return known;
    }
    Cause cause =
        verdict.status() == Status.UNKNOWN
            ? causes.of(Kind.UNKNOWN_ASSET, id, verdict.reason())
            : causes.of(Kind.LATE_SOURCE, id, lateBecause);
    cause.ownedBy(verdict.timing().owner()).blockDownstream(assessment.lineage());
    return Optional.of(cause);
  }

  /** An undone load of a day that is over stops being a problem once the source lands again. */
  private void traceUndoneLoads(GateStatus status) {
    for (UndoneLoad load : status.surelyUndone()) {
      if (status.isCurrent()
          || !arrivals.hasLandedSince(load.source(), status.decision().window().end())) {
        causes
            .of(Kind.LOAD_UNDONE, load.source(), IncidentWording.loadUndone(status, load))
            .ownedBy(assessment.verdict(load.source()).timing().owner())
            .block(status);
      }
    }
  }

  private void traceSignals(GateStatus status) {
    String name = status.gate().name();
    if (status.isOutOfSignals() && status.isVerifiedSince(status.confirmBy().orElseThrow())) {
      causes.addUnconfirmed(status, IncidentWording.unconfirmed(status, assessment));
    }
    // A refusal needs a person at once. Other failures may pass, so they wait for the deadline.
    if (status.publishProblem().isPresent()
        && (status.day() == null
            || status.day().lastSignal().progress().refused()
            || status.isLate())) {
      String lake = status.gate().marker().lake().name();
      if (assessment.facts().scanStatusOf(lake).problem() != null) {
        lakeCause(lake).ifPresent(cause -> cause.block(status));
      } else {
        String reason = IncidentWording.markerNotWritten(status.publishProblem().get());
        causes.of(Kind.LATE_GATE, name, reason).block(status);
      }
    }
  }

  private void traceLateGate(GateStatus status) {
    String name = status.gate().name();
    // A missed day stays a problem until its sources land, or the next day opens without them.
    boolean overtaken =
        !status.isCurrent()
            && gates.stream()
                .filter(other -> other.gate().name().equals(name))
                .anyMatch(other -> other.isCurrent() && other.marker().isPresent());
    if (status.isSurelyLate()
        && status.marker().isEmpty()
        && status.state() != GateStatus.State.HELD
        && status.isStillDue()
        && !overtaken) {
      awaitedCauses(status);
      if (status.missing().isEmpty() && status.decision().readyAt() == null) {
        causes.of(Kind.LATE_GATE, name, IncidentWording.deadlinePassed(status)).block(status);
      }
    }
  }

  /** Adds a cause for each source that the gate still lacks, and returns those causes. */
  private List<Cause> awaitedCauses(GateStatus status) {
    List<Cause> found = new ArrayList<>();
    Set<String> missing = Set.copyOf(status.missing());
    GateDecision decision = status.decision();
    boolean lacksRequiredSource =
        decision.sources().stream()
            .anyMatch(source -> decision.waivedAt(source) == null && missing.contains(source.id()));
    for (SourceDay source : decision.sources()) {
      boolean landedSince =
          !status.isCurrent() && arrivals.hasLandedSince(source.id(), decision.window().end());
      // An optional source is not to blame while the gate also lacks a required one.
      boolean excused =
          source.problem() == null && decision.waivedAt(source) != null && lacksRequiredSource;
      if (missing.contains(source.id()) && source.gate().isPresent()) {
        found.addAll(chains.causesOf(source.gate().get(), status));
      } else if (missing.contains(source.id())
          && !landedSince
          && !excused
          && !(source.isBeingRead() && status.hasTimeToRead())) {
        Verdict verdict = assessment.verdicts().get(source.id());
        Collection<String> roots =
            verdict == null || verdict.status() != Status.UNKNOWN
                ? List.of(source.id())
                : verdict.blockedBy();
        String reason = IncidentWording.neededByGate(status, source);
        roots.forEach(id -> assetCause(id, reason).ifPresent(found::add));
      }
    }
    found.forEach(cause -> cause.block(status));
    return found;
  }

  private void indexViewsOf(GateStatus status) {
    Set<String> watched = status.resolved().watched(assessment.lineage());
    status.resolved().ids().forEach(watched::remove);
    watched.removeAll(
        assessment.lineage().reachedFrom(status.resolved().earlier(), Lineage.Direction.UPSTREAM));
    watched.forEach(id -> gatesByView.computeIfAbsent(id, any -> new ArrayList<>()).add(status));
  }

  /** Blames a late view on a source or a gate that holds it up, or else on its own refresh. */
  private void traceView(Verdict view) {
    List<Cause> found = new ArrayList<>(upstream.causesOf(view.id()));
    if (causes.find(Kind.LAGGING_VIEW, view.id()).isPresent()
        || causes.find(Kind.MISSING_ROWS, view.id()).isPresent()) {
      return;
    }
    for (GateStatus status : gatesByView.getOrDefault(view.id(), List.of())) {
      Stream.of(Kind.UNCONFIRMED_GATE, Kind.LATE_GATE)
          .forEach(kind -> causes.find(kind, status.gate().name()).ifPresent(found::add));
      if ((status.isCurrent()
              && (status.state() == GateStatus.State.HELD || status.waitsOnlyForReading()))
          || isBeingRefreshed(view, status)) {
        return;
      }
      if (found.isEmpty()
          && status.isCurrent()
          && status.state() == GateStatus.State.WAITING
          && !requireNonNullElse(view.staleSince(), Instant.MIN)
              .isBefore(status.decision().window().start())) {
        found.addAll(awaitedCauses(status));
        if (found.isEmpty() && GateChains.waitsForAGate(status)) {
          return;
        }
      }
    }
    if (found.isEmpty() && view.oldestChange() != null) {
      String source = view.oldestChange().source();
      found.add(causes.of(Kind.NOT_REFRESHED, source, IncidentWording.notRefreshed(view)));
    } else if (found.isEmpty()) {
      // The view is up to date, so its sources are too old. Blame the one that changed last.
      String last = upstream.lastChangedOf(view.id());
      assetCause(last, IncidentWording.noDataFor(view)).ifPresent(found::add);
    }
    found.forEach(cause -> cause.ownedBy(view.timing().owner()).views.add(view.id()));
  }

  /** A view that waited for a gate gets its {@code targetLag} again from the last signal. */
  private boolean isBeingRefreshed(Verdict view, GateStatus status) {
    Duration allowed = Rule.of(view.id(), assessment.config()).targetLag();
    return allowed != null
        && status.state() == GateStatus.State.READY
        && status.day() != null
        && assessment.asOf().isBefore(status.day().lastSignal().writtenAt().plus(allowed));
  }
}
