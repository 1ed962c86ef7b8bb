package io.freshet.core.rules.staleness;

import static java.util.Objects.requireNonNull;

import io.freshet.core.model.asset.Follows;
import io.freshet.core.model.asset.SystemTables;
import io.freshet.core.model.config.Config;
import io.freshet.core.model.config.DataSystem;
import io.freshet.core.model.config.LakeConfig;
import io.freshet.core.model.config.Rule;
import io.freshet.core.model.facts.Facts;
import io.freshet.core.model.facts.LogFacts;
import io.freshet.core.model.facts.ScanStatus;
import io.freshet.core.model.facts.TableFacts;
import io.freshet.core.model.verdict.Status;
import io.freshet.core.model.verdict.Summary;
import io.freshet.core.rules.lineage.Lineage;
import io.freshet.core.rules.lineage.Node;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Every asset's facts, lineage and verdict at one moment.
 *
 * @param verdicts in the order of their ids
 */
public record Assessment(
    Facts facts, Lineage lineage, Map<String, Verdict> verdicts, Instant asOf) {

  /** Takes the lineage of these facts, or of earlier ones that build the same graph. */
  public static Assessment of(Facts facts, Lineage lineage, Instant now) {
    Map<String, Verdict> judged = StalenessRules.all(facts, lineage, now);
    Map<String, Verdict> verdicts = new LinkedHashMap<>(2 * judged.size());
    DueByEvidence evidence = new DueByEvidence(facts, lineage);
    for (String id : lineage.ids()) {
      Verdict verdict = requireNonNull(judged.get(id));
      Rule rule = Rule.of(id, facts.config());
      Timing timing = new TimelinessRules(verdict, rule, facts, lineage, evidence, now).judge();
      verdicts.put(id, verdict.with(timing));
    }
    return new Assessment(facts, lineage, verdicts, now);
  }

  public Config config() {
    return facts.config();
  }

  public Verdict verdict(String id) {
    return requireNonNull(verdicts.get(id), id);
  }

  public Summary summary() {
    return Verdict.summarize(verdicts.values());
  }

  public Optional<TableFacts> table(String id) {
    return Optional.ofNullable(facts.tables().get(id));
  }

  public Optional<LogFacts> log(String id) {
    return table(id).map(TableFacts::log);
  }

  /** Whether the source is stale, or has a change that the view has not consumed. */
  public boolean isStaleEdge(String source, Verdict view) {
    return verdict(source).status() == Status.STALE
        || view.edges().stream()
            .anyMatch(edge -> edge.source().equals(source) && edge.unconsumed() != null);
  }

  /** The lakes whose system tables show that they have views, though none of those is known. */
  public List<String> lakesWithHiddenViews() {
    return facts.tables().entrySet().stream()
        .filter(row -> row.getValue().isInLake() && SystemTables.includes(row.getKey()))
        .map(row -> row.getValue().lake())
        .distinct()
        .filter(lake -> !hasKnownView(lake))
        .sorted()
        .toList();
  }

  private boolean hasKnownView(String lake) {
    return facts.tables().entrySet().stream()
        .filter(row -> row.getValue().lake().equals(lake))
        .anyMatch(
            row ->
                lineage.node(row.getKey()).follows() == Follows.REFRESH
                    || row.getValue().ingestsFiles());
  }

  /** What may make the list of assets incomplete. Each counts as something unknown. */
  public List<String> blindSpots() {
    List<String> spots = new ArrayList<>();
    config().systems().forEach(system -> spots.addAll(blindSpotsOf(system.name())));
    lakesWithHiddenViews().forEach(lake -> spots.add(CoverageWording.hiddenViews(lake)));
    lostLineage().forEach(lost -> spots.add(lost.text()));
    return spots;
  }

  /** The lakes whose reported lineage stopped counting when the config changed. */
  public List<LostLineage.Warning> lostLineage() {
    return LostLineage.in(facts, lineage);
  }

  /** Counts the unknown assets, and the blind spots in which there may be more. */
  public int unknowns() {
    return summary().unknown() + blindSpots().size();
  }

  /** Why some of a lake's or a platform's assets may not have been found. */
  public List<String> blindSpotsOf(String name) {
    ScanStatus scan = facts.scanStatusOf(name);
    String noun = config().system(name).map(DataSystem::noun).orElse("lake");
    return scan.problem() != null || scan.checkedAt() == null
        ? List.of(CoverageWording.unread(noun, name, scan.problem()))
        : scan.warnings();
  }

  /** A warning for each lake that Fabric could not be asked about. Its logs still give verdicts. */
  public List<String> fabricWarnings() {
    List<String> warnings = new ArrayList<>();
    for (LakeConfig lake : config().lakes()) {
      String problem = facts.fabricInfoOf(lake.name()).problem();
      if (problem != null && config().fabric().addressOf(lake).isPresent()) {
        warnings.add(CoverageWording.fabricUnread(lake.name(), problem));
      }
    }
    return warnings;
  }

  /** A warning for each rule's pattern that matches nothing, unless assets may yet be found. */
  public List<String> idleRules() {
    if (config().rules().isEmpty() || !blindSpots().isEmpty()) {
      return List.of();
    }
    return config().rules().stream()
        .flatMap(rule -> rule.match().stream())
        .filter(glob -> verdicts.keySet().stream().noneMatch(id -> SystemTables.selects(glob, id)))
        .map(CoverageWording::idleRule)
        .distinct()
        .toList();
  }

  /** What a reader of the verdicts should know about them as a whole. */
  public List<String> warnings() {
    return Stream.of(coverage(), fabricWarnings(), idleRules()).flatMap(List::stream).toList();
  }

  /** If lineage was not found, every view looks like a fresh table, so having none is suspect. */
  private List<String> coverage() {
    List<String> spots = blindSpots();
    if (spots.isEmpty() && facts.tables().isEmpty()) {
      return List.of(CoverageWording.NO_TABLES);
    }
    boolean noViews = lineage.inOrder().stream().noneMatch(Node::isView);
    return spots.isEmpty() && noViews ? List.of(CoverageWording.NO_VIEWS) : spots;
  }
}
