package io.freshet.core.service.assessment;

import static java.util.Objects.requireNonNull;

import io.freshet.core.model.asset.AssetIds;
import io.freshet.core.model.common.Glob;
import io.freshet.core.model.config.Config;
import io.freshet.core.model.config.GateConfig;
import io.freshet.core.model.facts.Facts;
import io.freshet.core.model.facts.SourceMatcher;
import io.freshet.core.port.StateStore;
import io.freshet.core.rules.lineage.Lineage;
import io.freshet.core.rules.lineage.LineageBuilder;
import io.freshet.core.rules.staleness.Assessment;
import io.freshet.core.rules.staleness.Coverage;
import io.freshet.core.rules.staleness.Reassessment;
import io.freshet.core.store.FactScope;
import io.freshet.core.store.FactStore;
import io.freshet.core.store.Partition;
import io.freshet.core.store.Rows;
import java.time.Instant;
import java.time.InstantSource;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Judges some assets and their upstream on an instance that has not read all facts. It gives no
 * answer wherever the other assets could make a difference.
 */
record ScopedAssessor(
    Config config, FactStore facts, StateStore state, SourceMatcher matcher, InstantSource clock) {
  /**
   * Each round reads one more layer of lineage. For a deeper one, reading everything is as quick.
   */
  private static final int ROUNDS = 30;

  private Rows<Coverage> coverage() {
    return Partition.META.open(state, Coverage.class);
  }

  void index(Assessment all) {
    Set<String> patterns =
        config.gates().stream()
            .flatMap(GateConfig::named)
            .filter(Glob::isPattern)
            .collect(Collectors.toSet());
    if (facts.index(patterns)) {
      coverage().update(Partition.Meta.COVERAGE, old -> all.coverage().get());
    }
  }

  /**
   * Whether a table that a pattern for views matches deserves a warning depends on all its readers.
   */
  Optional<Assessment> forGate(GateConfig gate) {
    return upstreamOf(config.chainOf(gate).flatMap(GateConfig::named).toList())
        .filter(
            some ->
                gate.views().stream()
                    .filter(Glob::isPattern)
                    .flatMap(pattern -> some.lineage().index().selectedBy(pattern).stream())
                    .map(some.lineage()::node)
                    .allMatch(node -> node.isView() || some.lineage().isSource(node.id())));
  }

  Optional<Assessment> forAsset(String typed) {
    return Optional.of(typed)
        .filter(id -> !Glob.isPattern(id))
        .flatMap(id -> upstreamOf(List.of(id)))
        .flatMap(some -> coverage().get(Partition.Meta.COVERAGE).map(some::with));
  }

  private Optional<Assessment> upstreamOf(List<String> typed) {
    Instant now = clock.instant();
    FactScope scope = facts.scope(config).orElse(null);
    Set<String> named = new HashSet<>();
    for (String each : typed) {
      Optional<List<String>> ids =
          Optional.ofNullable(scope)
              .flatMap(
                  open ->
                      Glob.isPattern(each)
                          ? open.matching(each)
                          : Optional.of(List.of(AssetIds.canonical(each))));
      if (ids.isEmpty()) {
        return Optional.empty();
      }
      named.addAll(ids.get());
    }
    Set<String> needed = named;
    for (int round = 0; scope != null && round < ROUNDS && scope.include(needed); round++) {
      Facts some = scope.facts();
      Lineage lineage = LineageBuilder.build(some, matcher);
      Set<String> upstream =
          lineage.reachedFrom(
              named.stream().flatMap(id -> lineage.index().find(id).stream()).toList(),
              Lineage.Direction.UPSTREAM);
      needed = withTargets(upstream, some);
      if (scope.includes(needed)) {
        Reassessment judge = new Reassessment(matcher);
        Assessment assessment = judge.of(some, now);
        // The message about an id that is not found suggests others, so it needs them all.
        boolean allFound =
            typed.stream()
                .allMatch(
                    id ->
                        Glob.isPattern(id)
                            || lineage
                                .index()
                                .find(id)
                                .filter(some.tables()::containsKey)
                                .isPresent());
        return Optional.of(assessment)
            .filter(
                any -> allFound && !lineage.restsOnAllTables() && !judge.restsOnViewsOf(upstream));
      }
    }
    return Optional.empty();
  }

  /**
   * Adds the tables that shortcuts and platforms' tables lead to, which lineage shows only once
   * they are read.
   */
  private static Set<String> withTargets(Set<String> ids, Facts some) {
    Set<String> all = new HashSet<>(ids);
    ids.stream()
        .map(some.tables()::get)
        .filter(Objects::nonNull)
        .flatMap(some::shortcutTargets)
        .forEach(all::add);
    // Whether a run's input is a source depends on whether it is a table.
    ids.stream()
        .flatMap(id -> some.queryRunsOf(id).stream())
        .flatMap(run -> run.reads().stream())
        .forEach(read -> all.add(read.name()));
    some.twins().values().forEach(asset -> all.add(requireNonNull(asset.twin())));
    return all;
  }
}
