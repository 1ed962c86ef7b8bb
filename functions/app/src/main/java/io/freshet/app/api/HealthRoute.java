package io.freshet.app.api;

import io.freshet.core.Freshet;
import io.freshet.core.model.common.Fields;
import io.freshet.core.model.common.FreshetException;
import io.freshet.core.model.common.StorageException;
import io.freshet.core.service.doctor.ServiceHealth;
import java.util.ArrayList;
import java.util.List;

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
    List<String> hostErrors = new ArrayList<>(source.configErrors());
    hostErrors.addAll(keys.problems());
    ServiceHealth health = freshet.serviceChecks().health(hostErrors);
    return Response.json(
        health.state() == ServiceHealth.State.DOWN ? 503 : 200,
        new Fields()
            .word("status", health.state())
            .time("asOf", health.assessment().asOf())
            .time("lastPassAt", health.lastPassAt())
            .time("lastEventAt", health.events().lastAt().orElse(null))
            .number("eventsAccepted", health.events().accepted())
            .number("eventsIgnored", health.events().ignored())
            .number("lineageEventsAccepted", health.lineageEvents().accepted())
            .number("lineageEventsIgnored", health.lineageEvents().ignored())
            .number("assets", health.assessment().verdicts().size())
            .number("unknown", health.assessment().unknowns())
            .texts("configErrors", health.configErrors())
            .texts("warnings", health.warnings()));
  }
}
