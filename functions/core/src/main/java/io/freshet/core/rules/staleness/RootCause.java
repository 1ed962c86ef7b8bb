package io.freshet.core.rules.staleness;

import io.freshet.core.model.verdict.Status;
import java.time.Instant;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import java.util.function.BinaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * An asset at which trouble starts.
 *
 * @param reason the fault, or the oldest of its changes that some view has not consumed
 * @param since when that happened, if it is known
 * @param viewCount how many other assets are stale or unknown because of it
 */
public record RootCause(String id, String reason, @Nullable Instant since, int viewCount) {

  /** The causes of the given verdicts that are stale or unknown, by id. */
  public static Map<String, RootCause> of(Collection<Verdict> verdicts, Assessment assessment) {
    Map<String, Integer> views = new HashMap<>();
    for (Verdict verdict : verdicts) {
      if (verdict.status() != Status.FRESH) {
        Stream.concat(verdict.rootCauses().stream(), verdict.blockedBy().stream())
            .distinct()
            .forEach(id -> views.merge(id, id.equals(verdict.id()) ? 0 : 1, Integer::sum));
      }
    }
    Map<String, UnconsumedChange> changes = oldestChanges(assessment);
    StalenessWording say = new StalenessWording(assessment.asOf(), assessment.lineage().index());
    Map<String, RootCause> causes = new HashMap<>();
    views.forEach(
        (id, count) -> causes.put(id, of(assessment.verdict(id), changes.get(id), count, say)));
    return causes;
  }

  private static RootCause of(
      Verdict verdict, @Nullable UnconsumedChange change, int views, StalenessWording say) {
    String id = verdict.id();
    if (change != null && !verdict.rootCauses().contains(id) && !verdict.blockedBy().contains(id)) {
      return new RootCause(id, say.change(change) + ".", change.time(), views);
    }
    UnconsumedChange oldest = verdict.oldestChange();
    return new RootCause(
        id,
        verdict.reason(),
        oldest != null && oldest.source().equals(id) ? oldest.time() : null,
        views);
  }

  private static Map<String, UnconsumedChange> oldestChanges(Assessment assessment) {
    Map<String, UnconsumedChange> changes = new HashMap<>();
    assessment.verdicts().values().stream()
        .filter(verdict -> verdict.status() == Status.STALE)
        .flatMap(verdict -> verdict.edges().stream())
        .flatMap(edge -> Stream.ofNullable(edge.unconsumed()))
        .forEach(
            change ->
                changes.merge(
                    change.source(),
                    change,
                    BinaryOperator.minBy(Comparator.comparing(UnconsumedChange::time))));
    return changes;
  }
}
