package io.freshet.core.model.facts;

import java.time.Instant;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * What a commit did to the table's rows, as opposed to the files that it wrote.
 *
 * @param rowsLoaded the most rows that it can have inserted or updated. Null if it wrote a new file
 *     and nothing counts the rows.
 * @param deletes whether it deleted or replaced rows, or may have
 * @param copies whether its new files can hold rows from the files that it removed
 * @param clears whether it is known to have left none of the earlier rows
 * @param emptied whether counting files shows that none is left
 * @param restores for a RESTORE that names a version, that version
 * @param restoresTo for a RESTORE that names a time, that time
 * @param hasInstants whether a partition value is an instant, whose date depends on the time zone
 * @param counts what its writer counted, if it removed files. No rule rests on them.
 */
public record Effect(
    @Nullable Long rowsLoaded,
    boolean deletes,
    boolean copies,
    boolean clears,
    boolean emptied,
    long filesAdded,
    long filesRemoved,
    @Nullable Long restores,
    @Nullable Instant restoresTo,
    boolean hasInstants,
    @Nullable RowCounts counts) {

  /** Equal counts share one object, as in {@link Commit}. */
  public Effect {
    if (counts != null && Objects.equals(rowsLoaded, counts.inserted())) {
      rowsLoaded = counts.inserted();
    }
  }

  public Effect emptying() {
    return emptiedWith(counts);
  }

  /**
   * Whether both come from one commit. It ignores {@code emptied}, which is worked out later, and
   * {@code counts}, which older rows lack.
   */
  public boolean isAlike(Effect other) {
    return emptiedWith(null).equals(other.emptiedWith(null));
  }

  private Effect emptiedWith(@Nullable RowCounts counts) {
    return new Effect(
        rowsLoaded,
        deletes,
        copies,
        clears,
        true,
        filesAdded,
        filesRemoved,
        restores,
        restoresTo,
        hasInstants,
        counts);
  }
}
