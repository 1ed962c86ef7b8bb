package io.freshet.core.rules.gate;

import io.freshet.core.model.calendar.Window;
import io.freshet.core.model.common.Times;
import io.freshet.core.model.config.GateConfig;
import io.freshet.core.model.gate.GateDay;
import io.freshet.core.model.gate.GateRecord;
import io.freshet.core.model.gate.RefreshProgress;
import io.freshet.core.rules.staleness.Assessment;
import java.time.Instant;
import java.time.LocalDate;
import java.util.List;
import java.util.NavigableMap;
import java.util.function.BinaryOperator;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Works out a gate's status on one business date. It finds the sources, gathers what they did in
 * the date's window and decides, once. {@link #status} then joins that with what was published.
 */
public final class GateEvaluation {
  private final GateRecord record;
  private final Assessment assessment;
  private final List<LocalDate> liveDates;
  private final GateSources resolved;
  private final GateEvidence evidence;
  private final GateDecision decision;

  /**
   * Gathers the evidence and decides.
   *
   * @param days the gate's stored days around the date
   * @param horizon while the window lasts, commits and reports after this instant are ignored
   */
  public GateEvaluation(
      GateConfig configured,
      LocalDate date,
      GateRecord record,
      NavigableMap<LocalDate, GateDay> days,
      Assessment assessment,
      Function<Window, SourceCommits> commits,
      Instant horizon) {
    this.record = record;
    this.assessment = assessment;
    Instant now = assessment.asOf();
    GateConfig gate = record.on(date, configured);
    Window window = withoutSignalledLoads(gate.calendar().window(date), days);
    Instant until = now.isBefore(window.end()) ? horizon : window.end().minusMillis(1);
    liveDates = configured.liveDates(now);
    resolved = GateSources.of(gate, assessment, record.watchedSince(date));
    evidence = new GateEvidence(gate, window, assessment, commits.apply(window));
    decision =
        GateDecision.of(gate, window, evidence.sources(resolved, until), record.releasedAt(), now);
  }

  /**
   * The status, given the date's stored day. It can be asked again after that day is written.
   *
   * @param refresh the gate's newest refresh, which is ignored if it is for another date
   */
  public GateStatus status(@Nullable GateDay day, @Nullable RefreshProgress refresh) {
    return new GateStatus(
        decision,
        resolved,
        record,
        day,
        day != null && day.isOpen()
            ? Confirmation.of(day, decision, resolved.views(), assessment, evidence)
            : Confirmation.NONE,
        refresh != null && refresh.date().equals(decision.window().date()) ? refresh : null,
        verifiedAt(),
        liveDates,
        new GateWarnings(decision, assessment).of(resolved, decision.sources()));
  }

  /** Whether the evidence lacks commits that a later check will have read. */
  public boolean isBeingRead() {
    return evidence.isBeingRead();
  }

  /**
   * A gate that waits only for Freshet's own reading is not known to be late, or to have missed.
   */
  private Instant verifiedAt() {
    boolean catchingUp =
        (decision.sources().stream().anyMatch(SourceDay::isBeingRead)
                && GateStatus.hasTimeToRead(decision, record))
            || resolved.watched(assessment.lineage()).stream()
                .anyMatch(id -> assessment.verdict(id).trust().catchingUp());
    return catchingUp && decision.awaited().isEmpty()
        ? Instant.MIN
        : Times.latest(resolved.checkedAt(assessment), record.verifiedAt());
  }

  /**
   * Cuts a window short where it covers loads that another date has signalled. An edit of the
   * calendar can move a window over those, in either direction.
   */
  private static Window withoutSignalledLoads(
      Window window, NavigableMap<LocalDate, GateDay> days) {
    Instant start =
        days.headMap(window.date(), false).values().stream()
            .map(GateDay::usedUntil)
            .reduce(window.start(), Times::latest);
    Instant end =
        days.tailMap(window.date(), false).values().stream()
            .map(GateDay::usedFrom)
            .reduce(window.end(), BinaryOperator.minBy(Instant::compareTo));
    return new Window(window.date(), start, Times.latest(start, end));
  }
}
