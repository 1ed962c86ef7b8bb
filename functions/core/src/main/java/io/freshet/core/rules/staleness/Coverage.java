package io.freshet.core.rules.staleness;

import io.freshet.core.model.asset.Follows;
import io.freshet.core.model.asset.SystemTables;
import io.freshet.core.model.common.Glob;
import io.freshet.core.model.config.ManifestConfig;
import io.freshet.core.model.facts.DbtRelation;
import io.freshet.core.model.facts.Facts;
import io.freshet.core.model.facts.LearnedLineage;
import io.freshet.core.rules.lineage.Lineage;
import io.freshet.core.rules.lineage.Node;
import io.freshet.core.rules.lineage.TableNames;
import java.util.ArrayList;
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
    List<String> idlePatterns,
    List<String> unreadManifests,
    List<String> manifestWarnings) {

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
            .toList(),
        unreadManifests(facts),
        manifestWarnings(facts, lineage));
  }

  private static List<String> unreadManifests(Facts facts) {
    return facts.learned().unread(facts.config()).stream()
        .map(
            manifest ->
                CoverageWording.unread(
                    "dbt manifest", manifest.name(), facts.learned().statusOf(manifest).problem()))
        .toList();
  }

  private static List<String> manifestWarnings(Facts facts, Lineage lineage) {
    List<String> warnings = new ArrayList<>();
    TableNames names = new TableNames(facts, lineage.index());
    for (ManifestConfig manifest : facts.config().manifests()) {
      LearnedLineage.ManifestStatus status = facts.learned().statusOf(manifest);
      if (status.readAt() != null && status.problem() != null) {
        warnings.add(
            CoverageWording.oldManifest(manifest.name(), status.readAt(), status.problem()));
      }
      String key = manifest.key();
      List<String> models =
          facts.learned().relations().stream()
              .filter(relation -> relation.manifest().equals(key) && !relation.sources().isEmpty())
              .map(DbtRelation::name)
              .toList();
      if (!models.isEmpty()
          && models.stream()
              .allMatch(model -> names.ofRelation(model, manifest.defaultLake()).isEmpty())) {
        warnings.add(CoverageWording.idleManifest(manifest.name(), models));
      }
    }
    return warnings;
  }
}
