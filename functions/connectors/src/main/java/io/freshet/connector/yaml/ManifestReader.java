package io.freshet.connector.yaml;

import io.freshet.core.model.common.FreshetException;
import io.freshet.core.model.common.Words;
import io.freshet.core.model.config.LakeConfig;
import io.freshet.core.model.config.ManifestConfig;
import io.freshet.core.model.lake.LakeAddress;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads the {@code lineage} section. */
final class ManifestReader {
  private ManifestReader() {}

  static List<ManifestConfig> read(Section top, List<LakeConfig> lakes, @Nullable Path folder) {
    List<ManifestConfig> manifests = new ArrayList<>();
    return top.each(
        "lineage",
        setting -> {
          Section entry = setting.section(Keys.LINEAGE);
          String defaultLake = entry.get("lake", name -> lake(name, lakes).name()).orElse(null);
          ManifestConfig manifest =
              entry
                  .require("dbt", "target/manifest.json")
                  .as(text -> manifest(text, defaultLake, lakes, folder));
          if (manifests.stream().anyMatch(earlier -> earlier.key().equals(manifest.key()))) {
            throw entry.error("dbt", "this manifest is listed twice. Remove one.");
          }
          manifests.add(manifest);
          return manifest;
        });
  }

  private static ManifestConfig manifest(
      String text, @Nullable String defaultLake, List<LakeConfig> lakes, @Nullable Path folder) {
    if (LakeAddress.isUrl(text)) {
      throw new FreshetException(
          "a manifest is a file, or a path in a configured lake, and not an address. Write it like"
              + " LAKE:Files/dbt/manifest.json.");
    }
    String[] parts = text.split(":", 2);
    // One letter before a colon is a drive on Windows, unless a lake has that name.
    if (parts.length == 1
        || (parts[0].length() == 1
            && lakes.stream().noneMatch(lake -> lake.name().equalsIgnoreCase(parts[0])))) {
      return new ManifestConfig(text, null, ConfigReader.address(text, folder).path(), defaultLake);
    }
    String path = parts[1].strip().replace('\\', '/').replaceFirst("^/", "");
    if (Stream.of(path.split("/", -1)).anyMatch(part -> part.matches("\\.{0,2}"))) {
      throw new FreshetException(
          "this is no path of a file in the lake. Write it like "
              + parts[0]
              + ":Files/dbt/manifest.json.");
    }
    return new ManifestConfig(text, lake(parts[0].strip(), lakes), path, defaultLake);
  }

  static LakeConfig lake(String name, List<LakeConfig> lakes) {
    return lakes.stream()
        .filter(lake -> lake.name().equalsIgnoreCase(name))
        .findFirst()
        .orElseThrow(
            () ->
                new FreshetException(
                    "there is no lake "
                        + Words.quote(name)
                        + ". Name one under lakes."
                        + Words.suggestion(name, lakes.stream().map(LakeConfig::name).toList())));
  }
}
