package io.freshet.core.rules.staleness;

import io.freshet.core.model.asset.AssetIds;
import io.freshet.core.model.common.Texts;
import io.freshet.core.model.config.LakeConfig;
import io.freshet.core.model.facts.Facts;
import io.freshet.core.model.facts.ReportedLineage.Report;
import io.freshet.core.rules.lineage.Lineage;
import io.freshet.core.rules.lineage.Node;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;

/**
 * Finds the reported lineage that could not follow a change to the config's lakes. Without a
 * warning, its views would pass for fresh tables.
 */
public final class LostLineage {

  /** The warning about one lake, under the name that the lake had in the reports. */
  public record Warning(String lake, String text) {}

  private final Facts facts;
  private final Lineage lineage;
  private final Map<String, List<String>> tablesByName;
  private final Map<String, Instant> reportedAt = new HashMap<>();
  private final Set<String> lakesWithReports = new HashSet<>();

  private LostLineage(Facts facts, Lineage lineage) {
    this.facts = facts;
    this.lineage = lineage;
    tablesByName =
        facts.tables().keySet().stream()
            .filter(id -> facts.described(id).isEmpty())
            .collect(Collectors.groupingBy(id -> Texts.fold(AssetIds.name(id))));
    for (Report report : facts.reportedLineage().reports()) {
      if (report.id() != null) {
        lakesWithReports.add(AssetIds.lake(report.id()));
        if (report.at() != null) {
          reportedAt.put(report.id(), report.at());
        }
      }
    }
  }

  static List<Warning> in(Facts facts, Lineage lineage) {
    List<Report> affected =
        facts.reportedLineage().reports().stream()
            .filter(report -> report.id() == null || !report.movedSources().isEmpty())
            .toList();
    return affected.isEmpty() ? List.of() : new LostLineage(facts, lineage).warnings(affected);
  }

  private List<Warning> warnings(List<Report> affected) {
    Map<String, Set<String>> viewsByLake = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    for (Report report : affected) {
      String id = report.id();
      if (id == null && isUnreplaced(report.reportedId())) {
        viewsByLake
            .computeIfAbsent(AssetIds.lake(report.reportedId()), lake -> new TreeSet<>())
            .add(report.reportedId());
      } else if (id != null && restsOnItsReport(id)) {
        report
            .movedSources()
            .forEach(lake -> viewsByLake.computeIfAbsent(lake, any -> new TreeSet<>()).add(id));
      }
    }
    List<Warning> warnings = new ArrayList<>();
    viewsByLake.forEach((lake, views) -> warnings.add(new Warning(lake, text(lake, views))));
    return warnings;
  }

  private boolean restsOnItsReport(String id) {
    Optional<Node> view = lineage.index().find(id).map(lineage::node);
    return view.isPresent() && view.get().origin() == Node.Origin.REPORTED;
  }

  /** Whether nothing has taken the place of a report that no longer counts. */
  private boolean isUnreplaced(String view) {
    Optional<String> lake = facts.config().lake(AssetIds.lake(view)).map(LakeConfig::name);
    if (lake.isPresent()) {
      // A view that is not at the new address cannot be reported again, so any report will do.
      return lineage
          .index()
          .find(view)
          .filter(facts.tables()::containsKey)
          .map(id -> !lineage.node(id).isView())
          .orElseGet(() -> !lakesWithReports.contains(lake.get()));
    }
    // A lake that was only removed needs no warning. One that is back under another name and
    // address can be recognised by the names of its tables.
    Instant lastSeen = facts.scanStatusOf(AssetIds.lake(view)).checkedAt();
    List<String> namesakes = namesakes(view);
    return namesakes.stream().anyMatch(id -> !lineage.node(id).isView())
        && namesakes.stream()
            .map(id -> reportedAt.getOrDefault(id, Instant.MIN))
            .noneMatch(at -> lastSeen != null && at.isAfter(lastSeen));
  }

  /** The tables named like a view. One id may have more parts, if its lake is a workspace. */
  private List<String> namesakes(String view) {
    String path = pathOf(view);
    return tablesByName.getOrDefault(Texts.fold(AssetIds.name(view)), List.of()).stream()
        .filter(id -> pathOf(id).endsWith(path) || path.endsWith(pathOf(id)))
        .toList();
  }

  private static String pathOf(String id) {
    List<String> parts = AssetIds.split(Texts.fold(id));
    return "." + AssetIds.join(parts.subList(1, parts.size()));
  }

  private String text(String lake, Set<String> views) {
    if (facts.config().lake(lake).isPresent()) {
      return CoverageWording.lakeMoved(lake, views);
    }
    List<String> lakesWithNamesakes =
        views.stream()
            .flatMap(view -> namesakes(view).stream())
            .filter(id -> !lineage.node(id).isView())
            .map(AssetIds::lake)
            .distinct()
            .sorted()
            .toList();
    return CoverageWording.lakeGone(lake, views, lakesWithNamesakes);
  }
}
