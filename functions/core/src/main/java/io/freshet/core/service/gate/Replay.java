package io.freshet.core.service.gate;

import static java.util.Objects.requireNonNull;

import io.freshet.core.model.calendar.Window;
import io.freshet.core.model.common.FreshetException;
import io.freshet.core.model.config.GateConfig;
import io.freshet.core.model.facts.Commit;
import io.freshet.core.model.facts.CommitSlice;
import io.freshet.core.model.facts.LogFacts;
import io.freshet.core.model.facts.TableFacts;
import io.freshet.core.port.DeltaLogs;
import io.freshet.core.port.OpenLakes;
import io.freshet.core.port.Workers;
import io.freshet.core.rules.gate.GateDecision;
import io.freshet.core.rules.gate.GateEvidence;
import io.freshet.core.rules.gate.GateSources;
import io.freshet.core.rules.gate.SourceCommits;
import io.freshet.core.rules.gate.SourceDay;
import io.freshet.core.rules.landing.Landing;
import io.freshet.core.rules.landing.LandingRule;
import io.freshet.core.rules.lineage.Lineage;
import io.freshet.core.rules.staleness.Assessment;
import io.freshet.core.service.gate.ReplayedDay.State;
import io.freshet.core.store.FileHistory;
import io.freshet.core.store.MemoryStore;
import java.time.Instant;
import java.time.LocalDate;
import java.time.temporal.ChronoUnit;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Works out what a gate would have done on past days, by the same rules as a live check. It writes
 * nothing.
 */
public final class Replay {
  private static final int MAX_DAYS = 1_100;

  /** A source's commits, oldest first. None is missing from {@code completeFrom} on. */
  private record Past(List<Commit> commits, Instant completeFrom) {}

  private final GateConfig gate;
  private final Assessment assessment;
  private final GateSources sources;
  private final FileHistory.Reader reader;
  private final Workers workers;
  private final Map<String, Past> pasts = new ConcurrentHashMap<>();

  private Replay(
      GateConfig gate, Assessment assessment, FileHistory.Reader reader, Workers workers) {
    this.reader = reader;
    this.workers = workers;
    this.gate = gate;
    this.assessment = assessment;
    sources = GateSources.of(gate, assessment, List.of());
  }

  /**
   * Returns the days oldest first, including both ends. Lineage and patterns are taken as they are
   * today.
   */
  public static List<ReplayedDay> of(
      GateConfig gate,
      LocalDate from,
      LocalDate to,
      Assessment assessment,
      OpenLakes lakes,
      DeltaLogs logs,
      FileHistory.Reader reader,
      Workers workers) {
    if (from.isAfter(to) || ChronoUnit.DAYS.between(from, to) >= MAX_DAYS) {
      throw new FreshetException(
          "The dates run from %s to %s. Give the earlier first, and at most %s days."
              .formatted(from, to, MAX_DAYS));
    }
    Replay replay = new Replay(gate, assessment, reader, workers);
    Instant start = gate.calendar().window(from).start();
    workers.each(
        assessment.lineage().reachedFrom(replay.sources.ids(), Lineage.Direction.UPSTREAM),
        id ->
            assessment
                .table(id)
                .filter(table -> table.log() != null && table.failure() == null && table.isInLake())
                .ifPresent(table -> replay.pasts.put(id, replay.read(table, start, lakes, logs))));
    return from.datesUntil(to.plusDays(1)).map(replay::day).toList();
  }

  private Past read(TableFacts table, Instant start, OpenLakes lakes, DeltaLogs logs) {
    long head = requireNonNull(table.log()).head().version();
    Predicate<Commit> goOn =
        commit -> !commit.time().isBefore(start) || head - commit.version() < LogFacts.RECENT;
    Deque<Commit> unbroken = new ArrayDeque<>();
    for (Commit commit :
        logs.history(
            lakes.files(table.lake()), table.path(), goOn, version -> {}, assessment.asOf())) {
      if (commit.version() == head - unbroken.size()) {
        unbroken.addFirst(commit);
      }
    }
    Instant from =
        unbroken.isEmpty()
            ? table.log().hiddenUntil(commit -> false).orElse(Instant.MAX)
            : unbroken.getFirst().version() == 0 ? Instant.MIN : unbroken.getFirst().time();
    return new Past(List.copyOf(unbroken), from);
  }

  private ReplayedDay day(LocalDate date) {
    if (!gate.calendar().isOpen(date)) {
      return new ReplayedDay(date, State.CLOSED, false, List.of(), null, null);
    }
    GateDecision decision = decide(gate.calendar().window(date));
    List<String> unknown =
        decision.sources().stream()
            .filter(source -> source.problem() != null || !source.complete())
            .map(SourceDay::id)
            .toList();
    if (!unknown.isEmpty()) {
      return new ReplayedDay(date, State.UNKNOWN, false, unknown, null, null);
    }
    Instant readyAt = decision.readyAt();
    if (readyAt != null) {
      return new ReplayedDay(
          date,
          State.READY,
          decision.isLate(),
          List.of(),
          readyAt,
          decision.lastSource().orElse(null));
    }
    boolean ended =
        !assessment.asOf().isBefore(decision.window().end()) && decision.opensAt() == null;
    return new ReplayedDay(
        date,
        ended ? State.MISSED : State.WAITING,
        decision.isLate(),
        decision.missing(),
        null,
        null);
  }

  /**
   * Decides just before each load was undone, too, because a live gate would already have opened by
   * then.
   */
  private GateDecision decide(Window window) {
    GateEvidence evidence = new GateEvidence(gate, window, assessment, commitsOf(window));
    Function<Instant, GateDecision> at =
        now ->
            GateDecision.of(
                gate,
                window,
                evidence.sources(
                    sources, Collections.min(List.of(now, window.end().minusMillis(1)))),
                null,
                now);
    GateDecision last =
        at.apply(Collections.min(List.of(assessment.asOf(), window.end().plus(gate.quietFor()))));
    Stream<Instant> ends =
        last.sources().stream()
            .flatMap(source -> source.landing().stretches().stream())
            .flatMap(stretch -> Stream.ofNullable(stretch.until()));
    return Stream.concat(
            ends,
            evidence
                .loadsUnderViews(sources, Collections.min(List.of(last.now(), window.end())))
                .stream())
        .distinct()
        .sorted()
        .toList()
        .stream()
        .map(end -> at.apply(end.minusMillis(1)))
        .filter(decision -> decision.readyAt() != null)
        .findFirst()
        .orElse(last);
  }

  private SourceCommits commitsOf(Window window) {
    FileHistory read = new FileHistory(new MemoryStore(), workers);
    return new SourceCommits() {
      @Override
      public CommitSlice of(TableFacts table) {
        Past past = pasts.get(table.id());
        return past == null
            ? CommitSlice.of(List.of(), false)
            : CommitSlice.of(
                LandingRule.upTo(
                    past.commits().stream()
                        .dropWhile(commit -> commit.time().isBefore(window.start()))
                        .toList(),
                    window.end()),
                past.completeFrom().isBefore(window.start()));
      }

      @Override
      public Optional<Landing> landing(
          TableFacts table,
          LandingRule rule,
          List<Commit> commits,
          List<Instant> emptyReports,
          Instant until) {
        return Optional.of(
            rule.apply(
                commits,
                read.of(table, rule.needingFiles(commits), reader).byVersion(),
                emptyReports,
                until));
      }
    };
  }
}
