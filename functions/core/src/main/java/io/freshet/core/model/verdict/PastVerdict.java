package io.freshet.core.model.verdict;

import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An asset's verdict as one pass found it. It applies until the asset's next row.
 *
 * @param status null once the asset is gone
 */
public record PastVerdict(
    String id,
    Instant time,
    @Nullable Status status,
    Timeliness timeliness,
    String reason,
    List<String> rootCauses,
    @Nullable Instant staleSince) {
  /** A row keeps no more root causes than this, so that it stays small. */
  public static final int CAUSES_KEPT = 100;

  public static final String GONE = "It was dropped, or left the config.";

  public static PastVerdict gone(String id, Instant time) {
    return new PastVerdict(id, time, null, Timeliness.NO_RULE, GONE, List.of(), null);
  }

  /** The reason is left out: it names times, and changes with every commit. */
  public boolean saysTheSameAs(PastVerdict other) {
    return status == other.status
        && timeliness == other.timeliness
        && rootCauses.equals(other.rootCauses);
  }
}
