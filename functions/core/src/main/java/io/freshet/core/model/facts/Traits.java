package io.freshet.core.model.facts;

import io.freshet.core.model.common.Words;
import java.util.List;
import java.util.Map;

/**
 * What a catalog knows of an asset that bears on the cost of refreshes.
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

  /** The table properties that incremental refreshes rest on. */
  public static final List<String> FEATURES =
      List.of(ROW_TRACKING, DELETION_VECTORS, CHANGE_DATA_FEED);

  /** One such aggregate, by {@code SUM} or {@code AVG}. */
  public record FloatSum(String function, String column) {}

  /** Which of {@link #FEATURES} a table with these properties has on. */
  public static List<String> featuresOf(Map<String, String> properties) {
    return FEATURES.stream()
        .filter(
            feature ->
                properties.entrySet().stream()
                    .anyMatch(
                        property ->
                            property.getKey().equalsIgnoreCase(feature)
                                && property.getValue().equalsIgnoreCase("true")))
        .toList();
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
