package io.freshet.core.rules.lineage;

import io.freshet.core.model.asset.AssetKind;
import io.freshet.core.model.asset.Follows;
import io.freshet.core.model.common.Times;
import io.freshet.core.model.facts.Commit;
import io.freshet.core.model.facts.LogFacts;
import io.freshet.core.model.facts.TableFacts;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * Works out a table's sources from the runs that wrote it. Each run adds what it read, and a link
 * that has fallen out of use lapses.
 */
final class RunClaims {
  /** A weekly job has run again by then. A lapse is also warned of for this long. */
  private static final Duration ONE_OFF_KEPT = Duration.ofDays(8);

  /** A monthly job has run again by then. */
  private static final Duration REGULAR_KEPT = Duration.ofDays(35);

  /** A backfill can take several statements, and reads this close together are one occasion. */
  private static final Duration ONE_OCCASION = Duration.ofHours(12);

  private record Lapse(Instant at, String why) {}

  private final List<TableWrite> writes;
  private final LogFacts log;
  private final Map<String, Use> uses = new HashMap<>();
  private final TableNames names;

  private RunClaims(List<TableWrite> writes, LogFacts log, TableNames names) {
    this.writes = writes;
    this.log = log;
    this.names = names;
  }

  /** A table that the runs build from no other is claimed as a plain table. */
  static Claim about(String id, TableNames names) {
    LogFacts log =
        Optional.ofNullable(names.facts().tables().get(id)).map(TableFacts::log).orElse(null);
    List<TableWrite> writes =
        log == null
            ? List.of()
            : TableWrite.to(id, log, names).stream().filter(TableWrite::givesLineage).toList();
    return log == null || writes.isEmpty()
        ? Claim.table(List.of())
        : new RunClaims(writes, log, names).claim();
  }

  private Claim claim() {
    TableWrite newest = writes.get(writes.size() - 1);
    Instant lastWritten =
        Times.latest(
            newest.run().time(), log.newest(Commit::isLoad).map(Commit::statedTime).orElse(null));
    List<Claim.Id> sources = new ArrayList<>();
    List<String> warnings = new ArrayList<>();
    List<Node.Lapse> lapses = new ArrayList<>();
    for (String source :
        writes.stream()
            .flatMap(write -> write.sources().keySet().stream())
            .distinct()
            .sorted()
            .toList()) {
      Optional<Lapse> lapse = lapseOf(source);
      if (lapse.isEmpty()) {
        sources.add(new Claim.Id(source));
      } else if (lastWritten.isBefore(lapse.get().at().plus(ONE_OFF_KEPT))) {
        warnings.add(LineageWording.lapsed(source, lapse.get().why()));
        lapses.add(new Node.Lapse(source, doubtedUntil(useOf(source))));
      }
    }
    if (newest.hidesSources()) {
      warnings.add(LineageWording.hiddenSources(newest.unresolved()));
    }
    boolean fedFromOutside =
        2 * writes.stream().filter(TableWrite::readsElsewhere).count() >= writes.size();
    return sources.isEmpty()
        ? Claim.table(warnings)
        : new Claim(
            Node.Origin.OPEN_LINEAGE,
            AssetKind.MATERIALIZED_VIEW,
            Follows.REFRESH,
            List.copyOf(sources),
            null,
            warnings,
            fedFromOutside,
            lapses);
  }

  /**
   * On the first occasion that is known, a usual source looks like a backfill's. Only a later one
   * can tell a scratch table that was dropped from one that is being reloaded.
   */
  private Instant doubtedUntil(Use use) {
    if (!use.isDiscarded() || hasHistory(use)) {
      return Instant.MIN;
    }
    Instant occasionEnd = timeOf(use.last()).plus(ONE_OCCASION);
    return writes.stream()
        .map(write -> write.run().time())
        .filter(occasionEnd::isBefore)
        .findFirst()
        .orElse(Instant.MAX);
  }

  /** Whether the table has known runs from an occasion before the source was first read. */
  private boolean hasHistory(Use use) {
    return timeOf(0).plus(ONE_OCCASION).isBefore(timeOf(use.first()));
  }

  /**
   * How the runs have used one source.
   *
   * @param first the place among the writes of the first that read it
   * @param backfill whether it was read on one occasion, and not by the run that first filled the
   *     table
   */
  private record Use(int first, int last, boolean oneOff, boolean backfill, boolean dropped) {
    boolean isDiscarded() {
      return backfill && dropped;
    }
  }

  private Use useOf(String source) {
    return uses.computeIfAbsent(
        source,
        any -> {
          int[] reading =
              IntStream.range(0, writes.size())
                  .filter(i -> writes.get(i).sources().containsKey(source))
                  .toArray();
          int first = reading[0];
          int last = reading[reading.length - 1];
          boolean oneOff = timeOf(first).plus(ONE_OCCASION).isAfter(timeOf(last));
          return new Use(
              first, last, oneOff, oneOff && !firstFilled(first), names.table(source).isEmpty());
        });
  }

  private Instant timeOf(int write) {
    return writes.get(write).run().time();
  }

  /**
   * Whether a write is the first known to have read anything, and the table had no other rows after
   * it.
   */
  private boolean firstFilled(int place) {
    TableWrite write = writes.get(place);
    Instant start = RunOutcome.from(write.run());
    return writes.subList(0, place).stream()
            .allMatch(earlier -> earlier.sources().isEmpty() && !earlier.readsElsewhere())
        && (write.rebuilds()
            || (log.reachesBackTo(Instant.MIN)
                && log.newest(commit -> commit.isLoad() && commit.statedTime().isBefore(start))
                    .isEmpty()));
  }

  private Optional<Lapse> lapseOf(String source) {
    Use use = useOf(source);
    if (use.isDiscarded()) {
      return Optional.of(new Lapse(timeOf(use.last()), LineageWording.READ_ONCE_AND_DROPPED));
    }
    Duration kept = use.oneOff() ? ONE_OFF_KEPT : REGULAR_KEPT;
    Instant keptUntil = timeOf(use.last()).plus(kept);
    TableWrite lastReader = writes.get(use.last());
    boolean hasHistory = hasHistory(use);
    // A gate must not wait for a table that one run by hand has read, beside a job that has never
    // needed it.
    if (use.backfill()
        && hasHistory
        && lastReader.sources().keySet().stream()
            .allMatch(other -> useOf(other).backfill() && useOf(other).first() >= use.first())) {
      return Optional.of(new Lapse(timeOf(use.last()), LineageWording.READ_ONCE_ALONE));
    }
    Instant leftOutSince = null;
    for (TableWrite later :
        writes.subList(use.last() + 1, writes.size()).stream()
            .filter(write -> !write.hidesSources())
            .toList()) {
      // A repair from a scratch table says nothing of how the table is usually built.
      boolean readsTables =
          later.sources().keySet().stream().anyMatch(other -> !useOf(other).isDiscarded());
      // Another job that writes the table never read this source, so its runs are no sign that the
      // source was retired.
      boolean leavesItOut =
          readsTables && (later.rebuilds() || (use.dropped() && sharesASource(later, lastReader)));
      leftOutSince = leavesItOut && leftOutSince == null ? later.run().time() : leftOutSince;
      // One night can go without a source because that is late or is being reloaded, however often
      // the job is tried.
      boolean secondOccasion =
          leftOutSince != null && later.run().time().isAfter(leftOutSince.plus(ONE_OCCASION));
      String why = null;
      if (leavesItOut && (secondOccasion || (use.backfill() && hasHistory))) {
        why = use.dropped() ? LineageWording.DROPPED_AND_UNUSED : LineageWording.REBUILT_WITHOUT;
      } else if (use.backfill()
          && use.first() > 0
          && isLoadedFromOutside(later)
          && isLoadedFromOutside(writes.get(use.first() - 1))) {
        why = LineageWording.BETWEEN_LOADS;
      } else if (readsTables && later.run().time().isAfter(keptUntil)) {
        why = LineageWording.unusedFor(kept);
      }
      if (why != null) {
        return Optional.of(new Lapse(later.run().time(), why));
      }
    }
    return use.oneOff() ? lapseByLoads(use, keptUntil) : Optional.empty();
  }

  /**
   * A table's usual writer may send no events, so for a source that was read once, any later load
   * says that it does without.
   */
  private Optional<Lapse> lapseByLoads(Use use, Instant keptUntil) {
    boolean readsNoOtherTable =
        writes.subList(use.last() + 1, writes.size()).stream()
            .allMatch(write -> write.sources().isEmpty() && !write.hidesSources());
    Instant lastLoad =
        log.newest(Commit::isLoad)
            .map(Commit::statedTime)
            .filter(time -> readsNoOtherTable)
            .orElse(Instant.MIN);
    if (use.dropped() && lastLoad.isAfter(timeOf(use.last()).plus(ONE_OCCASION))) {
      return Optional.of(new Lapse(timeOf(use.last()), LineageWording.DROPPED_AND_UNUSED));
    }
    return use.backfill() && lastLoad.isAfter(keptUntil)
        ? Optional.of(new Lapse(keptUntil, LineageWording.unusedFor(ONE_OFF_KEPT)))
        : Optional.empty();
  }

  private static boolean sharesASource(TableWrite a, TableWrite b) {
    return !Collections.disjoint(a.sources().keySet(), b.sources().keySet());
  }

  private static boolean isLoadedFromOutside(TableWrite write) {
    return write.sources().isEmpty() && write.readsElsewhere();
  }
}
