package io.freshet.core.rules.staleness;

import io.freshet.core.model.asset.AssetIndex;
import io.freshet.core.model.asset.AssetKind;
import io.freshet.core.model.common.Times;
import io.freshet.core.model.common.Words;
import io.freshet.core.model.facts.Commit;
import io.freshet.core.model.facts.Health;
import io.freshet.core.model.facts.JobRun;
import io.freshet.core.model.facts.LogFacts;
import io.freshet.core.model.facts.RefreshSpan;
import io.freshet.core.rules.lineage.Node;
import io.freshet.core.rules.lineage.TableWrite;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The sentences that explain an asset's status, and warn about a view's refreshes. */
record StalenessWording(Instant now, AssetIndex assets) {
  static final String MAY_BE_EMPTY =
      "It was emptied, and later commits left its log before they were read: refresh it to be"
          + " sure.";

  static final String SCHEDULES_UNREAD =
      "Fabric's schedules cannot be read, so a scheduled refresh of other views may count for it."
          + " See freshet doctor.";
  static final String JOBS_UNREAD =
      "Fabric's refresh jobs cannot be read, so a refresh that wrote nothing may be missed.";

  static final String STALE_FOR_LONGER =
      "It may have been stale for longer than is shown: older commits of its sources have not been"
          + " read yet, or are gone.";

  static final String ON_TRUST =
      " That run left no commit, and counts because its lake has trustEmptyRuns.";

  static final String REPLICATING =
      " Its mirror is replicating, so its source has been quiet since.";

  private static final int CYCLE_MEMBERS_NAMED = 50;

  private String at(Instant time) {
    return Times.spoken(time, now);
  }

  String lastChange(Node node, LogFacts log) {
    Optional<String> time = log.lastDataChange().map(commit -> at(commit.time()) + ".");
    if (node.kind() == AssetKind.JOB) {
      return time.map("It last succeeded at "::concat)
          .orElse("No run of it is known to have succeeded.");
    }
    if (node.kind() == AssetKind.SEMANTIC_MODEL) {
      return time.map("It was last refreshed at "::concat)
          .orElse("No refresh of it is known to have completed.");
    }
    if (node.kind() == AssetKind.FILE) {
      return time.map("The newest file that was seen came at "::concat)
          .orElse("No file has been seen.");
    }
    return log.hiddenUntil(Commit::isData)
        .map(bound -> "Its data last changed no later than " + at(bound) + ".")
        .or(() -> time.map("Its data last changed at "::concat))
        .orElse("No data has been written to it.");
  }

  String fresh(Node view, LogFacts log, RefreshEvidence.@Nullable Refresh last) {
    String since = last == null ? "" : " since its refresh at " + at(last.endedAt());
    return switch (view.follows()) {
      case REFRESH -> "No source has changed" + since + ".";
      case QUERY -> "A query of it sees its sources as they are.";
      case INGESTION, NOTHING -> lastChange(view, log);
    };
  }

  String stale(Node view, UnconsumedChange oldest, List<String> staleSources, int causes) {
    String others = ", and " + Words.count(causes - 1, "more source") + " after it";
    String changes = change(oldest) + (causes == 1 ? "" : others);
    if (staleSources.isEmpty()) {
      return changes
          + ": refresh this "
          + (view.kind() == AssetKind.SEMANTIC_MODEL ? "model." : "view.");
    }
    String names = Words.list(staleSources.stream().map(assets::shortName).toList());
    return names + (staleSources.size() == 1 ? " is" : " are") + " stale: " + changes + ".";
  }

  String change(UnconsumedChange change) {
    Commit commit = change.commit();
    String name = assets.shortName(change.source());
    if (change.fault() != null) {
      return change.fault().spoken(now);
    } else if (commit == null) {
      return name + " was replaced by another table at " + at(change.time());
    }
    String what = name + (commit.creates() ? " was created" : " changed");
    return what + " at " + at(change.time()) + " " + commit.spoken();
  }

  Health.Trouble emptied(Node view, Commit commit) {
    String how =
        (commit.empties() ? " was emptied " : " was overwritten without all its sources ")
            + commit.spoken();
    return new Health.Trouble(
        commit.time(), assets.shortName(view.id()) + how, "Refresh this view in full.");
  }

  String doubt(Edge edge) {
    String text =
        edge.doubt() == Edge.Doubt.REFRESH_AGED_OUT
            ? "Its last refresh has aged out of its log, and may be before or after the last change"
                + " to %s"
            : "The last change to %s has aged out of its log, and may be before or after this"
                + " view's last refresh";
    return text.formatted(assets.shortName(edge.holder())) + ": refresh it to be sure.";
  }

  String blocked(Set<String> blockedBy, String reasonOfFirst) {
    String rest = blockedBy.size() == 1 ? "is unknown. " + reasonOfFirst : "are unknown.";
    return "It depends on " + Words.list(blockedBy) + ", which " + rest;
  }

  String cycle(List<String> members) {
    int unnamed = members.size() - CYCLE_MEMBERS_NAMED;
    return "Its lineage is a cycle of "
        + String.join(", ", members.stream().limit(CYCLE_MEMBERS_NAMED).toList())
        + (unnamed > 0 ? " and " + unnamed + " more" : "")
        + ": correct their sources under views in the config.";
  }

  String unfinishedJob(JobRun job) {
    return "Its last refresh job " + job.setback();
  }

  String uncountedJob(JobRun job) {
    String why =
        job.scheduled()
            ? "it may be from a schedule, now on or off, that leaves this view out"
            : "a run by hand or through the API may have been for other views";
    return "The refresh job that began at %s does not count for it, because %s."
            .formatted(at(job.time()), why)
        + " If the job did refresh it, run the lineage notebook, which reports that.";
  }

  String failedRun(RefreshSpan run) {
    return "Its last refresh was reported as failed at " + at(run.endedAt()) + ".";
  }

  String overdue(Instant due, @Nullable String schedule) {
    return "Its scheduled refresh is overdue: one was due at %s (%s). Check its schedule."
        .formatted(at(due), schedule);
  }

  /** A further sentence for the reason, about a run of Spark's that is no refresh. */
  String uncountedRun(TableWrite write) {
    String why;
    if (write.inLog().wrote()) {
      why = "read none of its sources, so it is no refresh.";
    } else if (write.inLog().mayBeEmpty()) {
      why =
          "left no commit. It failed or had nothing to write, and counts only if its lake has"
              + " trustEmptyRuns.";
    } else {
      why = write.run().failed() ? "failed." : "left no commit, so it does not count.";
    }
    return " The Spark run that ended at " + at(write.run().time()) + " " + why;
  }
}
