package io.freshet.simulation;

import io.freshet.core.model.alert.ChangeType;
import io.freshet.core.model.alert.Cursor;
import io.freshet.core.model.alert.Entry;
import io.freshet.core.model.alert.Posted;
import io.freshet.core.port.WorkerPool;
import io.freshet.core.store.Feed;
import io.freshet.simulation.Trace.Promise;
import java.time.Instant;
import java.util.HashSet;
import java.util.Set;
import java.util.function.Supplier;

/** Follows the change feed as a flow does, which must hear once of each period's marker. */
final class PeriodFeedJudge {
  private final World world;
  private final PeriodConfigs configs;
  private final MarkerJudge markers;
  private final Feed feed;
  private final Set<String> announced = new HashSet<>();
  private Cursor cursor = Cursor.START;

  PeriodFeedJudge(World world, PeriodConfigs configs, MarkerJudge markers) {
    this.world = world;
    this.configs = configs;
    this.markers = markers;
    feed = new Feed(world.state, new WorkerPool());
  }

  void poll() {
    for (Posted posted : feed.after(cursor, Integer.MAX_VALUE)) {
      cursor = posted.cursor();
      Entry entry = posted.entry();
      world.trace.note("feed", () -> posted.cursor() + " " + entry.title() + ": " + entry.reason());
      if (entry.type() == ChangeType.GATE_READY) {
        String period = Slot.idOf(entry.day().date(), entry.day().periodStart());
        String path = configs.newest().gate(entry.about()).markerPath(period);
        world.trace.count("periods announced");
        require(markers.hasAppeared(path), () -> "With no marker, it says: " + entry.title());
        require(announced.add(path), () -> "It says again: " + entry.title());
      }
    }
  }

  /** After a clean pass, it has told of each marker whose period was still due. */
  void requireCurrent(Instant passBegan) {
    poll();
    Clocks clocks = world.plan.clocks();
    Span since = new Span(clocks.at(passBegan).earliest(), clocks.at(world.now()).latest());
    for (PeriodGate gate : configs.current()) {
      for (Slot slot : gate.surelyDue(since)) {
        String path = gate.markerPath(slot);
        require(
            !markers.isProven(path) || announced.contains(path),
            () -> "It does not tell of " + path);
      }
    }
  }

  private void require(boolean holds, Supplier<String> otherwise) {
    world.trace.require(holds, Promise.FEED_IS_COMPLETE, otherwise);
  }
}
