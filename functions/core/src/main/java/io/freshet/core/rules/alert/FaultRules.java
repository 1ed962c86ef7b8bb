package io.freshet.core.rules.alert;

import static java.util.Objects.requireNonNull;

import io.freshet.core.model.alert.Problem;
import io.freshet.core.model.facts.Location;
import io.freshet.core.model.facts.Traits;
import io.freshet.core.model.gate.RefreshProgress;
import io.freshet.core.rules.gate.GateStatus;
import io.freshet.core.rules.lineage.Lineage;
import io.freshet.core.rules.staleness.Assessment;
import io.freshet.core.rules.staleness.Verdict;
import java.time.Instant;
import java.util.List;

/** Finds the root causes that are wrong in themselves, whatever the rules and deadlines say. */
final class FaultRules {
  private FaultRules() {}

  static void addTo(Causes causes, Assessment assessment, List<GateStatus> gates) {
    Instant now = assessment.asOf();
    assessment
        .facts()
        .tables()
        .forEach(
            (id, table) -> {
              Verdict verdict = assessment.verdict(id);
              if (verdict.trust().problem() != null) {
                return;
              }
              assessment.facts().faultsOf(id).stream()
                  .findFirst()
                  .ifPresent(
                      fault ->
                          add(
                              causes,
                              Problem.Kind.MISSING_ROWS,
                              verdict,
                              fault.sentences(now),
                              assessment));
              if (table.location() instanceof Location.OnPlatform asset
                  && verdict.isSurelyLate()
                  && asset.description().health().isLagging()) {
                add(
                    causes,
                    Problem.Kind.LAGGING_VIEW,
                    verdict,
                    requireNonNull(verdict.timing().reason()),
                    assessment);
              }
              if (!table.lost().isEmpty() && !assessment.lineage().refreshedFrom(id).isEmpty()) {
                add(
                    causes,
                    Problem.Kind.LOST_PROPERTY,
                    verdict,
                    "It was created again without "
                        + Traits.spoken(table.lost())
                        + ", so its views may be recomputed in full. freshet advise gives the"
                        + " statement that fixes it.",
                    assessment);
              }
            });
    for (GateStatus status : gates) {
      RefreshProgress order = status.refresh();
      if (order != null
          && order.state() == RefreshProgress.State.FAILED
          && status.state() == GateStatus.State.READY) {
        Causes.Cause cause =
            causes
                .of(
                    Problem.Kind.UNCONFIRMED_GATE,
                    status.gate().name(),
                    "Its refresh for "
                        + status.date()
                        + " did not complete. "
                        + order.note()
                        + " Once that is fixed, resignal the gate.")
                .ownedBy(status.gate().owner());
        cause.gates.add(status.gate().name());
        cause.views.addAll(status.viewsBehind());
      }
    }
  }

  private static void add(
      Causes causes, Problem.Kind kind, Verdict root, String reason, Assessment assessment) {
    Causes.Cause cause = causes.of(kind, root.id(), reason).ownedBy(root.timing().owner());
    cause.views.addAll(
        assessment.lineage().around(root.id(), Lineage.Direction.DOWNSTREAM, Integer.MAX_VALUE));
    cause.views.remove(root.id());
  }
}
