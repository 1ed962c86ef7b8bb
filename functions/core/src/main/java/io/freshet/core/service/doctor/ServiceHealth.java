package io.freshet.core.service.doctor;

import io.freshet.core.rules.staleness.Assessment;
import io.freshet.core.store.LineageEventCounts;
import io.freshet.core.store.ServiceHealthStore;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The verdict on Freshet itself, with the evidence for it. */
public record ServiceHealth(
    State state,
    Assessment assessment,
    @Nullable Instant lastPassAt,
    ServiceHealthStore.Events events,
    LineageEventCounts.Counts lineageEvents,
    List<String> configErrors,
    List<String> warnings) {
  /** {@link ServiceChecks#health} says when each holds. */
  public enum State {
    OK,
    DEGRADED,
    DOWN
  }
}
