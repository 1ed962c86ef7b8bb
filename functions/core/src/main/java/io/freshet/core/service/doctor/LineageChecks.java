package io.freshet.core.service.doctor;

import io.freshet.core.model.asset.SystemTables;
import io.freshet.core.model.common.Words;
import io.freshet.core.model.config.ManifestConfig;
import io.freshet.core.model.facts.Commit;
import io.freshet.core.model.facts.DbtRelation;
import io.freshet.core.model.facts.LogFacts;
import io.freshet.core.model.facts.TableFacts;
import io.freshet.core.rules.lineage.TableNames;
import io.freshet.core.rules.lineage.TableWrite;
import io.freshet.core.rules.staleness.Assessment;
import io.freshet.core.rules.staleness.Coverage;
import io.freshet.core.service.doctor.Finding.Check;
import io.freshet.core.store.LineageEventCounts;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;

/**
 * Checks what Spark's events and dbt's manifests have given, and looks for the tables that they
 * have missed.
 */
public final class LineageChecks {
  private static final Pattern LATER_LAYER = layer("silver|gold|curated|marts?|dim|fact|fct|agg");
  private static final Pattern FIRST_LAYER = layer("bronze|raw|landing");

  private LineageChecks() {}

  private static Pattern layer(String words) {
    return Pattern.compile("(?i)(?<![a-z])(" + words + ")(?![a-z])");
  }

  public static List<Finding> run(Assessment assessment) {
    List<Finding> findings = new ArrayList<>();
    Coverage coverage = assessment.coverage().get();
    coverage
        .unreadManifests()
        .forEach(problem -> findings.add(Finding.failed(Check.LINEAGE, "dbt", problem)));
    coverage
        .manifestWarnings()
        .forEach(problem -> findings.add(Finding.failed(Check.LINEAGE, "dbt", problem)));
    TableNames names = new TableNames(assessment.facts(), assessment.lineage().index());
    Set<String> inDbt = new HashSet<>();
    for (ManifestConfig manifest : assessment.config().manifests()) {
      String key = manifest.key();
      List<String> missing = new ArrayList<>();
      for (DbtRelation relation :
          assessment.facts().learned().relations().stream()
              .filter(each -> each.manifest().equals(key))
              .toList()) {
        List<String> tables = names.ofRelation(relation.name(), manifest.defaultLake());
        inDbt.addAll(tables);
        if (tables.isEmpty()) {
          missing.add(relation.name());
        }
      }
      if (!missing.isEmpty()) {
        findings.add(
            Finding.warning(
                Check.LINEAGE,
                manifest.name(),
                "No configured lake has "
                    + Words.list(missing)
                    + ". Build them, add their lakes, or set lake for this manifest."));
      }
    }
    List<String> derived =
        assessment.facts().tables().keySet().stream()
            .filter(id -> !inDbt.contains(id) && looksDerived(id, assessment, names))
            .toList();
    derived.stream()
        .limit(LakeChecks.ASSETS_NAMED)
        .forEach(
            id ->
                findings.add(
                    Finding.warning(
                        Check.LINEAGE,
                        id,
                        "It looks as if it is built from other tables, but it has no lineage, so it"
                            + " can never be stale. If it is, send Spark's OpenLineage events, name"
                            + " dbt's manifest under lineage, or list its sources under views.")));
    if (derived.size() > LakeChecks.ASSETS_NAMED) {
      findings.add(
          Finding.warning(
              Check.LINEAGE,
              (derived.size() - LakeChecks.ASSETS_NAMED) + " more",
              "They look derived too, and have no lineage."));
    }
    return findings;
  }

  /**
   * It goes by the names of a medallion's layers, and by how the table was last written, unless a
   * run has said what it read.
   */
  private static boolean looksDerived(String id, Assessment assessment, TableNames names) {
    LogFacts log = assessment.table(id).flatMap(TableFacts::deltaLog).orElse(null);
    if (log == null
        || assessment.lineage().node(id).isView()
        || SystemTables.includes(id)
        || assessment.table(id).filter(TableFacts::ingestsFiles).isPresent()) {
      return false;
    }
    Optional<TableWrite> last =
        TableWrite.to(id, log, names).stream()
            .filter(TableWrite::givesLineage)
            .reduce((earlier, later) -> later);
    if (last.isPresent()) {
      return last.get().hidesSources();
    }
    String operation = log.newest(Commit::isRefresh).map(Commit::operation).orElse("");
    return !FIRST_LAYER.matcher(id).find()
        && (LATER_LAYER.matcher(id).find() || operation.matches("(?i).*AS SELECT|MERGE"));
  }

  static List<Finding> events(LineageEventCounts.Counts counts) {
    if (counts.accepted() + counts.ignored() == 0) {
      return List.of();
    }
    String total =
        "%s named a configured table, and %s did not."
            .formatted(Words.count(counts.accepted(), "event"), counts.ignored());
    return List.of(
        counts.unmatched().isEmpty()
            ? Finding.ok(Check.LINEAGE, "openLineage", total)
            : Finding.warning(
                Check.LINEAGE,
                "openLineage",
                total
                    + " Datasets in these namespaces matched nothing: "
                    + String.join(", ", new TreeSet<>(counts.unmatched().keySet()))
                    + ". If one holds a configured lake, add the lake's address there to its"
                    + " aliases."));
  }
}
