package io.freshet.connector.delta;

import static java.util.Objects.requireNonNull;

import io.freshet.core.port.WorkerPool;
import io.freshet.core.port.Workers;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;

/**
 * Reads the commits of a walk through a log, several at once. It starts with one at a time, so that
 * a short walk makes no call that it does not need.
 */
final class ReadAhead {
  private final LogFolder log;
  private final Workers workers;
  private final int alone;
  private final Map<Long, LogFolder.Read> waiting = new HashMap<>();
  private int taken;

  /** The first {@code alone} commits are read one by one. */
  ReadAhead(LogFolder log, Workers workers, int alone) {
    this.log = log;
    this.workers = workers;
    this.alone = alone;
  }

  /** Returns a commit, and may read on toward {@code last}, which can be above or below it. */
  LogFolder.Read commit(long version, long last) {
    if (!waiting.containsKey(version)) {
      long width = taken < alone ? 1 : Math.min(taken, WorkerPool.PER_CALL);
      List<Long> versions =
          LongStream.iterate(version, each -> each + Long.signum(last - version))
              .limit(Math.min(width, Math.abs(last - version) + 1))
              .boxed()
              .toList();
      List<LogFolder.Read> read = workers.map(versions, log::commit);
      for (int i = 0; i < versions.size(); i++) {
        waiting.put(versions.get(i), read.get(i));
      }
    }
    taken++;
    return requireNonNull(waiting.remove(version));
  }
}
