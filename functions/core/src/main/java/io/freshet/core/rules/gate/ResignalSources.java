package io.freshet.core.rules.gate;

import io.freshet.core.model.facts.LogFacts;
import io.freshet.core.model.gate.Marker;
import io.freshet.core.model.gate.SourceState;
import io.freshet.core.rules.staleness.Assessment;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Decides what a repeat of an open gate's marker names. A correction need not be a load, so each
 * source that has landed is named with its newest change. A source whose load is undone is waived.
 */
public final class ResignalSources {
  private ResignalSources() {}

  /** Commits that are dated after {@code horizon} are ignored. */
  public static List<Marker.Source> of(GateStatus status, Assessment assessment, Instant horizon) {
    Map<String, Marker.Source> named = new LinkedHashMap<>();
    status.marker().orElseThrow().sources().forEach(source -> named.put(source.id(), source));
    Set<String> gone =
        status.confirmation().undone().stream()
            .filter(load -> !load.stillLanded())
            .map(UndoneLoad::source)
            .collect(Collectors.toSet());
    for (SourceDay source : status.decision().sources()) {
      String id = source.id();
      Marker.Source before = named.get(id);
      boolean hasLanded =
          source.landing().loadedAt() != null || (before != null && before.time() != null);
      if (gone.contains(id)) {
        named.put(id, source.withoutLoad(SourceState.WAIVED));
      } else if (!(source.kind() instanceof SourceDay.Table)) {
        source
            .landing()
            .newestLoadAt(horizon)
            .ifPresent(load -> named.put(id, source.updatedBy(load)));
      } else if (hasLanded) {
        assessment
            .log(id)
            .flatMap(log -> newestChange(id, log, horizon))
            .ifPresent(change -> named.put(id, change));
      }
    }
    return List.copyOf(named.values());
  }

  private static Optional<Marker.Source> newestChange(String id, LogFacts log, Instant horizon) {
    String tableId = log.identity().tableId();
    return log.newest(commit -> commit.isChange() && !commit.time().isAfter(horizon))
        .map(
            commit ->
                new Marker.Source(
                    id, SourceState.UPDATED, tableId, commit.version(), commit.time()));
  }
}
