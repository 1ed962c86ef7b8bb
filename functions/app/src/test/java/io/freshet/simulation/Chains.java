package io.freshet.simulation;

import io.freshet.simulation.PeriodConfigs.Version;
import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;

/** How far an earlier gate has got in a period, by its markers and by its view's refreshes. */
final class Chains {
  /** A marker that has appeared, with the gate and the period as they were then. */
  record Opened(Version version, PeriodGate gate, Slot slot, Signalled marker) {}

  /** The load of a table that a marker names. */
  private record Load(Table table, Step step) {}

  private final World world;

  /** By path. There is more than one only within the limit of {@code put}. */
  private final Map<String, List<Opened>> opened = new TreeMap<>();

  Chains(World world) {
    this.world = world;
  }

  void add(Opened marker) {
    opened
        .computeIfAbsent(marker.gate.markerPath(marker.slot), path -> new ArrayList<>())
        .add(marker);
  }

  Stream<Opened> markersOf(PeriodGate gate) {
    return opened.values().stream()
        .flatMap(List::stream)
        .filter(any -> any.gate.name().equals(gate.name()));
  }

  private List<Opened> markers(PeriodGate gate, Slot slot) {
    return opened.getOrDefault(gate.markerPath(slot), List.of());
  }

  /** A gate is also closed if it waits for nothing but gates that are. */
  static boolean isClosed(Version version, PeriodGate gate, LocalDate date) {
    return !gate.isOpen(date)
        || (gate.ownSources().isEmpty()
            && version.before(gate).stream().allMatch(other -> isClosed(version, other, date)));
  }

  /** Whether its marker is out, and its view can have followed. */
  boolean mayBeDone(PeriodGate gate, Slot slot) {
    return markers(gate, slot).stream()
        .anyMatch(marker -> gate.view() == null || mayHaveFollowed(marker));
  }

  private boolean mayHaveFollowed(Opened marker) {
    Table view = world.tables.get(marker.gate.view());
    List<Load> read = loads(marker).filter(load -> reads(view, load.table)).toList();
    return read.isEmpty()
        ? refreshes(view).anyMatch(step -> !step.time.latest().isBefore(marker.marker.readyAt()))
        : read.stream().allMatch(load -> mayHaveConsumedAt(view, load).isPresent());
  }

  private boolean reads(Table view, Table table) {
    return view == table || sourcesOf(view).anyMatch(source -> reads(source, table));
  }

  /** The earliest time at which a load can have reached a view, through any view between. */
  private Optional<Instant> mayHaveConsumedAt(Table view, Load load) {
    if (view == load.table) {
      return Optional.of(load.step.time.earliest());
    }
    return sourcesOf(view)
        .flatMap(source -> mayHaveConsumedAt(source, load).stream())
        .flatMap(
            since ->
                refreshes(view)
                    .filter(step -> !step.time.latest().isBefore(since))
                    .map(step -> Span.max(since, step.time.earliest())))
        .reduce(Span::min);
  }

  /**
   * Whether its one marker is out, and its view and any view under that were refreshed after it by
   * every clock, with no load undone.
   */
  boolean isSurelyDone(PeriodGate gate, Slot slot, Instant by) {
    List<Opened> markers = markers(gate, slot);
    if (markers.size() != 1 || !markers.get(0).slot.equals(slot)) {
      return false;
    }
    Opened marker = markers.get(0);
    Instant used = marker.marker.usedUntil();
    if (gate.view() == null) {
      return used.isBefore(by);
    }
    return loads(marker).allMatch(load -> Arrivals.emptyingAfter(load.table, load.step).isEmpty())
        && surelyRefreshedAt(world.tables.get(gate.view()), used).isBefore(by);
  }

  private Instant surelyRefreshedAt(Table view, Instant after) {
    Instant since =
        sourcesOf(view)
            .filter(Table::isView)
            .map(source -> surelyRefreshedAt(source, after))
            .reduce(after, Span::max);
    return refreshes(view)
        .filter(step -> step.time.earliest().isAfter(since))
        .map(step -> step.time.latest())
        .reduce(Instant.MAX, Span::min);
  }

  /** The loads that a marker names, with those of the gates that it waited for. */
  private Stream<Load> loads(Opened marker) {
    Stream<Load> own =
        marker.gate.tables().stream()
            .map(world.tables::get)
            .map(
                table ->
                    new Load(
                        table,
                        table.steps.get((int) marker.marker.sources().get(table.id()).version())));
    Stream<Load> inherited =
        marker.version.before(marker.gate).stream()
            .filter(other -> marker.marker.sources().get("gates." + other.name()).time() != null)
            .flatMap(other -> markers(other, other.slotFor(marker.slot)).stream().limit(1))
            .flatMap(this::loads);
    return Stream.concat(own, inherited);
  }

  private Stream<Table> sourcesOf(Table view) {
    return view.sources.stream().map(world.tables::get);
  }

  private static Stream<Step> refreshes(Table view) {
    return view.steps.stream().filter(step -> step.act != Act.OPTIMIZE);
  }
}
