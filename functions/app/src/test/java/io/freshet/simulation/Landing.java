package io.freshet.simulation;

import io.freshet.simulation.DataFile.Origin;
import java.time.Instant;
import java.time.LocalDate;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Counts a day's rows in one source. It never asks what kind of commit wrote or removed them.
 *
 * <p>It has two counts. The rows that are <em>surely</em> there make a marker owed. The rows that
 * are <em>possibly</em> there allow one: they include the rows that share a file's history with the
 * day's, since a log does not say which of those a later commit took away.
 */
final class Landing {
  final List<Step> log;
  private final Day day;

  /** The partition whose rows count, or null if all do. */
  private final LocalDate partition;

  /** The versions that can be the last of the day. Before the first version comes -1. */
  private final List<Integer> lasts;

  /** Older commits are cleaned up or were another table's, so nothing is owed for their rows. */
  private final int readableFrom;

  /** The day's loads that cleanup has deleted. */
  private final List<Step> cleaned;

  /** No commit is dated after the {@code horizon}, whatever it states. */
  Landing(Table table, List<Step> log, Gate gate, Day day, Instant horizon) {
    this.log = log;
    this.day = day;
    partition =
        table.partitioned && gate.partitionOffset() != null ? gate.partitionOn(day.date()) : null;
    boolean mayBeOver = !horizon.isBefore(day.end().earliest());
    int head = log.size() - 1;
    lasts =
        IntStream.rangeClosed(-1, head)
            .filter(last -> last < 0 || log.get(last).time.mayBeBefore(day.end()))
            .filter(
                last ->
                    last == head
                        || (mayBeOver && !log.get(last + 1).time.isSurelyBefore(day.end())))
            .boxed()
            .toList();
    readableFrom =
        log.stream()
            .filter(step -> step.cleaned || !step.tableId.equals(log.get(head).tableId))
            .mapToInt(step -> step.version + 1)
            .max()
            .orElse(0);
    cleaned =
        log.stream()
            .filter(load -> load.cleaned)
            .filter(load -> files(load.version).flatMap(this::possibleLoads).anyMatch(load::equals))
            .toList();
  }

  /** The earliest instant from which the source can have had enough rows without a break. */
  Optional<Instant> possiblySince(int minRows) {
    return lasts.stream()
        .flatMap(
            last -> unbrokenFrom(last, at -> possibleRows(at) >= Math.max(1, minRows)).stream())
        .map(step -> Span.max(step.time.earliest(), day.start().earliest()))
        .reduce(Span::min);
  }

  /** The instant from which it has had enough rows without a break, however one counts. */
  Optional<Instant> surelySince(int minRows) {
    List<Optional<Step>> starts =
        lasts.stream()
            .map(last -> unbrokenFrom(last, at -> sureLoads(at).count() >= Math.max(1, minRows)))
            .toList();
    return starts.contains(Optional.empty())
        ? Optional.empty()
        : starts.stream().map(step -> step.orElseThrow().time.latest()).reduce(Span::max);
  }

  /** Whether the day's rows are in the table now, even if the day is over. */
  boolean surelyStillHas(int minRows) {
    return sureLoads(log.size() - 1).count() >= Math.max(1, minRows);
  }

  private Optional<Step> unbrokenFrom(int last, IntPredicate enough) {
    int first = last + 1;
    while (first > 0 && enough.test(first - 1)) {
      first--;
    }
    return first > last ? Optional.empty() : Optional.of(log.get(first));
  }

  /** For each of the day's rows that the table has at a version, the commit that wrote it. */
  private Stream<Step> sureLoads(int version) {
    return files(version)
        .flatMap(file -> file.rows().stream())
        .map(row -> log.get(row.version()))
        .filter(load -> load.version >= readableFrom && day.surelyHolds(load));
  }

  /** No more rows can be the day's than are in the files in question, or than were written. */
  private int possibleRows(int version) {
    int inFiles =
        files(version)
            .filter(file -> possibleLoads(file).findAny().isPresent())
            .mapToInt(file -> file.rows().size())
            .sum();
    return Math.min(inFiles + written(cleanedLoads(version)), written(possibleLoads(version)));
  }

  private static int written(Stream<Step> loads) {
    return loads.mapToInt(load -> load.change.written().size()).sum();
  }

  private Stream<Step> possibleLoads(int version) {
    return Stream.concat(files(version).flatMap(this::possibleLoads), cleanedLoads(version))
        .distinct();
  }

  /** Once cleanup has deleted a commit, nothing says which files held its rows. */
  private Stream<Step> cleanedLoads(int version) {
    return cleaned.stream().filter(load -> load.version <= version);
  }

  private Stream<Step> possibleLoads(DataFile file) {
    return file.origins().stream()
        .filter(origin -> partition == null || partition.equals(origin.partition()))
        .map(Origin::version)
        .map(log::get)
        .filter(day::mayHold);
  }

  private Stream<DataFile> files(int version) {
    return version < 0
        ? Stream.empty()
        : log.get(version).files().stream()
            .filter(file -> partition == null || partition.equals(file.partition()));
  }

  /**
   * Whether a commit can be the newest one whose rows for the day were there at an instant, or the
   * newest that is left if later ones have been taken away since.
   */
  boolean mayBeNewestStanding(Step load, Span at) {
    return !load.time.earliest().isAfter(at.latest())
        && IntStream.rangeClosed(load.version, Collections.max(lasts))
            .filter(version -> lasts.contains(version) || mayBeHead(version, at))
            .anyMatch(
                version ->
                    possibleLoads(version).anyMatch(load::equals)
                        && sureLoads(version).allMatch(other -> other.version <= load.version));
  }

  private boolean mayBeHead(int version, Span at) {
    return !log.get(version).time.earliest().isAfter(at.latest())
        && log.get(version + 1).time.latest().isAfter(at.earliest());
  }

  /** The commits that a quiet period surely waits for. */
  Stream<Step> sureChanges() {
    return log.stream()
        .filter(step -> step.version >= readableFrom)
        .filter(step -> step.changesData() && day.surelyHolds(step));
  }

  Stream<Step> possibleChanges() {
    return log.stream().filter(step -> step.changesData() && day.mayHold(step));
  }
}
