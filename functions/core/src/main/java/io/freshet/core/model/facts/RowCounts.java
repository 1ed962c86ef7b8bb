package io.freshet.core.model.facts;

import org.jspecify.annotations.Nullable;

/** The rows that a commit inserted, updated and deleted. Each is null unless the log states it. */
public record RowCounts(@Nullable Long inserted, @Nullable Long updated, @Nullable Long deleted) {
  public static final RowCounts UNKNOWN = new RowCounts(null, null, null);
}
