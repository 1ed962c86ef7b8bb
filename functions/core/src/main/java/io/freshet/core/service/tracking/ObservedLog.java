package io.freshet.core.service.tracking;

import io.freshet.core.model.common.Hashes;
import io.freshet.core.model.facts.Commit;
import io.freshet.core.model.facts.Effect;
import io.freshet.core.model.facts.LogFacts;
import io.freshet.core.port.ObservedAsset;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Turns the changes that a platform lists into commits, so that one set of rules serves all. */
final class ObservedLog {
  private static final Duration CLOCK_SKEW = Duration.ofMinutes(5);

  /** These versions start at 1, so a restore to version 0 undoes every change. */
  private static final Effect UNDOES_ALL =
      new Effect(0L, true, false, false, false, 0, 0, 0L, null, false, null);

  private ObservedLog() {}

  /**
   * Adds the changes that are newer than the known ones, and numbers them.
   *
   * @param seenUntil an earlier poll listed every change up to this moment
   */
  static LogFacts extend(
      @Nullable LogFacts before, ObservedAsset.Listed listed, Instant seenUntil, Instant now) {
    LogFacts known =
        before != null
                && before.kind() == LogFacts.Kind.LISTED_CHANGES
                && before.identity().tableId().equals(listed.tableId())
            ? before
            : null;
    List<Commit> commits = new ArrayList<>(known == null ? List.of() : known.commits());
    long version = known == null ? 0 : known.head().version();
    LogFacts.Gap gap = known == null ? null : known.gap();
    // A change dated far ahead would hide all new ones, so it stays only while it is listed.
    Instant horizon = now.plus(CLOCK_SKEW);
    while (!commits.isEmpty() && commits.get(commits.size() - 1).time().isAfter(horizon)) {
      version = commits.remove(commits.size() - 1).version() - 1;
    }
    Instant newest = commits.isEmpty() ? Instant.MIN : commits.get(commits.size() - 1).time();
    Instant since =
        listed.since() != null && listed.since().isAfter(horizon) ? now : listed.since();
    if (since != null
        && (known == null
            || (since.isAfter(seenUntil)
                && since.isAfter(newest)
                && (gap == null || since.isAfter(gap.noLaterThan()))))) {
      version++;
      gap = new LogFacts.Gap(version, version + 1, since);
    }
    List<ObservedAsset.Change> changes = new ArrayList<>(listed.changes());
    changes.sort(Comparator.comparing(ObservedAsset.Change::time));
    for (ObservedAsset.Change change : changes) {
      if (change.time().isAfter(newest)) {
        newest = change.time();
        commits.add(
            Commit.listed(
                ++version,
                change.time(),
                change.operation(),
                change.rows(),
                change.operation().equals(ObservedAsset.Change.RESTORE) ? UNDOES_ALL : null));
      }
    }
    LogFacts.Identity identity =
        new LogFacts.Identity(listed.tableId(), Hashes.brief(listed.tableId()), 1, null);
    LogFacts.Head head = LogFacts.Head.ofListedChanges(version);
    return new LogFacts(identity, Map.of(), Map.of(), null, head, commits, gap, null, null);
  }
}
