package io.freshet.core.service.tracking;

import io.freshet.core.model.asset.AssetIds;
import io.freshet.core.model.config.Config;
import io.freshet.core.model.config.LakeConfig;
import io.freshet.core.model.config.PlatformConfig;
import io.freshet.core.model.event.Hint;
import io.freshet.core.model.event.RunEvent;
import io.freshet.core.model.lake.LakeAddress;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Finds the configured table that a dataset of an OpenLineage event would be, without reading
 * anything at its address.
 */
public record DatasetFinder(Config config, HintFinder links) {
  /**
   * A dataset's place in the config.
   *
   * @param id null if it is plain files in a lake, or is excluded
   * @param folder null unless it can be a table in a lake
   */
  record Found(@Nullable String id, @Nullable Hint folder) {}

  /** An address outranks a name, since a workspace for tests has tables of the same names. */
  Optional<Found> find(RunEvent.Dataset dataset) {
    return Optional.ofNullable(dataset.address())
        .flatMap(this::inLake)
        .or(() -> inCatalog(dataset.catalogName()));
  }

  private Optional<Found> inLake(LakeAddress address) {
    List<Found> byAddress =
        config.lakes().stream()
            .flatMap(lake -> pathsIn(lake, address).map(path -> at(lake, path)))
            .toList();
    if (!byAddress.isEmpty()) {
      return byAddress.stream()
          .filter(found -> found.id() != null)
          .findFirst()
          .or(byAddress.stream()::findFirst);
    }
    String[] item = address.path().split("/", 2);
    List<LakeConfig> byName =
        config.lakes().stream()
            .filter(
                lake ->
                    address.kind() == LakeAddress.Kind.ONE_LAKE
                        && item.length == 2
                        && lake.hasAliasFor(address.container(), item[0]))
            .toList();
    return byName.size() == 1 ? Optional.of(at(byName.get(0), item[1])) : Optional.empty();
  }

  private Stream<String> pathsIn(LakeConfig lake, LakeAddress address) {
    if (address.kind() != LakeAddress.Kind.FOLDER) {
      return links.linksOf(lake).namesWith(lake).stream()
          .flatMap(link -> link.pathOf(address).stream());
    }
    // An alias that is no URL may be the folder that Spark has the lake at.
    return Stream.concat(
            Stream.of(lake.address())
                .filter(own -> own.kind() == LakeAddress.Kind.FOLDER)
                .map(LakeAddress::path),
            lake.otherNames().stream())
        .map(root -> root.replace('\\', '/').replaceFirst("/?$", "/"))
        .filter(root -> address.path().startsWith(root))
        .map(root -> address.path().substring(root.length()));
  }

  private static Found at(LakeConfig lake, String path) {
    // A job can read or write one partition's folder.
    Hint folder = Hint.folder(lake.name(), path.replaceFirst("(?s)/[^/]+=.*", ""));
    return folder.fits(lake) && !path.startsWith("Files/")
        ? new Found(folder.id(), folder)
        : new Found(null, null);
  }

  private Optional<Found> inCatalog(List<String> name) {
    List<PlatformConfig> platforms = config.platformsReading(name);
    if (platforms.size() != 1) {
      return Optional.empty();
    }
    String id = AssetIds.of(platforms.get(0).name(), name);
    return Optional.of(new Found(platforms.get(0).excludes(id) ? null : id, null));
  }
}
