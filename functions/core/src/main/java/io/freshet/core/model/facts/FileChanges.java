package io.freshet.core.model.facts;

import io.freshet.core.model.common.Essential;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The files of one commit, in enough detail to follow rows through it. A file is identified by a
 * hash of its path.
 *
 * @param followsFrom {@code earlier} covers the files that were added from this version on
 * @param rows the rows in all its new files, where the log counts them
 * @param partitions the rows in its new files for each date partition
 * @param added its new files or, unless {@code complete}, an even sample of them
 * @param earlier each earlier file that it removed or brought back, with the rows now left in it
 * @param searched what its new files showed, if they were searched for a date
 */
public record FileChanges(
    long followsFrom,
    Instant time,
    Effect effect,
    @Nullable Long rows,
    @Essential List<Commit.Partition> partitions,
    @Essential List<Added> added,
    boolean complete,
    @Essential Map<Long, Long> earlier,
    @Nullable Searched searched) {
  /**
   * What a search saw in a commit's new files.
   *
   * @param least the least value, as {@code most} is the greatest. Both are empty if no file had
   *     one.
   * @param proven whether a file surely has a row of the date
   * @param pure whether the files that count have rows of no other date
   */
  public record Searched(String least, String most, boolean proven, boolean pure) {}

  /** This stands for the rows of a file that has no count. Real counts are capped at it. */
  public static final long UNCOUNTED = 1L << 40;

  /**
   * A new file.
   *
   * @param place a hash of all its partition values. A row that is only copied keeps its place.
   * @param partitions the positions of its date partitions in the commit's list
   */
  public record Added(long file, long rows, int place, @Essential List<Integer> partitions) {}

  public static long orUncounted(@Nullable Long rows) {
    return rows == null ? UNCOUNTED : Math.min(rows, UNCOUNTED);
  }
}
