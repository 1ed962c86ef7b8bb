package io.freshet.core.rules.gate;

import io.freshet.core.model.asset.Follows;
import io.freshet.core.model.asset.SystemTables;
import io.freshet.core.model.common.Glob;
import io.freshet.core.model.common.Times;
import io.freshet.core.model.common.Words;
import io.freshet.core.model.config.GateConfig;
import io.freshet.core.model.facts.Commit;
import io.freshet.core.model.facts.LogFacts;
import io.freshet.core.rules.lineage.Lineage;
import io.freshet.core.rules.staleness.Arrivals;
import io.freshet.core.rules.staleness.Assessment;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Finds what a gate's owner should know, though the gate can run with it. */
public final class GateWarnings {
  private GateWarnings() {}

  public static List<String> of(
      GateDecision decision, GateSources resolved, Assessment assessment) {
    GateConfig gate = decision.gate();
    return Stream.of(
            leftOut(gate, resolved, assessment),
            withoutDates(gate, resolved, assessment),
            failedAfterLoading(decision, assessment),
            refreshedOnOldData(decision, assessment))
        .flatMap(texts -> texts)
        .toList();
  }

  /** The tables under a view may not be due every day, so this cannot hold the gate. */
  private static Stream<String> refreshedOnOldData(GateDecision decision, Assessment assessment) {
    Lineage lineage = assessment.lineage();
    Arrivals arrivals = new Arrivals(assessment.facts(), lineage);
    return decision.sources().stream()
        .filter(source -> source.landedAt() != null && !lineage.node(source.id()).isLoadedItself())
        .map(SourceDay::id)
        .filter(view -> lineage.node(view).follows() == Follows.REFRESH)
        .filter(
            view ->
                lineage.reachedFrom(List.of(view), Lineage.Direction.UPSTREAM).stream()
                    .noneMatch(
                        id ->
                            lineage.node(id).isLoadedItself()
                                && arrivals.hasLandedSince(id, decision.window().start())))
        .map(
            view ->
                "The gate "
                    + decision.gate().name()
                    + " counts "
                    + view
                    + " as landed, but no table under it has had a load in this window."
                    + " To wait for those tables, list them under sources too.");
  }

  private static Stream<String> failedAfterLoading(GateDecision decision, Assessment assessment) {
    return decision.sources().stream()
        .filter(source -> source.landing().loadedAt() != null)
        .flatMap(
            source ->
                assessment
                    .facts()
                    .failedLoadOf(source.id())
                    .filter(
                        time ->
                            decision.window().holds(time)
                                && source.landing().loads().stream()
                                    .noneMatch(load -> load.time().isAfter(time)))
                    .map(
                        time ->
                            "The load of "
                                + source.id()
                                + " was reported as failed at "
                                + Times.spoken(time, assessment.asOf())
                                + ", after it had written rows. Those count, so roll them back or"
                                + " hold the gate if they should not.")
                    .stream());
  }

  /**
   * A table that a notebook builds looks like a base table, so a pattern for views passes it over.
   */
  private static Stream<String> leftOut(
      GateConfig gate, GateSources resolved, Assessment assessment) {
    Lineage lineage = assessment.lineage();
    Set<String> named =
        Stream.concat(resolved.ids().stream(), resolved.views().stream())
            .collect(Collectors.toSet());
    return gate.views().stream()
        .filter(Glob::isPattern)
        .flatMap(
            typed -> {
              Glob glob = new Glob(typed);
              List<String> tables =
                  assessment.facts().tables().keySet().stream()
                      .filter(
                          id ->
                              !lineage.node(id).isView()
                                  && !lineage.isSource(id)
                                  && !named.contains(id))
                      .filter(
                          id ->
                              SystemTables.selects(glob, id)
                                  && GateSources.isLoaded(lineage.node(id), assessment))
                      .toList();
              return tables.isEmpty()
                  ? Stream.empty()
                  : Stream.of(
                      "The gate "
                          + gate.name()
                          + " leaves out "
                          + Words.list(tables)
                          + ": "
                          + typed
                          + " matches "
                          + (tables.size() == 1 ? "it, but it has" : "them, but they have")
                          + " no lineage. To have a table waited for and confirmed, list its"
                          + " sources under views in the config.");
            });
  }

  private static Stream<String> withoutDates(
      GateConfig gate, GateSources resolved, Assessment assessment) {
    return resolved.ids().stream()
        .flatMap(
            id ->
                gate
                    .loads()
                    .partition()
                    .of(id)
                    .filter(
                        partition ->
                            assessment
                                .log(id)
                                .filter(log -> holdsNoDates(log, partition.column()))
                                .isPresent())
                    .map(
                        partition ->
                            "The gate "
                                + gate.name()
                                + " waits for the day's "
                                + partition.column()
                                + " in "
                                + id
                                + ", but its recent loads have no date in that column. Give"
                                + " partition a column with values like 2026-03-02 or 20260302, or"
                                + " remove it.")
                    .stream());
  }

  private static boolean holdsNoDates(LogFacts log, String name) {
    String column = log.partitionColumn(name).orElse(null);
    List<Commit> loads = log.commits().stream().filter(Commit::isLoad).toList();
    return column != null
        && !loads.isEmpty()
        && loads.stream()
            .flatMap(load -> load.partitions().stream())
            .noneMatch(partition -> partition.column().equalsIgnoreCase(column));
  }
}
