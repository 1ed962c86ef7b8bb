package io.freshet.core.model.facts;

import java.time.Instant;

/**
 * A completed refresh that was reported.
 *
 * @param id the same for every view of the run
 */
public record RefreshSpan(String id, Instant startedAt, Instant endedAt) {
  public boolean covers(Instant time) {
    return !time.isBefore(startedAt) && !time.isAfter(endedAt);
  }
}
