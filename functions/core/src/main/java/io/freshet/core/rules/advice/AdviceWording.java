package io.freshet.core.rules.advice;

import io.freshet.core.model.facts.Commit;
import io.freshet.core.model.facts.Traits;
import java.util.List;

/** The sentences that give the reason for each kind of advice. */
final class AdviceWording {
  static final String NO_FEED_IN_FABRIC =
      "It has no change data feed, so Fabric refreshes its views in full.";

  private static final String PROTECT_VIEWS =
      ", so its views are recomputed in full. If your access rules allow, protect the views in its"
          + " place.";

  static final String ROW_FILTER = "It has a row filter" + PROTECT_VIEWS;

  private AdviceWording() {}

  static String lost(List<String> features) {
    return "It was created again without %s. Set this in the job that creates it, too."
        .formatted(Traits.spoken(features));
  }

  static String rowsRemoved(Commit commit) {
    return """
    Rows were updated or deleted in version %s%s. Fabric then refreshes in full, unless a view \
    names its unique key. Load by appending, or give the views that key. Fabric does not check \
    it: one that is not unique gives wrong rows.\
    """
        .formatted(
            commit.version(), commit.operation() == null ? "" : " (" + commit.operation() + ")");
  }

  static String missingInDatabricks(String feature) {
    String lead = "It has no " + Traits.spoken(List.of(feature));
    return feature.equals(Traits.ROW_TRACKING)
        ? lead + ", which most incremental refreshes need."
        : lead + ", which Databricks recommends for incremental refreshes.";
  }

  static String mask(String column) {
    return "Its column " + column + " has a mask" + PROTECT_VIEWS;
  }

  static String floatSum(Traits.FloatSum sum) {
    return """
    It takes the %s of the floating-point column %s, which cannot be kept up incrementally. In \
    its query, cast to a decimal with enough digits.\
    """
        .formatted(sum.function(), sum.column());
  }

  static String tooManySources(long sources, int limit) {
    return """
    It has %s sources, and TRIGGER ON UPDATE takes %s. Give its job a file arrival trigger on \
    a gate's marker instead. If the trigger is the view's own, drop it.\
    """
        .formatted(sources, limit);
  }

  static String recomputed(int times, List<String> reasons) {
    String lead = "The last " + times + " refreshes that had work recomputed it in full. ";
    return (lead + String.join(" ", reasons)).strip();
  }
}
