package io.freshet.core.service.gate;

import static java.util.Objects.requireNonNull;

import io.freshet.core.model.common.FreshetException;
import io.freshet.core.model.common.StorageException;
import io.freshet.core.model.common.Times;
import io.freshet.core.model.config.Config;
import io.freshet.core.model.config.GateConfig;
import io.freshet.core.model.event.Message;
import io.freshet.core.model.facts.FabricLakeInfo;
import io.freshet.core.model.facts.JobRun;
import io.freshet.core.model.gate.GateDay;
import io.freshet.core.model.gate.RefreshProgress;
import io.freshet.core.model.gate.RefreshTask;
import io.freshet.core.model.gate.Signal;
import io.freshet.core.port.Platforms;
import io.freshet.core.port.Queues;
import io.freshet.core.port.RefreshRunner;
import io.freshet.core.rules.gate.GateStatus;
import io.freshet.core.rules.gate.RefreshTaskPlanner;
import io.freshet.core.rules.staleness.Assessment;
import io.freshet.core.store.FactStore;
import io.freshet.core.store.GateStore;
import io.freshet.core.store.Stored;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Starts the jobs that a gate's signal calls for, and follows each to its end. Every step is stored
 * first.
 */
public record RefreshStarter(
    Config config,
    GateStore gates,
    FactStore facts,
    Platforms platforms,
    Queues queues,
    InstantSource clock) {

  private static final Duration LEASE = Duration.ofMinutes(5);
  private static final Duration PAUSE = Duration.ofMinutes(1);
  private static final Duration LONGEST_PAUSE = Duration.ofMinutes(10);
  private static final Duration PATIENCE = Duration.ofHours(24);
  private static final int TRIES_IF_BUSY = 20;

  /** Such a run has used capacity, and may have a fault that someone should hear of soon. */
  private static final int TRIES_IF_RETRIABLE = 5;

  /**
   * Orders the refresh for a gate's newest signal if that is still to do, and wakes an order that
   * is due.
   */
  public void order(GateConfig gate, List<GateStatus> statuses, Assessment assessment) {
    if (gate.refresh() == null || gate.shadow()) {
      return;
    }
    Stored<RefreshProgress> row = gates.refresh(gate).orElse(null);
    RefreshProgress order = row == null ? null : row.value();
    for (GateStatus status : statuses) {
      RefreshProgress next = forNewestSignal(status, assessment).orElse(null);
      if (next != null && (order == null || isLater(next, order))) {
        order = next;
      }
    }
    if (order != null
        && (row == null || !row.value().equals(order))
        && gates.putRefresh(gate, order, row).isEmpty()) {
      return;
    }
    if (order != null && !order.isOver() && !clock.instant().isBefore(order.notBefore())) {
      ask(gate, Duration.ZERO);
    }
  }

  private static boolean isLater(RefreshProgress next, RefreshProgress order) {
    return Comparator.comparing(RefreshProgress::signalledAt)
            .thenComparing(RefreshProgress::date)
            .thenComparingInt(RefreshProgress::attempt)
            .compare(next, order)
        > 0;
  }

  private static Optional<RefreshProgress> forNewestSignal(
      GateStatus status, Assessment assessment) {
    GateDay day = status.day();
    Signal signal =
        day == null
            ? null
            : day.signals().stream()
                .filter(Signal::isPublished)
                .reduce((first, last) -> last)
                .orElse(null);
    // A signal from before the gate had a refresh starts nothing.
    if (signal == null || !signal.startsRefresh()) {
      return Optional.empty();
    }
    Instant at = requireNonNull(signal.progress().publishedAt());
    Function<List<RefreshTask>, RefreshProgress> of =
        tasks ->
            new RefreshProgress(
                status.date(),
                signal.attempt(),
                at,
                tasks,
                RefreshProgress.State.PENDING,
                null,
                null,
                0,
                at,
                null);
    try {
      return Optional.of(of.apply(RefreshTaskPlanner.of(status, assessment)));
    } catch (FreshetException e) {
      return Optional.of(of.apply(List.of()).failed(e.getMessage()));
    }
  }

  private void ask(GateConfig gate, Duration delay) {
    queues.send(new Message.RefreshStep(gate.name()), delay);
  }

  /** Takes an order's next step, if it is due. Returns whether a job has ended. */
  public boolean advance(GateConfig gate) {
    Stored<RefreshProgress> row = gates.refresh(gate).orElse(null);
    Instant now = clock.instant();
    if (row == null
        || gate.refresh() == null
        || row.value().isOver()
        || now.isBefore(row.value().notBefore())) {
      return false;
    }
    RefreshProgress before = row.value();
    RefreshProgress claimed =
        (before.runId() == null ? before.asked(now) : before).claimedUntil(now.plus(LEASE));
    Stored<RefreshProgress> claim = gates.putRefresh(gate, claimed, row).orElse(null);
    if (claim == null) {
      return false;
    }
    RefreshProgress after;
    try {
      after =
          claimed.runId() == null
              ? start(claimed, before.askedAt())
              : follow(claimed, claimed.runId());
    } catch (StorageException e) {
      after =
          e.isRefusal()
              ? claimed.failed(e.getMessage())
              : claimed.interrupted(e.getMessage(), now.plus(pause(claimed)));
    }
    if (!after.isOver() && now.isAfter(after.signalledAt().plus(PATIENCE))) {
      after =
          after.failed(
              "It had not completed after "
                  + Times.spoken(PATIENCE)
                  + "."
                  + (after.note() == null ? "" : " " + after.note()));
    }
    if (gates.putRefresh(gate, after, claim).isPresent() && !after.isOver()) {
      // A second late, since the queue's clock is not ours.
      ask(
          gate,
          after.notBefore().isAfter(now)
              ? Duration.between(now, after.notBefore()).plusSeconds(1)
              : Duration.ZERO);
    }
    return after.isOver() || after.tasks().size() < before.tasks().size();
  }

  private static Duration pause(RefreshProgress order) {
    return Collections.min(List.of(LONGEST_PAUSE, PAUSE.multipliedBy(Math.max(1, order.tries()))));
  }

  private RefreshProgress start(RefreshProgress order, @Nullable Instant unanswered) {
    RefreshTask task = order.tasks().get(0);
    if (task.isJob()) {
      // Fabric runs a pipeline as often as it is asked, so a request that got no answer is looked
      // for. A run from before the signal may have missed its data.
      Optional<JobRun> begun =
          unanswered == null
              ? Optional.empty()
              : platforms.jobs().runs(task).stream()
                  .filter(
                      run ->
                          !run.time()
                              .isBefore(Times.latest(unanswered.minus(PAUSE), order.signalledAt())))
                  .findFirst();
      return begun
          .map(run -> order.running(run.id(), clock.instant()))
          .orElseGet(() -> running(order, platforms.jobs().start(task)));
    }
    Instant askedAt = requireNonNull(order.askedAt());
    FabricLakeInfo.Start intent =
        new FabricLakeInfo.Start(task.lakehouse(), askedAt, null, task.views());
    facts.updateFabricInfo(task.target(), notes -> notes.withStart(intent));
    try {
      RefreshRunner.Started started = platforms.jobs().start(task);
      facts.updateFabricInfo(
          task.target(),
          notes ->
              notes.withStart(
                  new FabricLakeInfo.Start(
                      task.lakehouse(), askedAt, started.runId(), task.views())));
      return running(order, started);
    } catch (StorageException e) {
      if (e.isRefusal()) {
        facts.updateFabricInfo(task.target(), notes -> notes.withoutStart(intent));
      }
      throw e;
    }
  }

  private RefreshProgress running(RefreshProgress order, RefreshRunner.Started started) {
    return order.running(
        started.runId(),
        clock.instant().plus(Collections.min(List.of(started.pause(), LONGEST_PAUSE))));
  }

  private RefreshProgress follow(RefreshProgress order, String runId) {
    RefreshTask task = order.tasks().get(0);
    JobRun run = platforms.jobs().follow(task, runId);
    Instant now = clock.instant();
    if (run.outcome() == JobRun.State.UNFINISHED) {
      return order.running(runId, now.plus(PAUSE));
    }
    if (!task.isJob() && config.lake(task.target()).isPresent()) {
      facts.updateFabricInfo(task.target(), notes -> notes.withRuns(List.of(run)));
    }
    if (run.outcome() == JobRun.State.COMPLETED) {
      return order.taskDone(now);
    }
    String why = "Its job " + run.setback();
    return order.tries() < triesAfter(run, task)
        ? order.retried(why, now.plus(pause(order)))
        : order.failed(why);
  }

  /** How often a task is asked for in all, given how its last run ended. */
  private static int triesAfter(JobRun run, RefreshTask task) {
    return switch (run.outcome()) {
      case SKIPPED -> TRIES_IF_BUSY;
      // A refresh of views that was skipped can show as cancelled. A person cancels any other job.
      case CANCELLED -> task.isJob() ? 1 : TRIES_IF_BUSY;
      case FAILED ->
          run.retry() == null
              ? 1
              : (run.retry() == JobRun.Retry.THROTTLED ? TRIES_IF_BUSY : TRIES_IF_RETRIABLE);
      case COMPLETED, UNFINISHED -> 1;
    };
  }
}
