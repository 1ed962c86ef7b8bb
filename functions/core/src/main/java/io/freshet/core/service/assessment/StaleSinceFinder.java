package io.freshet.core.service.assessment;

import io.freshet.core.model.common.StorageException;
import io.freshet.core.model.facts.LogFacts;
import io.freshet.core.model.facts.TableFacts;
import io.freshet.core.model.verdict.Timeliness;
import io.freshet.core.rules.staleness.Assessment;
import io.freshet.core.rules.staleness.Edge;
import io.freshet.core.rules.staleness.Verdict;
import io.freshet.core.store.ChangeSearch;
import io.freshet.core.store.CommitHistory;
import io.freshet.core.store.FactStore;
import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;

/**
 * Finds when each stale view fell behind, if that is before its source's recent commits. The answer
 * is stored with the source, so that verdicts need only the facts.
 */
public record StaleSinceFinder(FactStore facts, CommitHistory history) {

  void update(Assessment assessment, Searches searches) {
    Map<String, Set<Instant>> wanted = new HashMap<>();
    Set<String> underLateViews = new HashSet<>();
    for (Verdict view : assessment.verdicts().values()) {
      for (Edge edge : view.edges()) {
        if (edge.unconsumed() != null) {
          wanted.computeIfAbsent(edge.holder(), id -> new TreeSet<>()).add(edge.consumedUntil());
          if (view.timing().timeliness() == Timeliness.LATE) {
            underLateViews.add(edge.holder());
          }
        }
      }
    }
    List<TableFacts> tables =
        assessment.facts().tables().entrySet().stream()
            .filter(
                row -> wanted.containsKey(row.getKey()) || !row.getValue().landmarks().isEmpty())
            .map(Map.Entry::getValue)
            .toList();
    searches.each(
        tables,
        (table, backfill) -> {
          boolean isUnderLateView = underLateViews.contains(table.id());
          List<TableFacts.Landmark> marks =
              wanted.getOrDefault(table.id(), Set.of()).stream()
                  .flatMap(after -> find(table, after, isUnderLateView, backfill).stream())
                  .toList();
          if (!marks.equals(table.landmarks())) {
            facts.annotate(table, known -> known.withLandmarks(marks));
          }
        });
  }

  /**
   * A late view's date is stored even while the recent commits hold it, or a burst of commits would
   * take it away until the next pass.
   */
  private Optional<TableFacts.Landmark> find(
      TableFacts table, Instant after, boolean isUnderLateView, CommitHistory.Backfill backfill) {
    Optional<TableFacts.Landmark> known =
        table.landmarks().stream().filter(mark -> mark.after().equals(after)).findFirst();
    LogFacts log = table.log();
    if (log == null
        || table.failure() != null
        || known.filter(mark -> mark.isFinalIn(log)).isPresent()
        || (!isUnderLateView && log.reachesBackTo(after.plusNanos(1)))) {
      return known;
    }
    try {
      return new ChangeSearch(history, table, log, backfill).firstAfter(after).or(() -> known);
    } catch (StorageException e) {
      // The view is stale either way, and the next pass dates it.
      return known;
    }
  }
}
