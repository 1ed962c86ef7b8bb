package io.freshet.core.service.tracking;

import io.freshet.core.model.common.Times;
import io.freshet.core.model.event.Message;
import io.freshet.core.port.Queues;
import io.freshet.core.port.StateStore;
import io.freshet.core.port.Workers;
import io.freshet.core.store.Partition;
import io.freshet.core.store.Rows;
import io.freshet.core.store.Stored;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.UUID;

/** The passes over lakes that are shared out in batches. A batch's row stays until it is done. */
final class ScanBatches {

  /** One pass over one lake. Its id starts the keys of its batches. */
  record Sweep(
      String id, Instant start, boolean discovers, Duration interval, List<String> warnings) {
    /** Two passes can start in one moment, and must not mix their batches. */
    Sweep withOwnId() {
      return new Sweep(id + "-" + UUID.randomUUID(), start, discovers, interval, warnings);
    }

    PassOptions options() {
      return PassOptions.ofTimer(interval);
    }
  }

  /** The tables that are still to be read. */
  record Batch(List<String> paths) {}

  private final StateStore store;
  private final Rows<Sweep> sweeps;
  private final Queues queues;
  private final Workers workers;

  ScanBatches(StateStore store, Queues queues, Workers workers) {
    this.workers = workers;
    this.store = store;
    this.queues = queues;
    sweeps = Partition.SCANS.open(store, Sweep.class);
  }

  Rows<Batch> batches(String lake) {
    return Partition.BATCHES.open(store, lake, Batch.class);
  }

  Optional<Stored<Sweep>> of(String lake) {
    return sweeps.stored(lake);
  }

  /** The sweep's own row is written last, so that a plan with batches missing is never taken up. */
  void begin(String lake, Sweep sweep, List<String> paths, int size) {
    Map<String, Batch> batches = new TreeMap<>();
    for (int from = 0; from < paths.size(); from += size) {
      batches.put(
          sweep.id() + "-" + from,
          new Batch(paths.subList(from, Math.min(paths.size(), from + size))));
    }
    batches(lake).putAll(batches);
    if (sweeps.putIf(lake, sweep, null).isPresent()) {
      workers.each(batches.keySet(), key -> ask(lake, key));
    }
  }

  void ask(String lake, String batch) {
    queues.send(new Message.ScanBatch(lake, batch));
  }

  List<String> remaining(String lake, Sweep sweep, int limit) {
    return batches(lake).list(new StateStore.Range(sweep.id(), sweep.id() + ".", limit)).stream()
        .map(Stored::key)
        .toList();
  }

  /**
   * Also deletes the batches of sweeps that were given up long ago. A worker that still holds one
   * of those must not take their absence for success.
   */
  void end(String lake, Stored<Sweep> sweep) {
    sweeps.deleteIf(sweep);
    batches(lake).deleteRange("", Times.wire(sweep.value().start().minus(Duration.ofDays(1))));
  }
}
