package io.freshet.core.model.facts;

import java.util.List;

/** Commits, oldest first. */
public record CommitSlice(List<Commit> commits, Extent extent) {
  /** Whether they are all the commits that were asked for. */
  public enum Extent {
    WHOLE,
    /** Earlier ones may be missing for good. */
    PARTIAL,
    /** Earlier ones are still to be read from the log. */
    BEING_READ
  }

  public static CommitSlice of(List<Commit> commits, boolean complete) {
    return new CommitSlice(commits, complete ? Extent.WHOLE : Extent.PARTIAL);
  }

  public boolean complete() {
    return extent == Extent.WHOLE;
  }
}
