package io.freshet.core.rules.staleness;

import io.freshet.core.model.asset.AssetIds;
import io.freshet.core.model.common.Texts;
import io.freshet.core.model.common.Words;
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
  private static final String REPORT_AGAIN =
      " Report it again with the lineage notebook or PUT /lineage, or withdraw it there with an"
          + " empty list of sources.";

  /** What to say of one lake, by the name that it had in the reports. */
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
            .filter(id -> !facts.isOnPlatform(id))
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
      if (id == null && isMissed(report.reportedId())) {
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
    return lineage
        .index()
        .find(id)
        .filter(view -> lineage.node(view).origin() == Node.Origin.REPORTED)
        .isPresent();
  }

  /** Whether nothing has taken the place of a report that no longer counts. */
  private boolean isMissed(String view) {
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
    // A lake that was only removed is no loss. One that is back under another name and address
    // shows by its tables' names.
    Instant lastSeen = facts.scanStatusOf(AssetIds.lake(view)).checkedAt();
    List<String> namesakes = namesakes(view);
    return namesakes.stream().anyMatch(id -> !lineage.node(id).isView())
        && namesakes.stream()
            .map(id -> reportedAt.getOrDefault(id, Instant.MIN))
            .noneMatch(at -> lastSeen != null && at.isAfter(lastSeen));
  }

  /** One path may be the end of the other, since a lake can be a lakehouse or its workspace. */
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
    String named = Words.list(views);
    if (facts.config().lake(lake).isPresent()) {
      return "The lake "
          + lake
          + " has another address than when the lineage of "
          + named
          + " was reported, so that lineage does not count for its tables."
          + REPORT_AGAIN
          + " If it is the same lake, add its old address in full to its aliases.";
    }
    List<String> heirs =
        views.stream()
            .flatMap(view -> namesakes(view).stream())
            .filter(id -> !lineage.node(id).isView())
            .map(AssetIds::lake)
            .distinct()
            .sorted()
            .toList();
    return "The lake "
        + lake
        + " is no longer in the config, so the reported lineage of "
        + named
        + " does not count for the tables of the same names in "
        + Words.list(heirs)
        + ". Report it under the new ids with the lineage notebook or PUT /lineage, or withdraw the"
        + " old ids there with an empty list of sources.";
  }
}
