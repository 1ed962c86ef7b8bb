package io.freshet.core.model.facts;

import java.time.Instant;

/**
 * When one refresh of a view began and ended. It may come from a report, a platform or a {@link
 * JobRun}, and it is all that the rules need from any of them.
 *
 * @param id the same for every view that the run refreshed
 */
public record RefreshSpan(String id, Instant startedAt, Instant endedAt) {
  public boolean covers(Instant time) {
    return !time.isBefore(startedAt) && !time.isAfter(endedAt);
  }
}
