package io.freshet.core.rules.advice;

import io.freshet.core.model.common.Hashes;
import java.util.List;

/**
 * One thing to change.
 *
 * @param asset what to change
 * @param views those whose refreshes it slows
 * @param statement the fix. What only the user knows stands in angle brackets.
 */
public record Advice(Kind kind, String asset, List<String> views, String reason, String statement) {
  /** What is amiss, with the most pressing first. */
  public enum Kind {
    LOST_PROPERTY,
    NO_ROW_TRACKING,
    NO_CHANGE_DATA_FEED,
    NO_DELETION_VECTORS,
    UPDATES_OR_DELETES,
    ROW_FILTER,
    COLUMN_MASK,
    FLOAT_AGGREGATE,
    TOO_MANY_TRIGGER_SOURCES,
    REPEATED_FULL_RECOMPUTES
  }

  /** A key that is unique to this advice, and by which the list of advice is sorted. */
  public String key() {
    char rank = (char) ('a' + List.of(Kind.values()).indexOf(kind));
    return rank + " " + asset + " " + Hashes.brief(statement);
  }
}
