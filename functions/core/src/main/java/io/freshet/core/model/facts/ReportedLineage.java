package io.freshet.core.model.facts;

import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The reported lineage, under the current names and addresses of the lakes.
 *
 * @param sources each view's sources, as a JSON array
 * @param reports every stored report, also those that no longer count
 */
public record ReportedLineage(Map<String, String> sources, List<Report> reports) {
  /**
   * One view's report.
   *
   * @param reportedId the view's id when the report was made
   * @param id its id now, or null if no configured lake is at the address that it was in
   * @param at when the report was made, or null if the row is too old to say
   * @param movedSources the lakes of its sources whose address has changed since
   */
  public record Report(
      String reportedId, @Nullable String id, @Nullable Instant at, Set<String> movedSources) {}
}
