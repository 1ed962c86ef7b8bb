package io.freshet.core.rules.staleness;

import io.freshet.core.model.common.Times;
import io.freshet.core.model.facts.Commit;
import io.freshet.core.model.facts.Facts;
import io.freshet.core.model.facts.LogFacts;
import io.freshet.core.model.facts.QueryRun;
import io.freshet.core.model.facts.RefreshSpan;
import io.freshet.core.model.facts.Restores;
import io.freshet.core.model.facts.TableFacts;
import io.freshet.core.rules.lineage.Lineage;
import io.freshet.core.rules.lineage.Node;
import io.freshet.core.rules.lineage.RunOutcome;
import io.freshet.core.rules.lineage.TableNames;
import io.freshet.core.rules.lineage.TableWrite;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What Spark's runs add to a view's log: when each refresh began, and which sources it read, at
 * which versions.
 */
final class QueryEvidence {
  static final QueryEvidence NONE = new QueryEvidence();

  /** A refresh, with the version at which it read each table where that is known. */
  private record Reading(
      RefreshEvidence.Refresh refresh, Map<String, OptionalLong> tables, TableWrite write) {}

  private final List<Reading> readings = new ArrayList<>();
  private final Map<Long, Instant> startsByVersion = new HashMap<>();
  private final Set<Long> unrelatedVersions = new HashSet<>();
  private final Set<String> everRead = new HashSet<>();

  /** The newest run that aimed at the view and is no refresh of it. */
  private @Nullable TableWrite uncounted;

  private QueryEvidence() {}

  static QueryEvidence of(
      Node view, LogFacts log, Facts facts, Lineage lineage, Restores restores) {
    List<TableWrite> writes =
        view.sources().isEmpty()
            ? List.of()
            : TableWrite.to(view.id(), log, new TableNames(facts, lineage.index()));
    if (writes.isEmpty()) {
      return NONE;
    }
    Set<String> own = new HashSet<>(view.sources());
    view.sources().forEach(source -> own.addAll(lineage.holders(source)));
    QueryEvidence evidence = new QueryEvidence();
    for (TableWrite write : writes) {
      Map<String, OptionalLong> tables = new HashMap<>();
      write
          .sources()
          .forEach(
              (id, version) -> {
                tables.put(id, version);
                // A shortcut has its target's versions, and a plain view has none.
                (lineage.ids().contains(id) ? lineage.holders(id) : List.<String>of())
                    .forEach(
                        holder ->
                            tables.putIfAbsent(
                                holder,
                                lineage.node(id).isShortcut() ? version : OptionalLong.empty()));
              });
      tables.keySet().retainAll(own);
      evidence.add(write, tables, restores);
    }
    return evidence;
  }

  private void add(TableWrite write, Map<String, OptionalLong> tables, Restores restores) {
    RunOutcome inLog = write.inLog();
    QueryRun run = write.run();
    Instant start = run.startedAt();
    everRead.addAll(write.givesLineage() ? tables.keySet() : Set.of());
    if (tables.isEmpty() && !write.hidesSources()) {
      // A run that has not ended may not have named all its inputs yet.
      if (inLog.wrote()) {
        inLog.commits().forEach(commit -> unrelatedVersions.add(commit.version()));
        uncounted = write;
      }
      return;
    }
    // A stream's run spans many batches, and each has read up to its own time.
    if (start == null
        || !inLog.ofThisTable()
        || inLog.commits().stream().anyMatch(QueryEvidence::isStreamBatch)) {
      return;
    }
    if (inLog.commits().isEmpty()
        && !(write.givesLineage() && inLog.outcome() != QueryRun.Outcome.NOT_KNOWN)) {
      uncounted = inLog.outcome() == QueryRun.Outcome.NOTHING ? write : uncounted;
      return;
    }
    inLog.commits().forEach(commit -> startsByVersion.put(commit.version(), start));
    Instant end =
        inLog.commits().stream()
            .map(Commit::time)
            .max(Comparator.naturalOrder())
            .orElse(run.time());
    boolean stands =
        inLog.commits().isEmpty()
            ? restores.undoings().stream()
                .noneMatch(by -> RefreshEvidence.undid(by, new RefreshSpan(run.id(), start, end)))
            : restores.standing().containsAll(inLog.commits());
    if (stands) {
      boolean versioned =
          !tables.isEmpty() && tables.values().stream().allMatch(OptionalLong::isPresent);
      RefreshEvidence.Basis basis =
          versioned ? RefreshEvidence.Basis.VERSION : RefreshEvidence.Basis.REPORTED;
      readings.add(new Reading(new RefreshEvidence.Refresh(start, end, basis), tables, write));
    }
  }

  private static boolean isStreamBatch(Commit commit) {
    return "STREAMING UPDATE".equalsIgnoreCase(commit.operation());
  }

  List<RefreshEvidence.Refresh> refreshes() {
    return readings.stream().map(Reading::refresh).toList();
  }

  /** When the run began that wrote a commit, if one is known to have. */
  Optional<Instant> startOf(Commit commit) {
    return Optional.ofNullable(startsByVersion.get(commit.version()));
  }

  /** Whether a commit is from a run that read none of the view's sources. */
  boolean isUnrelated(Commit commit) {
    return unrelatedVersions.contains(commit.version());
  }

  /**
   * Whether a commit is so far back that its run may have left the table's row, while later ones
   * have theirs.
   */
  boolean mayHaveLostItsRun(Commit commit, LogFacts log) {
    return !log.isRecent(commit)
        && Stream.concat(startsByVersion.keySet().stream(), unrelatedVersions.stream())
            .anyMatch(version -> version > commit.version());
  }

  /**
   * The last rebuild, if it left out a source that earlier runs read, and no run has read that
   * since.
   */
  Optional<Commit> partialRebuild() {
    Set<String> missing = new HashSet<>(everRead);
    for (int i = readings.size() - 1; i >= 0 && !readings.get(i).write().hidesSources(); i--) {
      Reading reading = readings.get(i);
      missing.removeAll(reading.tables().keySet());
      if (reading.write().rebuilds()) {
        return reading.write().inLog().commits().stream()
            .filter(commit -> commit.clears() && commit.removesFiles() && !missing.isEmpty())
            .findFirst();
      }
    }
    return Optional.empty();
  }

  boolean hasUnrelated() {
    return !unrelatedVersions.isEmpty();
  }

  /** The source's changes up to this instant were read by a run. */
  Instant consumedUntil(String source, Facts facts) {
    LogFacts log =
        Optional.ofNullable(facts.tables().get(source)).flatMap(TableFacts::deltaLog).orElse(null);
    Instant until = Instant.MIN;
    for (Reading reading : readings) {
      OptionalLong version = reading.tables().get(source);
      if (version != null && version.isPresent() && log != null) {
        until = Times.latest(until, readUntil(version.getAsLong(), log, reading.refresh()));
      } else if (version != null || reading.write().hidesSources() || !everRead.contains(source)) {
        // The agent misses some reads, so a source that it has never seen is taken to be read by
        // every run.
        until = Times.latest(until, reading.refresh().startedAt());
      }
    }
    return until;
  }

  /** The last instant at which a source had no change after a version. */
  private static Instant readUntil(long version, LogFacts source, RefreshEvidence.Refresh refresh) {
    Instant start = refresh.startedAt();
    Commit read = source.newest(commit -> commit.version() == version).orElse(null);
    // A table that was made again counts its versions from 0, so the number may be the earlier
    // table's.
    boolean believed =
        read != null && !read.statedTime().isAfter(read.version() == 0 ? start : refresh.endedAt());
    Instant until = read != null && believed ? Times.latest(start, read.time()) : start;
    return source.commits().stream()
        .filter(commit -> commit.version() > version && commit.isChange())
        .filter(commit -> !commit.time().isAfter(until))
        .map(commit -> commit.time().minusNanos(1))
        .min(Comparator.naturalOrder())
        .orElse(until);
  }

  /** The newest run that is no refresh, unless a refresh has ended since. */
  Optional<TableWrite> uncountedAfter(RefreshEvidence.@Nullable Refresh last) {
    return Optional.ofNullable(uncounted)
        .filter(write -> last == null || write.run().time().isAfter(last.endedAt()));
  }

  /**
   * Whether a refresh is a run that left no commit, and counts only because the config trusts it.
   */
  boolean isTrusted(RefreshEvidence.@Nullable Refresh refresh) {
    return readings.stream()
        .anyMatch(
            reading -> reading.refresh().equals(refresh) && reading.write().inLog().mayBeEmpty());
  }
}
