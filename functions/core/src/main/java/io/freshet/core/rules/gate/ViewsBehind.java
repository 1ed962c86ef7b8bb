package io.freshet.core.rules.gate;

import io.freshet.core.model.asset.Follows;
import io.freshet.core.model.common.Lazy;
import io.freshet.core.model.verdict.Status;
import io.freshet.core.rules.lineage.Lineage;
import io.freshet.core.rules.staleness.Assessment;
import io.freshet.core.rules.staleness.Propagation;
import io.freshet.core.rules.staleness.Verdict;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;

/** Asks of each of a gate's views for evidence that it has followed a signal. */
final class ViewsBehind {
  private final Assessment assessment;
  private final GateEvidence evidence;
  private final Propagation propagation;
  private final Lazy<Propagation> earlierChanges;
  private final Set<String> reached;
  private final Set<String> reachedWithoutRows;
  private final Instant signalledAt;

  /**
   * Follows the signalled loads through the views.
   *
   * @param upstream the gate's views, and all that they read
   */
  ViewsBehind(
      Assessment assessment,
      GateEvidence evidence,
      Set<String> upstream,
      SignalledLoads signalled,
      Instant signalledAt) {
    this.assessment = assessment;
    this.evidence = evidence;
    this.signalledAt = signalledAt;
    propagation = Propagation.of(signalled.loads(), upstream, assessment, evidence::refreshesOf);
    earlierChanges =
        new Lazy<>(
            () ->
                Propagation.of(lastChanges(upstream), upstream, assessment, evidence::refreshesOf));
    reached =
        assessment.lineage().reachedFrom(signalled.loads().keySet(), Lineage.Direction.DOWNSTREAM);
    reachedWithoutRows =
        assessment.lineage().reachedFrom(signalled.withoutRows(), Lineage.Direction.DOWNSTREAM);
  }

  /**
   * What the base tables held at the signal is all that a view which no source reaches can be asked
   * for.
   */
  private Map<String, Instant> lastChanges(Set<String> upstream) {
    Map<String, Instant> times = new HashMap<>();
    upstream.stream()
        .filter(id -> !assessment.lineage().node(id).isView())
        .forEach(
            id ->
                evidence
                    .logOf(id)
                    .flatMap(
                        log ->
                            log.newest(
                                commit -> commit.isChange() && !commit.time().isAfter(signalledAt)))
                    .ifPresent(commit -> times.put(id, commit.time())));
    return times;
  }

  boolean includes(String view) {
    Verdict verdict = assessment.verdict(view);
    if (verdict.status() == Status.UNKNOWN || propagation.isBehind(view)) {
      return true;
    }
    if (reached.contains(view)) {
      return false;
    }
    Instant staleSince = verdict.staleSince();
    if ((staleSince != null && !staleSince.isAfter(signalledAt))
        || earlierChanges.get().isBehind(view)) {
      return true;
    }
    // With nothing new to read, a refresh may write no commit, so being up to date is the evidence.
    return !reachedWithoutRows.contains(view) && !wasRefreshed(view);
  }

  /**
   * A query, or a view that its platform keeps up to date, has no refresh of its own to wait for.
   */
  private boolean wasRefreshed(String view) {
    return assessment.lineage().holders(view).stream()
        .filter(
            id -> {
              Follows follows = assessment.lineage().node(id).follows();
              return follows == Follows.REFRESH || (follows == Follows.NOTHING && id.equals(view));
            })
        .allMatch(
            id ->
                evidence
                    .refreshesOf(id)
                    .filter(done -> done.startedSince(signalledAt) && done.emptiedBy().isEmpty())
                    .isPresent());
  }
}
