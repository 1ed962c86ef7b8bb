package io.freshet.connector.delta;

import io.freshet.core.model.common.Words;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What we keep of a {@code protocol} action. */
record Protocol(int readerVersion, List<String> readerFeatures) {
  private static final int NEWEST_READER_VERSION = 3;

  /** These features change only how rows are read, or nothing that Freshet looks at. */
  private static final Set<String> HARMLESS =
      Set.of(
          "columnMapping",
          "deletionVectors",
          "timestampNtz",
          "v2Checkpoint",
          "vacuumProtocolCheck",
          "typeWidening",
          "variantType",
          "variantShredding",
          "geospatial");

  private static final Set<String> CATALOG_MANAGED = Set.of("catalogManaged", "catalogOwned");

  private static final String IN_CATALOG =
      "It is catalog-managed, so its newest commits may be only in the catalog.";
  private static final String ASK_CATALOG =
      IN_CATALOG
          + " Use its id on a Databricks platform whose Unity Catalog lists that feature, or"
          + " exclude it.";

  /** Replaces the advice that an earlier release stored, which no read would otherwise update. */
  static @Nullable String reworded(@Nullable String stored) {
    return stored != null && stored.startsWith(IN_CATALOG) ? ASK_CATALOG : stored;
  }

  /** Why Freshet cannot trust what it reads from this log, or null if it can. */
  @Nullable String unsupported(LogFolder log) {
    if (log.ratified().isEmpty()
        && readerFeatures.stream().map(Protocol::stem).anyMatch(CATALOG_MANAGED::contains)) {
      return ASK_CATALOG;
    }
    List<String> unknown =
        readerFeatures.stream()
            .filter(each -> !HARMLESS.contains(stem(each)) && !CATALOG_MANAGED.contains(stem(each)))
            .toList();
    if (!unknown.isEmpty()) {
      return "It needs the reader feature "
          + Words.list(unknown)
          + ", which Freshet does not know. Upgrade Freshet, or exclude the table.";
    }
    return readerVersion > NEWEST_READER_VERSION
        ? "It needs Delta reader version "
            + readerVersion
            + ", and Freshet reads up to "
            + NEWEST_READER_VERSION
            + ". Upgrade Freshet, or exclude the table."
        : null;
  }

  private static String stem(String feature) {
    return feature.replaceFirst("-preview$", "");
  }
}
