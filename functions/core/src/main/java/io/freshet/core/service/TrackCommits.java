package io.freshet.core.service;

import static java.util.Objects.requireNonNull;

import io.freshet.core.model.common.StorageException;
import io.freshet.core.model.config.FileConfig;
import io.freshet.core.model.event.Hint;
import io.freshet.core.model.event.JobEvent;
import io.freshet.core.model.event.StorageEvent;
import io.freshet.core.port.Queues;
import io.freshet.core.port.Workers;
import io.freshet.core.service.tracking.EventCoalescer;
import io.freshet.core.service.tracking.GateCheckRequests;
import io.freshet.core.service.tracking.HintFinder;
import io.freshet.core.service.tracking.HintFollower;
import io.freshet.core.service.tracking.PlatformPolls;
import io.freshet.core.service.tracking.TableTracker;
import io.freshet.core.store.ServiceHealthStore;
import java.time.InstantSource;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The use case of the storage-event function: it turns events into facts, and asks for the gates
 * that they touch to be checked.
 */
public record TrackCommits(
    HintFinder hintFinder,
    EventCoalescer coalescer,
    HintFollower follower,
    GateCheckRequests gateChecks,
    PlatformPolls platforms,
    ServiceHealthStore serviceHealth,
    Queues queues,
    InstantSource clock,
    Workers workers) {
  /** More tables than this in one delivery go to the queue, so that the sender is answered soon. */
  private static final int READ_AT_ONCE = 16;

  /** How many events pointed at a configured lake's tables, and how many did not. */
  public record Counts(int accepted, int ignored) {}

  /** What to do with a hint whose table cannot be read right now. */
  public enum OnFailure {
    /** Put it on the queue, because the sender will not try again. */
    QUEUE,
    /** Throw, so that the queue delivers the message again. */
    THROW
  }

  /**
   * Takes a delivery of events.
   *
   * @param events for each event, the storage changes that it reports, which may be none
   * @param jobs the jobs that the events say have ended
   */
  public Counts accept(List<List<StorageEvent>> events, List<JobEvent> jobs, OnFailure onFailure) {
    List<List<Hint>> hintsByEvent = events.stream().map(hintFinder::hintsIn).toList();
    Map<String, Hint> byTable = new LinkedHashMap<>();
    hintsByEvent.stream()
        .flatMap(List::stream)
        .forEach(hint -> byTable.merge(tableOf(hint), hint, Hint::orMoreTelling));

    Map<String, Hint> taken = new ConcurrentHashMap<>(byTable);
    List<Hint> hints = List.copyOf(byTable.values());
    int readNow = Math.min(hints.size(), READ_AT_ONCE);
    workers.each(hints.subList(readNow, hints.size()), queues::send);
    workers.each(
        hints.subList(0, readNow),
        hint -> {
          if (!followOrQueue(hint, onFailure)) {
            taken.remove(tableOf(hint));
          }
        });

    List<List<FileConfig>> filesByEvent = events.stream().map(hintFinder::filesIn).toList();
    List<FileConfig> files = filesByEvent.stream().flatMap(List::stream).distinct().toList();
    files.forEach(platforms::queue);
    int accepted =
        (int)
            IntStream.range(0, events.size())
                .filter(
                    i ->
                        !filesByEvent.get(i).isEmpty()
                            || hintsByEvent.get(i).stream()
                                .map(TrackCommits::tableOf)
                                .anyMatch(taken::containsKey))
                .count();
    accepted += (int) jobs.stream().filter(platforms::accept).count();
    Counts counts = new Counts(accepted, events.size() - accepted);
    Set<String> lakes =
        Stream.concat(
                taken.values().stream().map(Hint::lake),
                files.stream().map(file -> file.lake().name()))
            .collect(Collectors.toSet());
    serviceHealth.count(lakes, counts.accepted(), counts.ignored(), clock.instant());
    return counts;
  }

  private static String tableOf(Hint hint) {
    return hint.lake() + ":" + hint.path();
  }

  private boolean followOrQueue(Hint hint, OnFailure onFailure) {
    try {
      return follow(hint);
    } catch (StorageException e) {
      if (onFailure == OnFailure.THROW) {
        throw e;
      }
      queues.send(hint);
      return true;
    }
  }

  /**
   * Reads the hint's tables, and returns whether there were any.
   *
   * @throws StorageException if trying again may work
   */
  public boolean follow(Hint hint) {
    return coalescer.follow(hint, () -> read(hint));
  }

  private List<TableTracker.ReadResult> read(Hint hint) {
    List<TableTracker.ReadResult> results = follower.follow(hint);
    // The gates are checked even if nothing was new, because an earlier worker may have stored the
    // facts and then died. If that worker deleted a table's row, only the hint still names the
    // table.
    List<String> ids =
        results.isEmpty() && hint.isFolder()
            ? List.of(hint.id())
            : results.stream().map(TableTracker.ReadResult::id).toList();

    gateChecks.sendFor(ids);
    for (TableTracker.ReadResult result : results) {
      if (result.isOutage()) {
        throw StorageException.unavailable(
            result.id() + " could not be read. " + requireNonNull(result.failure()).cause(), null);
      }
    }
    return results;
  }
}
