package io.freshet.core.rules.lineage;

import com.fasterxml.jackson.databind.JsonNode;
import io.freshet.core.model.asset.AssetKind;
import io.freshet.core.model.asset.Follows;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What one origin says an asset is built from.
 *
 * @param origin null if no origin lists any sources
 * @param problem why its sources are not known
 * @param fedFromOutside see {@link Node}
 * @param lapses see {@link Node}
 */
record Claim(
    Node.@Nullable Origin origin,
    AssetKind kind,
    Follows follows,
    List<Source> sources,
    @Nullable String problem,
    List<String> warnings,
    boolean fedFromOutside,
    List<Node.Lapse> lapses) {
  Claim(
      Node.@Nullable Origin origin,
      AssetKind kind,
      Follows follows,
      List<Source> sources,
      @Nullable String problem,
      List<String> warnings) {
    this(origin, kind, follows, sources, problem, warnings, false, List.of());
  }

  /** A source as its origin names it. {@link Resolver} turns it into an id. */
  sealed interface Source {}

  /** An id that a person typed, or that was worked out from an address. */
  record Id(String typed) implements Source {}

  /** An id that a platform gave. */
  record PlatformId(String id) implements Source {}

  /** One of Fabric's source entities. */
  record Entity(JsonNode json) implements Source {}

  /**
   * A name that has been looked up, with the tables that it can mean, and the configured lake that
   * it would be in.
   */
  record Name(String name, List<String> candidates, @Nullable String lake) implements Source {}

  static Claim table(List<String> warnings) {
    return new Claim(null, AssetKind.TABLE, Follows.NOTHING, List.of(), null, warnings);
  }

  static Claim view(
      Node.@Nullable Origin origin,
      List<? extends Source> sources,
      @Nullable String problem,
      List<String> warnings) {
    return new Claim(
        origin,
        AssetKind.MATERIALIZED_VIEW,
        Follows.REFRESH,
        List.copyOf(sources),
        problem,
        warnings);
  }

  Claim withWarnings(List<String> more) {
    return new Claim(
        origin,
        kind,
        follows,
        sources,
        problem,
        Stream.concat(warnings.stream(), more.stream()).toList(),
        fedFromOutside,
        lapses);
  }
}
