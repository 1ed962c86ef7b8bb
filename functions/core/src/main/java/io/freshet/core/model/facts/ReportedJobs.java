package io.freshet.core.model.facts;

import java.time.Instant;
import java.util.List;
import java.util.Map;

/**
 * What jobs have reported about the configured assets, under the assets' current ids.
 *
 * @param runs each view's completed refreshes, newest first
 * @param failedRuns each view's failed refresh that started last
 * @param emptyLoads when each table's loads had no rows, newest first
 * @param failedLoads when each table's load last failed
 */
public record ReportedJobs(
    Map<String, List<RefreshSpan>> runs,
    Map<String, RefreshSpan> failedRuns,
    Map<String, List<Instant>> emptyLoads,
    Map<String, Instant> failedLoads) {}
