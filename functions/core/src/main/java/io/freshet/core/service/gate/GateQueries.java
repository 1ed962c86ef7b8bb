package io.freshet.core.service.gate;

import io.freshet.core.model.asset.AssetIds;
import io.freshet.core.model.calendar.Window;
import io.freshet.core.model.common.Times;
import io.freshet.core.model.config.GateConfig;
import io.freshet.core.model.facts.Commit;
import io.freshet.core.model.facts.CommitSlice;
import io.freshet.core.model.facts.FileChanges;
import io.freshet.core.model.facts.ScanStatus;
import io.freshet.core.model.facts.TableFacts;
import io.freshet.core.model.gate.GateDay;
import io.freshet.core.model.gate.GateRecord;
import io.freshet.core.model.gate.GateRefresh;
import io.freshet.core.model.gate.Marker;
import io.freshet.core.model.gate.SourceState;
import io.freshet.core.port.SetClock;
import io.freshet.core.port.Workers;
import io.freshet.core.rules.gate.Confirmation;
import io.freshet.core.rules.gate.GateDecision;
import io.freshet.core.rules.gate.GateEvidence;
import io.freshet.core.rules.gate.GateSources;
import io.freshet.core.rules.gate.GateStatus;
import io.freshet.core.rules.gate.GateWarnings;
import io.freshet.core.rules.gate.SourceCommits;
import io.freshet.core.rules.gate.SourceDay;
import io.freshet.core.rules.gate.UndoneLoad;
import io.freshet.core.rules.staleness.Assessment;
import io.freshet.core.store.CommitHistory;
import io.freshet.core.store.GateStore;
import io.freshet.core.store.Stored;
import java.time.Instant;
import java.time.InstantSource;
import java.time.LocalDate;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Answers where gates stand. */
public final class GateQueries {

  /** Time zones and day starts together move a date's window by less than this many days. */
  private static final int DAYS_MOVED = 3;

  private final GateStore store;
  private final CommitHistory history;
  private final CommitHistory.Backfill backfill;
  private final boolean hidesLater;
  private final Workers workers;

  /** With {@link CommitHistory.Backfill#NONE} it never touches a lake. */
  public GateQueries(
      GateStore store,
      CommitHistory history,
      CommitHistory.Backfill backfill,
      InstantSource clock,
      Workers workers) {
    this.workers = workers;
    hidesLater = clock instanceof SetClock;
    this.store = store;
    this.history = history;
    this.backfill = backfill;
  }

  /** Every gate on its current business date, by name. */
  public List<GateStatus> today(Assessment assessment) {
    List<GateConfig> gates =
        assessment.config().gates().stream()
            .sorted(Comparator.comparing(GateConfig::name))
            .toList();
    return workers.map(gates, gate -> status(gate, gate.today(assessment.asOf()), assessment));
  }

  /**
   * How one date went.
   *
   * @param deadline null on a closed day
   * @param readyAt null unless the gate opened
   */
  public record Outcome(
      Window window,
      @Nullable Instant deadline,
      GateStatus.State state,
      boolean late,
      @Nullable Instant readyAt) {
    /** Whether it is settled that the day was on time, or was not. */
    public boolean counts() {
      return readyAt != null || late || state == GateStatus.State.MISSED;
    }
  }

  /** The dates in a range that are on record: since the gate was first seen, and not yet pruned. */
  public List<Outcome> outcomes(
      GateConfig gate, LocalDate from, LocalDate to, Assessment assessment) {
    GateRecord record = record(gate, assessment.asOf());
    Instant since =
        Times.latest(record.firstSeen(), assessment.asOf().minus(assessment.config().retention()));
    Map<String, GateDay> days = store.days(gate).all();
    return from.datesUntil(to.plusDays(1))
        .map(
            date ->
                outcome(gate, record.on(date, gate), date, days.get(date.toString()), assessment))
        .filter(outcome -> outcome.window().end().isAfter(since))
        .toList();
  }

  private Outcome outcome(
      GateConfig gate,
      GateConfig then,
      LocalDate date,
      @Nullable GateDay day,
      Assessment assessment) {
    Window window = then.calendar().window(date);
    Instant deadline = then.deadlineOn(date);
    if (gate.liveDates(assessment.asOf()).contains(date)) {
      GateStatus status = status(gate, date, assessment);
      return new Outcome(
          window,
          status.state() == GateStatus.State.CLOSED ? null : deadline,
          status.state(),
          status.isLate(),
          status.marker().map(Marker::readyAt).orElse(null));
    }
    if (day != null && day.isOpen()) {
      return new Outcome(
          window,
          deadline,
          day.confirmedAt() == null ? GateStatus.State.READY : GateStatus.State.CONFIRMED,
          day.marker().late(),
          day.marker().readyAt());
    }
    return then.calendar().isOpen(date)
        ? new Outcome(window, deadline, GateStatus.State.MISSED, deadline != null, null)
        : new Outcome(window, null, GateStatus.State.CLOSED, false, null);
  }

  /** With the edits that the gate's next check will store. */
  private GateRecord record(GateConfig gate, Instant now) {
    return store.record(gate, now).shadowing(gate.shadow(), now).scheduled(gate, now);
  }

  /** Every gate on its live dates, oldest first. */
  public List<GateStatus> live(Assessment assessment) {
    return workers
        .map(
            assessment.config().gates(),
            gate ->
                gate.liveDates(assessment.asOf()).stream()
                    .map(date -> status(gate, date, assessment))
                    .toList())
        .stream()
        .flatMap(List::stream)
        .toList();
  }

  public GateStatus status(GateConfig configured, LocalDate date, Assessment assessment) {
    Instant now = assessment.asOf();
    GateRecord record = record(configured, now);
    GateConfig gate = record.on(date, configured);
    GateSources resolved = GateSources.of(gate, assessment, record.watchedSince(date));
    Window whole = gate.calendar().window(date);
    List<LocalDate> live = configured.liveDates(now);
    NavigableMap<LocalDate, GateDay> days =
        store.days(
            gate,
            gate.calendar().dateAt(whole.start()).minusDays(DAYS_MOVED),
            (live.contains(date) ? live.get(1) : date).plusDays(DAYS_MOVED));
    Window window = unsignalled(whole, days);
    GateEvidence evidence =
        new GateEvidence(gate, window, assessment, storedCommits(window.start()));
    Instant until =
        now.isBefore(window.end()) ? hidesLater ? now : Instant.MAX : window.end().minusMillis(1);
    GateDecision decision =
        GateDecision.of(gate, window, evidence.sources(resolved, until), record.releasedAt(), now);
    GateDay day = days.get(date);
    GateRefresh refresh =
        gate.refresh() == null || day == null
            ? null
            : store
                .refresh(gate)
                .map(Stored::value)
                .filter(order -> order.date().equals(date))
                .orElse(null);
    return new GateStatus(
        decision,
        resolved,
        record,
        day,
        day != null && day.isOpen()
            ? Confirmation.of(day, decision, resolved.views(), assessment, evidence)
            : Confirmation.NONE,
        refresh,
        Times.latest(checkedAt(resolved, assessment), record.verifiedAt()),
        live,
        GateWarnings.of(decision, resolved, assessment));
  }

  /**
   * What a repeat of an open gate's marker names. A correction need not be a load, so each source
   * that has landed is named with its newest change. One whose load is undone has not.
   */
  public List<Marker.Source> currentSources(GateStatus status, Assessment assessment) {
    Map<String, Marker.Source> named = new LinkedHashMap<>();
    status.marker().orElseThrow().sources().forEach(source -> named.put(source.id(), source));
    Set<String> gone =
        status.confirmation().undone().stream()
            .filter(load -> !load.stillLanded())
            .map(UndoneLoad::source)
            .collect(Collectors.toSet());
    for (SourceDay source : status.decision().sources()) {
      Marker.Source before = named.get(source.id());
      if (gone.contains(source.id())) {
        named.put(
            source.id(), new Marker.Source(source.id(), SourceState.WAIVED, null, null, null));
      } else if (source.landing().loadedAt() != null || (before != null && before.time() != null)) {
        newestChange(source.id(), assessment).ifPresent(current -> named.put(source.id(), current));
      }
    }
    return List.copyOf(named.values());
  }

  private Optional<Marker.Source> newestChange(String id, Assessment assessment) {
    return assessment
        .log(id)
        .flatMap(
            log ->
                log.newest(
                        commit ->
                            commit.isChange()
                                && !(hidesLater && commit.time().isAfter(assessment.asOf())))
                    .map(
                        commit ->
                            new Marker.Source(
                                id,
                                SourceState.UPDATED,
                                log.identity().tableId(),
                                commit.version(),
                                commit.time())));
  }

  /**
   * An edit of the calendar can move a window, either way, over loads that another date has
   * signalled.
   */
  private static Window unsignalled(Window window, NavigableMap<LocalDate, GateDay> days) {
    Instant start =
        days.headMap(window.date(), false).values().stream()
            .map(GateDay::usedUntil)
            .reduce(window.start(), Times::latest);
    Instant end =
        Stream.concat(
                Stream.of(window.end()),
                days.tailMap(window.date(), false).values().stream().map(GateDay::usedFrom))
            .min(Comparator.naturalOrder())
            .orElseThrow();
    return new Window(window.date(), start, Times.latest(start, end));
  }

  private SourceCommits storedCommits(Instant start) {
    return new SourceCommits() {
      @Override
      public CommitSlice of(TableFacts table) {
        return history.since(table, start, CommitHistory.WINDOW_VERSIONS, backfill);
      }

      @Override
      public Map<Long, FileChanges> files(TableFacts table, List<Commit> commits) {
        return history.files().of(table, commits, backfill);
      }
    };
  }

  /** Every log that the gate rests on has been read since this instant. */
  private static Instant checkedAt(GateSources resolved, Assessment assessment) {
    Instant now = assessment.asOf();
    // What is unknown is not waited for: reading it again would tell no more.
    Instant checkedAt =
        resolved.watched(assessment.lineage()).stream()
            .map(id -> assessment.verdict(id).trust())
            .filter(trust -> trust.problem() == null)
            .flatMap(trust -> Stream.ofNullable(trust.checkedAt()))
            .min(Comparator.naturalOrder())
            .orElse(now);
    // That a source does not exist is known only as of its lake's last discovery.
    for (String id : resolved.unresolved().keySet()) {
      Instant discoveredAt =
          assessment.table(id).isPresent()
              ? null
              : assessment
                  .config()
                  .lake(AssetIds.lake(id))
                  .map(lake -> assessment.facts().scanStatusOf(lake.name()))
                  .filter(check -> check.problem() == null)
                  .map(ScanStatus::discoveredAt)
                  .orElse(null);
      checkedAt =
          discoveredAt != null && discoveredAt.isBefore(checkedAt) ? discoveredAt : checkedAt;
    }
    return checkedAt;
  }
}
