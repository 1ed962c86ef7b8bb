package io.freshet.core.service.alert;

import io.freshet.core.Freshet;
import io.freshet.core.model.alert.Entry;
import io.freshet.core.model.alert.Incident;
import io.freshet.core.model.alert.LatestEntries;
import io.freshet.core.model.alert.Problem;
import io.freshet.core.model.common.ConflictException;
import io.freshet.core.model.common.Hashes;
import io.freshet.core.model.common.Words;
import io.freshet.core.model.config.GateConfig;
import io.freshet.core.model.gate.GateDay;
import io.freshet.core.model.gate.GateRefresh;
import io.freshet.core.port.StateStore;
import io.freshet.core.rules.alert.ChangeDetector;
import io.freshet.core.rules.alert.IncidentRules;
import io.freshet.core.rules.gate.GateStatus;
import io.freshet.core.rules.gate.UndoneLoad;
import io.freshet.core.rules.staleness.Assessment;
import io.freshet.core.service.assessment.Assessor;
import io.freshet.core.store.Feed;
import io.freshet.core.store.Partition;
import io.freshet.core.store.Rows;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/** Writes what has changed to the feed, and wakes the receivers. */
public final class Announcer {
  private record Seen(String digest) {}

  private final Freshet freshet;
  private final Assessor assessor;
  private final Feed feed;
  private final Outbox outbox;
  private final Rows<Seen> seen;

  public Announcer(Freshet freshet, Assessor assessor, StateStore store, Feed feed, Outbox outbox) {
    this.assessor = assessor;
    this.freshet = freshet;
    this.feed = feed;
    this.outbox = outbox;
    this.seen = Partition.GATES_ANNOUNCED.open(store, Seen.class);
  }

  public void announce() {
    append(
        latest -> {
          Assessment assessment = assessor.reloaded();
          return ChangeDetector.since(latest, assessment, freshet.gates().live(assessment));
        });
  }

  /** Announcing looks at every gate and asset, so a check that changed nothing is spared it. */
  public void announceIfChanged(GateConfig gate, List<GateStatus> statuses) {
    Seen now =
        new Seen(Hashes.brief(statuses.stream().map(Announcer::outline).toList().toString()));
    if (seen.get(gate.name()).filter(now::equals).isEmpty()) {
      announce();
      seen.put(gate.name(), now);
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
        Optional.ofNullable(status.refresh()).map(GateRefresh::state),
        day.map(GateDay::signals),
        day.map(GateDay::withdrawals),
        day.map(known -> known.lateArrivals().size()));
  }

  private void append(Function<LatestEntries, List<Entry>> decide) {
    outbox.enrol();
    feed.append(decide);
    outbox.wake();
  }

  /** Open incidents as things stand now, and resolved ones as they were. Newest first. */
  public List<Incident> incidents() {
    Assessment assessment = freshet.assessment();
    Map<String, Incident> byId = new HashMap<>();
    List<Incident> open = ChangeDetector.openIncidents(feed.latest()).toList();
    Map<String, Problem> current =
        open.isEmpty()
            ? Map.of()
            : new IncidentRules(assessment, freshet.gates().live(assessment)).problems();
    open.forEach(
        incident ->
            byId.put(
                incident.id(),
                incident.with(current.getOrDefault(incident.problem().key(), incident.problem()))));
    feed.resolvedIncidents().forEach(incident -> byId.put(incident.id(), incident));
    return byId.values().stream()
        .sorted(Comparator.comparing(Incident::openedAt).reversed().thenComparing(Incident::id))
        .toList();
  }

  /** Returns the incident, or empty if there is none with that id. */
  public Optional<Incident> acknowledge(String id, String note) {
    String why = Words.requireReason(note);
    append(
        latest ->
            ChangeDetector.openIncidents(latest)
                .filter(incident -> incident.id().equals(id))
                .flatMap(
                    incident ->
                        ChangeDetector.acknowledgement(incident, why, freshet.now()).stream())
                .toList());
    Optional<Incident> found =
        incidents().stream().filter(incident -> incident.id().equals(id)).findFirst();
    if (found.filter(incident -> incident.acknowledgedAt() == null).isPresent()) {
      throw new ConflictException("The incident " + id + " is already resolved.");
    }
    return found;
  }
}
