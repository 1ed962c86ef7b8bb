package io.freshet.core.port;

import io.freshet.core.model.facts.JobRun;
import io.freshet.core.model.gate.RefreshTask;
import java.time.Duration;
import java.util.List;

/**
 * Starts Fabric jobs and follows them. Each call throws {@link
 * io.freshet.core.model.common.StorageException}.
 */
public interface RefreshRunner {
  /**
   * A run that was accepted.
   *
   * @param pause how long to wait before asking after it
   */
  record Started(String runId, Duration pause) {}

  /** Asks for a run, once. Unless the failure is a refusal, one may have started. */
  Started start(RefreshTask task);

  /** Refuses a task whose item is of a type that cannot be started. It starts nothing. */
  void requireStartable(RefreshTask task);

  JobRun follow(RefreshTask task, String runId);

  /** The recent runs of the task's item, whoever started them. */
  List<JobRun> runs(RefreshTask task);
}
