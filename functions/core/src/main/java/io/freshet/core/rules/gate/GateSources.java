package io.freshet.core.rules.gate;

import io.freshet.core.model.asset.AssetIds;
import io.freshet.core.model.asset.AssetIndex;
import io.freshet.core.model.asset.AssetKind;
import io.freshet.core.model.asset.Follows;
import io.freshet.core.model.asset.SystemTables;
import io.freshet.core.model.common.Glob;
import io.freshet.core.model.config.Config;
import io.freshet.core.model.config.DataSystem;
import io.freshet.core.model.config.GateConfig;
import io.freshet.core.model.facts.Description;
import io.freshet.core.model.facts.PlatformRefreshes;
import io.freshet.core.model.facts.TableFacts.Failure;
import io.freshet.core.model.verdict.Status;
import io.freshet.core.rules.lineage.Lineage;
import io.freshet.core.rules.lineage.Node;
import io.freshet.core.rules.staleness.Assessment;
import io.freshet.core.rules.staleness.Verdict;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.BinaryOperator;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * The assets that a gate's config stands for at one moment.
 *
 * @param unresolved what holds the gate because it cannot be found or followed, with the cause
 * @param missingViews the same for views, where they only keep it from being confirmed
 */
public record GateSources(
    List<String> ids,
    List<String> views,
    Map<String, String> unresolved,
    Map<String, String> missingViews) {

  /**
   * Resolves ids, patterns and lineage.
   *
   * @param earlier the gate's sources earlier in the window
   */
  public static GateSources of(GateConfig gate, Assessment assessment, Collection<String> earlier) {
    Map<String, String> unresolved = new TreeMap<>();
    Map<String, String> missingViews = new TreeMap<>();
    Set<String> views = new LinkedHashSet<>();
    gate.views()
        .forEach(
            typed ->
                views.addAll(
                    expand(
                        typed,
                        Node::isView,
                        assessment,
                        gate.sources().isEmpty() ? unresolved : missingViews)));
    Set<String> ids = new LinkedHashSet<>();
    if (gate.sources().isEmpty()) {
      views.forEach(view -> ids.addAll(baseTables(view, assessment, unresolved)));
    }
    for (String typed : gate.sources()) {
      // The views that wait for the marker cannot land first.
      expand(typed, node -> isLoaded(node, assessment), assessment, unresolved)
          .forEach(id -> ids.addAll(loadsOf(id, assessment, unresolved)));
      for (String id : earlier) {
        if (Glob.isPattern(typed) && new Glob(typed).matches(id) && wasDropped(id, assessment)) {
          unresolved.put(
              id,
              "It matched "
                  + typed
                  + " earlier in this window, and is gone. If it will not come back, exclude it"
                  + " from its lake.");
        }
      }
    }
    return new GateSources(List.copyOf(ids), List.copyOf(views), unresolved, missingViews);
  }

  static boolean isLoaded(Node node, Assessment assessment) {
    return (node.kind() == AssetKind.TABLE || node.kind() == AssetKind.JOB)
        && assessment.lineage().holders(node.id()).stream()
            .noneMatch(id -> assessment.lineage().node(id).follows() == Follows.REFRESH);
  }

  /** Nothing lands in a query, so it stands for the tables that it reads. A shortcut has a log. */
  private static List<String> loadsOf(
      String id, Assessment assessment, Map<String, String> unresolved) {
    Verdict verdict = assessment.verdict(id);
    if (verdict.node().isShortcut() || verdict.status() == Status.UNKNOWN) {
      return List.of(id);
    }
    if (verdict.node().follows() == Follows.QUERY
        && assessment.lineage().around(id, Lineage.Direction.UPSTREAM, Integer.MAX_VALUE).stream()
            .anyMatch(
                each ->
                    assessment
                        .facts()
                        .described(each)
                        .filter(asset -> asset.upkeep().mode() == PlatformRefreshes.Mode.CONTINUOUS)
                        .isPresent())) {
      unresolved.put(
          id,
          "A continuous pipeline writes its rows, and does not say when they land. Give the gate"
              + " other sources.");
    }
    List<String> holders = assessment.lineage().holders(id);
    if (holders.isEmpty()) {
      unresolved.put(id, "It reads no table that is known. Give the gate the tables themselves.");
    }
    return holders;
  }

  /** A job that drops a table and writes it anew must not leave a pattern one source short. */
  private static boolean wasDropped(String id, Assessment assessment) {
    return assessment.table(id).isEmpty()
        && assessment
            .config()
            .system(AssetIds.lake(id))
            .filter(lake -> !lake.excludes(id))
            .isPresent();
  }

  private static List<String> expand(
      String typed, Predicate<Node> wanted, Assessment assessment, Map<String, String> unresolved) {
    AssetIndex index = assessment.lineage().index();
    Optional<String> exact = index.find(typed);
    if (exact.isPresent()) {
      return List.of(exact.get());
    }
    Optional<String> blind =
        systemsOf(typed, assessment.config())
            .flatMap(lake -> assessment.blindSpotsOf(lake.name()).stream())
            .findFirst();
    if (!Glob.isPattern(typed)) {
      unresolved.put(typed, blind.orElseGet(() -> index.whyNot(typed)));
      return List.of();
    }
    Glob glob = new Glob(typed);
    List<String> ids =
        Stream.concat(
                assessment.facts().tables().keySet().stream(),
                assessment.facts().twins().keySet().stream())
            .filter(id -> SystemTables.selects(glob, id))
            .flatMap(id -> index.find(id).stream())
            .filter(id -> wanted.test(assessment.lineage().node(id)))
            .distinct()
            .toList();
    assessment.facts().twins().keySet().stream()
        .filter(id -> glob.matches(id) && index.find(id).isEmpty())
        .forEach(
            id ->
                unresolved.put(
                    id,
                    "Its files are in a configured lake, where it has not been found. Check that"
                        + " lake."));
    // What a later release has stored may be a table or a view, so it holds either kind of pattern.
    assessment
        .facts()
        .tables()
        .forEach(
            (id, table) -> {
              if (Failure.LATER_RELEASE.equals(table.failure()) && SystemTables.selects(glob, id)) {
                unresolved.put(id, Failure.LATER_RELEASE.cause());
              }
            });
    if (blind.isPresent() || ids.isEmpty()) {
      unresolved.put(
          typed,
          blind.orElse(
              "The pattern matches nothing. Under sources it matches tables, and under views it"
                  + " matches views."));
    }
    return ids;
  }

  private static Stream<DataSystem> systemsOf(String typed, Config config) {
    return config.systems().stream()
        .filter(lake -> new Glob(AssetIds.lake(typed)).matches(lake.name()));
  }

  /** Where a new table could become one of the gate's sources through a pattern. */
  public static List<DataSystem> systemsSearched(GateConfig gate, Config config) {
    return (gate.sources().isEmpty() ? gate.views() : gate.sources())
        .stream()
            .filter(Glob::isPattern)
            .flatMap(typed -> systemsOf(typed, config))
            .distinct()
            .toList();
  }

  private static List<String> baseTables(
      String view, Assessment assessment, Map<String, String> unresolved) {
    Lineage lineage = assessment.lineage();
    if (lineage.node(view).sources().isEmpty()) {
      unresolved.put(
          view,
          assessment
              .facts()
              .described(view)
              .map(Description::lineageGap)
              .orElse(
                  "Its lineage is unknown, so its base tables are too. Run the lineage notebook, or"
                      + " give the gate its sources."));
      return List.of();
    }
    List<String> tables = new ArrayList<>();
    for (String id : lineage.around(view, Lineage.Direction.UPSTREAM, Integer.MAX_VALUE)) {
      Verdict verdict = assessment.verdict(id);
      String gap = assessment.facts().described(id).map(Description::lineageGap).orElse(null);
      if (!verdict.node().isView()) {
        tables.add(id);
      } else if (verdict.node().problem() != null
          || verdict.trust().problem() != null
          || !lineage.cycleOf(id).isEmpty()) {
        unresolved.put(id, verdict.reason());
      } else if (verdict.node().follows() != Follows.REFRESH) {
        if (assessment
            .facts()
            .described(id)
            .filter(query -> !query.warnings().isEmpty())
            .isPresent()) {
          unresolved.put(id, verdict.node().warnings().get(0) + " Give the gate its sources.");
        }
      } else if (gap != null && verdict.node().origin() != Node.Origin.CONFIG) {
        unresolved.put(id, gap);
      } else if (verdict.node().sources().isEmpty()
          && verdict.node().origin() != Node.Origin.CONFIG) {
        unresolved.put(
            id,
            "Its lineage lists no sources. List them under views in the config, as [] if it has"
                + " none.");
      }
    }
    if (tables.isEmpty() && unresolved.isEmpty()) {
      unresolved.put(view, "Its lineage leads to no base table. Give the gate its sources.");
    }
    return tables;
  }

  /** Every asset whose commits can change the gate's state. */
  public Set<String> watched(Lineage lineage) {
    return new TreeSet<>(
        lineage.reachedFrom(
            Stream.concat(ids.stream(), views.stream()).toList(), Lineage.Direction.UPSTREAM));
  }

  /** The instant since which every log that the gate rests on has been read. */
  Instant checkedAt(Assessment assessment) {
    // An unknown asset is left out, because reading it again would tell no more.
    List<Instant> times =
        watched(assessment.lineage()).stream()
            .map(id -> assessment.verdict(id).trust())
            .filter(trust -> trust.problem() == null)
            .flatMap(trust -> Stream.ofNullable(trust.checkedAt()))
            .toList();
    // That a source does not exist is known only as of its lake's last discovery.
    return unresolved.keySet().stream()
        .filter(id -> assessment.table(id).isEmpty())
        .flatMap(id -> assessment.config().lake(AssetIds.lake(id)).stream())
        .map(lake -> assessment.facts().scanStatusOf(lake.name()))
        .filter(scan -> scan.problem() == null)
        .flatMap(scan -> Stream.ofNullable(scan.discoveredAt()))
        .reduce(
            times.isEmpty() ? assessment.asOf() : Collections.min(times),
            BinaryOperator.minBy(Instant::compareTo));
  }
}
