package io.freshet.core.rules.staleness;

import static java.util.Objects.requireNonNull;

import io.freshet.core.model.asset.Follows;
import io.freshet.core.model.verdict.Status;
import io.freshet.core.rules.lineage.Node;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The stale views, in an order that makes them all fresh. */
public final class RefreshSequence {
  /**
   * One view to refresh.
   *
   * @param wave from 1; the views of a wave can be refreshed at the same time
   * @param after the stale views that it reads directly
   */
  public record Step(Verdict view, int wave, List<String> after) {}

  private RefreshSequence() {}

  public static List<Step> of(Assessment assessment) {
    Map<String, Step> steps = new HashMap<>();
    // An asset that needs no refresh is no step, so its readers wait for the steps upstream of it.
    Map<String, List<String>> toWaitFor = new HashMap<>();
    for (Node node : assessment.lineage().inOrder()) {
      Verdict verdict = assessment.verdict(node.id());
      if (verdict.status() != Status.STALE) {
        continue;
      }
      List<String> after =
          node.sources().stream()
              .flatMap(source -> toWaitFor.getOrDefault(source, List.of()).stream())
              .distinct()
              .toList();
      boolean needsWork =
          node.follows() == Follows.REFRESH || verdict.rootCauses().contains(node.id());
      toWaitFor.put(node.id(), needsWork ? List.of(node.id()) : after);
      if (needsWork) {
        int wave =
            1 + after.stream().mapToInt(id -> requireNonNull(steps.get(id)).wave()).max().orElse(0);
        steps.put(node.id(), new Step(verdict, wave, after));
      }
    }
    return steps.values().stream()
        .sorted(Comparator.comparingInt(Step::wave).thenComparing(step -> step.view().id()))
        .toList();
  }
}
