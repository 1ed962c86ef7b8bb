package io.freshet.core.service.gate;

import static java.util.Objects.requireNonNull;

import io.freshet.core.model.calendar.Period;
import io.freshet.core.model.calendar.Periods;
import io.freshet.core.model.common.Times;
import io.freshet.core.model.config.GateConfig;
import io.freshet.core.model.gate.GateDay;
import io.freshet.core.model.gate.GateRecord;
import io.freshet.core.model.gate.Marker;
import io.freshet.core.port.SetClock;
import io.freshet.core.port.Workers;
import io.freshet.core.rules.gate.DaySummary;
import io.freshet.core.rules.gate.DueDates;
import io.freshet.core.rules.gate.EarlierGate;
import io.freshet.core.rules.gate.GateEvaluation;
import io.freshet.core.rules.gate.GateStatus;
import io.freshet.core.rules.gate.ResignalSources;
import io.freshet.core.rules.gate.SourceDay;
import io.freshet.core.rules.staleness.Assessment;
import io.freshet.core.store.CommitHistory;
import io.freshet.core.store.GateStore;
import io.freshet.core.store.Stored;
import java.time.Instant;
import java.time.InstantSource;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.function.BiPredicate;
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

  /** Every gate in its current period, by name. */
  public List<GateStatus> current(Assessment assessment) {
    List<GateConfig> gates =
        assessment.config().gates().stream()
            .sorted(Comparator.comparing(GateConfig::name))
            .toList();
    return workers.map(gates, gate -> status(gate, gate.current(assessment.asOf()), assessment));
  }

  /**
   * The periods in a range that are on record: since the gate was first seen, and not yet pruned.
   */
  public List<DaySummary> days(GateConfig gate, Period from, Period to, Assessment assessment) {
    Instant now = assessment.asOf();
    GateRecord record = record(gate, now);
    Instant since = Times.latest(record.firstSeen(), now.minus(assessment.config().retention()));
    Map<Period, GateDay> days = store.days(gate, from.date(), to.date());
    List<Period> live = gate.livePeriods(now);
    BiPredicate<GateConfig, LocalDate> isOpen = DueDates.openDates(gate, assessment);
    return gate.periods().between(from, to).stream()
        .map(
            period -> {
              GateConfig then = record.on(period.date(), gate);
              return live.contains(period)
                  ? DaySummary.of(status(gate, period, assessment))
                  : DaySummary.stored(
                      then, period, isOpen.test(then, period.date()), days.get(period), record);
            })
        .filter(day -> day.window().end().isAfter(since))
        .toList();
  }

  /** The stored record, with the config edits that the gate's next check will store. */
  GateRecord record(GateConfig gate, Instant now) {
    return store.record(gate, now).shadowing(gate.shadow(), now).scheduled(gate, now);
  }

  /** Every gate in the last open period that has ended, and then in the current one. */
  public List<GateStatus> live(Assessment assessment) {
    return workers.map(assessment.config().gates(), gate -> live(gate, assessment)).stream()
        .flatMap(List::stream)
        .toList();
  }

  public List<GateStatus> live(GateConfig gate, Assessment assessment) {
    return gate.livePeriods(assessment.asOf()).stream()
        .map(period -> status(gate, period, assessment))
        .toList();
  }

  public GateStatus status(GateConfig gate, Period period, Assessment assessment) {
    return evaluate(gate, period, assessment).status();
  }

  /** A period's status, with the evaluation that gave it. */
  record Evaluated(GateEvaluation evaluation, GateStatus status) {}

  /** Fetches what is stored about one period, and has {@link GateEvaluation} decide on it. */
  Evaluated evaluate(GateConfig gate, Period period, Assessment assessment) {
    return evaluate(gate, period, assessment, new HashMap<>());
  }

  /**
   * Each gate that is before this one is evaluated once, however many chains lead to it, and kept
   * in {@code earlier}.
   */
  private Evaluated evaluate(
      GateConfig gate, Period period, Assessment assessment, Map<String, SourceDay> earlier) {
    List<SourceDay> before = new ArrayList<>();
    for (GateConfig other : assessment.config().justBefore(gate)) {
      Period its = EarlierGate.periodFor(other, gate, period);
      String key = its + " " + other.name();
      if (!earlier.containsKey(key)) {
        earlier.put(key, EarlierGate.of(evaluate(other, its, assessment, earlier).status()));
      }
      before.add(requireNonNull(earlier.get(key)));
    }
    GateRecord record = record(gate, assessment.asOf());
    List<Period> live = gate.livePeriods(assessment.asOf());
    NavigableMap<Period, GateDay> days = daysAround(gate, period, record, live);
    GateEvaluation evaluation =
        new GateEvaluation(
            gate,
            period,
            record,
            days,
            assessment,
            evidence.in(live.contains(period), backfills.get(), assessment.asOf()),
            before,
            horizon(assessment));
    return new Evaluated(evaluation, status(gate, evaluation, days.get(period)));
  }

  /** The period's own row, and those whose loads an edit may have moved its window over. */
  private NavigableMap<Period, GateDay> daysAround(
      GateConfig gate, Period period, GateRecord record, List<Period> live) {
    Periods periods = record.on(period.date(), gate).periods();
    Instant start = periods.window(period).start();
    // Parts move only by an edit that makes the gate count as new, and a day has hundreds of them.
    if (!gate.isDaily() && start.isAfter(record.firstSeen()) && start.equals(period.start())) {
      return store.only(gate, period);
    }
    return store.days(
        gate,
        periods.calendar().dateAt(start).minusDays(DAYS_MOVED),
        (live.contains(period) ? live.get(1) : period).date().plusDays(DAYS_MOVED));
  }

  /** The status once the period's marker has been tried. The sources are not evaluated again. */
  GateStatus afterPublishing(Evaluated evaluated) {
    GateStatus before = evaluated.status();
    return status(
        before.gate(),
        evaluated.evaluation(),
        store.day(before.gate(), before.period()).orElse(null));
  }

  private GateStatus status(GateConfig gate, GateEvaluation evaluation, @Nullable GateDay day) {
    boolean mayHaveRefresh = !gate.refresh().isEmpty() && day != null;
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
