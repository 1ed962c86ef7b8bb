package io.freshet.core.service.tracking;

import io.freshet.core.model.asset.AssetIds;
import io.freshet.core.model.asset.AssetIndex;
import io.freshet.core.model.common.FreshetException;
import io.freshet.core.model.common.Hashes;
import io.freshet.core.model.common.Times;
import io.freshet.core.model.common.Words;
import io.freshet.core.model.facts.RefreshSpan;
import io.freshet.core.model.facts.ReportStatus;
import io.freshet.core.model.facts.SourceMatcher;
import io.freshet.core.port.Workers;
import io.freshet.core.rules.lineage.SourceList;
import io.freshet.core.rules.staleness.Assessment;
import io.freshet.core.service.assessment.Assessor;
import io.freshet.core.store.FactStore;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/** Stores what jobs and notebooks report. A report that is refused stores nothing. */
public record Reports(
    Assessor assessor,
    FactStore facts,
    SourceMatcher matcher,
    GateCheckRequests gateChecks,
    Workers workers) {
  private static final Duration CLOCK_SKEW = Duration.ofMinutes(5);

  /** Records how a refresh ended, and returns the ids of its views. */
  public List<String> refresh(
      List<String> typed, Instant startedAt, Instant endedAt, ReportStatus status) {
    Assessment assessment = assessor.current();
    if (endedAt.isBefore(startedAt)) {
      throw new FreshetException("endedAt is before startedAt. Swap them.");
    }
    requirePast("endedAt", endedAt, assessment.asOf());
    List<String> views =
        typed.stream().map(view -> table(view, assessment)).distinct().sorted().toList();
    String id = Hashes.brief(views + " " + startedAt + " " + endedAt);
    RefreshSpan run =
        new RefreshSpan(id, notAfter(startedAt, assessment), notAfter(endedAt, assessment));
    workers.each(views, view -> facts.addRun(view, run, status));
    gateChecks.sendFor(views);
    return views;
  }

  /** Records that a table's load had no rows or failed, and returns the table's id. */
  public String load(String typed, Instant time, ReportStatus status) {
    Assessment assessment = assessor.current();
    requirePast("time", time, assessment.asOf());
    String id = table(typed, assessment);
    facts.addLoad(id, notAfter(time, assessment), status);
    gateChecks.sendFor(List.of(id));
    return id;
  }

  /**
   * Replaces the reported sources of some views. An empty list withdraws a view's report.
   *
   * @return the ids that match no table yet, which are kept in case a view has just been created
   */
  public List<String> lineage(Map<String, String> sourcesJsonByView) {
    Assessment assessment = assessor.current();
    AssetIndex tables =
        new AssetIndex(assessment.facts().tables().keySet(), assessment.facts().aliases());
    Map<String, String> reported = new TreeMap<>();
    Set<String> withdrawn = new TreeSet<>();
    List<String> unmatched = new ArrayList<>();
    sourcesJsonByView.forEach(
        (typed, json) -> {
          String what = "The sources list of " + Words.quote(typed);
          if (json.length() > SourceList.MAX_LENGTH) {
            throw new FreshetException(
                what + " is over the limit of " + SourceList.MAX_LENGTH + " characters.");
          }
          if (typed.length() > AssetIds.MAX_LENGTH) {
            throw new FreshetException(
                "The id " + Words.quote(typed) + " is over the limit of 2,048 characters.");
          }
          if (tables.find(typed).isEmpty()) {
            unmatched.add(typed);
          }
          String id = tables.find(typed).orElse(AssetIds.canonical(typed));
          if (SourceList.parse(what, json, matcher).isEmpty()) {
            withdrawn.add(id);
          } else if (assessment.config().lake(AssetIds.lake(id)).isPresent()) {
            reported.put(id, json);
          }
        });
    // A report that no longer counts may have no table, and must still be possible to withdraw.
    boolean withdrawsLost =
        assessment.facts().reportedLineage().reports().stream()
            .anyMatch(report -> report.id() == null && withdrawn.contains(report.reportedId()));
    if (!unmatched.isEmpty() && unmatched.size() == sourcesJsonByView.size() && !withdrawsLost) {
      throw new FreshetException(
          tables.whyNot(unmatched.get(0)) + " An id starts with the lake's name in the config.");
    }
    gateChecks.sendFor(
        facts.reportSources(assessment.facts(), reported, withdrawn, assessment.asOf()));
    return unmatched;
  }

  private static String table(String typed, Assessment assessment) {
    String id = assessment.lineage().index().require(typed);
    if (assessment.table(id).isEmpty()) {
      throw new FreshetException(
          "Nothing can be reported for " + id + ". " + assessment.verdict(id).reason());
    }
    return id;
  }

  /** Caps a time at now, so that a fast clock cannot claim commits that are still to come. */
  private static Instant notAfter(Instant time, Assessment assessment) {
    return time.isAfter(assessment.asOf()) ? assessment.asOf() : time;
  }

  private static void requirePast(String what, Instant time, Instant now) {
    if (time.isAfter(now.plus(CLOCK_SKEW))) {
      throw new FreshetException(
          "%s is in the future: it is %s now. Check the sender's clock and time zone."
              .formatted(what, Times.wire(now)));
    }
  }
}
