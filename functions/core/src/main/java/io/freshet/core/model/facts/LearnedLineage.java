package io.freshet.core.model.facts;

import io.freshet.core.model.asset.AssetIndex;
import io.freshet.core.model.common.IdMap;
import io.freshet.core.model.config.Config;
import io.freshet.core.model.config.ManifestConfig;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What Spark's events and dbt's manifests say about how tables are built.
 *
 * @param runs by a table's id in folded letter case, the runs that wrote to it, oldest first
 * @param manifests by {@link ManifestConfig#key}
 */
public record LearnedLineage(
    Map<String, List<QueryRun>> runs,
    List<DbtRelation> relations,
    Map<String, ManifestStatus> manifests) {
  public static final LearnedLineage NONE = new LearnedLineage(Map.of(), List.of(), Map.of());

  /**
   * How reading a manifest went.
   *
   * @param tag that of the file that was last tried, or empty text if it should be tried again
   * @param readAt when the last good one was read
   * @param problem why the newest is not the one in use
   */
  public record ManifestStatus(String tag, @Nullable Instant readAt, @Nullable String problem) {
    public static final ManifestStatus NEVER = new ManifestStatus("", null, null);
  }

  /** The tables whose runs differ. */
  public List<String> changedSince(LearnedLineage earlier, AssetIndex index) {
    return IdMap.of(runs).changedSince(IdMap.of(earlier.runs)).stream()
        .flatMap(id -> index.alike(id).stream())
        .toList();
  }

  public ManifestStatus statusOf(ManifestConfig manifest) {
    return manifests.getOrDefault(manifest.key(), ManifestStatus.NEVER);
  }

  /** The config's manifests that have had no good reading. */
  public List<ManifestConfig> unread(Config config) {
    return config.manifests().stream()
        .filter(manifest -> statusOf(manifest).readAt() == null)
        .toList();
  }
}
