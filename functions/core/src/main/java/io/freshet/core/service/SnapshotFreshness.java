package io.freshet.core.service;

import com.fasterxml.jackson.databind.JsonNode;
import io.freshet.core.Freshet;
import io.freshet.core.model.config.Config;
import io.freshet.core.model.config.GateConfig;
import io.freshet.core.port.Ports;
import io.freshet.core.port.Workers;
import io.freshet.core.rules.alert.ChangeDetector;
import io.freshet.core.rules.staleness.Assessment;
import io.freshet.core.service.assessment.Forecaster;
import io.freshet.core.service.assessment.LandingRecorder;
import io.freshet.core.service.assessment.StaleSinceFinder;
import io.freshet.core.service.tracking.LakeScanner;
import io.freshet.core.service.tracking.PlatformPolls;
import io.freshet.core.service.tracking.TableTracker;
import io.freshet.core.store.CommitHistory;
import io.freshet.core.store.FactStore;
import io.freshet.core.store.GateStore;
import io.freshet.core.store.ServiceHealthStore;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.util.Collections;
import java.util.List;
import java.util.Optional;

/** The timer's work: reading the lakes, checking the gates, and writing down the result. */
public final class SnapshotFreshness {
  private static final Duration PRUNE_INTERVAL = Duration.ofDays(1);

  private final Freshet freshet;
  private final Config config;
  private final Workers workers;
  private final FactStore facts;
  private final GateStore gates;
  private final PlatformPolls polls;
  private final LakeScanner catchUp;
  private final CommitHistory.Backfill backfill;

  public SnapshotFreshness(
      Freshet freshet, Ports ports, FactStore facts, TableTracker tracker, PlatformPolls polls) {
    this.freshet = freshet;
    workers = ports.workers();
    this.facts = facts;
    this.polls = polls;
    config = freshet.config();
    gates = new GateStore(ports.state());
    catchUp =
        new LakeScanner(
            config,
            ports.lakes(),
            facts,
            tracker,
            ports.state(),
            ports.events(),
            ports.clock(),
            workers);
    backfill = tracker;
  }

  public Assessment readOnly(LakeScanner.Options options) {
    read(options, () -> {});
    return study();
  }

  public List<String> run(LakeScanner.Options options) {
    Instant start = freshet.now();
    // Gates on other lakes, and deadlines, do not wait for the batches of a large one.
    return read(options, () -> checkGates(freshet.assessment()))
        ? conclude(options, start)
        : checkGates(freshet.assessment());
  }

  public boolean take(JsonNode message) {
    return polls.take(message) || catchUp.take(message, this::conclude);
  }

  /**
   * Returns whether every lake is done.
   *
   * @param meanwhile runs once the lakes are read, if platforms are being waited for
   */
  private boolean read(LakeScanner.Options options, Runnable meanwhile) {
    if (options.discover() && polls.areNeeded()) {
      workers.each(
          List.<Runnable>of(
              () -> polls.runAll(options),
              () -> {
                catchUp.run(options);
                meanwhile.run();
              }),
          Runnable::run);
      return true;
    }
    polls.queueAll(options);
    return catchUp.run(options);
  }

  /** Stores what takes a look into the tables' history, and returns the verdicts. */
  private Assessment study() {
    Assessment assessment = freshet.assessment();
    boolean dated =
        new StaleSinceFinder(facts, freshet.commits(), backfill, workers).place(assessment);
    boolean learned =
        new Forecaster(facts, freshet.commits(), backfill, workers).update(assessment);
    boolean followed =
        new LandingRecorder(
                facts,
                freshet.commits(),
                backfill,
                (table, from, until) -> gates.hasSignalled(config, table, from, until),
                workers)
            .record(learned ? freshet.assessment() : assessment);
    facts.shareChanges();
    return dated || learned || followed ? freshet.assessment() : assessment;
  }

  private List<String> conclude(LakeScanner.Options options, Instant start) {
    Assessment assessment = study();
    // Markers come before the snapshot: someone may be waiting for one.
    List<String> problems = checkGates(assessment);
    freshet.announcer().announce();
    freshet
        .snapshots()
        .record(
            assessment.asOf(),
            assessment.summary(),
            assessment.verdicts().values().stream()
                .map(verdict -> verdict.toHistory(assessment.asOf()))
                .toList());
    Instant prunedAt =
        freshet
            .serviceHealth()
            .lastPass()
            .map(ServiceHealthStore.LastPass::prunedAt)
            .orElse(Instant.MIN);
    if (!start.isBefore(
        prunedAt.plus(Collections.min(List.of(PRUNE_INTERVAL, config.retention()))))) {
      prune(assessment, start.minus(config.retention()));
      prunedAt = start;
    }
    facts.pruneJournal();
    Instant end = freshet.now();
    freshet
        .serviceHealth()
        .passEnded(
            new ServiceHealthStore.LastPass(
                end, end.plus(options.trustFor(Duration.between(start, end))), prunedAt, problems));
    return problems;
  }

  private List<String> checkGates(Assessment assessment) {
    return workers.map(config.gates(), gate -> freshet.check(gate, assessment)).stream()
        .flatMap(Optional::stream)
        .toList();
  }

  private void prune(Assessment assessment, Instant cutoff) {
    CommitHistory history = freshet.commits();
    freshet
        .snapshots()
        .prune(
            cutoff,
            id -> {
              history.forget(id);
              facts.forget(id);
            });
    freshet
        .feed()
        .prune(cutoff, entry -> ChangeDetector.isSettled(entry, config, assessment.asOf()));
    freshet.outbox().prune();
    Instant commitCutoff = cutoff;
    for (GateConfig gate : config.gates()) {
      // However short the retention, a day that can still get a marker must remember that it has.
      LocalDate live = gate.liveDates(assessment.asOf()).get(0).minusDays(7);
      LocalDate keepFrom = Collections.min(List.of(live, gate.calendar().dateAt(cutoff)));
      gates.days(gate).deleteRange("", keepFrom.toString());
      commitCutoff =
          Collections.min(List.of(commitCutoff, gate.calendar().window(keepFrom).start()));
    }
    Instant oldest = commitCutoff;
    workers.each(
        assessment.facts().tables().keySet(),
        id -> assessment.log(id).ifPresent(log -> history.prune(id, log, oldest)));
  }
}
