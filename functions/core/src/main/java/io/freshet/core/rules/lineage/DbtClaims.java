package io.freshet.core.rules.lineage;

import static java.util.Objects.requireNonNull;

import io.freshet.core.model.asset.AssetIds;
import io.freshet.core.model.config.ManifestConfig;
import io.freshet.core.model.config.Rule;
import io.freshet.core.model.facts.DbtRelation;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Finds the tables that dbt's relations are, and what the projects say of each. */
final class DbtClaims {
  private final TableNames names;
  private final Map<String, ManifestConfig> manifests = new HashMap<>();
  private final Map<String, List<DbtRelation>> byTable = new HashMap<>();

  /** The models that could be several tables, under each of those. */
  private final Map<String, String> doubts = new HashMap<>();

  DbtClaims(TableNames names) {
    this.names = names;
    names.facts().config().manifests().forEach(manifest -> manifests.put(manifest.key(), manifest));
    for (DbtRelation relation : names.facts().learned().relations()) {
      List<String> tables =
          manifests.containsKey(relation.manifest())
              ? tablesOf(relation.name(), relation)
              : List.of();
      if (tables.size() == 1) {
        byTable.computeIfAbsent(tables.get(0), id -> new ArrayList<>()).add(relation);
      } else if (!relation.sources().isEmpty()) {
        tables.forEach(
            id -> doubts.put(id, LineageWording.modelIsSeveral(relation.name(), tables)));
      }
    }
  }

  /** A table that no model builds from others is claimed as a plain table. */
  Claim about(String id) {
    List<DbtRelation> relations = byTable.getOrDefault(id, List.of());
    String doubt =
        relations.stream().map(DbtRelation::manifest).distinct().count() < relations.size()
            ? LineageWording.severalRelations(relations.stream().map(DbtRelation::name).toList())
            : doubts.get(id);
    if (doubt != null) {
      return Claim.view(Node.Origin.DBT, List.of(), doubt, List.of());
    }
    List<Claim.Source> sources =
        relations.stream()
            .flatMap(relation -> relation.sources().stream().map(name -> source(name, relation)))
            .filter(source -> !source.equals(new Claim.Name(id, List.of(id), null)))
            .toList();
    return sources.isEmpty()
        ? Claim.table(List.of())
        : Claim.view(Node.Origin.DBT, sources, null, List.of());
  }

  Rule.Defaults defaultsOf(String id) {
    return byTable.getOrDefault(id, List.of()).stream()
        .map(relation -> new Rule.Defaults(relation.maxAge(), relation.owner()))
        .reduce(Rule.Defaults.NONE, Rule.Defaults::and);
  }

  private Claim.Source source(String name, DbtRelation reader) {
    List<String> tables = tablesOf(name, reader);
    return tables.size() == 1
        ? new Claim.Name(tables.get(0), tables, null)
        : new Claim.Name(name, tables, names.lakeNamed(AssetIds.lake(name)).orElse(null));
  }

  private List<String> tablesOf(String name, DbtRelation listedWith) {
    return names.ofRelation(
        name, requireNonNull(manifests.get(listedWith.manifest())).defaultLake());
  }
}
