package io.freshet.core.service.gate;

import io.freshet.core.model.calendar.BusinessCalendar;
import io.freshet.core.model.common.Times;
import io.freshet.core.model.config.GateConfig;
import io.freshet.core.model.gate.GateDay;
import io.freshet.core.model.gate.GateRecord;
import io.freshet.core.model.gate.Marker;
import io.freshet.core.port.SetClock;
import io.freshet.core.port.Workers;
import io.freshet.core.rules.gate.DaySummary;
import io.freshet.core.rules.gate.GateEvaluation;
import io.freshet.core.rules.gate.GateStatus;
import io.freshet.core.rules.gate.ResignalSources;
import io.freshet.core.rules.staleness.Assessment;
import io.freshet.core.store.CommitHistory;
import io.freshet.core.store.GateStore;
import io.freshet.core.store.Stored;
import java.time.Instant;
import java.time.InstantSource;
import java.time.LocalDate;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Answers where gates stand. It fetches what is stored, and the rules in rules.gate decide.
 *
 * @param backfills each reads from the lake, for one evaluation, the commits that the store lacks.
 *     With {@link CommitHistory.Backfill#NONE}, a query never touches a lake.
 */
public record GateQueries(
    GateStore store,
    StoredEvidence evidence,
    Supplier<CommitHistory.Backfill> backfills,
    InstantSource clock,
    Workers workers) {

  /** Time zones and day starts together move a date's window by less than this many days. */
  private static final int DAYS_MOVED = 3;

  /** Every gate on its current business date, by name. */
  public List<GateStatus> today(Assessment assessment) {
    List<GateConfig> gates =
        assessment.config().gates().stream()
            .sorted(Comparator.comparing(GateConfig::name))
            .toList();
    return workers.map(gates, gate -> status(gate, gate.today(assessment.asOf()), assessment));
  }

  /** The dates in a range that are on record: since the gate was first seen, and not yet pruned. */
  public List<DaySummary> days(
      GateConfig gate, LocalDate from, LocalDate to, Assessment assessment) {
    Instant now = assessment.asOf();
    GateRecord record = record(gate, now);
    Instant since = Times.latest(record.firstSeen(), now.minus(assessment.config().retention()));
    Map<String, GateDay> days = store.days(gate).all();
    return from.datesUntil(to.plusDays(1))
        .map(
            date ->
                gate.liveDates(now).contains(date)
                    ? DaySummary.of(status(gate, date, assessment))
                    : DaySummary.stored(record.on(date, gate), date, days.get(date.toString())))
        .filter(day -> day.window().end().isAfter(since))
        .toList();
  }

  /** The stored record, with the config edits that the gate's next check will store. */
  private GateRecord record(GateConfig gate, Instant now) {
    return store.record(gate, now).shadowing(gate.shadow(), now).scheduled(gate, now);
  }

  /** Every gate on the last business day that has ended, and then on today. */
  public List<GateStatus> live(Assessment assessment) {
    return workers.map(assessment.config().gates(), gate -> live(gate, assessment)).stream()
        .flatMap(List::stream)
        .toList();
  }

  public List<GateStatus> live(GateConfig gate, Assessment assessment) {
    return gate.liveDates(assessment.asOf()).stream()
        .map(date -> status(gate, date, assessment))
        .toList();
  }

  public GateStatus status(GateConfig gate, LocalDate date, Assessment assessment) {
    return evaluate(gate, date, assessment).status();
  }

  /** A date's status, with the evaluation that gave it. */
  record Evaluated(GateEvaluation evaluation, GateStatus status) {}

  /** Fetches what is stored about one date, and has {@link GateEvaluation} decide on it. */
  Evaluated evaluate(GateConfig gate, LocalDate date, Assessment assessment) {
    GateRecord record = record(gate, assessment.asOf());
    BusinessCalendar calendar = record.on(date, gate).calendar();
    List<LocalDate> live = gate.liveDates(assessment.asOf());
    NavigableMap<LocalDate, GateDay> days =
        store.days(
            gate,
            calendar.dateAt(calendar.window(date).start()).minusDays(DAYS_MOVED),
            (live.contains(date) ? live.get(1) : date).plusDays(DAYS_MOVED));
    GateEvaluation evaluation =
        new GateEvaluation(
            gate,
            date,
            record,
            days,
            assessment,
            window -> evidence.in(window, live.contains(date), backfills.get()),
            horizon(assessment));
    return new Evaluated(evaluation, status(gate, evaluation, days.get(date)));
  }

  /** The status once the date's marker has been tried. The sources are not evaluated again. */
  GateStatus afterPublishing(Evaluated evaluated) {
    GateStatus before = evaluated.status();
    return status(
        before.gate(),
        evaluated.evaluation(),
        store.day(before.gate(), before.date()).orElse(null));
  }

  private GateStatus status(GateConfig gate, GateEvaluation evaluation, @Nullable GateDay day) {
    boolean mayHaveRefresh = gate.refresh() != null && day != null;
    return evaluation.status(
        day, mayHaveRefresh ? store.refresh(gate).map(Stored::value).orElse(null) : null);
  }

  /** The sources that a repeat of an open gate's marker names. */
  public List<Marker.Source> currentSources(GateStatus status, Assessment assessment) {
    return ResignalSources.of(status, assessment, horizon(assessment));
  }

  /** A clock that a person has set hides later commits. The real clock hides none. */
  private Instant horizon(Assessment assessment) {
    return clock instanceof SetClock ? assessment.asOf() : Instant.MAX;
  }
}
