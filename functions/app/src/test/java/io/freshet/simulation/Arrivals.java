package io.freshet.simulation;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** Which tables and files have landed for a period, by what their writers know. */
final class Arrivals {
  private static final Duration WHOLE_AFTER = Duration.ofSeconds(5);

  private final World world;
  private final Clocks clocks;
  private final List<Delivery> deliveries;

  Arrivals(World world, List<Delivery> deliveries) {
    this.world = world;
    this.deliveries = deliveries;
    clocks = world.plan.clocks();
  }

  /** Whether a worker that began at an instant can have found the load that a marker names. */
  boolean mayHaveLanded(Table table, Signalled.Source named, Slot slot, Instant began) {
    return table.steps.stream()
        .filter(step -> isLoad(step) && named.names(step, table.log()))
        .filter(step -> slot.holds(named.time()))
        .anyMatch(
            load ->
                emptyingAfter(table, load)
                    .filter(step -> step.visible.isBefore(began))
                    .filter(step -> step.time.latest().isBefore(slot.end()))
                    .isEmpty());
  }

  /**
   * The same for a file. One instance can note it and another find it unchanged, so both their
   * clocks' errors can shorten its wait.
   */
  boolean mayHaveLanded(
      PeriodGate gate, Drop drop, Signalled.Source named, Slot slot, Instant began) {
    Duration wait = WHOLE_AFTER.minus(clocks.instances().multipliedBy(2));
    return deliveries.stream()
        .filter(file -> file.drop == drop && file.isFor(slot, gate))
        .filter(file -> file.path.equals(named.path()) && file.written.equals(named.time()))
        .filter(file -> !file.until.isBefore(began))
        .anyMatch(file -> !Span.min(file.until, world.now()).isBefore(file.written.plus(wait)));
  }

  /**
   * Whether each of a gate's own sources has landed by any clock, and has stayed.
   *
   * @param arrival when the loads must have come
   */
  boolean surelyLanded(PeriodGate gate, Slot slot, Span arrival) {
    return gate.tables().stream().allMatch(name -> surelyLanded(name, slot, arrival))
        && gate.files().stream().allMatch(drop -> surelyLanded(gate, drop, slot, arrival));
  }

  private boolean surelyLanded(String name, Slot slot, Span arrival) {
    Table table = world.tables.get(name);
    return table.steps.stream()
        .filter(step -> isLoad(step) && slot.surelyHolds(step.time))
        .filter(step -> arrival.holds(step.time.earliest()) && arrival.holds(step.time.latest()))
        .anyMatch(
            load ->
                emptyingAfter(table, load)
                    .filter(step -> step.time.earliest().isBefore(slot.end()))
                    .isEmpty());
  }

  /** A file that may still be growing holds the others back. */
  private boolean surelyLanded(PeriodGate gate, Drop drop, Slot slot, Span arrival) {
    return deliveries.stream()
            .filter(file -> file.drop == drop && file.isFor(slot, gate))
            .noneMatch(file -> file.written.plus(WHOLE_AFTER).isAfter(arrival.latest()))
        && deliveries.stream()
            .filter(
                file ->
                    file.drop == drop && file.isFor(slot, gate) && file.until.equals(Instant.MAX))
            .anyMatch(
                file ->
                    arrival.holds(file.written) && arrival.holds(file.written.plus(WHOLE_AFTER)));
  }

  private static boolean isLoad(Step step) {
    return !step.change.written().isEmpty();
  }

  static Optional<Step> emptyingAfter(Table table, Step load) {
    return table.steps.stream()
        .filter(step -> step.version > load.version && step.act == Act.DELETE_ALL)
        .findFirst();
  }
}
