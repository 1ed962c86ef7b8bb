package io.freshet.core.rules.gate;

import io.freshet.core.model.common.Lazy;
import io.freshet.core.model.config.GateConfig;
import io.freshet.core.model.config.LoadConfig;
import io.freshet.core.model.facts.DayPartition;
import io.freshet.core.model.verdict.Status;
import io.freshet.core.rules.staleness.Assessment;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Decides how each source of a gate shows which date its rows are for. */
final class PartitionRules {
  /**
   * The rows that count for a source.
   *
   * @param partition null if all do
   * @param problem why that cannot be told
   */
  record Choice(@Nullable DayPartition partition, @Nullable String problem) {
    static final Choice ALL_ROWS = new Choice(null, null);
  }

  private final GateConfig gate;
  private final LocalDate date;
  private final Assessment assessment;
  private final SourceCommits reader;
  private final Lazy<Boolean> anyIsPartitioned;
  private final Lazy<Boolean> anyHasColumn;

  PartitionRules(
      GateConfig gate,
      LocalDate date,
      GateSources resolved,
      Assessment assessment,
      SourceCommits reader) {
    List<String> sources = resolved.ids();
    this.gate = gate;
    this.date = date;
    this.assessment = assessment;
    this.reader = reader;
    // A source that is missing or cannot be read may be the partitioned one, and holds the gate as
    // it is.
    anyIsPartitioned =
        new Lazy<>(
            () ->
                !resolved.unresolved().isEmpty()
                    || sources.stream()
                        .anyMatch(
                            id ->
                                assessment.verdict(id).status() == Status.UNKNOWN
                                    || wanted(id)
                                        .flatMap(wanted -> byValues(id, wanted))
                                        .isPresent()));
    anyHasColumn =
        new Lazy<>(
            () ->
                sources.stream()
                    .anyMatch(
                        id ->
                            wanted(id)
                                .filter(wanted -> !byRange(id, wanted).equals(Choice.ALL_ROWS))
                                .isPresent()));
  }

  private Optional<LoadConfig.Partition> wanted(String id) {
    return gate.loads().partition().of(id);
  }

  /**
   * A column that is given for the whole gate applies to the sources that are partitioned by it or,
   * if none is, to those that have it. One that no source has is a typing mistake, and would let
   * every backfill through.
   */
  Choice of(String id) {
    LoadConfig.Partition wanted = wanted(id).orElse(null);
    if (wanted == null) {
      return Choice.ALL_ROWS;
    }
    Optional<DayPartition> byValues = byValues(id, wanted);
    if (byValues.isPresent() || (!wanted.required() && anyIsPartitioned.get())) {
      return new Choice(byValues.orElse(null), null);
    }
    Choice byRange = byRange(id, wanted);
    if (!byRange.equals(Choice.ALL_ROWS) || (!wanted.required() && anyHasColumn.get())) {
      return byRange;
    }
    return new Choice(null, SourceWording.lacksColumn(wanted, hasStatistics(id, wanted)));
  }

  /**
   * Whether a source has the gate's column, and goes unchecked only because another is partitioned
   * by it.
   */
  boolean passesOver(String id) {
    return wanted(id)
        .filter(
            wanted ->
                !wanted.required()
                    && byValues(id, wanted).isEmpty()
                    && anyIsPartitioned.get()
                    && byRange(id, wanted).partition() != null)
        .isPresent();
  }

  private Optional<DayPartition> byValues(String id, LoadConfig.Partition wanted) {
    List<String> columns =
        wanted.columns().stream()
            .flatMap(name -> assessment.log(id).flatMap(log -> log.partitionColumn(name)).stream())
            .toList();
    if (columns.size() < wanted.columns().size() || (columns.size() > 1 && !isInLake(id))) {
      return Optional.empty();
    }
    return Optional.of(
        partition(
            columns.size() == 1 ? DayPartition.Kind.VALUE : DayPartition.Kind.PARTS,
            columns,
            wanted,
            gate.calendar().zone()));
  }

  private Choice byRange(String id, LoadConfig.Partition wanted) {
    if (!hasStatistics(id, wanted)) {
      return Choice.ALL_ROWS;
    }
    return reader
        .dateColumn(assessment.table(id).orElseThrow(), wanted.name())
        .map(
            column ->
                column.nameInLog() == null
                    ? new Choice(null, column.problem())
                    : new Choice(
                        partition(
                            DayPartition.Kind.RANGE,
                            List.of(column.nameInLog()),
                            wanted,
                            column.isLocal() ? ZoneOffset.UTC : gate.calendar().zone()),
                        null))
        .orElse(new Choice(null, SourceWording.BEING_READ));
  }

  private boolean hasStatistics(String id, LoadConfig.Partition wanted) {
    return wanted.columns().size() == 1 && isInLake(id);
  }

  /** A platform's log can be read only during a poll, which knows no gate's date. */
  private boolean isInLake(String id) {
    return assessment
        .table(id)
        .filter(table -> table.isInLake() && table.log() != null)
        .isPresent();
  }

  private DayPartition partition(
      DayPartition.Kind kind, List<String> columns, LoadConfig.Partition wanted, ZoneId zone) {
    return new DayPartition(kind, columns, wanted.dateFor(date, gate.calendar()), zone);
  }
}
