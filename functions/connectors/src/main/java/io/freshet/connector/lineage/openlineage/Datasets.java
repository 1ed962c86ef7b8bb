package io.freshet.connector.lineage.openlineage;

import com.fasterxml.jackson.databind.JsonNode;
import io.freshet.core.model.asset.AssetIds;
import io.freshet.core.model.common.FreshetException;
import io.freshet.core.model.common.Words;
import io.freshet.core.model.event.RunEvent;
import io.freshet.core.model.lake.LakeAddress;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads the names that OpenLineage gives to datasets. */
final class Datasets {
  private Datasets() {}

  static RunEvent.Dataset of(JsonNode dataset) {
    String namespace = dataset.path("namespace").asText();
    String name = dataset.path("name").asText();
    String version = dataset.at("/facets/version/datasetVersion").asText();
    List<String> catalogName =
        Stream.concat(Stream.of(dataset), dataset.at("/facets/symlinks/identifiers").valueStream())
            .filter(each -> each.path("namespace").asText().matches("(?i)unity-?catalog(://.*)?"))
            .map(each -> AssetIds.split(each.path("name").asText()))
            .filter(parts -> parts.size() == 3)
            .findFirst()
            .orElse(List.of());
    return new RunEvent.Dataset(
        shown(namespace),
        address(namespace.equals("file") ? "file:" + name : namespace + "/" + name),
        catalogName,
        version.matches("\\d{1,18}") ? Long.valueOf(version) : null);
  }

  /** A dataset that SQL names by its path, as in {@code delta.`/lake/orders`}. */
  static RunEvent.Dataset at(String path) {
    return new RunEvent.Dataset(
        path.contains("://") ? shown(path.replaceFirst("(?s)(://[^/]*).*", "$1")) : "file",
        address(path.startsWith("/") ? "file:" + path : path),
        List.of(),
        null);
  }

  private static @Nullable LakeAddress address(String url) {
    if (url.startsWith("file:")) {
      return LakeAddress.folder(
          url.replaceFirst("^file:(//[^/]*)?", "")
              .replaceAll("/{2,}", "/")
              .replaceFirst("^/(?=[A-Za-z]:)", "")
              .replaceFirst("/$", ""));
    }
    try {
      return LakeAddress.parse(url.replaceFirst("(?i)^wasb", "abfs"));
    } catch (FreshetException e) {
      // It is in another kind of system, such as a database.
      return null;
    }
  }

  /**
   * An address can hold a password or a token before an at sign, where Azure Storage has its
   * container.
   */
  private static String shown(String namespace) {
    return Words.cut(
        namespace
            .replaceFirst("(?is)^(?!(?:abfs|wasb)s?://[^:@]*@[^@]*$)(.*?:(?://)?).*@", "$1")
            .replaceFirst("(?s)[?;].*", ""),
        200);
  }
}
