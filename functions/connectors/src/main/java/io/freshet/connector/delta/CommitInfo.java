package io.freshet.connector.delta;

import static java.util.Objects.requireNonNullElse;

import io.freshet.core.model.common.FreshetException;
import io.freshet.core.model.common.Times;
import io.freshet.core.model.facts.RowCounts;
import java.time.Instant;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What a writer says of its commit in {@code commitInfo}, under Spark's names or delta-rs's. */
final class CommitInfo {
  private static final Set<String> EVERY_ROW = Set.of("", "[]", "true", "[\"true\"]");

  /** This counts all the rows in its new files, copied ones too. */
  @Nullable Long rowsWritten;

  /** This is how delta-rs counts a write. It leaves copied rows out. */
  @Nullable Long rowsAdded;

  @Nullable Long rowsInserted;
  @Nullable Long rowsUpdated;
  @Nullable Long rowsMergedAway;
  @Nullable Long rowsDeleted;
  @Nullable Long rowsCopied;
  @Nullable Long version;
  @Nullable Instant time;
  boolean overwrites;
  boolean isDeltaRsDelete;

  /** Whether a condition limits it to some of the rows. */
  boolean isPartial;

  private boolean hasPredicate;

  void predicate(@Nullable String text) {
    hasPredicate |= text != null;
    isPartial |= text != null && !EVERY_ROW.contains(text);
  }

  /**
   * The time that a RESTORE goes back to. delta-rs writes milliseconds. Spark writes its driver's
   * local time, which is UTC on Fabric and Databricks.
   */
  void time(@Nullable String text) {
    if (text == null) {
      return;
    }
    try {
      time =
          text.matches("\\d{10,15}")
              ? Instant.ofEpochMilli(Long.parseLong(text))
              : Times.parse("timestamp", text.matches(".{10}[ T][\\d:.]+") ? text + "Z" : text);
    } catch (FreshetException e) {
      time = null;
    }
  }

  /** The rows in its new files, for a log whose files have no statistics. */
  @Nullable Long rowsByMetrics() {
    return rowsWritten != null ? rowsWritten : rowsAdded;
  }

  /**
   * The most rows that it can have inserted or updated.
   *
   * @param inNewFiles the rows in its new files, where the log counts them
   * @param usesVectors whether it gave a file a deletion vector
   */
  @Nullable Long rowsLoaded(@Nullable Long inNewFiles, boolean usesVectors) {
    Long written = inNewFiles != null ? inNewFiles : rowsByMetrics();
    Long counted = null;
    if (rowsInserted != null || rowsUpdated != null) {
      counted = requireNonNullElse(rowsInserted, 0L) + requireNonNullElse(rowsUpdated, 0L);
    } else if (rowsAdded != null && isPartial) {
      counted = rowsAdded;
    } else if (rowsCopied != null && written != null && !(usesVectors && inNewFiles != null)) {
      // With deletion vectors, the rows that Spark counts as copied are not in the new files.
      counted = Math.max(0, written - rowsCopied);
    }
    if (counted == null || written == null) {
      return counted == null ? written : counted;
    }
    return Math.min(counted, written);
  }

  /**
   * What a commit that removed files did to the rows, or null if its writer does not say.
   *
   * @param isWrite whether it wrote only new rows, apart from those that it copied
   */
  @Nullable RowCounts counts(@Nullable Long inNewFiles, boolean usesVectors, boolean isWrite) {
    boolean tellsNewRows = isWrite && (!isPartial || rowsAdded != null || rowsCopied != null);
    // When it drops whole files, delta-rs says that it deleted no rows.
    Long deleted = Objects.equals(rowsDeleted, 0L) ? null : rowsDeleted;
    RowCounts counts =
        new RowCounts(
            tellsNewRows ? rowsLoaded(inNewFiles, usesVectors) : rowsInserted,
            rowsUpdated,
            rowsMergedAway != null ? rowsMergedAway : deleted);
    return counts.equals(RowCounts.UNKNOWN) ? null : counts;
  }

  /** Whether it is a DELETE with no condition. delta-rs then writes no predicate at all. */
  boolean deletesEverything(String verb) {
    return verb.equals("DELETE") && !isPartial && (hasPredicate || isDeltaRsDelete);
  }
}
