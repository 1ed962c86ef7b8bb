package io.freshet.core.port;

import io.freshet.core.model.facts.JobRun;
import io.freshet.core.model.gate.RefreshTask;
import java.time.Duration;
import java.util.List;

/** Starts Fabric jobs and follows their runs. Any call can throw a {@code StorageException}. */
public interface RefreshRunner {
  /**
   * A run that was accepted.
   *
   * @param pause how long to wait before asking for its state
   */
  record Started(String runId, Duration pause) {}

  /** Requests a run, with no retry. If this fails but was not refused, a run may have started. */
  Started start(RefreshTask task);

  /** Refuses a task whose item is of a type that cannot be started. It starts nothing. */
  void requireStartable(RefreshTask task);

  JobRun follow(RefreshTask task, String runId);

  /** The recent runs of the task's item, whoever started them. */
  List<JobRun> runs(RefreshTask task);
}
