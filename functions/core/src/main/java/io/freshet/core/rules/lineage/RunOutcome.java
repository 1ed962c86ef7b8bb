package io.freshet.core.rules.lineage;

import static java.util.Objects.requireNonNullElse;

import io.freshet.core.model.facts.Commit;
import io.freshet.core.model.facts.LogFacts;
import io.freshet.core.model.facts.QueryRun;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/**
 * A run of a query, with what the table's log shows of it. The log has the last word, since Spark's
 * agent reports a failed write as complete.
 *
 * @param commits the run's own, of those that are at hand
 * @param ofThisTable false if it wrote to an earlier table of the same name
 */
public record RunOutcome(
    QueryRun run, QueryRun.Outcome outcome, List<Commit> commits, boolean ofThisTable) {
  /** A run whose end has not come can own a commit this long after its start. */
  private static final Duration LONGEST_WITHOUT_END = Duration.ofHours(12);

  /** A run whose start has not come can own a commit this long before its end. */
  private static final Duration LONGEST_WITHOUT_START = Duration.ofMinutes(5);

  /**
   * Gives each commit to at most one run. It takes the runs oldest first, and keeps their order.
   */
  public static List<RunOutcome> of(List<QueryRun> runs, LogFacts log) {
    List<Commit> free = new ArrayList<>(log.commits().stream().filter(Commit::isRefresh).toList());
    Map<String, List<Commit>> owned = new HashMap<>();
    List<QueryRun> live = runs.stream().filter(run -> !run.failed()).toList();
    List<QueryRun> whole =
        live.stream().filter(run -> run.startedAt() != null && run.endedAt() != null).toList();
    // Runs that overlap each get one commit before any gets a second, and one of its own kind if
    // there is one.
    whole.forEach(
        run ->
            take(run, free, 1, commit -> isMerge(commit) == run.is(QueryRun.Trait.MERGES), owned));
    whole.forEach(
        run ->
            take(
                run,
                free,
                owned.getOrDefault(run.id(), List.of()).isEmpty() ? 1 : 0,
                commit -> true,
                owned));
    whole.forEach(run -> take(run, free, free.size(), commit -> true, owned));
    // The newest goes first, because an inner step ends before its run does, and a run that was
    // killed is followed by its retry.
    for (int i = live.size() - 1; i >= 0; i--) {
      QueryRun run = live.get(i);
      if (run.endedAt() == null) {
        take(run, free, 1, commit -> true, owned);
      } else if (run.startedAt() == null) {
        Collections.reverse(free);
        take(run, free, 1, commit -> true, owned);
        Collections.reverse(free);
      }
    }
    return runs.stream().map(run -> of(run, owned.getOrDefault(run.id(), List.of()), log)).toList();
  }

  private static RunOutcome of(QueryRun run, List<Commit> commits, LogFacts log) {
    QueryRun.Settled settled = run.settled();
    boolean ofThisTable = settled == null || settled.tableId().equals(log.identity().tableId());
    QueryRun.Outcome outcome;
    if (run.endedAt() == null) {
      outcome = QueryRun.Outcome.NOT_KNOWN;
    } else if (!commits.isEmpty()) {
      outcome =
          commits.stream().anyMatch(Commit::clears)
              ? QueryRun.Outcome.REPLACED
              : QueryRun.Outcome.ADDED;
    } else if (run.failed() || (ofThisTable && log.reachesBackTo(from(run)))) {
      outcome = QueryRun.Outcome.NOTHING;
    } else {
      outcome = settled == null ? QueryRun.Outcome.NOT_KNOWN : settled.outcome();
    }
    return new RunOutcome(run, outcome, commits, ofThisTable || !commits.isEmpty());
  }

  /** A run's events and its commits are dated by one clock, its driver's. */
  private static void take(
      QueryRun run,
      List<Commit> free,
      int most,
      Predicate<Commit> fits,
      Map<String, List<Commit>> owned) {
    Instant until = run.endedAt() == null ? run.time().plus(LONGEST_WITHOUT_END) : run.time();
    List<Commit> taken =
        free.stream()
            .filter(
                commit ->
                    !commit.statedTime().isBefore(from(run)) && !commit.statedTime().isAfter(until))
            .filter(fits)
            .limit(most)
            .toList();
    free.removeAll(taken);
    owned.computeIfAbsent(run.id(), id -> new ArrayList<>()).addAll(taken);
  }

  static boolean isMerge(Commit commit) {
    return "MERGE".equalsIgnoreCase(commit.operation());
  }

  /** The earliest that a commit of a run can be. */
  static Instant from(QueryRun run) {
    return requireNonNullElse(run.startedAt(), run.time().minus(LONGEST_WITHOUT_START));
  }

  /** Whether the log has shown that it committed. */
  public boolean wrote() {
    return outcome == QueryRun.Outcome.ADDED || outcome == QueryRun.Outcome.REPLACED;
  }

  /** Whether it may have run well and had nothing to write. A MERGE that failed looks the same. */
  public boolean mayBeEmpty() {
    return outcome == QueryRun.Outcome.NOTHING
        && run.startedAt() != null
        && !run.failed()
        && !run.is(QueryRun.Trait.ALWAYS_COMMITS);
  }

  /** The run, with its outcome stored in it if no commit that is still unread can change that. */
  public QueryRun settled(LogFacts log) {
    boolean isFinal =
        wrote()
            || (outcome == QueryRun.Outcome.NOTHING
                && log.newest(commit -> commit.statedTime().isAfter(run.time())).isPresent());
    return isFinal && ofThisTable
        ? run.settledAs(new QueryRun.Settled(outcome, log.identity().tableId()))
        : run;
  }
}
