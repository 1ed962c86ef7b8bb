package io.freshet.core.service.tracking;

import static java.util.Objects.requireNonNull;

import io.freshet.core.model.common.Essential;
import io.freshet.core.model.common.Hashes;
import io.freshet.core.model.common.Times;
import io.freshet.core.model.event.Message;
import io.freshet.core.model.facts.LogFacts;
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
import java.util.stream.Collectors;
import java.util.stream.Stream;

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

    Scan warning(List<String> more) {
      return new Scan(
          id,
          start,
          discovers,
          interval,
          Stream.concat(warnings.stream(), more.stream())
              .distinct()
              .sorted()
              .limit(Discovery.MOST_WARNINGS)
              .toList());
    }

    PassOptions options() {
      return PassOptions.ofTimer(interval);
    }
  }

  /**
   * What is still to be read.
   *
   * @param paths of tables
   * @param heads by path, where a log that is in good order ended, so that its row need not be read
   *     unless it has moved on
   * @param folders those that are still to be searched for tables
   */
  record Batch(List<String> paths, Map<String, LogFacts.Head> heads, List<String> folders) {
    boolean isEmpty() {
      return paths.isEmpty() && folders.isEmpty();
    }

    Batch only(List<String> some) {
      return new Batch(
          some,
          some.stream()
              .filter(heads::containsKey)
              .collect(Collectors.toMap(path -> path, path -> requireNonNull(heads.get(path)))),
          List.of());
    }
  }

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
  void begin(String lake, Scan scan, Batch all, int size) {
    Map<String, Batch> batches = new TreeMap<>(searches(scan, all.folders(), size));
    for (int from = 0; from < all.paths().size(); from += size) {
      batches.put(
          scan.id() + "-" + from,
          all.only(all.paths().subList(from, Math.min(all.paths().size(), from + size))));
    }
    batches(lake).putAll(batches);
    if (scans().putIf(lake, scan, null).isPresent()) {
      workers.each(batches.keySet(), key -> queue(lake, key));
    }
  }

  /**
   * Adds what one batch's search has left over. Call it before that batch is changed or deleted.
   */
  void extend(String lake, Scan scan, Discovery.Found found) {
    Map<String, Batch> batches = searches(scan, found.unvisited(), scan.options().batchSize());
    batches(lake).putAll(batches);
    workers.each(batches.keySet(), key -> queue(lake, key));
    Optional<Stored<Scan>> row;
    do {
      row =
          found.warnings().isEmpty()
              ? Optional.empty()
              : of(lake).filter(now -> now.value().id().equals(scan.id()));
    } while (row.isPresent()
        && scans().putIf(lake, row.get().value().warning(found.warnings()), row.get()).isEmpty());
  }

  /** The keys come from the content, so a batch that is read twice adds the same ones. */
  private static Map<String, Batch> searches(Scan scan, List<String> folders, int size) {
    Map<String, Batch> batches = new TreeMap<>();
    for (int from = 0; from < folders.size(); from += size) {
      List<String> some = folders.subList(from, Math.min(folders.size(), from + size));
      batches.put(
          scan.id() + "-" + Hashes.brief(some.toString()), new Batch(List.of(), Map.of(), some));
    }
    return batches;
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
