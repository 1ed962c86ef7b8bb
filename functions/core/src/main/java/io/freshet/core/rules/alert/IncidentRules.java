package io.freshet.core.rules.alert;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.freshet.core.model.alert.Problem;
import io.freshet.core.model.alert.Problem.Kind;
import io.freshet.core.model.asset.AssetIds;
import io.freshet.core.model.calendar.DailyHours;
import io.freshet.core.model.config.DataSystem;
import io.freshet.core.model.config.Rule;
import io.freshet.core.model.facts.ScanStatus;
import io.freshet.core.model.facts.TableFacts;
import io.freshet.core.model.verdict.Status;
import io.freshet.core.model.verdict.Timeliness;
import io.freshet.core.rules.alert.Causes.Cause;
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
  private final Map<String, Set<String>> watchedByGate = new HashMap<>();
  private final Map<String, Problem> problems;

  /** Takes each gate's status on its live dates, oldest first. */
  public IncidentRules(Assessment assessment, List<GateStatus> statuses) {
    this.assessment = assessment;
    upstream = new UpstreamIndex(assessment, causes);
    arrivals = new Arrivals(assessment.facts(), assessment.lineage());
    gates = statuses.stream().filter(status -> !status.gate().shadow()).toList();
    assessment.config().systems().stream()
        .filter(this::isUnreadable)
        .forEach(lake -> lakeCause(lake.name()));
    FaultRules.addTo(causes, assessment, gates);
    gates.forEach(this::traceUndoneLoads);
    List<Verdict> inOrder =
        assessment.lineage().inOrder().stream().map(node -> assessment.verdict(node.id())).toList();
    inOrder.stream()
        .filter(verdict -> !verdict.node().isView() && verdict.isSurelyLate())
        .forEach(table -> assetCause(table.id(), requireNonNull(table.timing().reason())));
    inOrder.stream()
        .filter(verdict -> verdict.timing().timeliness() == Timeliness.UNKNOWN)
        .forEach(verdict -> verdict.blockedBy().forEach(id -> assetCause(id, "")));
    gates.forEach(this::traceGate);
    inOrder.stream()
        .filter(verdict -> verdict.node().isView() && verdict.isSurelyLate())
        .forEach(this::traceView);
    for (GateStatus status : gates) {
      status.missing().stream()
          .filter(id -> status.isToday())
          .forEach(
              id -> causes.find(Kind.LATE_SOURCE, id).ifPresent(cause -> block(cause, status)));
    }
    problems = causes.problems();
  }

  /** By key. */
  public Map<String, Problem> problems() {
    return problems;
  }

  /** Whether a problem has gone, and is not merely hidden by an outage, a pause or a hold. */
  public boolean isOver(Problem problem) {
    if (problems.containsKey(problem.key())) {
      return false;
    }
    if (problem.kind() == Kind.UNREADABLE_LAKE || problem.kind() == Kind.UNREADABLE_PLATFORM) {
      return assessment
          .config()
          .system(problem.rootCause())
          .filter(
              lake ->
                  assessment.facts().scanStatusOf(lake.name()).problem() != null
                      || allTablesFail(lake.name()))
          .isEmpty();
    }
    boolean awaited =
        gates.stream()
            .anyMatch(
                status ->
                    problem.gates().contains(status.gate().name())
                        && status.isToday()
                        && status.isLate()
                        && status.missing().contains(problem.rootCause()));
    boolean stillBehind =
        problem.kind() == Kind.NOT_REFRESHED
            && problem.views().stream()
                .map(assessment.verdicts()::get)
                .filter(Objects::nonNull)
                .anyMatch(
                    view ->
                        view.trust().unverified()
                            || (view.isSurelyLate()
                                && view.rootCauses().contains(problem.rootCause())));
    Verdict root = assessment.verdicts().get(problem.rootCause());
    if (problem.kind() == Kind.LOAD_UNDONE && root != null && root.status() == Status.UNKNOWN) {
      return false;
    }
    return !awaited && !stillBehind && (root == null || !root.trust().unverified());
  }

  private boolean isUnreadable(DataSystem lake) {
    ScanStatus check = assessment.facts().scanStatusOf(lake.name());
    boolean lost =
        check.checkedAt() == null
            || check.missedPasses() >= ScanStatus.PASSES_TO_UNKNOWN
            || assessment.asOf().isAfter(check.checkedAt().plus(check.trustFor()));
    return (check.problem() != null && lost) || allTablesFail(lake.name());
  }

  private List<Verdict> tablesOf(String lake) {
    return assessment.facts().tables().entrySet().stream()
        .filter(table -> table.getValue().lake().equals(lake))
        .map(table -> assessment.verdict(table.getKey()))
        .toList();
  }

  /** A lake can answer for its root and refuse every table. */
  private boolean allTablesFail(String lake) {
    List<Verdict> tables = tablesOf(lake);
    return tables.size() > 1
        && tables.stream()
            .allMatch(
                table ->
                    table.trust().problem() != null
                        && assessment
                            .table(table.id())
                            .map(TableFacts::failure)
                            .filter(TableFacts.Failure::inStorage)
                            .isPresent());
  }

  /** Empty while the lake is paused, and until a pass has failed outside its pause. */
  private Optional<Cause> lakeCause(String lake) {
    ScanStatus check = assessment.facts().scanStatusOf(lake);
    DailyHours pause = assessment.config().system(lake).map(DataSystem::pausedBetween).orElse(null);
    if (pause != null
        && (pause.hold(assessment.asOf())
            || (check.failedAt() != null && pause.hold(check.failedAt())))) {
      return Optional.empty();
    }
    return causes
        .find(Kind.UNREADABLE_LAKE, lake)
        .or(
            () -> {
              List<Verdict> tables = tablesOf(lake);
              String reason =
                  check.problem() != null
                      ? check.problem()
                      : tables.stream()
                          .map(table -> table.trust().problem())
                          .filter(Objects::nonNull)
                          .findFirst()
                          .orElse("It has not been read yet.");
              Cause cause =
                  causes
                      .of(
                          assessment.config().lake(lake).isPresent()
                              ? Kind.UNREADABLE_LAKE
                              : Kind.UNREADABLE_PLATFORM,
                          lake,
                          reason)
                      .ownedBy(
                          Rule.of(AssetIds.of(lake, List.of("*")), assessment.config()).owner());
              Set<String> ids = tables.stream().map(Verdict::id).collect(Collectors.toSet());
              assessment.verdicts().values().stream()
                  .filter(
                      verdict ->
                          verdict.node().isView()
                              && !Collections.disjoint(verdict.blockedBy(), ids))
                  .forEach(view -> cause.views.add(view.id()));
              gates.stream()
                  .filter(
                      status ->
                          status.isToday()
                              && status.missing().stream()
                                  .anyMatch(id -> AssetIds.lake(id).equalsIgnoreCase(lake)))
                  .forEach(status -> block(cause, status));
              return Optional.of(cause);
            });
  }

  /** The cause for an asset that is late, unknown or absent: itself, or else its whole lake. */
  private Optional<Cause> assetCause(String id, String lateBecause) {
    Optional<Cause> fault =
        causes.find(Kind.MISSING_ROWS, id).or(() -> causes.find(Kind.LOAD_UNDONE, id));
    if (fault.isPresent()) {
      return fault;
    }
    Verdict verdict = assessment.verdicts().get(id);
    DataSystem lake = assessment.config().system(AssetIds.lake(id)).orElse(null);
    if (lake != null && (verdict == null || verdict.status() == Status.UNKNOWN)) {
      boolean passesStopped =
          verdict != null
              && verdict.trust().unverified()
              && assessment.table(id).map(TableFacts::failure).isEmpty();
      if (passesStopped
          || assessment.facts().scanStatusOf(lake.name()).problem() != null
          || causes.find(Kind.UNREADABLE_LAKE, lake.name()).isPresent()) {
        return lakeCause(lake.name());
      }
      boolean paused = lake.pausedBetween() != null && lake.pausedBetween().hold(assessment.asOf());
      if (paused && assessment.table(id).map(TableFacts::failure).isPresent()) {
        return Optional.empty();
      }
    }
    if (verdict == null) {
      return Optional.of(
          causes
              .of(Kind.UNKNOWN_ASSET, id, lateBecause)
              .ownedBy(Rule.of(id, assessment.config()).owner()));
    }
    Optional<Cause> known = causes.find(Kind.LATE_SOURCE, id);
    if (known.isPresent()) {
      return known;
    }
    boolean unknown = verdict.status() == Status.UNKNOWN;
    Cause cause =
        causes
            .of(
                unknown ? Kind.UNKNOWN_ASSET : Kind.LATE_SOURCE,
                id,
                unknown ? verdict.reason() : lateBecause)
            .ownedBy(verdict.timing().owner());
    assessment.lineage().around(id, Lineage.Direction.DOWNSTREAM, Integer.MAX_VALUE).stream()
        .filter(view -> !view.equals(id))
        .forEach(cause.views::add);
    return Optional.of(cause);
  }

  private static void block(Cause cause, GateStatus status) {
    cause.gates.add(status.gate().name());
    cause.views.addAll(status.resolved().views());
    cause.ownedBy(status.gate().owner());
  }

  /** A load that was undone on a day that is over is made up for by the next one. */
  private void traceUndoneLoads(GateStatus status) {
    for (UndoneLoad load : status.surelyUndone()) {
      if (status.isToday()
          || !arrivals.hasLandedSince(load.source(), status.decision().window().end())) {
        String reason =
            "The gate "
                + status.gate().name()
                + " signalled its load for "
                + status.date()
                + ", which was then "
                + load.how()
                + (load.stillLanded()
                    ? ". Load it again or, if the earlier loads are right, resignal the gate."
                    : ". Load it again, and then see that the views are refreshed.");
        block(
            causes
                .of(Kind.LOAD_UNDONE, load.source(), reason)
                .ownedBy(assessment.verdict(load.source()).timing().owner()),
            status);
      }
    }
  }

  private void traceGate(GateStatus status) {
    String name = status.gate().name();
    if (status.isOutOfSignals() && status.isVerifiedSince(status.confirmBy().orElseThrow())) {
      Cause cause =
          causes
              .of(Kind.UNCONFIRMED_GATE, name, IncidentWording.why(status, assessment))
              .ownedBy(status.gate().owner());
      cause.gates.add(name);
      cause.views.addAll(status.viewsBehind());
    }
    if (status.publishProblem().isPresent()
        && (status.day() == null
            || status.day().lastSignal().progress().refused()
            || status.isLate())) {
      String lake = status.gate().marker().lake().name();
      (assessment.facts().scanStatusOf(lake).problem() != null
              ? lakeCause(lake)
              : Optional.of(
                  causes.of(
                      Kind.LATE_GATE,
                      name,
                      "Its marker could not be written. " + status.publishProblem().get())))
          .ifPresent(cause -> block(cause, status));
    }
    // A missed day stays a problem until its sources land, or the next day opens without them.
    boolean overtaken =
        !status.isToday()
            && gates.stream()
                .anyMatch(
                    other ->
                        other.gate().name().equals(name)
                            && other.isToday()
                            && other.marker().isPresent());
    if (status.isSurelyLate()
        && status.marker().isEmpty()
        && status.state() != GateStatus.State.HELD
        && status.isStillDue()
        && !overtaken) {
      awaitedCauses(status);
      if (status.missing().isEmpty() && status.decision().readyAt() == null) {
        block(
            causes.of(Kind.LATE_GATE, name, "Its deadline has passed. " + status.reason()), status);
      }
    }
  }

  /** Adds a cause for each source that the gate still lacks, and returns those causes. */
  private List<Cause> awaitedCauses(GateStatus status) {
    List<Cause> found = new ArrayList<>();
    List<String> missing = status.missing();
    for (SourceDay source : status.decision().sources()) {
      boolean landedSince =
          !status.isToday()
              && arrivals.hasLandedSince(source.id(), status.decision().window().end());
      // An optional source is only missing because nothing at all has landed.
      boolean excused =
          source.problem() == null
              && status.decision().waivedAt(source) != null
              && status.decision().sources().stream()
                  .anyMatch(
                      other ->
                          status.decision().waivedAt(other) == null
                              && missing.contains(other.id()));
      if (missing.contains(source.id()) && !landedSince && !excused) {
        Verdict verdict = assessment.verdicts().get(source.id());
        Collection<String> roots =
            verdict == null || verdict.status() != Status.UNKNOWN
                ? List.of(source.id())
                : verdict.blockedBy();
        roots.forEach(
            id ->
                assetCause(
                        id,
                        "The gate "
                            + status.gate().name()
                            + " needs it for "
                            + status.date()
                            + ". "
                            + source.awaited())
                    .ifPresent(found::add));
      }
    }
    found.forEach(cause -> block(cause, status));
    return found;
  }

  /**
   * A late view is blamed on what keeps it from being refreshed, and only failing that on the
   * refresh.
   */
  private void traceView(Verdict view) {
    List<Cause> found = new ArrayList<>(upstream.causesOf(view.id()));
    if (causes
        .find(Kind.LAGGING_VIEW, view.id())
        .or(() -> causes.find(Kind.MISSING_ROWS, view.id()))
        .isPresent()) {
      return;
    }
    for (GateStatus status : gates) {
      Set<String> watched =
          watchedByGate.computeIfAbsent(
              status.gate().name() + status.date(),
              key -> status.resolved().watched(assessment.lineage()));
      if (watched.contains(view.id()) && !status.resolved().ids().contains(view.id())) {
        Stream.of(Kind.UNCONFIRMED_GATE, Kind.LATE_GATE)
            .forEach(kind -> causes.find(kind, status.gate().name()).ifPresent(found::add));
        if ((status.isToday() && status.state() == GateStatus.State.HELD)
            || isBeingRefreshed(view, status)) {
          return;
        }
        if (found.isEmpty()
            && status.isToday()
            && status.state() == GateStatus.State.WAITING
            && !requireNonNullElse(view.staleSince(), Instant.MIN)
                .isBefore(status.decision().window().start())) {
          found.addAll(awaitedCauses(status));
        }
      }
    }
    if (found.isEmpty() && view.oldestChange() != null) {
      found.add(
          causes.of(
              Kind.NOT_REFRESHED,
              view.oldestChange().source(),
              view.id() + " is late. " + view.timing().reason() + " Check its refresh."));
    } else if (found.isEmpty()) {
      // It is up to date, and too old because its sources are. The last to change is the one that
      // stopped.
      String last = upstream.lastChangedOf(view.id());
      assetCause(last, "No data has come for " + view.id() + ". " + view.timing().reason())
          .ifPresent(found::add);
    }
    found.forEach(cause -> cause.ownedBy(view.timing().owner()).views.add(view.id()));
  }

  /**
   * A view that waited for a late gate gets its whole allowance again from when the gate opened.
   */
  private boolean isBeingRefreshed(Verdict view, GateStatus status) {
    Duration allowed = Rule.of(view.id(), assessment.config()).targetLag();
    return allowed != null
        && status.state() == GateStatus.State.READY
        && status.day() != null
        && assessment.asOf().isBefore(status.day().lastSignal().writtenAt().plus(allowed));
  }
}
