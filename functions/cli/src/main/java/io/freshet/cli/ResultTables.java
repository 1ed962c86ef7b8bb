package io.freshet.cli;

import io.freshet.cli.Terminal.Tone;
import io.freshet.cli.TextTable.Cell;
import io.freshet.core.model.alert.Incident;
import io.freshet.core.model.alert.Problem;
import io.freshet.core.model.common.Times;
import io.freshet.core.model.common.Words;
import io.freshet.core.model.facts.Commit;
import io.freshet.core.model.facts.LogFacts;
import io.freshet.core.model.verdict.Status;
import io.freshet.core.model.verdict.Summary;
import io.freshet.core.model.verdict.Timeliness;
import io.freshet.core.rules.advice.Advice;
import io.freshet.core.rules.gate.GateStatus;
import io.freshet.core.rules.lineage.Node;
import io.freshet.core.rules.staleness.Assessment;
import io.freshet.core.rules.staleness.Verdict;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Prints results as tables for people to read. */
final class ResultTables {
  private ResultTables() {}

  /** Prints the assets with the problems first, and then a line of totals. */
  static void assets(Terminal terminal, Assessment assessment) {
    TextTable table = new TextTable("STATUS", "ASSET", "KIND", "LAST CHANGE", "WHY");
    Comparator<Verdict> problemsFirst =
        Comparator.comparing((Verdict verdict) -> !isLate(verdict))
            .thenComparing(Verdict::status)
            .thenComparing(verdict -> verdict.timing().timeliness() != Timeliness.AT_RISK);
    for (Verdict verdict : assessment.verdicts().values().stream().sorted(problemsFirst).toList()) {
      boolean behind = isLate(verdict) || verdict.timing().timeliness() == Timeliness.AT_RISK;
      String why =
          Stream.of(
                  verdict.status() == Status.FRESH ? null : verdict.reason(),
                  behind ? verdict.timing().reason() : null)
              .filter(Objects::nonNull)
              .collect(Collectors.joining(" "));
      Tone tone =
          switch (verdict.status()) {
            case STALE -> Tone.WARN;
            case UNKNOWN -> Tone.BAD;
            case FRESH -> behind ? Tone.WARN : Tone.GOOD;
          };
      String timing = isLate(verdict) ? ", late" : behind ? ", at risk" : "";
      Optional<Commit> change = assessment.log(verdict.id()).flatMap(LogFacts::lastDataChange);
      table.add(
          new Cell(Words.wire(verdict.status()) + timing, isLate(verdict) ? Tone.BAD : tone),
          Cell.of(verdict.id()),
          Cell.of(kind(verdict.node())),
          Cell.of(change.map(commit -> ago(commit.time(), assessment.asOf())).orElse(null)),
          Cell.of(why));
    }
    if (!assessment.verdicts().isEmpty()) {
      table.print(terminal);
      terminal.println("");
    }
    terminal.println(terminal.paint(totals(assessment.summary()), Tone.STRONG));
  }

  private static String kind(Node node) {
    return switch (node.kind()) {
      case MATERIALIZED_VIEW -> "view";
      case VIEW -> "plain view";
      case STREAMING_TABLE -> "streaming table";
      case TABLE, FUNCTION, JOB, EXTERNAL, FILE ->
          node.isShortcut() ? "shortcut" : Words.wire(node.kind());
    };
  }

  static void advice(Terminal terminal, List<Advice> advice) {
    for (Advice each : advice) {
      terminal.println(terminal.paint(each.asset() + ":", Tone.STRONG) + " " + each.reason());
      terminal.println("  Affects " + Words.list(each.views()) + ".");
      each.statement()
          .lines()
          .forEach(line -> terminal.println("  " + terminal.paint(line, Tone.GOOD)));
      terminal.println("");
    }
    terminal.println(
        advice.isEmpty()
            ? "Nothing was found that slows refreshes."
            : Words.count(advice.size(), "thing") + " to change.");
  }

  static String totals(Summary summary) {
    String assets = Words.count(summary.assets(), "asset");
    String late = summary.late() == 0 ? "" : "; " + summary.late() + " late";
    return "%s: %s fresh, %s stale, %s unknown%s"
        .formatted(assets, summary.fresh(), summary.stale(), summary.unknown(), late);
  }

  private static boolean isLate(Verdict verdict) {
    return verdict.timing().timeliness() == Timeliness.LATE;
  }

  private static String ago(Instant time, Instant now) {
    return time.isAfter(now)
        ? Times.spoken(time, now)
        : Times.spoken(Duration.between(time, now)) + " ago";
  }

  static void gates(Terminal terminal, List<GateStatus> gates) {
    TextTable table =
        new TextTable(
            "STATE",
            "GATE",
            gates.stream().allMatch(gate -> gate.gate().isDaily()) ? "DATE" : "PERIOD",
            "WHY");
    for (GateStatus gate : gates) {
      table.add(
          state(Words.wire(gate.state()), gate.isLate(), gate.marker().isPresent()),
          Cell.of(gate.gate().name()),
          Cell.of(gate.period()),
          Cell.of(gate.reason()));
    }
    table.print(terminal);
  }

  static void incidents(Terminal terminal, List<Incident> incidents) {
    if (incidents.isEmpty()) {
      terminal.println("There are no incidents.");
      return;
    }
    TextTable table = new TextTable("STATE", "INCIDENT", "OWNER", "BLOCKS", "WHAT");
    for (Incident incident : incidents) {
      Problem problem = incident.problem();
      boolean open = incident.resolvedAt() == null;
      String views = Words.count(problem.viewCount(), "view");
      table.add(
          new Cell(Words.wire(incident.state()), open ? Tone.BAD : Tone.GOOD),
          Cell.of(incident.id()),
          Cell.of(problem.owner()),
          Cell.of(views + ", " + Words.count(problem.gates().size(), "gate")),
          Cell.of(problem.title() + "." + (open ? " " + problem.reason() : "")));
    }
    table.print(terminal);
  }

  static Cell state(String state, boolean late, boolean open) {
    return new Cell(state + (late ? ", late" : ""), late ? Tone.BAD : open ? Tone.GOOD : Tone.WARN);
  }

  static void commits(Terminal terminal, List<Commit> commits) {
    TextTable table =
        new TextTable("VERSION", "TIME", "KIND", "ROWS ADDED", "BYTES ADDED", "OPERATION");
    for (Commit commit : commits) {
      table.add(
          Cell.of(commit.version()),
          Cell.of(Times.wire(commit.time())),
          new Cell(Words.wire(commit.kind()), commit.isData() ? Tone.GOOD : Tone.DIM),
          Cell.of(commit.rowsAdded()),
          Cell.of(commit.bytesAdded()),
          Cell.of(commit.operation()));
    }
    table.print(terminal);
  }
}
