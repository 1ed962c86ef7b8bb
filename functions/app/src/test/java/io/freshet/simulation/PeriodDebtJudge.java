package io.freshet.simulation;

import io.freshet.simulation.PeriodConfigs.Version;
import io.freshet.simulation.Trace.Promise;
import java.time.Instant;

/** Requires the markers of {@link PeriodSimulation} that are owed. */
final class PeriodDebtJudge {
  private final World world;
  private final Clocks clocks;
  private final PeriodConfigs configs;
  private final Arrivals arrivals;
  private final Chains chains;
  private final MarkerJudge markers;

  PeriodDebtJudge(
      World world, PeriodConfigs configs, Arrivals arrivals, Chains chains, MarkerJudge markers) {
    this.world = world;
    this.configs = configs;
    this.arrivals = arrivals;
    this.chains = chains;
    this.markers = markers;
    clocks = world.plan.clocks();
  }

  /**
   * Each period whose sources were there at an instant has its marker, if it has been due from then
   * until now.
   */
  void requirePaid(Instant checked, Promise promise) {
    Span since = new Span(clocks.at(checked).earliest(), clocks.at(world.now()).latest());
    for (PeriodGate gate : configs.current()) {
      for (Slot slot : gate.surelyDue(since)) {
        if (isOwed(gate, slot, since)) {
          world.trace.count(
              promise == Promise.EVENTS_SUFFICE ? "markers owed by events alone" : "markers owed");
          world.trace.require(
              markers.hasAppeared(gate.markerPath(slot)),
              promise,
              () -> gate.markerPath(slot) + " is missing, though all that it needs was there.");
        }
      }
    }
  }

  private boolean isOwed(PeriodGate gate, Slot slot, Span since) {
    Version version = configs.newest();
    Version origin = configs.origin(version, gate);
    // The gate's former periods may have used what came before an edit, even with no marker out.
    Instant from =
        configs.isFirst(origin)
            ? Instant.MIN
            : clocks.horizon(origin.deployed).plus(clocks.writers());
    return slot.end().isAfter(clocks.at(origin.seen).latest())
        && !Chains.isClosed(version, gate, slot.date())
        && arrivals.surelyLanded(gate, slot, new Span(from, since.earliest()))
        && version.before(gate).stream().allMatch(earlier -> isSurelyOver(earlier, slot, since));
  }

  private boolean isSurelyOver(PeriodGate earlier, Slot later, Span since) {
    Slot slot = earlier.slotFor(later);
    // A gate confirms only the periods that it still checks.
    return Chains.isClosed(configs.newest(), earlier, slot.date())
        || (markers.isProven(earlier.markerPath(slot))
            && (earlier.view() == null || earlier.surelyDue(since).contains(slot))
            && chains.isSurelyDone(earlier, slot, since.earliest()));
  }
}
