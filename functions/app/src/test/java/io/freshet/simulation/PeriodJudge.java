package io.freshet.simulation;

import io.freshet.simulation.PeriodConfigs.Version;
import io.freshet.simulation.Trace.Promise;
import java.time.Duration;
import java.time.Instant;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;

/** Judges each marker of {@link PeriodSimulation} at the moment that it appears. */
final class PeriodJudge {
  private final World world;
  private final Clocks clocks;
  private final PeriodConfigs configs;
  private final Arrivals arrivals;
  private final Chains chains;

  PeriodJudge(World world, PeriodConfigs configs, Arrivals arrivals, Chains chains) {
    this.world = world;
    this.configs = configs;
    this.arrivals = arrivals;
    this.chains = chains;
    clocks = world.plan.clocks();
  }

  void judge(String name, String path, Signalled marker, Invocation publisher) {
    Version version = configs.of(publisher);
    PeriodGate gate = version.gate(name);
    gate.cut().slots(marker.date()).stream()
        .filter(slot -> gate.markerPath(slot).equals(path))
        .findFirst()
        .ifPresentOrElse(
            slot -> new Case(version, gate, slot, marker, publisher.began).judge(),
            () ->
                world.trace.broken(
                    Promise.NO_FALSE_MARKER, path + " is for no period of " + marker.date() + "."));
  }

  /** One marker, whose publisher began at some instant. */
  private final class Case {
    private final Version version;
    private final PeriodGate gate;
    private final Slot slot;
    private final Signalled marker;
    private final Instant began;
    private final Instant latestNow = clocks.at(world.now()).latest();

    Case(Version version, PeriodGate gate, Slot slot, Signalled marker, Instant began) {
      this.version = version;
      this.gate = gate;
      this.slot = slot;
      this.marker = marker;
      this.began = began;
    }

    void judge() {
      Set<String> ids = new TreeSet<>(gate.ownSources());
      gate.after().forEach(name -> ids.add("gates." + name));
      require(marker.sources().keySet().equals(ids), "does not list " + ids);
      require(marker.attempt() == 1 && !marker.forced(), "was not asked for");
      judgePeriod();
      judgeTimes();
      if (world.trace.breach().isEmpty()) {
        judgeOwnSources();
        version.before(gate).forEach(this::judgeEarlierGate);
        chains.markersOf(gate).forEach(this::judgeAgainst);
        chains.add(new Chains.Opened(version, gate, slot, marker));
        count();
      }
    }

    private void judgePeriod() {
      require(
          Objects.equals(marker.period(), slot.every() == null ? null : slot.id()),
          "has the period " + marker.period() + " inside");
      require(!Chains.isClosed(version, gate, slot.date()), "is for a closed date");
      require(
          gate.mayBeDue(slot, new Span(clocks.at(began).earliest(), latestNow)),
          "is neither for the current period nor for the latest that has ended");
      require(
          slot.end().isAfter(clocks.at(configs.origin(version, gate).deployed).earliest()),
          "is for a period that ended before the gate had it");
    }

    private void judgeTimes() {
      Instant ready = marker.readyAt();
      require(!ready.isBefore(slot.start()), "is ready before its period");
      require(!ready.isAfter(clocks.horizon(world.now())), "is ready in the future");
      require(marker.usedUntil().equals(ready.plusMillis(1)), "is ready before a source");
      Duration deadline = slot.isLeftover() ? null : gate.deadline().orElse(null);
      require(
          marker.late() == (deadline != null && ready.isAfter(slot.start().plus(deadline))),
          "is wrong about being late");
    }

    private void judgeOwnSources() {
      for (String name : gate.tables()) {
        Table table = world.tables.get(name);
        Signalled.Source named = marker.sources().get(table.id());
        require(
            named.time() != null && arrivals.mayHaveLanded(table, named, slot, began),
            "names no load of " + name + " that stands in its period");
      }
      for (Drop drop : gate.files()) {
        world.trace.count(
            drop.isDated() ? "markers on a dated file" : "markers on an undated file");
        require(
            arrivals.mayHaveLanded(gate, drop, marker.sources().get(drop.id()), slot, began),
            "names no whole file of " + drop.id() + " that is there for its period");
      }
    }

    private void judgeEarlierGate(PeriodGate earlier) {
      Slot awaited = earlier.slotFor(slot);
      String state = marker.sources().get("gates." + earlier.name()).state();
      if (state.equals("notDue")) {
        world.trace.count("markers after a closed gate");
        require(
            Chains.isClosed(version, earlier, awaited.date()),
            "goes without " + earlier.name() + ", which is due");
      } else {
        world.trace.count(
            earlier.view() == null
                ? "markers after a ready gate"
                : "markers after a confirmed gate");
        require(
            state.equals("updated") && chains.mayBeDone(earlier, awaited),
            "came before " + earlier.name() + " was done");
      }
    }

    /** An edit can put two periods over one load. A dated file is for all of its date's periods. */
    private void judgeAgainst(Chains.Opened other) {
      for (String id : gate.ownSources()) {
        boolean dated =
            gate.files().stream().anyMatch(drop -> drop.isDated() && drop.id().equals(id));
        world.trace.require(
            dated
                || other.slot().id().equals(slot.id())
                || !marker.sources().get(id).equals(other.marker().sources().get(id)),
            Promise.NO_LOAD_FOR_TWO_DATES,
            () ->
                "%s names the load of %s that %s had."
                    .formatted(gate.markerPath(slot), id, other.slot().id()));
      }
    }

    private void count() {
      Slot day = gate.cut().wholeOf(slot.date());
      int length = Duration.between(day.start(), day.end()).compareTo(Duration.ofDays(1));
      world.trace.count("markers");
      countIf(slot.every() == null, "for a whole date");
      countIf(slot.every() != null && length < 0, "for a part of a short day");
      countIf(slot.every() != null && length > 0, "for a part of a long day");
      countIf(slot.isLeftover(), "for a leftover");
      countIf(
          !gate.after().isEmpty() && marker.readyAt().isAfter(slot.end()),
          "for a chain that ended late");
      countIf(!configs.isFirst(configs.origin(version, gate)), "after an edit of the periods");
    }

    private void countIf(boolean applies, String what) {
      if (applies) {
        world.trace.count("markers " + what);
      }
    }

    private void require(boolean holds, String otherwise) {
      world.trace.require(
          holds, Promise.NO_FALSE_MARKER, () -> gate.markerPath(slot) + " " + otherwise + ".");
    }
  }
}
