package io.freshet.bench;

import java.time.Duration;
import java.time.Instant;

/**
 * The right verdicts at one instant, worked out from a plan by the rules in the docs. It uses none
 * of the product's rules. Times are in milliseconds since the epoch.
 */
final class Expected {
  /** Stands for a time where there is none. It is later than every other. */
  static final long NEVER = Long.MAX_VALUE;

  /** Stands for the time of a day's data in an asset with no load of that day under it. */
  private static final long NO_LOAD = Long.MIN_VALUE;

  private final long now;

  /** The start of the newest day whose {@code dueBy} has passed. */
  private final long dueDay;

  Expected(LakePlan plan, Instant now) {
    this.now = now.toEpochMilli();
    dueDay = plan.dayStartAt(now.minus(PlannedRules.DUE).minusMillis(1)).toEpochMilli();
  }

  /** The oldest change under an asset that a view has not consumed. */
  static long staleSince(PlannedAsset asset) {
    long since = NEVER;
    for (PlannedAsset source : asset.sources) {
      since = Math.min(since, source.firstLoadFrom(asset.loadedAt() + 1));
      since = Math.min(since, staleSince(source));
    }
    return since;
  }

  static boolean isStale(PlannedAsset asset) {
    return staleSince(asset) != NEVER;
  }

  String timeliness(PlannedAsset asset) {
    Duration maxAge = PlannedRules.maxAge(asset);
    Duration targetLag = PlannedRules.targetLag(asset);
    boolean due = PlannedRules.isDue(asset);
    if (maxAge == null && targetLag == null && !due) {
      return "noRule";
    }
    boolean late =
        (maxAge != null && now - asset.loadedAt() > maxAge.toMillis())
            || (targetLag != null && now - staleSince(asset) > targetLag.toMillis())
            || (due && !hasDaysData(asset));
    return late ? "late" : "onTime";
  }

  /** Loads that came late matter to a view only if none under it came in time. */
  private boolean hasDaysData(PlannedAsset asset) {
    long at = daysDataAt(asset, dueDay + PlannedRules.DUE.toMillis());
    if (at == NO_LOAD) {
      at = daysDataAt(asset, now);
    }
    return at != NO_LOAD && at != NEVER;
  }

  /** When the asset had the day's first load of each table under it that landed by the cutoff. */
  private long daysDataAt(PlannedAsset asset, long cutoff) {
    if (asset.sources.isEmpty()) {
      long first = asset.firstLoadFrom(dueDay);
      return first <= cutoff ? first : NO_LOAD;
    }
    long needed = NO_LOAD;
    for (PlannedAsset source : asset.sources) {
      needed = Math.max(needed, daysDataAt(source, cutoff));
    }
    return needed == NO_LOAD ? NO_LOAD : asset.firstLoadFrom(needed);
  }
}
