package io.freshet.core.service.tracking;

import io.freshet.core.model.common.Essential;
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

/** Stores and queues the batches of a large lake's scan. A batch's row stays until it is read. */
public record ScanBatches(StateStore store, Queues queues, Workers workers) {

  /** One pass's reading of one lake. The keys of its batches start with its id. */
  record Scan(
      String id,
      Instant start,
      boolean discovers,
      Duration interval,
      @Essential List<String> warnings) {
    /** Two passes can start in one moment, and must not mix their batches. */
    Scan withOwnId() {
      return new Scan(id + "-" + UUID.randomUUID(), start, discovers, interval, warnings);
    }

    PassOptions options() {
      return PassOptions.ofTimer(interval);
    }
  }

  /** The tables that are still to be read. */
  record Batch(List<String> paths) {}

  private Rows<Scan> scans() {
    return Partition.SCANS.open(store, Scan.class);
  }

  Rows<Batch> batches(String lake) {
    return Partition.BATCHES.open(store, lake, Batch.class);
  }

  Optional<Stored<Scan>> of(String lake) {
    return scans().stored(lake);
  }

  /** The scan's row is written after its batches, so no worker finds a scan that lacks some. */
  void begin(String lake, Scan scan, List<String> paths, int size) {
    Map<String, Batch> batches = new TreeMap<>();
    for (int from = 0; from < paths.size(); from += size) {
      batches.put(
          scan.id() + "-" + from,
          new Batch(paths.subList(from, Math.min(paths.size(), from + size))));
    }
    batches(lake).putAll(batches);
    if (scans().putIf(lake, scan, null).isPresent()) {
      workers.each(batches.keySet(), key -> queue(lake, key));
    }
  }

  void queue(String lake, String batch) {
    queues.send(new Message.ScanBatch(lake, batch));
  }

  List<String> remaining(String lake, Scan scan, int limit) {
    return batches(lake).list(new StateStore.Range(scan.id(), scan.id() + ".", limit)).stream()
        .map(Stored::key)
        .toList();
  }

  /**
   * Ends a scan, and deletes leftover batches that are over a day old. Newer ones stay, because a
   * worker that still holds one would take its absence for success.
   */
  void end(String lake, Stored<Scan> scan) {
    scans().deleteIf(scan);
    batches(lake).deleteRange("", Times.wire(scan.value().start().minus(Duration.ofDays(1))));
  }
}
