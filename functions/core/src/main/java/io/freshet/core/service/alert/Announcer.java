package io.freshet.core.service.alert;

import io.freshet.core.model.alert.Entry;
import io.freshet.core.model.alert.LatestEntries;
import io.freshet.core.model.common.Hashes;
import io.freshet.core.model.config.GateConfig;
import io.freshet.core.model.gate.GateDay;
import io.freshet.core.model.gate.RefreshProgress;
import io.freshet.core.port.StateStore;
import io.freshet.core.rules.alert.ChangeDetector;
import io.freshet.core.rules.gate.GateStatus;
import io.freshet.core.rules.gate.UndoneLoad;
import io.freshet.core.rules.staleness.Assessment;
import io.freshet.core.service.assessment.Assessor;
import io.freshet.core.service.gate.GateQueries;
import io.freshet.core.store.Feed;
import io.freshet.core.store.Partition;
import io.freshet.core.store.Rows;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** Writes what has changed to the feed, and wakes the receivers. */
public record Announcer(
    GateQueries gates, Assessor assessor, StateStore store, Feed feed, Outbox outbox) {
  private record Announced(String digest) {}

  public void announce() {
    append(
        latest -> {
          Assessment assessment = assessor.reloaded();
          return ChangeDetector.since(latest, assessment, gates.live(assessment));
        });
  }

  /**
   * Announces only if the gate has changed since it was last announced, because announcing looks at
   * every gate and asset.
   */
  public void announceIfChanged(GateConfig gate, List<GateStatus> statuses) {
    Announced now =
        new Announced(Hashes.brief(statuses.stream().map(Announcer::outline).toList().toString()));
    Rows<Announced> announced = Partition.GATES_ANNOUNCED.open(store, Announced.class);
    if (announced.get(gate.name()).filter(now::equals).isEmpty()) {
      announce();
      announced.put(gate.name(), now);
    }
  }

  private static List<Object> outline(GateStatus status) {
    Optional<GateDay> day = Optional.ofNullable(status.day());
    return List.of(
        status.date(),
        status.state(),
        status.isSurelyLate(),
        status.isOverdue(),
        status.surelyUndone().stream().map(UndoneLoad::source).toList(),
        status.isLate() ? status.missing() : List.of(),
        status.record().actions().size(),
        Optional.ofNullable(status.refresh()).map(RefreshProgress::state),
        day.map(GateDay::signals),
        day.map(GateDay::withdrawals),
        day.map(known -> known.lateArrivals().size()));
  }

  void append(Function<LatestEntries, List<Entry>> decide) {
    outbox.enrol();
    feed.append(decide);
    outbox.wake();
  }
}
