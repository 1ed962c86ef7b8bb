package io.freshet.core.model.facts;

import io.freshet.core.model.common.Essential;
import io.freshet.core.model.common.Times;
import io.freshet.core.model.common.Words;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * How well a platform is keeping one of its assets up to date.
 *
 * @param halted why rows have stopped reaching it
 * @param failures the times at which it missed rows that will not come by themselves, oldest first
 * @param lag why its queries are slow, though they see every row
 * @param behindSince when the oldest row that it lacks reached its source, or the newest row while
 *     it is halted
 * @param materializedTo for a view, the newest ingestion time that it has taken in
 */
public record Health(
    @Nullable Trouble halted,
    @Essential List<Trouble> failures,
    @Nullable Trouble lag,
    @Nullable Instant behindSince,
    @Nullable Instant materializedTo) {
  public static final Health SOUND = new Health(null, List.of(), null, null, null);
  private static final int FAILURES_KEPT = 20;

  /**
   * Something that went wrong.
   *
   * @param what a clause that names the asset, and to which the time can be added
   * @param fix what to do about it, in whole sentences
   */
  public record Trouble(Instant since, String what, String fix) {
    public String spoken(Instant now) {
      return what + " at " + Times.spoken(since, now);
    }

    public String sentences(Instant now) {
      return Words.capitalize(spoken(now)) + ". " + fix;
    }
  }

  /** Keeps the first and the newest failures, which show whether a backfill came after them all. */
  public Health {
    List<Trouble> all =
        new ArrayList<>(
            failures.stream().distinct().sorted(Comparator.comparing(Trouble::since)).toList());
    if (all.size() > FAILURES_KEPT) {
      all.subList(1, all.size() - FAILURES_KEPT + 1).clear();
    }
    failures = List.copyOf(all);
  }

  /** Adds what an earlier poll said, since platforms forget failures and do not date a state. */
  Health after(Health earlier) {
    List<Trouble> all = new ArrayList<>(earlier.failures);
    all.addAll(failures);
    if (halted == null
        && earlier.halted != null
        && earlier.behindSince != null
        && earlier.behindSince.isAfter(earlier.halted.since())) {
      all.add(
          new Trouble(
              earlier.behindSince,
              earlier.halted.what() + ", and missed rows",
              "Backfill them, then report a refresh of it."));
    }
    boolean stillBehind =
        behindSince != null
            && materializedTo != null
            && earlier.behindSince != null
            && materializedTo.isBefore(earlier.behindSince);
    return new Health(
        dated(halted, earlier.halted),
        all,
        dated(lag, earlier.lag),
        stillBehind ? earlier.behindSince : behindSince,
        materializedTo);
  }

  private static @Nullable Trouble dated(@Nullable Trouble current, @Nullable Trouble earlier) {
    return current == null || earlier == null
        ? current
        : new Trouble(earlier.since(), current.what(), current.fix());
  }

  /** Whether the asset is slow or behind, though rows still reach it. */
  public boolean isLagging() {
    return halted == null && (lag != null || behindSince != null);
  }

  /** Why it lacks rows, oldest first. A refresh that began after a failure has made up for it. */
  public List<Trouble> faults(List<RefreshSpan> refreshes) {
    return Stream.concat(
            Stream.ofNullable(halted),
            failures.stream()
                .filter(
                    failure ->
                        refreshes.stream()
                            .allMatch(run -> run.startedAt().isBefore(failure.since()))))
        .sorted(Comparator.comparing(Trouble::since))
        .toList();
  }
}
