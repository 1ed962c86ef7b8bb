package io.freshet.core.store;

import io.freshet.core.model.facts.LogFacts;
import io.freshet.core.model.facts.QueryRun;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Chooses the runs that stay in a table's row: the newest, and the older ones that decide whether a
 * link to a source holds.
 */
final class RunRetention {
  /** This many explain the commits that a table's facts keep, if each has its events. */
  private static final int WRITES_KEPT = LogFacts.RECENT + 1;

  private static final int OTHERS_KEPT = 5;
  private static final int MOST_RUNS = 200;

  private RunRetention() {}

  /** It takes and gives them oldest first. */
  static List<QueryRun> keep(List<QueryRun> all) {
    List<QueryRun> writes = all.stream().filter(RunRetention::mayHaveWritten).toList();
    List<QueryRun> kept = new ArrayList<>(newest(WRITES_KEPT, writes));
    // An inner step has no start, and must not take the place of a run that has one.
    kept.addAll(
        newest(WRITES_KEPT, writes.stream().filter(run -> run.startedAt() != null).toList()));
    // Nor must a run that left no commit, which is settled only once a later one has.
    kept.addAll(newest(WRITES_KEPT, writes.stream().filter(run -> run.settled() != null).toList()));
    kept.addAll(newest(OTHERS_KEPT, all));
    kept.addAll(lastToRead(all));
    kept.addAll(lastToRead(writes));
    List<QueryRun> rebuilds =
        writes.stream().filter(run -> has(run, QueryRun.Outcome.REPLACED)).toList();
    kept.addAll(lastToRead(rebuilds));
    kept.addAll(newest(2, rebuilds));
    // The first runs to do without a source say for how long it has been left out.
    for (QueryRun last : lastToRead(writes)) {
      Stream.of(writes, rebuilds)
          .forEach(
              runs ->
                  runs.stream()
                      .filter(run -> QueryRun.OLDEST_FIRST.compare(run, last) > 0)
                      .findFirst()
                      .ifPresent(kept::add));
    }
    Set<String> read = new HashSet<>();
    for (int i = 0; i < writes.size(); i++) {
      // A source's first read, and the run before it, tell a backfill from a usual source.
      if (read.addAll(tablesReadBy(writes.get(i)))) {
        kept.addAll(writes.subList(Math.max(0, i - 1), i + 1));
      }
    }
    Set<String> ids = kept.stream().map(QueryRun::id).collect(Collectors.toSet());
    List<QueryRun> fitting =
        newest(MOST_RUNS, all.stream().filter(run -> ids.contains(run.id())).toList());
    while (!Rows.fits(fitting)) {
      fitting = newest(fitting.size() / 2, fitting);
    }
    return fitting;
  }

  private static Collection<QueryRun> lastToRead(List<QueryRun> runs) {
    Map<String, QueryRun> bySource = new HashMap<>();
    runs.forEach(run -> tablesReadBy(run).forEach(name -> bySource.put(name, run)));
    return bySource.values();
  }

  /** Files are left out, since each load can have a path of its own. */
  private static List<String> tablesReadBy(QueryRun run) {
    return run.reads().stream()
        .filter(read -> read.form() != QueryRun.Form.PLACE)
        .map(QueryRun.Read::name)
        .toList();
  }

  private static boolean mayHaveWritten(QueryRun run) {
    return run.endedAt() != null && !run.failed() && !has(run, QueryRun.Outcome.NOTHING);
  }

  private static boolean has(QueryRun run, QueryRun.Outcome outcome) {
    return run.settled() != null && run.settled().outcome() == outcome;
  }

  private static List<QueryRun> newest(int count, List<QueryRun> runs) {
    return List.copyOf(runs.subList(Math.max(0, runs.size() - count), runs.size()));
  }
}
