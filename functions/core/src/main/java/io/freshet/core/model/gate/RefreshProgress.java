package io.freshet.core.model.gate;

import io.freshet.core.model.calendar.Period;
import io.freshet.core.model.common.Essential;
import java.time.Instant;
import java.time.LocalDate;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How far Freshet has come with the {@link RefreshTask}s that one signal of a gate calls for.
 *
 * @param signalledAt when that signal was published
 * @param tasks the tasks that are still to complete, in order
 * @param runId the first task's run, once it has one
 * @param askedAt when that run was last requested, unless it is known that none started
 * @param tries how often it has been requested
 * @param notBefore when a worker's claim or a pause ends
 * @param note what went wrong last
 */
public record RefreshProgress(
    LocalDate date,
    int attempt,
    Instant signalledAt,
    @Essential List<RefreshTask> tasks,
    State state,
    @Nullable String runId,
    @Nullable Instant askedAt,
    int tries,
    Instant notBefore,
    @Nullable String note,
    @Nullable Instant periodStart) {
  public enum State {
    PENDING,
    RUNNING,
    COMPLETED,
    FAILED
  }

  public Period period() {
    return new Period(date, periodStart);
  }

  public boolean isOver() {
    return state == State.COMPLETED || state == State.FAILED;
  }

  public RefreshProgress claimedUntil(Instant time) {
    return new RefreshProgress(
        date, attempt, signalledAt, tasks, state, runId, askedAt, tries, time, note, periodStart);
  }

  public RefreshProgress asked(Instant now) {
    return new RefreshProgress(
        date,
        attempt,
        signalledAt,
        tasks,
        state,
        null,
        now,
        tries + 1,
        notBefore,
        note,
        periodStart);
  }

  public RefreshProgress running(String run, Instant next) {
    return new RefreshProgress(
        date,
        attempt,
        signalledAt,
        tasks,
        State.RUNNING,
        run,
        askedAt,
        tries,
        next,
        null,
        periodStart);
  }

  /** Records a failure that leaves open whether a run has started, or how it is doing. */
  public RefreshProgress interrupted(String why, Instant next) {
    return new RefreshProgress(
        date, attempt, signalledAt, tasks, state, runId, askedAt, tries, next, why, periodStart);
  }

  /** Records a run that did not complete, and is worth requesting again. */
  public RefreshProgress retried(String why, Instant next) {
    return new RefreshProgress(
        date,
        attempt,
        signalledAt,
        tasks,
        State.PENDING,
        null,
        null,
        tries,
        next,
        why,
        periodStart);
  }

  public RefreshProgress failed(String why) {
    return new RefreshProgress(
        date,
        attempt,
        signalledAt,
        tasks,
        State.FAILED,
        runId,
        askedAt,
        tries,
        notBefore,
        why,
        periodStart);
  }

  public RefreshProgress taskDone(Instant now) {
    List<RefreshTask> rest = List.copyOf(tasks.subList(1, tasks.size()));
    State after = rest.isEmpty() ? State.COMPLETED : State.PENDING;
    return new RefreshProgress(
        date, attempt, signalledAt, rest, after, null, null, 0, now, null, periodStart);
  }
}
