package io.freshet.core.service.alert;

import io.freshet.core.model.alert.Entry;
import io.freshet.core.model.alert.LatestEntries;
import io.freshet.core.model.common.Hashes;
import io.freshet.core.model.common.StorageException;
import io.freshet.core.model.config.GateConfig;
import io.freshet.core.model.event.Message;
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
import io.freshet.core.store.Feed;
import io.freshet.core.store.Partition;
import io.freshet.core.store.Rows;
import io.freshet.core.store.Stored;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;

/** Writes what has changed to the feed, and wakes the receivers. */
public final class Announcer {
  private record Announced(String digest) {}

  /** Its row is written anew for each request, so a worker can tell whether one came meanwhile. */
  private record Request(String by) {}

  private final GateQueries gates;
  private final Assessor assessor;
  private final Feed feed;
  private final Outbox outbox;
  private final Queues queues;
  private final StepSizes sizes;
  private final Rows<Announced> announced;
  private final Rows<Request> requests;
  private final AtomicBoolean serving = new AtomicBoolean();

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
    this.queues = queues;
    this.sizes = sizes;
    announced = Partition.GATES_ANNOUNCED.open(store, Announced.class);
    requests = Partition.META.open(store, Request.class);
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
  public void request(String by) {
    requests.put(Partition.Meta.TO_ANNOUNCE, new Request(by));
    queues.send(new Message.Announcement());
  }

  /**
   * Serves the waiting requests, unless another thread is at it. Returns whether more are waiting.
   */
  public boolean serveRequests() {
    Stored<Request> request = requests.stored(Partition.Meta.TO_ANNOUNCE).orElse(null);
    if (request == null || !serving.compareAndSet(false, true)) {
      return false;
    }
    try {
      if (announceSome()) {
        requests.deleteIf(request);
      }
    } finally {
      serving.set(false);
    }
    // This comes last, because the message of a request that came meanwhile may have been dropped.
    boolean more = requests.stored(Partition.Meta.TO_ANNOUNCE).isPresent();
    if (more) {
      queues.send(new Message.Announcement());
    }
    return more;
  }

  /**
   * Returns whether that was all. A gate whose rows are damaged is reported once the rest is
   * announced.
   */
  private boolean announceSome() {
    AtomicBoolean all = new AtomicBoolean();
    Map<String, StorageException> damaged = new ConcurrentSkipListMap<>();
    append(
        latest -> {
          Assessment assessment = assessor.current();
          List<GateStatus> statuses =
              gates
                  .workers()
                  .map(
                      assessment.config().gates(),
                      gate -> liveUnlessDamaged(gate, assessment, damaged))
                  .stream()
                  .flatMap(List::stream)
                  .toList();
          List<Entry> entries =
              ChangeDetector.since(latest, assessment, statuses).stream()
                  .filter(entry -> damaged.isEmpty() || !ChangeDetector.needsEveryGate(entry))
                  .toList();
          all.set(entries.size() <= sizes.rows());
          return ChangeDetector.mostUrgent(entries, sizes.rows());
        });
    if (all.get() && !damaged.isEmpty()) {
      throw damaged.values().iterator().next();
    }
    return all.get();
  }

  private List<GateStatus> liveUnlessDamaged(
      GateConfig gate, Assessment assessment, Map<String, StorageException> damaged) {
    try {
      return gates.live(gate, assessment);
    } catch (StorageException e) {
      if (!e.isRefusal()) {
        throw e;
      }
      damaged.put(gate.name(), e);
      return List.of();
    }
  }

  /**
   * Asks only if the gate has changed since it last did, because announcing looks at every gate and
   * asset.
   */
  public void requestIfChanged(GateConfig gate, List<GateStatus> statuses) {
    Announced now =
        new Announced(Hashes.brief(statuses.stream().map(Announcer::outline).toList().toString()));
    if (announced.get(gate.name()).filter(now::equals).isEmpty()) {
      request(gate.name());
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
