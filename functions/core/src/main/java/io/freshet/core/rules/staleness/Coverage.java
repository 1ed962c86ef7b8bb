package io.freshet.core.rules.staleness;

import io.freshet.core.model.asset.Follows;
import io.freshet.core.model.asset.SystemTables;
import io.freshet.core.model.common.Glob;
import io.freshet.core.model.facts.Facts;
import io.freshet.core.rules.lineage.Lineage;
import io.freshet.core.rules.lineage.Node;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;

/**
 * What the assets as a whole show to be missing from them. It takes a look at every one.
 *
 * @param lakesWithHiddenViews those whose system tables show that they have views, though none of
 *     those is known
 * @param idlePatterns the rules' patterns that match nothing
 */
public record Coverage(
    boolean hasTables,
    boolean hasViews,
    List<String> lakesWithHiddenViews,
    List<LostLineage.Warning> lostLineage,
    List<String> idlePatterns) {

  static Coverage of(Facts facts, Lineage lineage) {
    Set<String> hidden = new TreeSet<>();
    Set<String> withViews = new HashSet<>();
    facts
        .tables()
        .forEach(
            (id, table) -> {
              if (table.isInLake() && SystemTables.includes(id)) {
                hidden.add(table.lake());
              }
              if (lineage.node(id).follows() == Follows.REFRESH || table.ingestsFiles()) {
                withViews.add(table.lake());
              }
            });
    hidden.removeAll(withViews);
    return new Coverage(
        !facts.tables().isEmpty(),
        lineage.inOrder().stream().anyMatch(Node::isView),
        List.copyOf(hidden),
        LostLineage.in(facts, lineage),
        facts.config().rules().stream()
            .flatMap(rule -> rule.match().stream())
            .map(Glob::pattern)
            .distinct()
            .filter(pattern -> lineage.index().selectedBy(pattern).isEmpty())
            .toList());
  }
}
