package io.freshet.core.service.doctor;

import io.freshet.core.model.common.Words;
import io.freshet.core.model.config.LakeConfig;
import io.freshet.core.model.facts.ScanStatus;
import io.freshet.core.model.facts.TableFacts;
import io.freshet.core.port.OpenLakes;
import io.freshet.core.rules.gate.GateStatus;
import io.freshet.core.rules.gate.SourceDay;
import io.freshet.core.rules.lineage.Node;
import io.freshet.core.rules.staleness.Assessment;
import io.freshet.core.rules.staleness.CoverageWording;
import io.freshet.core.rules.staleness.Verdict;
import io.freshet.core.service.doctor.Finding.Check;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Function;

/** Checks the lakes, the lineage and the gates, as they have just been read. */
public final class LakeChecks {
  static final int ASSETS_NAMED = 20;

  private final Assessment assessment;
  private final OpenLakes lakes;
  private final List<Finding> findings = new ArrayList<>();

  private LakeChecks(Assessment assessment, OpenLakes lakes) {
    this.assessment = assessment;
    this.lakes = lakes;
  }

  public static List<Finding> run(Assessment assessment, List<GateStatus> gates, OpenLakes lakes) {
    LakeChecks checks = new LakeChecks(assessment, lakes);
    assessment
        .idleRules()
        .forEach(problem -> checks.findings.add(Finding.failed(Check.CONFIG, "rules", problem)));
    assessment.config().lakes().forEach(checks::lake);
    checks.tables();
    checks.lineage();
    gates.forEach(checks::gate);
    return checks.findings;
  }

  private void lake(LakeConfig lake) {
    ScanStatus scan = assessment.facts().scanStatusOf(lake.name());
    long tables =
        assessment.facts().tables().values().stream()
            .filter(table -> table.lake().equals(lake.name()))
            .count();
    if (scan.problem() != null) {
      findings.add(Finding.failed(Check.LAKE, lake.name(), scan.problem()));
    } else if (tables == 0
        && assessment.config().systems().size() > 1
        && assessment.config().gates().stream()
            .anyMatch(gate -> gate.marker().lake().equals(lake))) {
      findings.add(
          Finding.ok(Check.LAKE, lake.name(), "It has no Delta table, and takes markers."));
    } else if (tables == 0
        && assessment.config().files().stream().anyMatch(file -> file.lake().equals(lake))) {
      findings.add(Finding.ok(Check.LAKE, lake.name(), "It has no Delta table, and takes files."));
    } else if (tables == 0) {
      findings.add(
          Finding.failed(
              Check.LAKE,
              lake.name(),
              "There is no Delta table under "
                  + lake.address()
                  + ". Point url at the lakehouse, or at a folder above the tables."));
    } else {
      findings.add(
          Finding.ok(
              Check.LAKE,
              lake.name(),
              Words.count(tables, "table") + " found at " + lake.address() + "."));
    }
    scan.warnings()
        .forEach(warning -> findings.add(Finding.failed(Check.LAKE, lake.name(), warning)));
  }

  /**
   * A table that storage refuses fails the check, since the set-up is at fault. A broken log only
   * warns.
   */
  private void tables() {
    List<Verdict> unknown =
        assessment.verdicts().values().stream()
            .filter(verdict -> verdict.trust().problem() != null)
            .toList();
    addWorstFindings(
        Check.TABLE,
        unknown,
        verdict -> {
          boolean storage =
              assessment
                  .table(verdict.id())
                  .map(TableFacts::failure)
                  .filter(TableFacts.Failure::inStorage)
                  .isPresent();
          return new Finding(
              Check.TABLE,
              verdict.id(),
              storage ? Finding.Result.FAILED : Finding.Result.WARNING,
              verdict.reason());
        });
  }

  private void lineage() {
    List<Verdict> unresolved =
        assessment.verdicts().values().stream()
            .filter(
                verdict ->
                    verdict.node().problem() != null
                        || !assessment.lineage().cycleOf(verdict.id()).isEmpty())
            .toList();
    addWorstFindings(
        Check.LINEAGE,
        unresolved,
        verdict -> Finding.failed(Check.LINEAGE, verdict.id(), verdict.reason()));
    assessment
        .lakesWithHiddenViews()
        .forEach(
            lake ->
                findings.add(
                    Finding.failed(Check.LINEAGE, lake, CoverageWording.hiddenViews(lake))));
    long views = assessment.lineage().inOrder().stream().filter(Node::isView).count();
    if (views > 0 && unresolved.isEmpty()) {
      findings.add(
          Finding.ok(
              Check.LINEAGE,
              "views",
              "Every source of " + Words.count(views, "view") + " is resolved."));
    } else if (views == 0
        && !assessment.facts().tables().isEmpty()
        && assessment.lakesWithHiddenViews().isEmpty()) {
      findings.add(Finding.warning(Check.LINEAGE, "views", CoverageWording.NO_VIEWS));
    }
  }

  private void addWorstFindings(
      Check check, List<Verdict> assets, Function<Verdict, Finding> finding) {
    List<Finding> all =
        assets.stream()
            .map(finding)
            .sorted(Comparator.comparing(Finding::result).reversed())
            .toList();
    findings.addAll(all.subList(0, Math.min(ASSETS_NAMED, all.size())));
    if (all.size() > ASSETS_NAMED) {
      findings.add(
          Finding.warning(
              check, (all.size() - ASSETS_NAMED) + " more", "freshet status lists them all."));
    }
  }

  private void gate(GateStatus status) {
    String name = status.gate().name();
    List<String> problems = new ArrayList<>(status.configProblems());
    status.decision().sources().stream()
        .filter(
            source ->
                source.problem() != null
                    && !status.resolved().unresolved().containsKey(source.id()))
        .limit(ASSETS_NAMED)
        .forEach(
            source ->
                problems.add(
                    "It cannot open while " + source.id() + " is unknown. " + source.problem()));
    problems.forEach(problem -> findings.add(Finding.failed(Check.GATE, name, problem)));
    status.warnings().stream()
        .limit(ASSETS_NAMED)
        .forEach(warning -> findings.add(Finding.warning(Check.GATE, name, warning)));
    if (problems.isEmpty()) {
      findings.add(
          Finding.ok(
              Check.GATE,
              name,
              "It waits for "
                  + Words.list(status.decision().sources().stream().map(SourceDay::id).toList())
                  + "."));
    }
    if (assessment.facts().scanStatusOf(status.gate().marker().lake().name()).problem() == null) {
      findings.add(MarkerTrial.run(status.gate(), status.period(), lakes));
    }
  }
}
