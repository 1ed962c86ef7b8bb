package io.freshet.connector.yaml;

import io.freshet.core.model.common.FreshetException;
import io.freshet.core.model.config.FileConfig;
import io.freshet.core.model.config.LakeConfig;
import io.freshet.core.model.lake.LakeAddress;
import java.util.ArrayList;
import java.util.List;

/** Reads the {@code files} section. */
final class DropReader {
  private DropReader() {}

  static List<FileConfig> read(Section top, List<LakeConfig> lakes) {
    List<FileConfig> files = new ArrayList<>();
    top.forEach(
        "files",
        (name, setting) -> {
          if (files.stream().anyMatch(other -> other.name().equalsIgnoreCase(name))) {
            throw setting.error("another file has this name in another letter case. Rename one.");
          }
          files.add(setting.as(text -> file(Values.name(name), text, lakes)));
        });
    return List.copyOf(files);
  }

  private static FileConfig file(String name, String text, List<LakeConfig> lakes) {
    // A colon can also stand inside a date's placeholder.
    int colon = text.split("[{/]", 2)[0].indexOf(':');
    if (LakeAddress.isUrl(text) || (colon < 0 && lakes.size() != 1)) {
      throw new FreshetException(
          "this must be a path in a configured lake. Write it like \""
              + (lakes.isEmpty() ? "LAKE" : lakes.get(0).name())
              + ":Files/drop/fx_{date:yyyyMMdd}*.csv\".");
    }
    LakeConfig lake =
        colon < 0 ? lakes.get(0) : ManifestReader.lake(text.substring(0, colon).strip(), lakes);
    return new FileConfig(name, lake, text.substring(colon + 1).strip().replaceFirst("^/", ""));
  }
}
