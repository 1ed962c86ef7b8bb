package io.freshet.core.rules.landing;

import io.freshet.core.model.common.Times;
import io.freshet.core.model.facts.Commit;
import io.freshet.core.model.facts.FileChanges;
import io.freshet.core.model.facts.Landed;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * What has landed in one table in one window.
 *
 * @param stretches when the table counted as landed, oldest first. Only the last can be unfinished.
 * @param loadedAt since when the table has had enough rows without a break, if it has them
 * @param rows the most loaded rows that can still be in the table
 * @param uncounted whether a load's writer counted no rows
 * @param dataCommits every data commit of the window, oldest first
 * @param loads the data commits that were loads, whatever became of their rows
 * @param latestLoad the load with the latest time
 * @param newestLoads the newest load that still had rows, from each instant at which that changed
 * @param losses the commits that undid loads, oldest first
 * @param takenBy the commit that took the last of the loaded rows away, if none has come since
 * @param searched what the files showed of the newest load or, if there is none, of the last write
 */
public record Landing(
    List<Landed> stretches,
    @Nullable Instant loadedAt,
    long rows,
    boolean uncounted,
    List<Commit> dataCommits,
    List<Commit> loads,
    @Nullable Commit latestLoad,
    List<Newest> newestLoads,
    List<Loss> losses,
    @Nullable Commit takenBy,
    FileChanges.@Nullable Searched searched) {

  /** A load, and when it became the newest one with rows. */
  public record Newest(Instant from, Commit load) {}

  public static final Landing NONE =
      new Landing(
          List.of(), null, 0, false, List.of(), List.of(), null, List.of(), List.of(), null, null);

  /**
   * For a source that has no rows to follow, such as a file. Each time, oldest first, is a load
   * whose version is its place in the list. The changes are what a quiet period waits for.
   */
  public static Landing at(List<Instant> times, List<Instant> changes) {
    if (times.isEmpty()) {
      return NONE;
    }
    List<Commit> loads = asCommits(times);
    return new Landing(
        List.of(new Landed(times.get(0), false, null, false)),
        times.get(0),
        loads.size(),
        false,
        asCommits(changes),
        loads,
        loads.get(loads.size() - 1),
        loads.stream().map(load -> new Newest(load.time(), load)).toList(),
        List.of(),
        null,
        null);
  }

  private static List<Commit> asCommits(List<Instant> times) {
    return IntStream.range(0, times.size())
        .mapToObj(i -> Commit.listed(i, times.get(i), null, null, null))
        .toList();
  }

  /** Since when it has counted as landed, if it does now. */
  public @Nullable Instant landedAt() {
    int last = stretches.size() - 1;
    if (last < 0 || !stretches.get(last).lasts()) {
      return null;
    }
    Instant from = stretches.get(last).from();
    // A table that had an empty load and then got rows has been landed since the empty load.
    return last > 0
            && stretches.get(last - 1).empty()
            && from.equals(stretches.get(last - 1).until())
        ? stretches.get(last - 1).from()
        : from;
  }

  public boolean hasLoadAfter(Instant time) {
    return latestLoad != null && latestLoad.time().isAfter(time);
  }

  /** The newest load that had rows at an instant, unless it has been rolled back since. */
  public Optional<Commit> newestLoadAt(Instant time) {
    if (newestLoads.isEmpty() || newestLoads.get(0).from().isAfter(time)) {
      return Optional.empty();
    }
    Newest last = newestLoads.get(newestLoads.size() - 1);
    int found =
        Collections.binarySearch(
            newestLoads, new Newest(time, last.load()), Comparator.comparing(Newest::from));
    Commit then = newestLoads.get(found >= 0 ? found : -found - 2).load();
    return Optional.of(then.version() < last.load().version() ? then : last.load());
  }

  /** Cuts a span out of the time in which the table counts as landed. Its end may be open. */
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
        left,
        loaded,
        rows,
        uncounted,
        dataCommits,
        loads,
        latestLoad,
        newestLoads,
        losses,
        takenBy,
        searched);
  }
}
