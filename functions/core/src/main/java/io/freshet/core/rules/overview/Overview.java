package io.freshet.core.rules.overview;

import static java.util.Objects.requireNonNullElse;

import io.freshet.core.model.alert.Problem;
import io.freshet.core.model.asset.SystemTables;
import io.freshet.core.model.common.Words;
import io.freshet.core.model.config.DataSystem;
import io.freshet.core.model.verdict.Check;
import io.freshet.core.model.verdict.Status;
import io.freshet.core.model.verdict.Summary;
import io.freshet.core.model.verdict.Timeliness;
import io.freshet.core.rules.gate.GateStatus;
import io.freshet.core.rules.staleness.Assessment;
import io.freshet.core.rules.staleness.RootCause;
import io.freshet.core.rules.staleness.Verdict;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * The assets that are worth showing, and what is wrong with each once gates and incidents are taken
 * into account. A verdict alone calls a table fine while a gate is late for want of it.
 */
public final class Overview {
  private final Assessment assessment;
  private final List<Verdict> assets;
  private final Map<String, List<String>> lateFor = new HashMap<>();
  private final Set<String> inIncidents = new HashSet<>();
  private final Map<String, RootCause> causes;

  /**
   * Looks at some of an assessment's verdicts.
   *
   * @param gates each in its current period
   * @param incidents the problems that are open
   */
  public Overview(
      Assessment assessment,
      Collection<Verdict> verdicts,
      List<GateStatus> gates,
      List<Problem> incidents) {
    this.assessment = assessment;
    Set<String> gated = new HashSet<>();
    for (GateStatus gate : gates) {
      gate.decision().sources().forEach(source -> gated.add(source.id()));
      // A shadow gate is on trial, and raises no alarm anywhere else either.
      if (gate.isLate() && gate.marker().isEmpty() && !gate.gate().shadow()) {
        gate.decision()
            .awaited()
            .forEach(
                id ->
                    lateFor.computeIfAbsent(id, key -> new ArrayList<>()).add(gate.gate().name()));
      }
    }
    incidents.stream()
        .filter(problem -> !problem.kind().isOfGate())
        .forEach(problem -> inIncidents.add(problem.rootCause()));
    assets =
        verdicts.stream()
            .filter(verdict -> gated.contains(verdict.id()) || !isIdleSystemTable(verdict))
            .toList();
    causes = RootCause.of(assets, assessment);
    for (Verdict verdict : assets) {
      if (verdict.status() == Status.FRESH && urgency(verdict) > 0) {
        causes.computeIfAbsent(verdict.id(), id -> new RootCause(id, whyAmiss(verdict), null, 0));
      }
    }
  }

  private boolean isIdleSystemTable(Verdict verdict) {
    String id = verdict.id();
    return verdict.node().sources().isEmpty()
        && !assessment.lineage().isSource(id)
        && !inIncidents.contains(id)
        && SystemTables.includes(id);
  }

  private String whyAmiss(Verdict verdict) {
    List<String> gates = lateFor(verdict);
    if (!gates.isEmpty()) {
      return "It has not landed, and the deadline of "
          + (gates.size() == 1 ? "the gate " : "the gates ")
          + Words.list(gates)
          + " has passed.";
    }
    return verdict.content().stream()
        .filter(Check::hasFailed)
        .map(Check::reason)
        .findFirst()
        .orElse(requireNonNullElse(verdict.timing().reason(), verdict.reason()));
  }

  public Assessment assessment() {
    return assessment;
  }

  /**
   * The assets, by id. Fabric's own tables are left out unless a view, a gate or an incident needs
   * them.
   */
  public List<Verdict> assets() {
    return assets;
  }

  /** The gates that are past their deadline and still wait for an asset. */
  public List<String> lateFor(Verdict verdict) {
    return lateFor.getOrDefault(verdict.id(), List.of());
  }

  public boolean isLate(Verdict verdict) {
    return verdict.timing().timeliness() == Timeliness.LATE || lateFor.containsKey(verdict.id());
  }

  /** Zero if nothing is wrong with the asset itself, and higher the sooner someone should look. */
  public int urgency(Verdict verdict) {
    int status = verdict.status() == Status.FRESH ? 0 : verdict.status() == Status.STALE ? 4 : 2;
    int timing = isLate(verdict) ? 8 : verdict.timing().timeliness() == Timeliness.AT_RISK ? 1 : 0;
    return status + timing + (verdict.content().stream().anyMatch(Check::hasFailed) ? 3 : 0);
  }

  /** Whether something is wrong with an asset, or with another because of it. */
  public boolean isProblem(Verdict verdict) {
    return causes.containsKey(verdict.id())
        || inIncidents.contains(verdict.id())
        || urgency(verdict) > 0;
  }

  /**
   * Where trouble starts. What holds up a gate comes first, and then what holds up the most views.
   */
  public List<RootCause> rootCauses() {
    return causes.values().stream()
        .sorted(
            Comparator.comparing((RootCause cause) -> !lateFor.containsKey(cause.id()))
                .thenComparingInt(cause -> -cause.viewCount())
                .thenComparingInt(cause -> -urgency(assessment.verdict(cause.id())))
                .thenComparing(RootCause::id))
        .toList();
  }

  /** Counts some of the assets. Those that make a gate late count as late. */
  public Summary summarize(Collection<Verdict> some) {
    Summary own = Verdict.summarize(some);
    return new Summary(
        own.assets(),
        own.fresh(),
        own.stale(),
        own.unknown(),
        (int) some.stream().filter(this::isLate).count());
  }

  /**
   * The lakes, platforms and files whose last reading failed. They may hold assets that are not
   * listed.
   */
  public List<DataSystem> unreadable() {
    return assessment.config().systems().stream()
        .filter(system -> assessment.facts().scanStatusOf(system.name()).problem() != null)
        .toList();
  }
}
