package io.freshet.cli;

import io.freshet.core.model.verdict.Summary;
import io.freshet.core.rules.gate.GateStatus;
import io.freshet.core.rules.staleness.Assessment;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Option;

/** The {@code --fail-on} option, which turns verdicts into an exit code. */
final class FailOnOption {
  enum Condition {
    STALE,
    LATE,
    UNKNOWN
  }

  @Option(
      names = "--fail-on",
      split = ",",
      paramLabel = "stale|late|unknown",
      hideParamSyntax = true,
      description = "Exit with 1 if anything is so. Takes several, with commas.")
  List<Condition> conditions = new ArrayList<>();

  int exitCode(Assessment assessment, List<GateStatus> gates) {
    Summary summary = assessment.summary();
    boolean holds =
        conditions.stream()
            .anyMatch(
                condition ->
                    switch (condition) {
                      case STALE -> summary.stale() > 0;
                      case LATE ->
                          summary.late() > 0 || gates.stream().anyMatch(GateStatus::isLate);
                      case UNKNOWN -> assessment.unknowns() > 0;
                    });
    return holds ? Main.CONDITION_HOLDS : Main.DONE;
  }
}
