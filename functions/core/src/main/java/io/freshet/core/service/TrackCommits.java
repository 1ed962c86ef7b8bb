package io.freshet.core.service;

import static java.util.Objects.requireNonNull;

import io.freshet.core.model.common.StorageException;
import io.freshet.core.model.config.Config;
import io.freshet.core.model.config.LakeConfig;
import io.freshet.core.model.event.GateCheck;
import io.freshet.core.model.event.Hint;
import io.freshet.core.model.event.JobEvent;
import io.freshet.core.model.event.StorageEvent;
import io.freshet.core.model.facts.FabricLakeInfo;
import io.freshet.core.model.facts.LakeLinks;
import io.freshet.core.port.Ports;
import io.freshet.core.service.tracking.EventCoalescer;
import io.freshet.core.service.tracking.HintFollower;
import io.freshet.core.service.tracking.TableTracker;
import io.freshet.core.store.FactStore;
import io.freshet.core.store.GateStore;
import io.freshet.core.store.ServiceHealthStore;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** Turns events into facts, and asks for the gates that they touch to be checked. */
public final class TrackCommits {
  /** More tables than this in one delivery go to the queue, so that the sender is answered soon. */
  private static final int READ_AT_ONCE = 16;

  private static final Duration LINKS_KEPT = Duration.ofMinutes(1);

  /** How many events pointed at a configured lake's tables, and how many did not. */
  public record Counts(int accepted, int ignored) {}

  /** What to do with a hint whose table cannot be read right now. */
  public enum OnFailure {
    /** Put it on the queue, for senders that do not try again. */
    QUEUE,
    /** Throw, for the queue itself. */
    THROW
  }

  private final Config config;
  private final Ports ports;
  private final HintFollower follower;
  private final ServiceHealthStore serviceHealth;

  private final FactStore facts;
  private final GateStore gates;
  private final EventCoalescer coalescer;
  private final Predicate<JobEvent> jobs;

  /** A lake's links change seldom, and an event should not pay a state call to know them. */
  private final Map<String, Map.Entry<Instant, LakeLinks>> links = new ConcurrentHashMap<>();

  public TrackCommits(
      Config config,
      Ports ports,
      FactStore facts,
      GateStore gates,
      HintFollower follower,
      ServiceHealthStore serviceHealth,
      Predicate<JobEvent> jobs) {
    this.facts = facts;
    this.gates = gates;
    this.coalescer = new EventCoalescer(facts, ports.clock(), ports.workers());
    this.jobs = jobs;
    this.config = config;
    this.ports = ports;
    this.follower = follower;
    this.serviceHealth = serviceHealth;
  }

  /**
   * Takes a delivery.
   *
   * @param events for each event, the storage changes that it reports, which may be none
   * @param ended what those of them say that are about jobs
   */
  public Counts accept(List<List<StorageEvent>> events, List<JobEvent> ended, OnFailure onFailure) {
    List<List<Hint>> hints =
        events.stream()
            .map(
                changes ->
                    changes.stream()
                        .flatMap(change -> Hint.of(change, config, this::linksOf).stream())
                        .toList())
            .toList();
    Map<String, Hint> newest = new LinkedHashMap<>();
    hints.stream()
        .flatMap(List::stream)
        .forEach(hint -> newest.merge(place(hint), hint, TrackCommits::moreTelling));
    List<Hint> all = List.copyOf(newest.values());
    int now = Math.min(all.size(), READ_AT_ONCE);
    ports.workers().each(all.subList(now, all.size()), this::queue);
    Set<String> elsewhere = ConcurrentHashMap.newKeySet();
    ports
        .workers()
        .each(
            all.subList(0, now),
            hint -> {
              try {
                if (!follow(hint)) {
                  elsewhere.add(place(hint));
                }
              } catch (StorageException e) {
                if (onFailure == OnFailure.THROW) {
                  throw e;
                }
                queue(hint);
              }
            });
    int accepted =
        (int)
            hints.stream()
                .filter(own -> own.stream().anyMatch(hint -> !elsewhere.contains(place(hint))))
                .count();
    accepted += (int) ended.stream().filter(jobs).count();
    serviceHealth.count(
        all.stream()
            .filter(hint -> !elsewhere.contains(place(hint)))
            .map(Hint::lake)
            .collect(Collectors.toSet()),
        accepted,
        events.size() - accepted,
        ports.clock().instant());
    return new Counts(accepted, events.size() - accepted);
  }

  private LakeLinks linksOf(LakeConfig lake) {
    if (config.fabric().addressOf(lake).isEmpty()) {
      return LakeLinks.NONE;
    }
    Instant now = ports.clock().instant();
    Map.Entry<Instant, LakeLinks> known = links.get(lake.name());
    if (known == null
        || now.isAfter(known.getKey().plus(LINKS_KEPT))
        || known.getValue().equals(LakeLinks.NONE)) {
      known =
          Map.entry(now, facts.fabricInfo().get(lake.name()).orElse(FabricLakeInfo.NONE).links());
      links.put(lake.name(), known);
    }
    return known.getValue();
  }

  /**
   * A drop, or version 0, says that the versions may have started again, which a later one would
   * hide.
   */
  private static Hint moreTelling(Hint a, Hint b) {
    if (a.version() == 0 || b.version() == 0) {
      return a.version() == 0 ? a : b;
    }
    return a.version() == Hint.FOLDER || (b.version() != Hint.FOLDER && a.version() >= b.version())
        ? a
        : b;
  }

  private static String place(Hint hint) {
    return hint.lake() + ":" + hint.path();
  }

  private void queue(Hint hint) {
    ports.events().send(hint.message(), Duration.ZERO);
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
    List<TableTracker.ReadResult> outcomes = follower.follow(hint);
    // Even if nothing was new: a worker may have stored the facts and died before it told anyone.
    // If it deleted a table's row, only the hint still names that.
    List<String> ids =
        outcomes.isEmpty() && hint.version() == Hint.FOLDER
            ? List.of(hint.id())
            : outcomes.stream().map(TableTracker.ReadResult::id).toList();
    facts.touch(ids);
    checkGatesOf(ids);
    for (TableTracker.ReadResult outcome : outcomes) {
      if (outcome.isOutage()) {
        throw StorageException.unavailable(
            outcome.id() + " could not be read. " + requireNonNull(outcome.failure()).cause(),
            null);
      }
    }
    return outcomes;
  }

  public void checkGatesOf(Collection<String> ids) {
    facts.shareChanges();
    gates
        .affectedBy(ids, config, ports.clock().instant())
        .forEach(
            gate -> ports.checks().send(new GateCheck(gate.name(), null).message(), Duration.ZERO));
  }
}
