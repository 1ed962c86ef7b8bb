package io.freshet.core.rules.lineage;

import io.freshet.core.model.asset.AssetKind;
import io.freshet.core.model.asset.Follows;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An asset in the graph.
 *
 * @param sources the ids of its direct sources, each of which is a node too
 * @param origin where its sources came from
 * @param problem why its place in the graph is not known
 */
public record Node(
    String id,
    AssetKind kind,
    Follows follows,
    List<String> sources,
    @Nullable Origin origin,
    @Nullable String problem,
    List<String> warnings) {

  static Node table(String id, List<String> warnings) {
    return new Node(id, AssetKind.TABLE, Follows.NOTHING, List.of(), null, null, warnings);
  }

  static Node view(
      String id,
      List<String> sources,
      @Nullable Origin origin,
      @Nullable String problem,
      List<String> warnings) {
    return new Node(
        id, AssetKind.MATERIALIZED_VIEW, Follows.REFRESH, sources, origin, problem, warnings);
  }

  Node withoutSources(String why) {
    return new Node(id, kind, follows, List.of(), origin, why, List.of());
  }

  /** The places that lineage comes from, in order of precedence. */
  public enum Origin {
    CONFIG,
    PLATFORM,
    TABLE_PROPERTY,
    CATALOG_FILE,
    REPORTED
  }

  /** Whether it is derived from other assets, in whatever way. */
  public boolean isView() {
    return follows != Follows.NOTHING;
  }

  /** Whether it is another name for its one source. */
  public boolean isShortcut() {
    return kind == AssetKind.TABLE && follows == Follows.QUERY;
  }

  /** Whether it gets its rows from loads, and not from a refresh or a query of known sources. */
  public boolean isLoadedItself() {
    return sources.isEmpty() || follows == Follows.INGESTION;
  }
}
