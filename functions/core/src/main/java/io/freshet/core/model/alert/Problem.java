package io.freshet.core.model.alert;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A root cause, with the views and gates that it holds up.
 *
 * @param key stays the same for as long as the cause does
 * @param rootCause an asset's id, or the name of a lake or a gate
 * @param views the affected views. Of many, only the first few hundred are listed.
 */
public record Problem(
    String key,
    Kind kind,
    String rootCause,
    String reason,
    @Nullable String owner,
    List<String> views,
    int viewCount,
    List<String> gates) {
  public enum Kind {
    LATE_SOURCE,
    UNKNOWN_ASSET,
    NOT_REFRESHED,
    UNREADABLE_LAKE,
    LATE_GATE,
    UNCONFIRMED_GATE,
    UNREADABLE_PLATFORM,
    MISSING_ROWS,
    LAGGING_VIEW,
    LOST_PROPERTY,
    LOAD_UNDONE
  }

  /** A heading for a card. */
  public String title() {
    return switch (kind) {
      case LATE_SOURCE -> rootCause + " is late";
      case UNKNOWN_ASSET -> rootCause + " is unknown";
      case NOT_REFRESHED -> "Views have not followed " + rootCause;
      case UNREADABLE_LAKE -> "The lake " + rootCause + " cannot be read";
      case UNREADABLE_PLATFORM -> "The platform " + rootCause + " cannot be read";
      case MISSING_ROWS -> rootCause + " is missing rows";
      case LAGGING_VIEW -> rootCause + " is lagging";
      case LOST_PROPERTY -> rootCause + " lost a table property";
      case LOAD_UNDONE -> "The load of " + rootCause + " was undone";
      case LATE_GATE -> "The gate " + rootCause + " cannot open";
      case UNCONFIRMED_GATE -> "No refresh followed the gate " + rootCause;
    };
  }
}
