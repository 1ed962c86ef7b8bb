package io.freshet.core.rules.lineage;

import io.freshet.core.model.asset.AssetIds;
import io.freshet.core.model.config.LakeConfig;
import io.freshet.core.model.facts.LogFacts;
import io.freshet.core.model.facts.QueryRun;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import java.util.TreeMap;

/**
 * A run that wrote to a table, or may have, with the tables that it read.
 *
 * @param givesLineage whether it says what the table is built from
 * @param sources by id, with the version that each had at the start where that is known. A table
 *     that has since gone is among them.
 * @param unresolved the names in its SQL that mean no one table
 * @param readsElsewhere whether it read files, or a system that is not configured
 */
public record TableWrite(
    RunOutcome inLog,
    boolean givesLineage,
    Map<String, OptionalLong> sources,
    List<String> unresolved,
    boolean readsElsewhere) {
  /** The writes to a table, oldest first. */
  public static List<TableWrite> to(String id, LogFacts log, TableNames names) {
    List<QueryRun> runs = names.facts().queryRunsOf(id);
    if (runs.isEmpty() || log.kind() != LogFacts.Kind.DELTA_LOG) {
      return List.of();
    }
    boolean trustsEmpty =
        names
            .facts()
            .config()
            .lake(AssetIds.lake(id))
            .filter(LakeConfig::trustEmptyRuns)
            .isPresent();
    return RunOutcome.of(runs, log).stream()
        .map(inLog -> of(id, inLog, trustsEmpty, names))
        .toList();
  }

  private static TableWrite of(String id, RunOutcome inLog, boolean trustsEmpty, TableNames names) {
    QueryRun run = inLog.run();
    Map<String, OptionalLong> sources = new TreeMap<>();
    List<String> unresolved = new ArrayList<>();
    Set<String> inSql = new HashSet<>(Set.of(id));
    boolean readsElsewhere = run.is(QueryRun.Trait.READS_ELSEWHERE);
    for (QueryRun.Read read : run.reads()) {
      List<String> tables = names.readBy(run, read);
      OptionalLong version =
          read.version() == null ? OptionalLong.empty() : OptionalLong.of(read.version());
      String known = read.form() == QueryRun.Form.TABLE ? read.name() : read.seenAs();
      String source = tables.size() == 1 ? tables.get(0) : tables.isEmpty() ? known : null;
      if (source != null) {
        sources.merge(source, version, (a, b) -> a.isPresent() ? a : b);
      } else if (read.isFromSql()) {
        unresolved.add(read.name());
      } else {
        readsElsewhere = true;
      }
      inSql.addAll(read.isFromSql() ? tables : List.of());
    }
    sources.remove(id);
    // One bare name is a temporary view's, if the agent saw an input that the text does not name.
    if (unresolved.size() == 1
        && AssetIds.split(unresolved.get(0)).size() == 1
        && (readsElsewhere || !inSql.containsAll(sources.keySet()))) {
      unresolved.clear();
    }
    boolean tooOldToCheck = inLog.outcome() == QueryRun.Outcome.NOT_KNOWN && run.endedAt() != null;
    return new TableWrite(
        inLog,
        inLog.wrote() || tooOldToCheck || (trustsEmpty && inLog.mayBeEmpty()),
        sources,
        unresolved,
        readsElsewhere);
  }

  public QueryRun run() {
    return inLog.run();
  }

  /**
   * Whether it read something that its events do not name. The agent leaves out the source of some
   * MERGEs.
   */
  public boolean hidesSources() {
    return !unresolved.isEmpty()
        || (sources.isEmpty()
            && !readsElsewhere
            && !run().is(QueryRun.Trait.HAS_SQL)
            && inLog.commits().stream().anyMatch(RunOutcome::isMerge));
  }

  /** Whether it kept none of the rows from before. */
  public boolean rebuilds() {
    return inLog.outcome() == QueryRun.Outcome.REPLACED;
  }
}
