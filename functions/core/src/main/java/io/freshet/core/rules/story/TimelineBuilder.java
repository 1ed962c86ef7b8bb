package io.freshet.core.rules.story;

import static java.util.Objects.requireNonNullElse;

import io.freshet.core.model.asset.AssetKind;
import io.freshet.core.model.asset.Follows;
import io.freshet.core.model.calendar.Periods;
import io.freshet.core.model.calendar.Window;
import io.freshet.core.model.common.Times;
import io.freshet.core.model.facts.Facts;
import io.freshet.core.model.facts.RefreshSpan;
import io.freshet.core.model.gate.GateDay;
import io.freshet.core.model.gate.GateRecord;
import io.freshet.core.model.gate.Marker;
import io.freshet.core.model.gate.Signal;
import io.freshet.core.rules.gate.Confirmation;
import io.freshet.core.rules.gate.EarlierGate;
import io.freshet.core.rules.gate.GateDecision;
import io.freshet.core.rules.gate.GateEvidence;
import io.freshet.core.rules.gate.GateSources;
import io.freshet.core.rules.gate.SourceDay;
import io.freshet.core.rules.lineage.Lineage;
import io.freshet.core.rules.lineage.Node;
import io.freshet.core.rules.staleness.Assessment;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Joins what the logs show of one period with what Freshet stored about it. */
public final class TimelineBuilder {
  private final GateDecision decision;
  private final GateEvidence evidence;
  private final GateSources sources;
  private final GateRecord record;
  private final @Nullable GateDay day;
  private final Assessment assessment;
  private final String gate;
  private final List<Step> steps = new ArrayList<>();
  private final List<Step> path = new ArrayList<>();

  /**
   * Nothing after this belongs to the period. A view can follow a marker that came at its very end.
   */
  private final Instant limit;

  /** The day is null if Freshet has none on record. */
  public TimelineBuilder(
      GateDecision decision,
      GateEvidence evidence,
      GateSources sources,
      GateRecord record,
      @Nullable GateDay day,
      Assessment assessment) {
    this.decision = decision;
    this.evidence = evidence;
    this.sources = sources;
    this.record = record;
    this.day = day;
    this.assessment = assessment;
    gate = decision.gate().name();
    Periods periods = decision.gate().periods();
    limit = periods.window(periods.next(decision.window().period())).end();
  }

  public Timeline build() {
    Marker marker = day == null ? null : day.marker();
    Instant lastLanded = notBefore(addSources(marker), marker);
    Instant ready = marker == null || marker.forcedBecause() == null ? readyAt(marker) : null;
    if (ready != null) {
      pass(new Step(Step.Kind.READY, gate, ready, null, between(lastLanded, ready), null));
    }
    Instant free = addHolds(ready, marker);
    Instant signalled = addSignals(marker, free);
    if (signalled != null) {
      addViews(marker != null ? marker : decision.marker(null), signalled);
    }
    steps.sort(Step.BY_TIME);
    return new Timeline(
        decision, List.copyOf(steps), List.copyOf(path), Optional.ofNullable(lastLanded));
  }

  /** A source that comes before the gate may open keeps nothing waiting. */
  private @Nullable Instant notBefore(@Nullable Instant landed, @Nullable Marker marker) {
    Instant earliest = decision.earliest();
    return landed == null || (marker != null && marker.readyAt().isBefore(earliest))
        ? landed
        : Times.latest(landed, earliest);
  }

  /**
   * A stored marker is dated by the release of a hold, and the logs may no longer show its loads.
   */
  private @Nullable Instant readyAt(@Nullable Marker marker) {
    Instant byLogs = decision.readyAt();
    if (marker == null) {
      return byLogs;
    }
    boolean wasHeld = record.holdAt(marker.readyAt().minusMillis(1)).isPresent();
    return wasHeld && byLogs != null && byLogs.isBefore(marker.readyAt())
        ? byLogs
        : marker.readyAt();
  }

  private void pass(Step step) {
    steps.add(step);
    path.add(step);
  }

  private static @Nullable Duration between(@Nullable Instant from, @Nullable Instant to) {
    return from == null || to == null ? null : Duration.between(from, Times.latest(from, to));
  }

  /** Returns when the last source that the gate waited for landed. */
  private @Nullable Instant addSources(@Nullable Marker marker) {
    Map<String, Marker.Source> named = new HashMap<>();
    Optional.ofNullable(marker)
        .ifPresent(known -> known.sources().forEach(source -> named.put(source.id(), source)));
    Instant opened =
        marker != null ? marker.readyAt() : requireNonNullElse(decision.readyAt(), Instant.MAX);
    boolean wasForced = marker != null && marker.forcedBecause() != null;
    Set<String> missing = Set.copyOf(decision.missing());
    List<Step> awaited = new ArrayList<>();
    for (SourceDay source : decision.sources().stream().filter(SourceDay::isDue).toList()) {
      Instant signalled =
          Optional.ofNullable(named.get(source.id())).map(Marker.Source::time).orElse(null);
      Instant landed = source.landedAt();
      Instant time =
          signalled != null
                  && (landed == null || source.gate().isPresent() || signalled.isBefore(landed))
              ? signalled
              : landed;
      Step step =
          new Step(
              Step.Kind.SOURCE,
              source.id(),
              time,
              null,
              null,
              StoryWording.ofSource(source, time, opened, assessment.asOf()));
      steps.add(step);
      boolean cameInTime = time != null && !time.isAfter(opened);
      if (cameInTime
          || (wasForced && decision.waivedAt(source) == null)
          || (marker == null && missing.contains(source.id()))
          || heldUpUntilWaived(source, opened)) {
        awaited.add(step);
      }
    }
    Optional<Step> last = awaited.stream().max(Step.BY_TIME);
    last.ifPresent(path::add);
    return last.map(
            step -> step.time() == null || step.time().isAfter(opened) ? opened : step.time())
        .filter(time -> !time.equals(Instant.MAX))
        .orElse(null);
  }

  private boolean heldUpUntilWaived(SourceDay source, Instant opened) {
    return opened.equals(decision.waivedAt(source));
  }

  /** Returns when nothing kept the gate shut any more. */
  private @Nullable Instant addHolds(@Nullable Instant ready, @Nullable Marker marker) {
    Window window = decision.window();
    Instant free = ready;
    Instant end =
        marker != null ? Times.latest(window.end(), openedAt(marker).plusMillis(1)) : window.end();
    GateRecord.Action hold = null;
    for (GateRecord.Action action : record.actions()) {
      if (action.control() == GateRecord.Control.HOLD
          && hold == null
          && action.at().isBefore(end)) {
        hold = action;
      } else if (action.control() == GateRecord.Control.RELEASE && hold != null) {
        free = action.at().isAfter(window.start()) ? addHold(hold, action.at(), free) : free;
        hold = null;
      }
    }
    free = hold == null ? free : addHold(hold, null, free);
    if (marker != null && marker.forcedBecause() != null) {
      steps.add(
          new Step(Step.Kind.FORCE, gate, openedAt(marker), null, null, marker.forcedBecause()));
    }
    return marker != null ? openedAt(marker) : free;
  }

  /** A forced marker whose sources had landed is dated by them, and not by the force. */
  private Instant openedAt(Marker marker) {
    if (marker.forcedBecause() == null) {
      return marker.readyAt();
    }
    return record.actions().stream()
        .filter(
            action ->
                action.control() == GateRecord.Control.FORCE
                    && action.period().equals(decision.window().period()))
        .map(GateRecord.Action::at)
        .reduce(marker.readyAt(), Times::latest);
  }

  private @Nullable Instant addHold(
      GateRecord.Action hold, @Nullable Instant released, @Nullable Instant free) {
    Instant opened = day == null ? Instant.MAX : openedAt(day.marker());
    Instant ready = free != null || day == null ? free : decision.readyAt();
    boolean keptShut =
        ready != null
            && hold.at().isBefore(opened)
            && ready.isBefore(opened)
            && (released == null || released.isAfter(ready));
    Instant until =
        Collections.min(
            List.of(requireNonNullElse(released, Instant.MAX), opened, assessment.asOf(), limit));
    Step step =
        new Step(
            Step.Kind.HOLD,
            gate,
            hold.at(),
            released,
            keptShut ? between(Times.latest(hold.at(), ready), until) : null,
            hold.reason());
    steps.add(step);
    if (!keptShut) {
      return free;
    }
    path.add(step);
    return released == null || !released.isBefore(decision.window().end()) ? null : released;
  }

  /** Returns when the views could start, if they could. */
  private @Nullable Instant addSignals(@Nullable Marker marker, @Nullable Instant free) {
    if (day == null || marker == null || day.isShadow()) {
      boolean wasWatched =
          free != null
              && day == null
              && record
                  .firstSeen()
                  .isBefore(Collections.min(List.of(decision.window().end(), assessment.asOf())));
      if (free != null) {
        Step step =
            new Step(
                Step.Kind.MARKER,
                gate,
                null,
                null,
                null,
                day == null ? StoryWording.NO_MARKER : StoryWording.SHADOW);
        steps.add(step);
        if (wasWatched && !decision.gate().shadow()) {
          path.add(step);
        }
      }
      return free;
    }
    Signal first = day.signals().get(0);
    Instant written = first.progress().publishedAt();
    pass(
        new Step(
            Step.Kind.MARKER,
            gate,
            written,
            null,
            between(free, written),
            written == null ? first.progress().problem() : null));
    day.signals().stream()
        .skip(1)
        .filter(Signal::isPublished)
        .forEach(
            repeat ->
                steps.add(
                    new Step(
                        Step.Kind.RESIGNAL,
                        gate,
                        repeat.writtenAt(),
                        null,
                        null,
                        repeat.reason())));
    return written;
  }

  private void addViews(Marker marker, Instant signalled) {
    Lineage lineage = assessment.lineage();
    Set<String> own = Set.copyOf(sources.views());
    Map<String, Instant> loads = EarlierGate.loadsOf(marker.sources(), decision);
    Set<String> reached = lineage.reachedFrom(loads.keySet(), Lineage.Direction.DOWNSTREAM);
    List<Node> nodes = lineage.inOrder(sources.refreshed(lineage));
    List<String> views =
        nodes.stream()
            .filter(
                node ->
                    own.contains(node.id())
                        || (node.follows() == Follows.REFRESH && reached.contains(node.id())))
            .map(Node::id)
            .toList();
    Map<String, Instant> times =
        Confirmation.pastTimes(loads, marker.readyAt(), views, assessment, evidence);
    times.values().removeIf(time -> time.isAfter(limit) || time.isAfter(assessment.asOf()));
    Instant begun = addRefreshes(views, signalled, times);
    Set<String> listed = Set.copyOf(views);
    // Each asset has the last of the views at or under it, which is what its readers waited for.
    Map<String, Step> lastUnder = new HashMap<>();
    Map<String, Step> before = new HashMap<>();
    for (Node node : nodes) {
      Optional<Step> under =
          node.sources().stream()
              .flatMap(id -> Stream.ofNullable(lastUnder.get(id)))
              .max(Step.BY_TIME);
      if (listed.contains(node.id())) {
        Instant time = times.get(node.id());
        Instant start = Times.latest(begun, under.map(Step::time).orElse(null));
        Step step =
            new Step(
                node.kind() == AssetKind.SEMANTIC_MODEL ? Step.Kind.MODEL : Step.Kind.VIEW,
                node.id(),
                time,
                null,
                between(start, time),
                time == null ? StoryWording.NOT_FOLLOWED : null);
        steps.add(step);
        under.ifPresent(earlier -> before.put(node.id(), earlier));
        lastUnder.put(node.id(), step);
      } else {
        under.ifPresent(earlier -> lastUnder.put(node.id(), earlier));
      }
    }
    int end = path.size();
    for (Step step =
            views.stream()
                .flatMap(id -> Stream.ofNullable(lastUnder.get(id)))
                .max(Step.BY_TIME)
                .orElse(null);
        step != null;
        step = before.get(step.name())) {
      path.add(end, step);
    }
  }

  /**
   * Adds the runs that were reported for the views, up to the last view's. Returns when the first
   * began, or else the signal's time.
   */
  private Instant addRefreshes(List<String> views, Instant signalled, Map<String, Instant> times) {
    Facts facts = assessment.facts();
    Instant until =
        times.size() < views.size()
            ? decision.window().end()
            : times.values().stream().reduce(signalled, Times::latest);
    Predicate<RefreshSpan> isOwn =
        run -> !run.startedAt().isBefore(signalled) && !run.startedAt().isAfter(until);
    Map<RefreshSpan, Boolean> failed =
        new TreeMap<>(
            Comparator.comparing(RefreshSpan::startedAt).thenComparing(RefreshSpan::endedAt));
    for (String view : views) {
      facts.runsOf(view).stream().filter(isOwn).forEach(run -> failed.put(run, false));
      facts.failedRunOf(view).filter(isOwn).ifPresent(run -> failed.put(run, true));
    }
    // A run that began after a view was done, such as a model's, is not what the views waited for.
    Instant firstDone = times.values().stream().min(Comparator.naturalOrder()).orElse(Instant.MAX);
    Instant begun = null;
    for (Map.Entry<RefreshSpan, Boolean> run : failed.entrySet()) {
      Instant start = run.getKey().startedAt();
      boolean isFirst = begun == null && !start.isAfter(firstDone);
      Step step =
          new Step(
              Step.Kind.REFRESH,
              gate,
              start,
              run.getKey().endedAt(),
              isFirst ? between(signalled, start) : null,
              run.getValue() ? StoryWording.FAILED : null);
      steps.add(step);
      if (isFirst) {
        path.add(step);
        begun = start;
      }
    }
    return requireNonNullElse(begun, signalled);
  }
}
