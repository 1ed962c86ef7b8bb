package io.freshet.core.rules.landing;

import io.freshet.core.model.common.Times;
import io.freshet.core.model.facts.Commit;
import io.freshet.core.model.facts.Landed;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.NavigableMap;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What has landed in one table in one window.
 *
 * @param stretches when it counted as landed, oldest first. Only the last can still last.
 * @param loadedAt since when it has had enough rows without a break, if it has them
 * @param rows the most loaded rows that can still be in it
 * @param uncounted whether a load's writer counted no rows
 * @param dataCommits every data commit of the window, oldest first
 * @param loads those that were a load, whatever became of their rows
 * @param standing the newest load that still had rows, from each instant at which that changed
 * @param losses oldest first
 * @param takenBy the commit that took the last of the loaded rows away, if none has come since
 */
public record Landing(
    List<Landed> stretches,
    @Nullable Instant loadedAt,
    long rows,
    boolean uncounted,
    List<Commit> dataCommits,
    List<Commit> loads,
    NavigableMap<Instant, Commit> standing,
    List<Loss> losses,
    @Nullable Commit takenBy) {

  public static final Landing NONE =
      new Landing(
          List.of(),
          null,
          0,
          false,
          List.of(),
          List.of(),
          Collections.emptyNavigableMap(),
          List.of(),
          null);

  /** Since when it has counted as landed, if it does now. */
  public @Nullable Instant landedAt() {
    int last = stretches.size() - 1;
    if (last < 0 || !stretches.get(last).lasts()) {
      return null;
    }
    Instant from = stretches.get(last).from();
    // Rows that follow a load with none are no break.
    return last > 0
            && stretches.get(last - 1).empty()
            && from.equals(stretches.get(last - 1).until())
        ? stretches.get(last - 1).from()
        : from;
  }

  /** The newest load that had rows at an instant, unless it has been rolled back since. */
  public Optional<Commit> newestLoadAt(Instant time) {
    return Optional.ofNullable(standing.floorEntry(time))
        .map(
            then ->
                Collections.min(
                    List.of(then.getValue(), standing.lastEntry().getValue()),
                    Comparator.comparingLong(Commit::version)));
  }

  /**
   * The same landing, when it does not count from one instant until another, or until further
   * notice.
   */
  public Landing suspended(Instant from, @Nullable Instant until) {
    List<Landed> left = new ArrayList<>();
    for (Landed stretch : stretches) {
      Instant end = stretch.until();
      if (end != null && !end.isAfter(from)) {
        left.add(stretch);
        continue;
      }
      if (stretch.from().isBefore(from)) {
        left.add(stretch.ended(from, false));
      }
      if (until != null && (end == null || until.isBefore(end))) {
        left.add(
            new Landed(
                Times.latest(until, stretch.from()), stretch.empty(), end, stretch.restored()));
      }
    }
    Instant loaded = until == null || loadedAt == null ? null : Times.latest(until, loadedAt);
    return new Landing(
        left, loaded, rows, uncounted, dataCommits, loads, standing, losses, takenBy);
  }
}
