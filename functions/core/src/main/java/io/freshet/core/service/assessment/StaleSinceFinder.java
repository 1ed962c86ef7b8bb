package io.freshet.core.service.assessment;

import io.freshet.core.model.common.StorageException;
import io.freshet.core.model.facts.CommitSlice;
import io.freshet.core.model.facts.LogFacts;
import io.freshet.core.model.facts.TableFacts;
import io.freshet.core.port.Workers;
import io.freshet.core.rules.staleness.Assessment;
import io.freshet.core.rules.staleness.Edge;
import io.freshet.core.rules.staleness.Verdict;
import io.freshet.core.store.CommitHistory;
import io.freshet.core.store.FactStore;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;

/**
 * Finds when each stale view fell behind, if that is before its source's recent commits. The answer
 * is stored with the source, so that verdicts need only the facts.
 */
public record StaleSinceFinder(
    FactStore facts, CommitHistory history, CommitHistory.Backfill backfill, Workers workers) {
  private static final int VERSIONS_SEARCHED = 2_000;

  /** Returns whether any facts changed. */
  public boolean update(Assessment assessment) {
    Map<String, Set<Instant>> wanted = new HashMap<>();
    for (Verdict view : assessment.verdicts().values()) {
      for (Edge edge : view.edges()) {
        if (edge.unconsumed() != null) {
          wanted.computeIfAbsent(edge.holder(), id -> new TreeSet<>()).add(edge.consumedUntil());
        }
      }
    }
    List<TableFacts> tables =
        assessment.facts().tables().entrySet().stream()
            .filter(
                row -> wanted.containsKey(row.getKey()) || !row.getValue().landmarks().isEmpty())
            .map(Map.Entry::getValue)
            .toList();
    return workers
        .map(tables, table -> update(table, wanted.getOrDefault(table.id(), Set.of())))
        .contains(true);
  }

  private boolean update(TableFacts table, Set<Instant> instants) {
    List<TableFacts.Landmark> marks =
        instants.stream().flatMap(after -> find(table, after).stream()).toList();
    if (marks.equals(table.landmarks())) {
      return false;
    }
    // If the row has changed meanwhile, the next pass tries again.
    return facts
        .tables()
        .stored(table.id())
        .filter(row -> row.value().equals(table))
        .flatMap(row -> facts.tables().putIf(table.id(), table.withLandmarks(marks), row))
        .isPresent();
  }

  private Optional<TableFacts.Landmark> find(TableFacts table, Instant after) {
    Optional<TableFacts.Landmark> known =
        table.landmarks().stream().filter(mark -> mark.after().equals(after)).findFirst();
    LogFacts log = table.log();
    if (known.isPresent()
        || log == null
        || table.failure() != null
        || log.head().version() - log.identity().firstVersion() < LogFacts.RECENT
        || log.commits().stream()
            .anyMatch(commit -> log.isRecent(commit) && !commit.time().isAfter(after))) {
      return known;
    }
    try {
      CommitSlice later = history.since(table, after.plusMillis(1), VERSIONS_SEARCHED, backfill);
      return later.commits().stream()
          .filter(commit -> commit.isChange() && commit.time().isAfter(after))
          .findFirst()
          .map(change -> new TableFacts.Landmark(after, change));
    } catch (StorageException e) {
      // The view is stale either way, and the next pass dates it.
      return Optional.empty();
    }
  }
}
