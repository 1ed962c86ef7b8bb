package io.freshet.core.store;

import static java.util.Objects.requireNonNull;

import io.freshet.core.model.common.StorageException;
import io.freshet.core.model.common.Times;
import io.freshet.core.model.facts.Commit;
import io.freshet.core.model.facts.Facts;
import io.freshet.core.model.facts.LogFacts;
import io.freshet.core.port.StateStore;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Stores the last pass and the counts of events, which {@code /health} reports. */
public final class ServiceHealthStore {

  private static final Duration EVENT_WRITE_INTERVAL = Duration.ofSeconds(30);

  /** How long an event may take before it counts as lost. */
  private static final Duration EVENT_DELAY = Duration.ofMinutes(15);

  /**
   * The last pass that ran to its end.
   *
   * @param overdueAt if no other has ended by then, passes have stopped
   * @param prunedAt only an earlier release reads this
   * @param problems what went wrong without stopping it
   */
  public record LastPass(
      Instant endedAt, Instant overdueAt, Instant prunedAt, List<String> problems) {}

  /** The events seen so far, with the time of the last one that each lake accepted. */
  public record Events(Map<String, Instant> lastByLake, long accepted, long ignored) {
    static final Events NONE = new Events(Map.of(), 0, 0);

    Events plus(Events more) {
      Map<String, Instant> last = new TreeMap<>(lastByLake);
      more.lastByLake.forEach((lake, time) -> last.merge(lake, time, Times::latest));
      return new Events(last, accepted + more.accepted, ignored + more.ignored);
    }

    public Optional<Instant> lastAt() {
      return lastByLake.values().stream().max(Comparator.naturalOrder());
    }

    /** Warns of each lake that once had events, and has since had commits that raised none. */
    public Map<String, String> stopped(Facts facts, Instant now) {
      Map<String, String> warnings = new TreeMap<>();
      lastByLake.forEach(
          (lake, last) -> {
            Instant from = last.plus(EVENT_WRITE_INTERVAL.multipliedBy(2));
            Instant until = now.minus(EVENT_DELAY);
            boolean unannounced =
                facts.tables().values().stream()
                    .filter(
                        table ->
                            table.lake().equals(lake)
                                && table.readAt() != null
                                && table.readAt().isAfter(last))
                    .flatMap(table -> Stream.ofNullable(table.log()))
                    .map(
                        log ->
                            log.commits().stream()
                                .filter(log::isRecent)
                                .map(Commit::time)
                                .filter(from::isBefore)
                                .toList())
                    // A busy table keeps only young commits, so a full list of them counts too.
                    .anyMatch(
                        times ->
                            times.stream().anyMatch(until::isAfter)
                                || (times.size() == LogFacts.RECENT && from.isBefore(until)));
            if (unannounced) {
              warnings.put(
                  lake,
                  "Events from the lake "
                      + lake
                      + " stopped at "
                      + Times.wire(last)
                      + ", but commits keep arriving. Passes still find them. Check its event"
                      + " subscription.");
            }
          });
      return warnings;
    }
  }

  private record Probe(Instant at) {}

  private final Rows<Probe> probes;
  private final Rows<LastPass> passes;
  private final Rows<Events> events;
  private final LineageEventCounts lineageEvents;
  private final AtomicReference<Events> unwritten = new AtomicReference<>(Events.NONE);
  private final Map<String, Instant> writtenAt = new ConcurrentHashMap<>();

  public ServiceHealthStore(StateStore store) {
    probes = Partition.META.open(store, Probe.class);
    passes = Partition.META.open(store, LastPass.class);
    events = Partition.META.open(store, Events.class);
    lineageEvents = new LineageEventCounts(store);
  }

  public LineageEventCounts lineageEvents() {
    return lineageEvents;
  }

  public Optional<LastPass> lastPass() {
    return passes.get(Partition.Meta.LAST_PASS);
  }

  /** Writes a row, and returns the cause if that fails. A store that is full can still be read. */
  public Optional<String> whyUnwritable(Instant now) {
    try {
      probes.put(Partition.Meta.PROBE, new Probe(now));
      return Optional.empty();
    } catch (StorageException e) {
      return Optional.of(e.getMessage());
    }
  }

  public void passEnded(LastPass pass) {
    passes.put(Partition.Meta.LAST_PASS, pass);
    write();
    lineageEvents.write();
  }

  public Events events() {
    return events
        .get(Partition.Meta.EVENTS)
        .orElse(Events.NONE)
        .plus(requireNonNull(unwritten.get()));
  }

  /** Counts in memory, so that ignored events cost no storage call and a burst costs few. */
  public void count(Set<String> lakes, int accepted, int ignored, Instant now) {
    unwritten.accumulateAndGet(
        new Events(
            lakes.stream().collect(Collectors.toMap(lake -> lake, lake -> now)), accepted, ignored),
        Events::plus);
    if (lakes.stream()
        .anyMatch(
            lake ->
                now.isAfter(
                    writtenAt.getOrDefault(lake, Instant.MIN).plus(EVENT_WRITE_INTERVAL)))) {
      lakes.forEach(lake -> writtenAt.put(lake, now));
      write();
    }
  }

  private void write() {
    Events more = unwritten.getAndSet(Events.NONE);
    if (!more.equals(Events.NONE)) {
      events.update(Partition.Meta.EVENTS, stored -> stored.orElse(Events.NONE).plus(more));
    }
  }
}
