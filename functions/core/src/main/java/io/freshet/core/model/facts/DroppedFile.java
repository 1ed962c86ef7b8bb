package io.freshet.core.model.facts;

import io.freshet.core.model.calendar.Window;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.util.Collection;
import java.util.Comparator;
import org.jspecify.annotations.Nullable;

/**
 * A file that a listing has found for an entry of {@code files}.
 *
 * @param date the date in its path, if the entry has one
 * @param unsettledSince when it was first seen with this time of change, for as long as it may
 *     still be being written
 * @param gone whether a later listing lacked it
 */
public record DroppedFile(
    String path,
    @Nullable LocalDate date,
    Instant modified,
    boolean empty,
    @Nullable Instant unsettledSince,
    boolean gone) {
  /** A file that has not changed for this long is taken to be whole. */
  public static final Duration TIME_TO_SETTLE = Duration.ofSeconds(5);

  /** So many of an entry's newest files are stored, for each date. */
  public static final int KEPT = 50;

  public static final Comparator<DroppedFile> OLDEST_FIRST =
      Comparator.comparing(DroppedFile::modified).thenComparing(DroppedFile::path);

  public boolean mayBeGrowing() {
    return unsettledSince != null;
  }

  public boolean isWhole() {
    return !empty && !mayBeGrowing();
  }

  /**
   * Whether it came in time for a window, and has one of the dates or, if it has none, changed
   * inside the window.
   */
  public boolean isFor(Window window, Collection<LocalDate> dates) {
    return date == null
        ? window.holds(modified)
        : dates.contains(date) && modified.isBefore(window.end());
  }

  public DroppedFile unsettled(Instant since) {
    return new DroppedFile(path, date, modified, empty, since, false);
  }

  public DroppedFile removed() {
    return new DroppedFile(path, date, modified, empty, unsettledSince, true);
  }
}
