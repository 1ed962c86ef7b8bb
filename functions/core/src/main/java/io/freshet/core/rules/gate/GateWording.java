package io.freshet.core.rules.gate;

import static java.util.Objects.requireNonNull;

import io.freshet.core.model.calendar.BusinessCalendar;
import io.freshet.core.model.calendar.DatePattern;
import io.freshet.core.model.common.Times;
import io.freshet.core.model.common.Words;
import io.freshet.core.model.config.GateConfig;
import io.freshet.core.model.config.WaitConfig;
import io.freshet.core.model.facts.FileChanges;
import io.freshet.core.model.gate.GateRecord;
import io.freshet.core.model.gate.Marker;
import java.time.Instant;
import java.time.LocalDate;
import java.util.List;
import java.util.Set;

/** The sentences that explain a gate's state, its warnings and the mistakes in its config. */
final class GateWording {
  static final String NOTHING_TO_REFRESH =
      "None of its views is a materialized lake view in a lake on OneLake, so there is nothing to"
          + " start. Correct its views, or remove its refresh.";

  static final String NO_MODELS =
      "None of its views is a semantic model. List one under its views, or take models out of its"
          + " refresh.";

  static final String MODELS_NOT_LISTED = "Its models have not been listed yet.";

  private GateWording() {}

  static String modelsWaitFor(List<String> views) {
    return "Its models are waiting for "
        + (views.isEmpty() ? "the signalled loads." : "a refresh of " + Words.list(views) + ".");
  }

  static String reason(GateStatus status) {
    return switch (status.state()) {
      case CLOSED -> whyClosed(status);
      case HELD -> "Held: " + status.record().hold().orElseThrow().reason();
      case CONFIRMED -> "The views have consumed the commits in the marker.";
      case READY -> howOpened(status) + sinceOpening(status.confirmation());
      case MISSED -> whyMissed(status);
      case WAITING -> whyWaiting(status);
    };
  }

  private static String howOpened(GateStatus status) {
    Marker marker = status.marker().orElseThrow();
    GateRecord.Action hold = status.isCurrent() ? status.record().hold().orElse(null) : null;
    return (marker.forcedBecause() != null
            ? "Forced open (" + marker.forcedBecause() + ")."
            : whenOpened(status, marker))
        + (hold == null ? "" : " It is held for later dates: " + Words.sentence(hold.reason()))
        + (status.gate().shadow() ? " It is a shadow gate, so no marker was written." : "");
  }

  private static String whenOpened(GateStatus status, Marker marker) {
    Instant now = status.decision().now();
    DaySummary day = DaySummary.of(status);
    String ready = Times.spoken(marker.readyAt(), now);
    return day.late() && !marker.late()
        ? "Ready at %s, but opened only at %s, after the deadline."
            .formatted(ready, Times.spoken(requireNonNull(day.markerAt()), now))
        : "Opened at " + ready + ".";
  }

  private static String sinceOpening(Confirmation confirmation) {
    if (!confirmation.undone().isEmpty()) {
      UndoneLoad load = confirmation.undone().get(0);
      return " The load of %s was then %s, and has not landed again."
          .formatted(load.source(), load.how());
    }
    List<String> behind = confirmation.viewsBehind();
    return behind.isEmpty()
        ? ""
        : " Still to refresh: " + Words.list(behind) + "." + confirmation.failure();
  }

  static String refreshFailed(Instant time, Instant now) {
    return " A refresh was reported as failed at " + Times.spoken(time, now) + ".";
  }

  private static String whyMissed(GateStatus status) {
    if (status.endedBeforeFirstSeen()) {
      return "The window ended before this gate was first seen.";
    }
    if (status.endedWhileHeld()) {
      return "The window ended while the gate was held.";
    }
    List<String> lacked = status.missing();
    if (lacked.isEmpty() && !status.staysMissed()) {
      return "No marker is on record, and the day is too old to get one.";
    }
    return "The window ended without "
        + lacked(
            status.decision(),
            lacked.isEmpty() ? requireNonNull(status.record().missed()).sources() : lacked)
        + ".";
  }

  private static String whyWaiting(GateStatus status) {
    GateDecision decision = status.decision();
    List<String> missing = status.missing();
    if (status.publishProblem().isPresent()) {
      return "The marker could not be written. " + status.publishProblem().get();
    }
    if (decision.readyAt() != null) {
      return "The sources have landed, and the marker is about to be written.";
    }
    if (missing.isEmpty() && decision.opensAt() != null) {
      return "The sources have landed. It opens at "
          + Times.spoken(decision.opensAt(), decision.now())
          + whileWhatHolds(status.gate().waits());
    }
    return "Waiting for "
        + lacked(status.decision(), missing)
        + "."
        + whatWentWrong(decision.sources(), Set.copyOf(missing));
  }

  /**
   * Under {@code require: any}, one source is enough, though every earlier gate is still needed.
   */
  private static String lacked(GateDecision decision, List<String> ids) {
    Set<String> lacking = Set.copyOf(ids);
    List<String> choices =
        decision.sources().stream()
            .filter(
                source ->
                    source.gate().isEmpty()
                        && source.problem() == null
                        && lacking.contains(source.id()))
            .map(SourceDay::id)
            .toList();
    if (decision.gate().require() == GateConfig.Require.ALL || choices.size() < 2) {
      return Words.list(ids);
    }
    Set<String> alternatives = Set.copyOf(choices);
    List<String> needed = ids.stream().filter(id -> !alternatives.contains(id)).toList();
    return (needed.isEmpty() ? "" : Words.list(needed) + ", and ")
        + "any one of "
        + Words.list(choices);
  }

  private static String whatWentWrong(List<SourceDay> sources, Set<String> missing) {
    for (SourceDay source : sources) {
      if (source.problem() != null) {
        return " " + source.id() + " is unknown. " + source.problem();
      }
    }
    return sources.stream()
        .filter(source -> source.wentWrong() && missing.contains(source.id()))
        .findFirst()
        .map(source -> " " + (missing.size() == 1 ? "" : source.id() + ": ") + source.whyAwaited())
        .orElse("");
  }

  static String heldBy(String gate, String id, String problem) {
    return "The gate " + gate + " is held by " + id + ". " + problem;
  }

  static String lacksView(String gate, String id, String problem) {
    return "The gate " + gate + " cannot be confirmed without " + id + ". " + problem;
  }

  static String unusedSetting(String gate, String key, List<String> sources) {
    return "The gate %s has a setting for %s, which is not one of its sources.%s"
        .formatted(gate, key, Words.suggestion(key, sources));
  }

  static String refreshedOnOldData(String gate, String view) {
    return "The gate %s counts %s as landed, but no table under it has had a load in this window."
            .formatted(gate, view)
        + " To wait for those tables, list them under sources too.";
  }

  static String failedAfterLoading(String source, Instant time, Instant now) {
    return "The load of %s was reported as failed at %s".formatted(source, Times.spoken(time, now))
        + ", after it had written rows. Those count, so roll them back or hold the gate if they"
        + " should not.";
  }

  static String leftOut(String gate, String pattern, List<String> tables) {
    return "The gate %s leaves out %s: %s matches ".formatted(gate, Words.list(tables), pattern)
        + (tables.size() == 1 ? "it, but it has" : "them, but they have")
        + " no lineage. To have a table waited for and confirmed, list its sources under views in"
        + " the config.";
  }

  static String withoutDates(String gate, String column, String source) {
    return "The gate %s waits for the day's %s in %s".formatted(gate, column, source)
        + ", but its recent loads have no date in that column. Give partition a column with values"
        + " like 2026-03-02 or 20260302, or remove it.";
  }

  static String lapsed(String gate, String source, String view) {
    return "The gate %s does not wait for %s, which has lapsed as a source of %s."
            .formatted(gate, source, view)
        + " If it should, list that view's sources under views in the config.";
  }

  static String noUsualLoad(String gate, String source) {
    return "The gate %s has too little history of %s to know its usual load, so one row will do."
        .formatted(gate, source);
  }

  private static String whyClosed(GateStatus status) {
    BusinessCalendar calendar = status.gate().calendar();
    if (!calendar.isBusinessDay(status.date())) {
      return status.date() + " is not a business day.";
    }
    if (!calendar.isOpen(status.date())) {
      return "It opens only on: "
          + String.join(", ", calendar.onlyOn().stream().map(DatePattern::spoken).toList())
          + ".";
    }
    return status.decision().needsNothing()
        ? "None of its sources is due on " + status.date() + "."
        : "The clocks changed, and its sources did not land in the short period that this left.";
  }

  static String oneFileForAllPeriods(String gate, String file) {
    return "The gate %s counts one file of %s for every period of its date. If each period has its own file, give it a freshWithin."
        .formatted(gate, file);
  }

  static String earlierGateMovedOn(String gate, String earlier) {
    return "The gate %s has signalled since %s did. When its refresh is done, resignal %s too."
        .formatted(earlier, gate, gate);
  }

  static String wideFiles(String gate, String source, LocalDate date, FileChanges.Searched seen) {
    return "The gate %s counts all the rows of files in %s that run from %s to %s, since the log does not show how many are for %s."
        .formatted(gate, source, seen.least(), seen.most(), date);
  }

  static String partitionPassesOver(String gate, String source) {
    return "The gate %s does not check the dates in %s, which has the column and is not partitioned by it. To have them checked, give partition by source."
        .formatted(gate, source);
  }

  static String oldLoad(String gate, String source, Instant time, Instant now) {
    return "The gate %s counts the load of %s at %s, which may have been a late one for the date before. To refuse so old a load, give it a freshWithin."
        .formatted(gate, source, Times.spoken(time, now));
  }

  private static String whileWhatHolds(WaitConfig waits) {
    if (!waits.freshWithin().keys().isEmpty()) {
      return " if their loads are recent enough then.";
    }
    return waits.longestQuiet().isZero() ? "." : " if they stay quiet.";
  }
}
