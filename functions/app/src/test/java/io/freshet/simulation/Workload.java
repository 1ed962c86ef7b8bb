package io.freshet.simulation;

/** Those who write the lake, as far as the cluster and its faults need to know them. */
interface Workload {
  /** Whether one of them is in the middle of a job. */
  boolean isBusy();

  /** Lets whoever writes at a path get in just before Freshet reads it. */
  void meddle(String path);
}
