package io.freshet.core.store;

import io.freshet.core.model.common.Texts;
import io.freshet.core.model.config.Config;
import io.freshet.core.model.config.ManifestConfig;
import io.freshet.core.model.facts.DbtRelation;
import io.freshet.core.model.facts.LearnedLineage;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Stores the relations of each dbt manifest's last good reading, in a row each, so that a few can
 * be read alone.
 */
public final class ManifestStore {
  private final Rows<DbtRelation> relations;
  private final Rows<LearnedLineage.ManifestStatus> statuses;

  ManifestStore(CachingStateStore store) {
    relations = store.copying(Partition.DBT.open(store, DbtRelation.class).remembered());
    statuses =
        store.copying(
            Partition.MANIFESTS.open(store, LearnedLineage.ManifestStatus.class).remembered());
  }

  /** By {@link ManifestConfig#key}. */
  public Rows<LearnedLineage.ManifestStatus> statuses() {
    return statuses;
  }

  /**
   * Replaces a manifest's relations, and writes only those that differ. They are written in the
   * order given, so that with sources first no reader finds a model whose sources have no lineage
   * yet.
   */
  public void replace(String manifest, List<DbtRelation> next) {
    Map<String, DbtRelation> stored = new HashMap<>();
    relations.startingWith(manifest + ".").forEach(row -> stored.put(row.key(), row.value()));
    Map<String, DbtRelation> changed = new LinkedHashMap<>();
    for (DbtRelation relation : next) {
      String key = manifest + "." + Texts.fold(relation.name());
      if (!relation.equals(stored.remove(key))) {
        changed.put(key, relation);
      }
    }
    relations.putAll(changed);
    relations.deleteAll(stored.keySet());
  }

  Rows<?> rows() {
    return relations;
  }

  List<DbtRelation> relationsIn(StateCopy copy) {
    return relations.in(copy).values().stream().map(Stored::value).toList();
  }

  Map<String, LearnedLineage.ManifestStatus> statusesIn(StateCopy copy) {
    return statuses.in(copy).values().stream()
        .collect(Collectors.toMap(Stored::key, Stored::value));
  }

  void copyTo(ManifestStore other) {
    // A status that is older than the rows only makes the copy read its manifest again.
    other.statuses.putAll(statuses.all());
    other.relations.putAll(relations.all());
  }

  /** Deletes what is stored of the manifests that have left the config. */
  void prune(StateCopy copy, Config config) {
    Set<String> kept =
        config.manifests().stream().map(ManifestConfig::key).collect(Collectors.toSet());
    statuses.deleteAll(
        statuses.in(copy).keySet().stream().filter(key -> !kept.contains(key)).toList());
    relations.deleteAll(
        relations.in(copy).values().stream()
            .filter(row -> !kept.contains(row.value().manifest()))
            .map(Stored::key)
            .toList());
  }
}
