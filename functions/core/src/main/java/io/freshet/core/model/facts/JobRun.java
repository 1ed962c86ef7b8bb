package io.freshet.core.model.facts;

import static java.util.Objects.requireNonNullElse;

import io.freshet.core.model.common.Times;
import io.freshet.core.model.common.Words;
import java.time.Instant;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * One run of a Fabric job, in any state. A completed one yields a {@link RefreshSpan}.
 *
 * @param lakehouse for a refresh of views, the lakehouse's folder in its lake, which is empty
 *     unless the lake is a workspace
 * @param scheduled whether a schedule is known to have started it, which rules out Freshet
 * @param startedAt null while it waits to start
 * @param failure what Fabric says about a run that did not complete
 * @param retry why a failed run may work another time, if Fabric gives a reason to think so
 */
public record JobRun(
    String id,
    String lakehouse,
    boolean scheduled,
    State outcome,
    @Nullable Instant startedAt,
    @Nullable Instant endedAt,
    @Nullable String failure,
    @Nullable Retry retry) {
  public enum Retry {
    THROTTLED,
    RETRIABLE
  }

  /** Only a completed run counts as a refresh or a load. */
  public enum State {
    UNFINISHED,
    COMPLETED,
    FAILED,
    CANCELLED,
    SKIPPED
  }

  public Optional<RefreshSpan> completed() {
    return outcome == State.COMPLETED && startedAt != null && endedAt != null
        ? Optional.of(new RefreshSpan(id, startedAt, endedAt))
        : Optional.empty();
  }

  /** The time to sort by. A run that has not begun is the newest. */
  public Instant time() {
    return startedAt != null ? startedAt : requireNonNullElse(endedAt, Times.LATEST);
  }

  /** How a run that did not complete ended, as the rest of a sentence about it. */
  public String setback() {
    String how =
        switch (outcome) {
          case SKIPPED -> "was skipped because another was running";
          case CANCELLED -> "was cancelled";
          case FAILED, UNFINISHED, COMPLETED -> "failed";
        };
    return how + (failure == null ? "." : ": " + Words.sentence(failure));
  }

  public JobRun in(String folder) {
    return new JobRun(id, folder, scheduled, outcome, startedAt, endedAt, failure, retry);
  }
}
