package io.freshet.core.rules.staleness;

import static java.util.Objects.requireNonNull;

import io.freshet.core.model.asset.Follows;
import io.freshet.core.model.asset.SystemTables;
import io.freshet.core.model.common.Words;
import io.freshet.core.model.config.Config;
import io.freshet.core.model.config.DataSystem;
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
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/**
 * Every asset's facts, lineage and verdict at one moment.
 *
 * @param verdicts in the order of their ids
 */
public record Assessment(
    Facts facts, Lineage lineage, Map<String, Verdict> verdicts, Instant asOf) {

  private static final String FIND_LINEAGE =
      " Run the lineage notebook (infra/fabric/report_lineage.py), or list the views under views in"
          + " the config.";

  /** Lineage that was not found would make every view look like a fresh table. */
  public static final String NO_VIEWS =
      "No views were found, so every asset is treated as a plain table and none can be stale."
          + FIND_LINEAGE;

  /** Takes the lineage of these facts, or of earlier ones that build the same graph. */
  public static Assessment of(Facts facts, Lineage lineage, Instant now) {
    Map<String, Verdict> judged = StalenessRules.all(facts, lineage, now);
    Map<String, Verdict> verdicts = new LinkedHashMap<>(2 * judged.size());
    DaysData daysData = new DaysData(facts, lineage);
    for (String id : lineage.ids()) {
      Verdict verdict = requireNonNull(judged.get(id));
      verdicts.put(id, verdict.with(TimelinessRules.of(verdict, facts, lineage, daysData, now)));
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

  /** The lakes in which Fabric has made views, of which we know none. */
  public List<String> lakesWithHiddenViews() {
    Set<String> lakes = new TreeSet<>();

    facts
        .tables()
        .forEach(
            (id, table) -> {
              if (table.isInLake() && SystemTables.includes(id)) {
                lakes.add(table.lake());
              }
            });
    facts
        .tables()
        .forEach(
            (id, table) -> {
              if (!lakes.isEmpty()
                  && (lineage.node(id).follows() == Follows.REFRESH || table.ingestsFiles())) {
                lakes.remove(table.lake());
              }
            });
    return List.copyOf(lakes);
  }

  /** What may make the list of assets incomplete. Each counts as something unknown. */
  public List<String> blindSpots() {
    List<String> spots = new ArrayList<>();
    config().systems().forEach(lake -> spots.addAll(blindSpotsOf(lake.name())));
    lakesWithHiddenViews().forEach(lake -> spots.add(hiddenViews(lake)));
    lostLineage().forEach(lost -> spots.add(lost.text()));
    return spots;
  }

  /** The lakes whose reported lineage stopped counting when the config changed. */
  public List<LostLineage.Warning> lostLineage() {
    return LostLineage.in(facts, lineage);
  }

  /** The assets that are unknown, and the places where more may be. */
  public int unknowns() {
    return (int)
            verdicts.values().stream().filter(verdict -> verdict.status() == Status.UNKNOWN).count()
        + blindSpots().size();
  }

  /** What to say of one of {@link #lakesWithHiddenViews}. */
  public static String hiddenViews(String lake) {
    return "The lake "
        + lake
        + " has sys_dq_metrics or _mlv_system, so it has materialized lake views, but their lineage"
        + " is unknown."
        + FIND_LINEAGE;
  }

  /** Why some of a lake's or a platform's assets may not have been found. */
  public List<String> blindSpotsOf(String name) {
    ScanStatus check = facts.scanStatusOf(name);
    String system =
        "The " + config().system(name).map(DataSystem::noun).orElse("lake") + " " + name;
    if (check.problem() != null) {
      return List.of(system + " cannot be read. " + check.problem());
    }
    return check.checkedAt() == null
        ? List.of(system + " has not had its first pass yet.")
        : check.warnings();
  }

  /** The lakes that Fabric could not be asked about. Their logs still tell. */
  public List<String> fabricWarnings() {
    return config().lakes().stream()
        .filter(lake -> config().fabric().addressOf(lake).isPresent())
        .flatMap(
            lake ->
                Stream.ofNullable(facts.fabricInfoOf(lake.name()).problem())
                    .map(
                        problem ->
                            "The names, shortcuts and refresh jobs of the lake "
                                + lake.name()
                                + " may be out of date. "
                                + problem))
        .toList();
  }

  /** Rules that do nothing, because a pattern is wrong. */
  public List<String> idleRules() {
    return config().rules().isEmpty() || !blindSpots().isEmpty()
        ? List.of()
        : config().rules().stream()
            .flatMap(rule -> rule.match().stream())
            .filter(
                glob -> verdicts.keySet().stream().noneMatch(id -> SystemTables.selects(glob, id)))
            .map(
                glob ->
                    "The rule for "
                        + Words.quote(glob.pattern())
                        + " matches nothing. Patterns match whole ids, which start with the lake's"
                        + " name.")
            .distinct()
            .toList();
  }

  /** What a reader of the verdicts should know about them as a whole. */
  public List<String> warnings() {
    return Stream.of(coverage(), fabricWarnings(), idleRules()).flatMap(List::stream).toList();
  }

  private List<String> coverage() {
    List<String> spots = blindSpots();
    if (spots.isEmpty() && facts.tables().isEmpty()) {
      return List.of(
          "No Delta table was found. A lake is a lakehouse, or a folder with tables below it, each"
              + " with a _delta_log.");
    }
    if (spots.isEmpty() && lineage.inOrder().stream().noneMatch(Node::isView)) {
      return List.of(NO_VIEWS);
    }
    return spots;
  }
}
