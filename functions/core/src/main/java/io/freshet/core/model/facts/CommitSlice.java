package io.freshet.core.model.facts;

import java.time.Instant;
import java.util.List;
import java.util.function.Predicate;

/**
 * Commits, in the order of their versions.
 *
 * @param inTimeOrder whether they are known to be in the order of their times too
 */
public record CommitSlice(List<Commit> commits, Extent extent, boolean inTimeOrder) {
  /** Whether they are all the commits that were asked for. */
  public enum Extent {
    WHOLE,
    /** Earlier ones may be missing for good. */
    PARTIAL,
    /** Earlier ones are still to be read from the log. */
    BEING_READ,
    /** Earlier ones are there, and are too many to read. */
    TOO_FAR_BACK
  }

  public static CommitSlice of(List<Commit> commits, boolean complete) {
    return new CommitSlice(commits, complete ? Extent.WHOLE : Extent.PARTIAL, false);
  }

  /** How many there are up to the last whose time passes a test that all earlier times pass too. */
  public int countThrough(Predicate<Instant> isEarly) {
    int low = 0;
    int end = commits.size();
    while (low < end) {
      int probe = inTimeOrder ? (low + end) >>> 1 : end - 1;
      if (isEarly.test(commits.get(probe).time())) {
        low = probe + 1;
      } else {
        end = probe;
      }
    }
    return end;
  }

  /**
   * The commits up to an instant. Writers' clocks differ, so a commit that is dated later stays if
   * one that is not comes after it.
   */
  public List<Commit> upTo(Instant until) {
    return commits.subList(0, countThrough(time -> !time.isAfter(until)));
  }

  public boolean complete() {
    return extent == Extent.WHOLE;
  }
}
