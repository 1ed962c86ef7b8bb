package io.freshet.core.model.facts;

import io.freshet.core.model.common.Words;
import java.util.List;
import java.util.Map;

/**
 * What a catalog knows about an asset that affects the cost of refreshes.
 *
 * @param features which of {@link #FEATURES} it has on
 * @param floatSums the floating-point columns that a view's query sums or averages
 */
public record Traits(
    List<String> features,
    boolean rowFilter,
    List<String> maskedColumns,
    List<FloatSum> floatSums) {
  public static final Traits NONE = new Traits(List.of(), false, List.of(), List.of());
  public static final String CHANGE_DATA_FEED = "delta.enableChangeDataFeed";
  public static final String ROW_TRACKING = "delta.enableRowTracking";
  public static final String DELETION_VECTORS = "delta.enableDeletionVectors";

  /** The table properties that incremental refreshes depend on. */
  public static final List<String> FEATURES =
      List.of(ROW_TRACKING, DELETION_VECTORS, CHANGE_DATA_FEED);

  /** One {@code SUM} or {@code AVG} of a floating-point column. */
  public record FloatSum(String function, String column) {}

  /** Which of {@link #FEATURES} a table with these properties has on. */
  public static List<String> featuresOf(Map<String, String> properties) {
    return FEATURES.stream().filter(feature -> hasProperty(properties, feature, "true")).toList();
  }

  static boolean hasProperty(Map<String, String> properties, String key, String value) {
    return properties.entrySet().stream()
        .anyMatch(
            each -> each.getKey().equalsIgnoreCase(key) && each.getValue().equalsIgnoreCase(value));
  }

  public static String spoken(List<String> features) {
    return Words.list(
        features.stream()
            .map(
                feature ->
                    switch (feature) {
                      case ROW_TRACKING -> "row tracking";
                      case DELETION_VECTORS -> "deletion vectors";
                      default -> "change data feed";
                    })
            .toList());
  }
}
