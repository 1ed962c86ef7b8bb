package io.freshet.core.model.facts;

import io.freshet.core.model.asset.AssetKind;
import io.freshet.core.model.asset.Follows;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a platform says of one of its assets.
 *
 * @param sources the ids of its direct sources
 * @param lineageProblem why those are not known
 * @param lineageGap why there may be more than those
 * @param twin the id of the same table in a configured lake, which then stands for both
 */
public record Description(
    AssetKind kind,
    Follows follows,
    List<String> sources,
    @Nullable String lineageProblem,
    @Nullable String lineageGap,
    List<String> warnings,
    Health health,
    PlatformRefreshes upkeep,
    Traits traits,
    @Nullable String twin) {

  public static Description of(
      AssetKind kind, Follows follows, List<String> sources, List<String> warnings) {
    return new Description(
        kind,
        follows,
        sources,
        null,
        null,
        warnings,
        Health.SOUND,
        PlatformRefreshes.NONE,
        Traits.NONE,
        null);
  }

  public Description with(Health next) {
    return new Description(
        kind, follows, sources, lineageProblem, lineageGap, warnings, next, upkeep, traits, twin);
  }

  /** The same, with what the platform said earlier and may no longer list. */
  public Description after(Description earlier) {
    return new Description(
        kind,
        follows,
        sources,
        lineageProblem,
        lineageGap,
        warnings,
        health.after(earlier.health),
        upkeep.after(earlier.upkeep),
        traits,
        twin);
  }
}
