package io.freshet.core.rules.alert;

import static java.util.Objects.requireNonNull;

import io.freshet.core.model.alert.Problem;
import io.freshet.core.model.facts.Health;
import io.freshet.core.model.facts.Location;
import io.freshet.core.model.facts.TableFacts;
import io.freshet.core.model.gate.RefreshProgress;
import io.freshet.core.rules.gate.GateStatus;
import io.freshet.core.rules.staleness.Assessment;
import io.freshet.core.rules.staleness.Verdict;
import java.util.List;

/** Finds the root causes that are wrong in themselves, whatever the rules and deadlines say. */
record FaultRules(Assessment assessment, Causes causes) {
  void check(String id, TableFacts table) {
    Verdict verdict = assessment.verdict(id);
    if (verdict.trust().problem() != null) {
      return;
    }
    List<Health.Trouble> faults = assessment.facts().faultsOf(id);
    if (!faults.isEmpty()) {
      add(Problem.Kind.MISSING_ROWS, verdict, faults.get(0).sentences(assessment.asOf()));
    }
    if (table.location() instanceof Location.OnPlatform asset
        && verdict.isSurelyLate()
        && asset.description().health().isLagging()) {
      add(Problem.Kind.LAGGING_VIEW, verdict, requireNonNull(verdict.timing().reason()));
    }
    if (!table.lost().isEmpty() && !assessment.lineage().refreshedFrom(id).isEmpty()) {
      add(Problem.Kind.LOST_PROPERTY, verdict, IncidentWording.lostProperty(table.lost()));
    }
  }

  void check(GateStatus status) {
    RefreshProgress refresh = status.refresh();
    if (refresh != null
        && refresh.state() == RefreshProgress.State.FAILED
        && status.state() == GateStatus.State.READY) {
      causes.addUnconfirmed(status, IncidentWording.refreshFailed(refresh));
    }
  }

  private void add(Problem.Kind kind, Verdict root, String reason) {
    causes
        .of(kind, root.id(), reason)
        .ownedBy(root.timing().owner())
        .blockDownstream(assessment.lineage());
  }
}
