package io.freshet.simulation;

import io.freshet.core.model.gate.GateRecord.Control;
import io.freshet.simulation.Trace.Promise;
import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IntSummaryStatistics;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/** Judges a marker as it appears: whether it may appear, and whether what it says is true. */
final class ContentJudge {
  private final World world;
  private final Clocks clocks;
  private final Cluster cluster;
  private final ControlLog acts;

  /** Each gate's first markers. */
  private final Map<String, List<Signalled>> earlier = new HashMap<>();

  /** For each marker's path, the tables that a clean pass has found in its window. */
  private final Map<String, Set<String>> known = new HashMap<>();

  private final NavigableSet<Instant> cleanPasses = new TreeSet<>();

  ContentJudge(World world, Cluster cluster, ControlLog acts) {
    this.world = world;
    this.cluster = cluster;
    this.acts = acts;
    clocks = world.plan.clocks();
  }

  /** A pattern must go on waiting for a table that this clean pass found, even if it is dropped. */
  void notePass(Instant began) {
    cleanPasses.add(began);
    for (Gate gate : world.configs.current()) {
      Day day = world.configs.day(gate, gate.dateAt(began));
      if (day.start().isSurelyBefore(clocks.at(began))
          && clocks.at(world.now()).isSurelyBefore(day.end())) {
        known
            .computeIfAbsent(gate.markerPath(day.date(), 1), path -> new HashSet<>())
            .addAll(gate.sources().stream().filter(any -> world.tables.get(any).exists()).toList());
      }
    }
  }

  void judge(Gate gate, String path, Signalled marker) {
    new Case(gate, path, marker).judge();
  }

  /** One marker, at the moment that it appears. */
  private final class Case {
    private final Gate gate;
    private final String path;
    private final Signalled marker;
    private final LocalDate date;
    private final Day day;
    private final Instant now = world.now();

    /** When the worker that published it began. */
    private final Instant began = cluster.faults.caller().began;

    /** The earliest that any worker which could have decided its content had begun. */
    private final Instant decidedFrom;

    private final IntSummaryStatistics minRows;

    Case(Gate gate, String path, Signalled marker) {
      this.gate = gate;
      this.path = path;
      this.marker = marker;
      date = marker.date();
      day = world.configs.day(gate, date);
      decidedFrom =
          cluster.invocations.stream()
              .filter(invocation -> invocation.mayHaveRunAt(clocks.at(marker.writtenAt())))
              .map(invocation -> invocation.began)
              .reduce(began, Span::min);
      minRows =
          world.configs.since(gate, decidedFrom).stream()
              .mapToInt(Gate::minRows)
              .summaryStatistics();
    }

    void judge() {
      require(path.equals(gate.markerPath(date, marker.attempt())), "has another date inside");
      require(!marker.readyAt().isAfter(clocks.at(now).latest()), "is ready in the future");
      if (marker.attempt() > 1) {
        judgeResignal();
        return;
      }
      require(
          day.versions().stream()
              .anyMatch(
                  version -> marker.late() == marker.readyAt().isAfter(version.deadline(date))),
          "is wrong about being late");
      judgeAgainstOtherDates();
      if (marker.forced()) {
        world.trace.count("markers forced");
        obeys(acts.mayBeForced(gate, date, began), "is forced, but no force stands");

        opening(readFrom()).sources().forEach(this::judgeNamedLoad);
      } else {
        judgeDate();
        judgeRows();
        judgeReadyAt();
        opening(decidedFrom).sources().forEach(this::judgeNamedLoad);
      }
    }

    private void judgeResignal() {
      world.trace.count("markers signalled again");
      long asked =
          acts.possible(gate, Control.RESIGNAL).filter(any -> date.equals(any.date)).count();
      obeys(marker.attempt() <= 1 + asked, "was not asked for");
      Signalled first =
          firstMarkers().stream().filter(any -> any.date().equals(date)).findFirst().orElse(null);
      require(first != null, "repeats a marker that never appeared");
      if (first != null) {
        world.configs.repeated(gate, day, first.writtenAt(), marker.usedUntil());
      }
      Opening opening = opening(readFrom());
      for (String name : first == null ? Set.<String>of() : opening.sources().keySet()) {
        Signalled.Source before = first.sources().get(world.tables.get(name).id());
        List<Landing> states = opening.sources().get(name);
        boolean mayBeWaived =
            opening.surelySince(name, minRows.getMax()).isEmpty()
                || !states.stream().allMatch(state -> state.surelyStillHas(minRows.getMax()))
                || ((before == null || before.waived()) && mayBeUnverified());
        require(
            (source(name).waived() && mayBeWaived)
                || states.stream().anyMatch(state -> isCurrent(name, state)),
            "does not name the newest data of " + name);
      }
    }

    /** A source is unknown, and so not seen to have landed, once three passes have been missed. */
    private boolean mayBeUnverified() {
      Instant verified = clocks.at(lastCleanPass(decidedFrom)).earliest();
      return clocks.at(now).latest().isAfter(verified.plus(world.plan.interval().multipliedBy(3)));
    }

    /**
     * A person's act reads the logs when it is asked for, and another worker may publish it later.
     * It goes ahead on stored facts if the logs cannot be read.
     */
    private Instant readFrom() {
      Instant asked =
          acts.possible(gate, Control.FORCE)
              .filter(force -> marker.attempt() == 1 && date.equals(force.date))
              .map(force -> force.began)
              .reduce(decidedFrom, Span::min);
      boolean troubled =
          cluster.invocations.stream()
              .anyMatch(any -> any.troubled && any.mayHaveRunAt(new Span(asked, now)));
      return troubled ? lastCleanPass(asked) : asked;
    }

    private Instant lastCleanPass(Instant before) {
      return Objects.requireNonNullElse(cleanPasses.lower(before), Instant.EPOCH);
    }

    /** If the table is gone or its newest data is cleaned up, there is nothing newer to name. */
    private boolean isCurrent(String name, Landing state) {
      return Table.lastChange(state.log)
          .map(step -> step.cleaned || source(name).names(step, state.log))
          .orElse(true);
    }

    private List<Signalled> firstMarkers() {
      return earlier.computeIfAbsent(gate.name(), name -> new ArrayList<>());
    }

    /**
     * A marker signals the loads up to the one that it names, so a later date needs a later one.
     */
    private void judgeAgainstOtherDates() {
      firstMarkers().removeIf(other -> other.date().equals(date));
      for (Signalled other : firstMarkers()) {
        marker
            .sources()
            .forEach(
                (id, own) -> {
                  Signalled.Source theirs = other.sources().get(id);
                  if (theirs != null && !own.waived() && own.tableId().equals(theirs.tableId())) {
                    world.trace.require(
                        Long.signum(own.version() - theirs.version())
                            == Integer.signum(date.compareTo(other.date())),
                        Promise.NO_LOAD_FOR_TWO_DATES,
                        () ->
                            path + " names " + own + ", and " + other.date() + " named " + theirs);
                  }
                });
      }
      firstMarkers().add(marker);
      world.configs.signalled(gate, day, marker.usedUntil());
    }

    private void judgeDate() {
      require(
          clocks.at(day.end().latest()).latest().isAfter(world.plan.start()),
          "is from before the gate existed");
      require(
          world.configs.mayBeDue(gate, date, began, now),
          "is for a date that is closed, or too old");
      obeys(!acts.isSurelyHeld(gate, began, now), "comes from a check that began during a hold");
      Instant mayEnd = clocks.at(day.end().earliest()).earliest();
      Instant hasEnded = clocks.at(day.end().latest()).latest();
      obeys(
          !began.isAfter(hasEnded) || !acts.isSurelyHeld(gate, mayEnd, hasEnded),
          "is for a window that ended during a hold");
    }

    /** Nothing can lock a lake, so rows may go between their last reading and the marker. */
    private void judgeRows() {
      for (String name : gate.sources()) {
        Table table = world.tables.get(name);
        if (marker.sources().containsKey(table.id())) {
          require(
              table.logsBetween(began, now).stream().anyMatch(log -> !log.isEmpty()),
              "appeared, but " + name + " does not exist");
        } else {
          require(
              gate.naming() == Gate.Naming.PATTERN
                  && table.logsBetween(decidedFrom, now).contains(List.of())
                  && !known.getOrDefault(path, Set.of()).contains(name),
              "leaves out " + name);
        }
      }
      require(
          opening(began).earliest(minRows.getMin()).isPresent(),
          "appeared, but the rows are not there");
    }

    private void judgeReadyAt() {
      Opening opening = opening(decidedFrom);
      Instant readyAt = marker.readyAt();
      Instant released = clocks.at(acts.releasedNotBefore(gate, decidedFrom)).earliest();
      obeys(!readyAt.isBefore(released), "is ready before its hold was released");
      Instant earliest = opening.earliest(minRows.getMin()).orElse(Instant.MAX);
      Instant latest =
          opening
              .latest(minRows.getMax(), clocks.at(acts.releasedBy(gate, now)).latest())
              .orElse(Instant.MAX);
      world.trace.count(
          earliest.equals(latest) ? "markers timed exactly" : "markers timed within bounds");
      if (opening.latest(minRows.getMin(), Instant.MIN).isEmpty()) {
        world.trace.count("markers allowed but not owed");
      }
      require(
          new Span(earliest, latest).holds(readyAt),
          "should be ready between " + earliest + " and " + latest);
      for (String name : opening.sources().keySet()) {
        if (source(name).waived()) {
          require(
              !gate.goesWithoutFrom(name, date).orElse(Instant.MAX).isAfter(readyAt)
                  && opening
                      .surelySince(name, minRows.getMax())
                      .orElse(Instant.MAX)
                      .isAfter(readyAt),
              "should not waive " + name);
        }
      }
    }

    private void judgeNamedLoad(String name, List<Landing> states) {
      require(
          source(name).waived() || states.stream().anyMatch(state -> isNewestStanding(name, state)),
          "does not name the newest standing load of " + name);
    }

    /**
     * An instance whose clock is behind can be ready before the time of a load that it has read. A
     * force names what has landed by the time that it is carried out.
     */
    private boolean isNewestStanding(String name, Landing state) {
      Instant upTo =
          marker.forced()
              ? clocks.at(now).latest()
              : marker.readyAt().plus(clocks.instances().multipliedBy(2));
      Span at = new Span(marker.readyAt(), upTo);
      return state.possiblySince(minRows.getMin()).isPresent()
          && state.log.stream()
              .anyMatch(
                  load ->
                      source(name).names(load, state.log) && state.mayBeNewestStanding(load, at));
    }

    private Signalled.Source source(String name) {
      return marker.sources().get(world.tables.get(name).id());
    }

    /** The marker's sources, in every state that they have had since an instant. */
    private Opening opening(Instant from) {
      Map<String, List<Landing>> sources = new TreeMap<>();
      for (String name : gate.sources().stream().filter(any -> source(any) != null).toList()) {
        Table table = world.tables.get(name);
        sources.put(
            name,
            table.logsBetween(from, now).stream()
                .map(log -> new Landing(table, log, gate, day, clocks.horizon(now)))
                .toList());
      }
      return new Opening(gate, date, sources);
    }

    private void require(boolean holds, String otherwise) {
      world.trace.require(holds, Promise.NO_FALSE_MARKER, () -> path + " " + otherwise + ".");
    }

    private void obeys(boolean holds, String otherwise) {
      world.trace.require(holds, Promise.CONTROL_IS_OBEYED, () -> path + " " + otherwise + ".");
    }
  }
}
