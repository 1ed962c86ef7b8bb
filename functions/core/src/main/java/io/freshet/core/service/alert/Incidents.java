package io.freshet.core.service.alert;

import io.freshet.core.model.alert.Incident;
import io.freshet.core.model.alert.Problem;
import io.freshet.core.model.common.ConflictException;
import io.freshet.core.model.common.Words;
import io.freshet.core.rules.alert.ChangeDetector;
import io.freshet.core.rules.alert.IncidentRules;
import io.freshet.core.rules.staleness.Assessment;
import io.freshet.core.service.assessment.Assessor;
import io.freshet.core.service.gate.GateQueries;
import io.freshet.core.store.Feed;
import java.time.InstantSource;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Lists incidents, and lets a person acknowledge one. */
public record Incidents(
    Assessor assessor, GateQueries gates, Feed feed, Announcer announcer, InstantSource clock) {

  /** Open incidents as things stand now, and resolved ones as they were. Newest first. */
  public List<Incident> list() {
    Assessment assessment = assessor.current();
    Map<String, Incident> byId = new HashMap<>();
    List<Incident> open = ChangeDetector.openIncidents(feed.latest()).toList();
    Map<String, Problem> current =
        open.isEmpty() || assessment.havePassesLapsed()
            ? Map.of()
            : new IncidentRules(assessment, gates.live(assessment), open).problems();
    feed.resolvedIncidents().forEach(incident -> byId.put(incident.id(), incident));
    open.forEach(
        incident ->
            byId.put(
                incident.id(),
                incident.with(current.getOrDefault(incident.problem().key(), incident.problem()))));
    return byId.values().stream()
        .sorted(Comparator.comparing(Incident::openedAt).reversed().thenComparing(Incident::id))
        .toList();
  }

  /** The problems of the incidents that are not resolved, as they were last stored. */
  public List<Problem> openProblems() {
    return ChangeDetector.openIncidents(feed.latest()).map(Incident::problem).toList();
  }

  /** Returns the incident, or empty if there is none with that id. */
  public Optional<Incident> acknowledge(String id, String note) {
    String why = Words.requireReason(note);
    announcer.appendAct(
        latest ->
            ChangeDetector.openIncidents(latest)
                .filter(incident -> incident.id().equals(id))
                .flatMap(
                    incident ->
                        ChangeDetector.acknowledgement(incident, why, clock.instant()).stream())
                .toList());
    Optional<Incident> found =
        list().stream().filter(incident -> incident.id().equals(id)).findFirst();
    if (found.filter(incident -> incident.acknowledgedAt() == null).isPresent()) {
      throw new ConflictException("The incident " + id + " is already resolved.");
    }
    return found;
  }
}
