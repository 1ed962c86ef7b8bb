package io.freshet.core.rules.gate;

import io.freshet.core.model.common.Times;
import io.freshet.core.model.common.Words;
import io.freshet.core.model.config.LoadConfig;
import io.freshet.core.model.facts.Commit;
import io.freshet.core.model.facts.LogFacts;
import io.freshet.core.rules.landing.Landing;
import io.freshet.core.rules.landing.LandingRule;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** Says to a person why a source has not landed. */
final class SourceWording {
  private SourceWording() {}

  static String of(
      Landing landing,
      LandingRule rule,
      LoadConfig.@Nullable Partition wanted,
      boolean isJob,
      LogFacts log,
      Instant now) {
    Commit takenBy = landing.takenBy();
    if (takenBy != null) {
      return "Its load was " + undoneBy(takenBy, now) + ".";
    }
    if (!landing.loads().isEmpty()) {
      return Words.count(landing.rows(), "row")
          + " landed, and minRows is "
          + rule.minRows()
          + "."
          + (landing.uncounted() ? " Its writer records no row counts." : "");
    }
    if (rule.partition() != null && wanted != null) {
      return "No load for "
          + wanted.column()
          + " = "
          + rule.partition().date()
          + " has landed in this window.";
    }
    return withoutLoads(landing, isJob, log);
  }

  /** The rest of a sentence about a load. */
  static String undoneBy(Commit commit, Instant now) {
    return (commit.isRestore() ? "rolled back" : "removed")
        + " at "
        + Times.spoken(commit.time(), now)
        + " ("
        + (commit.operation() == null ? "" : commit.operation() + ", ")
        + "version "
        + commit.version()
        + ")";
  }

  private static String withoutLoads(Landing landing, boolean isJob, LogFacts log) {
    if (isJob) {
      return "No run has succeeded in this window.";
    }
    if (landing.losses().stream()
        .anyMatch(loss -> loss.commit().creates() && loss.commit().version() > 0)) {
      return "It was created again in this window, with no rows.";
    }
    if (landing.dataCommits().isEmpty()) {
      return "No load has landed in this window.";
    }
    if (log.kind() == LogFacts.Kind.LISTED_CHANGES) {
      return "It was refreshed in this window, but its platform does not say that rows landed.";
    }
    return landing.dataCommits().stream().anyMatch(Commit::isEmptyLoad)
        ? "Its load in this window had no rows."
        : "Rows were only deleted or restored in this window, which is not a load.";
  }
}
