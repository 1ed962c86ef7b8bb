package io.freshet.core.rules.gate;

import io.freshet.core.model.calendar.DatePattern;
import io.freshet.core.model.calendar.Period;
import io.freshet.core.model.common.Times;
import io.freshet.core.model.common.Words;
import io.freshet.core.model.config.FileConfig;
import io.freshet.core.model.config.LoadConfig;
import io.freshet.core.model.facts.Commit;
import io.freshet.core.model.facts.DayPartition;
import io.freshet.core.model.facts.DroppedFile;
import io.freshet.core.model.facts.FileChanges;
import io.freshet.core.model.facts.LogFacts;
import io.freshet.core.rules.landing.Landing;
import io.freshet.core.rules.landing.LandingRule;
import io.freshet.core.rules.staleness.Verdict;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The sentences that say why a source of a gate is unknown, or has not landed. */
final class SourceWording {
  static final String UNREAD_MANIFEST =
      "This dbt manifest has never been read, so the lineage is not known. See freshet doctor.";

  static final String CONTINUOUS =
      "A continuous pipeline writes its rows, and does not say when they land. Give the gate other"
          + " sources.";
  static final String READS_NO_TABLE =
      "It reads no table that is known. Give the gate the tables themselves.";
  static final String NOT_IN_ITS_LAKE =
      "Its files are in a configured lake, where it has not been found. Check that lake.";
  static final String MATCHES_NOTHING =
      "The pattern matches nothing. Under sources it matches tables, and under views it matches"
          + " views.";
  static final String NO_LINEAGE =
      "Its lineage is unknown, so its base tables are too. Run the lineage notebook, or give the"
          + " gate its sources.";
  static final String NO_SOURCES =
      "Its lineage lists no sources. List them under views in the config, as [] if it has none.";
  static final String NO_BASE_TABLE = doubtfulLineage("Its lineage leads to no base table.");

  static final String BEING_READ = "Freshet is still reading its commits of this window.";

  static final String START_IS_GONE =
      " Its log no longer has the start of this window, so earlier loads could not be counted.";
  static final String CUT_SHORT =
      " Its earlier loads were signalled before the gate was edited, and do not count again.";
  static final String TOO_FAR_BACK =
      "It has had too many commits since this date to read them for one request. Use freshet"
          + " replay.";

  private SourceWording() {}

  static String doubtfulLineage(String why) {
    return why + " Give the gate its sources.";
  }

  static String dropped(String pattern) {
    return "It matched "
        + pattern
        + " earlier in this window, and is gone. If it will not come back, exclude it from its"
        + " lake.";
  }

  static String mayBeReloading(String view) {
    return "It has been dropped, and the first known runs of "
        + view
        + " read it, so it may be a usual source that is being reloaded. If it was a scratch table,"
        + " list that view's sources under views in the config, or force the gate.";
  }

  static String dependsOn(Verdict unknown) {
    return "It depends on " + unknown.id() + ", which is unknown. " + unknown.reason();
  }

  static String lacksColumn(LoadConfig.Partition wanted, boolean triedStatistics) {
    String lack =
        triedStatistics
            ? (wanted.required() ? "It has no column " : "No source has a column ")
                + wanted.name()
                + " that can hold a date"
            : (wanted.required() ? "It is not partitioned by " : "No source is partitioned by ")
                + wanted.name();
    return lack + ". Correct the gate's partition.";
  }

  static String notDue(List<DatePattern> due) {
    return "It is due only on: "
        + String.join(", ", due.stream().map(DatePattern::spoken).toList())
        + ".";
  }

  static String closedGate(Period period) {
    return "That gate is closed for " + period + ".";
  }

  static String earlierGate(GateStatus status) {
    String name = "The gate " + status.gate().name();
    String reason = status.reason();
    String waiting = "Waiting for ";
    String lack =
        status.marker().isPresent() && !status.gate().views().isEmpty() ? "confirmed" : "ready";
    // The reason is cut, since it holds those of the gates before it.
    return Words.cut(
        reason.startsWith(waiting)
            ? name + " is waiting for " + reason.substring(waiting.length())
            : name + " is not " + lack + ", and says: " + reason,
        2_000);
  }

  static String notRecent(Instant newest, Duration limit, Instant now) {
    return "Its newest load was at %s, and freshWithin is %s."
        .formatted(Times.spoken(newest, now), Times.spoken(limit));
  }

  static String shareOfUsual(long percent, long usual) {
    return " That is " + percent + "% of its usual " + Words.count(usual, "row") + ".";
  }

  static String noFile(FileConfig file, LocalDate date, List<DroppedFile> found) {
    if (found.isEmpty()) {
      return "No file matches "
          + file.lake().name()
          + ":"
          + file.pathOn(date)
          + (file.isDated() ? "." : " in this window.");
    }
    DroppedFile last =
        found.stream()
            .filter(DroppedFile::mayBeGrowing)
            .findFirst()
            .orElse(found.get(found.size() - 1));
    return last.path()
        + (last.gone()
            ? " came, and has been removed."
            : last.empty() ? " is there, and is empty." : " may still be being written.");
  }

  static String loadFailed(Instant time, Instant now) {
    return "Its load was reported as failed at " + Times.spoken(time, now) + ". ";
  }

  static String readsUndoneLoad(String table, Commit takenBy, Instant now) {
    return "It reads " + table + ", whose load was " + undoneBy(takenBy, now) + ".";
  }

  static String behind(String table, Instant landedAt, Instant now) {
    return "It has not caught up since %s landed at %s."
        .formatted(table, Times.spoken(landedAt, now));
  }

  static String notLanded(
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
      return "%s landed, and minRows is %s."
              .formatted(Words.count(landing.rows(), "row"), rule.minRows())
          + (landing.uncounted() ? " Its writer records no row counts." : "");
    }
    DayPartition partition = rule.partition();
    if (partition != null && wanted != null) {
      return "No load for %s = %s has landed in this window."
              .formatted(wanted.name(), partition.date())
          + valuesSeen(landing.searched());
    }
    return withoutLoads(landing, isJob, log);
  }

  /** Completes a sentence that begins "The load was". */
  static String undoneBy(Commit commit, Instant now) {
    String verb = commit.isRestore() ? "rolled back" : "removed";
    return verb + " at " + Times.spoken(commit.time(), now) + " " + commit.spoken();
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

  private static String valuesSeen(FileChanges.@Nullable Searched seen) {
    if (seen == null) {
      return "";
    }
    if (seen.least().isEmpty()) {
      return " Its new files have no statistics for that column. Add it to the table's"
          + " delta.dataSkippingStatsColumns.";
    }
    return " Its last write had "
        + (seen.least().equals(seen.most())
            ? seen.least()
            : "values from " + seen.least() + " to " + seen.most())
        + ".";
  }
}
