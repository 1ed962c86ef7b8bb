package io.freshet.core.service.alert;

import io.freshet.core.model.alert.Entry;
import io.freshet.core.model.alert.LatestEntries;
import io.freshet.core.model.common.Hashes;
import io.freshet.core.model.common.StorageException;
import io.freshet.core.model.config.GateConfig;
import io.freshet.core.model.gate.GateDay;
import io.freshet.core.model.gate.RefreshProgress;
import io.freshet.core.port.Queues;
import io.freshet.core.port.StateStore;
import io.freshet.core.port.StepSizes;
import io.freshet.core.rules.alert.ChangeDetector;
import io.freshet.core.rules.gate.GateStatus;
import io.freshet.core.rules.gate.UndoneLoad;
import io.freshet.core.rules.staleness.Assessment;
import io.freshet.core.service.assessment.Assessor;
import io.freshet.core.service.gate.GateQueries;
import io.freshet.core.store.AnnouncementRequests;
import io.freshet.core.store.Feed;
import io.freshet.core.store.Partition;
import io.freshet.core.store.Rows;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;

/** Writes what has changed to the feed, and wakes the receivers. */
public final class Announcer {

  private record Announced(String digest) {}

  private final GateQueries gates;
  private final Assessor assessor;
  private final Feed feed;
  private final Outbox outbox;
  private final StepSizes sizes;
  private final Rows<Announced> announced;
  private final AnnouncementRequests requests;
  private final AnnouncementPacer pacer;

  public Announcer(
      GateQueries gates,
      Assessor assessor,
      StateStore store,
      Feed feed,
      Outbox outbox,
      Queues queues,
      StepSizes sizes) {
    this.gates = gates;
    this.assessor = assessor;
    this.feed = feed;
    this.outbox = outbox;
    this.sizes = sizes;
    announced = Partition.GATES_ANNOUNCED.open(store, Announced.class);
    requests = new AnnouncementRequests(store, queues);
    pacer = new AnnouncementPacer(requests, gates.clock());
  }

  /** Announces one step's worth of changes, and leaves any more to a worker. */
  public void announce() {
    if (!announceSome()) {
      request("backlog");
    }
  }

  /** Announces every change, for a command, which has no workers. */
  public void announceAll() {
    boolean done;
    do {
      done = announceSome();
    } while (!done);
  }

  /**
   * Has a worker announce. Requests that come together are served by one look at the gates and
   * assets.
   */
  public void request(String about) {
    requests.add(about);
  }

  /** Serves the waiting requests, unless another thread is at it or has just been. */
  public void serveRequests() {
    pacer.serve(this::announceSome);
  }

  /** Serves the waiting requests to the end, for a command. */
  public void serveAll() {
    requests.serve(
        () -> {
          announceAll();
          return true;
        });
  }

  /**
   * Returns whether that was all. A gate whose rows are damaged is left out, and its check reports
   * it.
   */
  private boolean announceSome() {
    AtomicBoolean all = new AtomicBoolean();
    AtomicBoolean damaged = new AtomicBoolean();
    append(
        latest -> {
          Assessment assessment = assessor.current();
          List<GateStatus> statuses =
              gates
                  .workers()
                  .inBackground()
                  .map(
                      assessment.config().gates(),
                      gate -> liveUnlessDamaged(gate, assessment, damaged))
                  .stream()
                  .flatMap(List::stream)
                  .toList();
          List<Entry> entries =
              ChangeDetector.since(latest, assessment, statuses).stream()
                  .filter(entry -> !damaged.get() || !ChangeDetector.needsEveryGate(entry))
                  .toList();
          all.set(entries.size() <= sizes.rows());
          return ChangeDetector.mostUrgent(entries, sizes.rows());
        });

    return all.get();
  }

  private List<GateStatus> liveUnlessDamaged(
      GateConfig gate, Assessment assessment, AtomicBoolean damaged) {
    try {
      return gates.live(gate, assessment);
    } catch (StorageException e) {
      if (!e.isRefusal()) {
        throw e;
      }
      damaged.set(true);
      return List.of();
    }
  }

  /**
   * Asks only if the gate has changed since it last did, because announcing looks at every gate and
   * asset. Returns whether it has.
   */
  public boolean requestIfChanged(GateConfig gate, List<GateStatus> statuses) {
    Announced now =
        new Announced(Hashes.brief(statuses.stream().map(Announcer::outline).toList().toString()));
    if (announced.get(gate.name()).filter(now::equals).isEmpty()) {
      request(gate.name());
      announced.put(gate.name(), now);
      return true;
    }
    return false;
  }

  private static List<Object> outline(GateStatus status) {
    Optional<GateDay> day = Optional.ofNullable(status.day());
    return List.of(
        status.period(),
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
