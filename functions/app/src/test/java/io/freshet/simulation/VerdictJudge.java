package io.freshet.simulation;

import io.freshet.core.model.facts.LogFacts;
import io.freshet.core.model.facts.TableFacts;
import io.freshet.core.model.verdict.Status;
import io.freshet.core.rules.staleness.Assessment;
import io.freshet.core.rules.staleness.Verdict;
import io.freshet.simulation.Trace.Promise;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;

/** Compares what an instance answers with what the writers did. */
final class VerdictJudge {
  private final World world;

  VerdictJudge(World world) {
    this.world = world;
  }

  /** The table's identity and newest version are the lake's, or both say that it is gone. */
  void requireCurrent(Assessment assessment, Table table, Promise promise) {
    String truth = table.exists() ? table.last().tableId + " v" + table.last().version : "gone";
    String answer =
        assessment
            .log(table.id())
            .map(log -> log.identity().tableId() + " v" + log.head().version())
            .orElse("gone");
    world.trace.require(
        answer.equals(truth), promise, () -> table.name + " is " + truth + ", not " + answer + ".");
  }

  /**
   * At any moment, facts that pass for verified by a pass hold all that was there when it began.
   */
  void requireHonest(Assessment assessment) {
    Instant checkedAt = assessment.facts().scanStatusOf("sales").checkedAt();
    for (Table table : world.tables.values()) {
      LogFacts log =
          assessment
              .table(table.id())
              .filter(facts -> facts.failure() == null)
              .map(TableFacts::log)
              .orElse(null);
      // A pass does not read a table that it has not heard of, which an event can then store.
      boolean isNew =
          table.steps.stream()
              .anyMatch(
                  step ->
                      step.version == 0
                          && step.visible.isAfter(checkedAt.minus(Duration.ofMinutes(10))));
      if (log != null && !isNew) {
        world.trace.require(
            table.logsBetween(world.plan.clocks().at(checkedAt).earliest(), world.now()).stream()
                .flatMap(state -> state.stream().skip(Math.max(0, state.size() - 1)))
                .anyMatch(
                    step ->
                        step.tableId.equals(log.identity().tableId())
                            && step.version == log.head().version()),
            Promise.NO_FALSE_GREEN,
            () -> table.name + " passes for verified at " + checkedAt + " with " + log.head());
      }
    }
  }

  void requireConverged(Assessment assessment) {
    for (Table table : world.tables.values()) {
      requireCurrent(assessment, table, Promise.VERDICTS_CONVERGE);
      Verdict verdict = assessment.verdict(table.id());
      Set<Status> right = statuses(table);
      world.trace.count("verdicts " + verdict.status());
      world.trace.require(
          right.contains(verdict.status()),
          Promise.VERDICTS_CONVERGE,
          () ->
              table.name + " is " + right + ", not " + verdict.status() + ": " + verdict.reason());
    }
  }

  /** One status, unless clocks, cleanup or a failed report leave several open. */
  private Set<Status> statuses(Table table) {
    if (!table.exists()) {
      return EnumSet.of(Status.UNKNOWN);
    }
    Set<Status> sofar = EnumSet.of(Status.FRESH);
    for (String name : table.sources) {
      Table source = world.tables.get(name);
      sofar = worst(worst(sofar, statuses(source)), new Consumption(table).statusTowards(source));
    }
    return sofar;
  }

  private static Set<Status> worst(Set<Status> these, Set<Status> those) {
    Comparator<Status> order =
        Comparator.comparing(List.of(Status.FRESH, Status.UNKNOWN, Status.STALE)::indexOf);
    Set<Status> worst = EnumSet.noneOf(Status.class);
    these.forEach(a -> those.forEach(b -> worst.add(Collections.max(List.of(a, b), order))));
    return worst;
  }
}
