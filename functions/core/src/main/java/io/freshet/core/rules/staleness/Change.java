package io.freshet.core.rules.staleness;

import io.freshet.core.model.asset.AssetIds;
import io.freshet.core.model.common.Times;
import io.freshet.core.model.facts.Commit;
import io.freshet.core.model.facts.Health;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A change to a source that a view has not consumed.
 *
 * @param commit null when the table was swapped for one with older commits
 * @param fault set if the source itself missed rows
 */
public record Change(
    String source, Instant time, @Nullable Commit commit, Health.@Nullable Trouble fault) {
  Change(String source, Instant time, @Nullable Commit commit) {
    this(source, time, commit, null);
  }

  String spoken(Instant now) {
    if (fault != null) {
      return fault.spoken(now);
    }
    String at = " at " + Times.spoken(time, now);
    if (commit == null) {
      return AssetIds.name(source) + " was replaced by another table" + at;
    }

    String operation = commit.operation() == null ? "" : commit.operation() + ", ";
    return AssetIds.name(source)
        + (commit.creates() ? " was created" : " changed")
        + at
        + " ("
        + operation
        + "version "
        + commit.version()
        + ")";
  }
}
