package io.freshet.app.api;

import io.freshet.core.Freshet;
import io.freshet.core.model.common.Fields;
import io.freshet.core.model.common.FreshetException;
import io.freshet.core.model.common.StorageException;
import io.freshet.core.model.verdict.Summary;
import io.freshet.core.rules.staleness.Assessment;
import io.freshet.core.store.ServiceHealthStore;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** {@code GET /health}: 503 when passes have stopped, and 200 with any warnings otherwise. */
final class HealthRoute {
  private HealthRoute() {}

  static Response health(Api.Source source, ApiKeys keys) {
    Freshet freshet;
    try {
      freshet = source.freshet();
    } catch (FreshetException e) {
      List<String> cause = List.of(e.getMessage());
      boolean config = !(e instanceof StorageException);
      return Response.json(
          503,
          new Fields()
              .text("status", "down")
              .texts("configErrors", config ? cause : List.of())
              .texts("warnings", config ? List.of() : cause));
    }
    Assessment assessment = freshet.assessment();
    ServiceHealthStore.LastPass pass = freshet.serviceHealth().lastPass().orElse(null);
    ServiceHealthStore.Events events = freshet.serviceHealth().events();
    boolean stopped = pass == null || assessment.asOf().isAfter(pass.overdueAt());
    List<String> warnings = new ArrayList<>(assessment.blindSpots());
    if (stopped) {
      warnings.add(
          0,
          (pass == null ? "No pass has finished yet." : "Passes have stopped.")
              + " Check the SnapshotFreshness timer and its log.");
    }
    Optional.ofNullable(pass).ifPresent(last -> warnings.addAll(last.problems()));
    warnings.addAll(events.stopped(assessment.facts(), assessment.asOf()).values());
    warnings.addAll(assessment.fabricWarnings());
    warnings.addAll(freshet.outbox().problems());
    List<String> configErrors = new ArrayList<>(source.configErrors());
    configErrors.addAll(keys.problems());
    configErrors.addAll(assessment.idleRules());
    freshet.gates().today(assessment).forEach(gate -> configErrors.addAll(gate.configProblems()));
    Summary summary = assessment.summary();
    int unknown = assessment.unknowns();
    return Response.json(
        stopped ? 503 : 200,
        new Fields()
            .text(
                "status",
                stopped
                    ? "down"
                    : warnings.isEmpty() && configErrors.isEmpty() && unknown == 0
                        ? "ok"
                        : "degraded")
            .time("asOf", assessment.asOf())
            .time("lastPassAt", pass == null ? null : pass.endedAt())
            .time("lastEventAt", events.lastAt().orElse(null))
            .number("eventsAccepted", events.accepted())
            .number("eventsIgnored", events.ignored())
            .number("assets", summary.assets())
            .number("unknown", unknown)
            .texts("configErrors", configErrors)
            .texts("warnings", warnings));
  }
}
