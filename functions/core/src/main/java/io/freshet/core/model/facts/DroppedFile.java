package io.freshet.core.model.facts;

import io.freshet.core.model.calendar.Window;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.util.Comparator;
import org.jspecify.annotations.Nullable;

/**
 * A file that is not empty, and that a listing has found for an entry of {@code files}.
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
    @Nullable Instant unsettledSince,
    boolean gone) {
  /** A file that has not changed for this long is taken to be whole. */
  public static final Duration TIME_TO_SETTLE = Duration.ofSeconds(5);

  public static final Comparator<DroppedFile> OLDEST_FIRST =
      Comparator.comparing(DroppedFile::modified).thenComparing(DroppedFile::path);

  public boolean isWhole() {
    return unsettledSince == null;
  }

  /** Whether it came in time for a window, and is that window's by its date or else by its time. */
  public boolean isFor(Window window) {
    return date == null
        ? window.holds(modified)
        : date.equals(window.date()) && modified.isBefore(window.end());
  }

  public DroppedFile removed() {
    return new DroppedFile(path, date, modified, unsettledSince, true);
  }
}
