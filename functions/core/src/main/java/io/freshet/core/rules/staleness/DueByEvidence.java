package io.freshet.core.rules.staleness;

import io.freshet.core.model.asset.Follows;
import io.freshet.core.model.calendar.Window;
import io.freshet.core.model.facts.Commit;
import io.freshet.core.model.facts.Facts;
import io.freshet.core.model.facts.Landed;
import io.freshet.core.model.facts.TableFacts;
import io.freshet.core.rules.lineage.Lineage;
import io.freshet.core.rules.lineage.Node;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Says whether assets have a business day's data, for {@code dueBy}. It walks the graph once for
 * each deadline.
 */
final class DueByEvidence {
  /** Whether an asset has the day's data. */
  enum Answer {
    YES,
    NO,
    /** The loads that would tell have aged out of a log. */
    UNKNOWN
  }

  private record Day(Window window, Instant due) {}

  /**
   * What had landed in the base tables by some instant.
   *
   * @param withRows the assets downstream of a table that got rows
   * @param withNone those downstream of one whose load had no rows
   * @param agedOut those downstream of one whose load may have aged out of its log
   */
  private record Loads(
      Propagation propagation, Set<String> withRows, Set<String> withNone, Set<String> agedOut) {}

  private final Facts facts;
  private final Lineage lineage;
  private final Arrivals arrivals;
  private final Map<Map.Entry<Day, Instant>, Loads> walks = new HashMap<>();

  DueByEvidence(Facts facts, Lineage lineage) {
    this.facts = facts;
    this.lineage = lineage;
    arrivals = new Arrivals(facts, lineage);
  }

  /**
   * A view must have consumed the first load of each base table that landed by the deadline. If
   * none did, it needs those that landed by the day's end and, failing that, any later ones.
   */
  Answer hasDaysData(Verdict verdict, Window window, Instant due) {
    String id = verdict.id();
    if (verdict.node().isLoadedItself()) {
      return hasLanded(id, window.start(), due)
          ? Answer.YES
          : mayHaveAgedOut(id, window.start()) ? Answer.UNKNOWN : Answer.NO;
    }
    Day day = new Day(window, due);
    boolean agedOut = false;
    for (Instant cutoff : List.of(due, window.end(), Instant.MAX)) {
      Loads loads = walks.computeIfAbsent(Map.entry(day, cutoff), key -> loadsBy(day, cutoff));
      agedOut = loads.agedOut().contains(id);
      if (loads.withRows().contains(id)) {
        return loads.propagation().caughtUpAt(id).isPresent() ? Answer.YES : Answer.NO;
      }
      Instant staleSince = verdict.staleSince();
      if (loads.withNone().contains(id) && (staleSince == null || staleSince.isAfter(cutoff))) {
        return Answer.YES;
      }
    }
    return agedOut ? Answer.UNKNOWN : Answer.NO;
  }

  /** Whether a load is in the asset's own log or, for a view, a refresh has run. */
  boolean hasLanded(String id, Instant start, Instant due) {
    return !arrivals.standing(id, start, due).isEmpty() || hasRunSince(id, start);
  }

  private boolean hasRunSince(String id, Instant start) {
    return lineage.node(id).follows() == Follows.REFRESH
        && RefreshEvidence.of(id, facts)
            .filter(done -> done.emptiedBy().isEmpty())
            .map(RefreshEvidence::last)
            .filter(last -> !last.endedAt().isBefore(start))
            .isPresent();
  }

  private boolean mayHaveAgedOut(String id, Instant start) {
    return Optional.ofNullable(facts.tables().get(id))
        .map(TableFacts::log)
        .flatMap(log -> log.hiddenUntil(Commit::isLoad))
        .filter(start::isBefore)
        .isPresent();
  }

  private Loads loadsBy(Day day, Instant cutoff) {
    Instant start = day.window().start();
    Map<String, Instant> withRows = new HashMap<>();
    List<String> withNone = new ArrayList<>();
    List<String> agedOut = new ArrayList<>();
    for (Node node : lineage.inOrder()) {
      if (!node.isLoadedItself()) {
        continue;
      }
      List<Landed> landed =
          arrivals.standing(node.id(), start, day.due()).stream()
              .filter(each -> !each.from().isAfter(cutoff))
              .toList();
      Optional<Landed> first = landed.stream().filter(each -> !each.empty()).findFirst();
      if (first.isPresent()) {
        withRows.put(node.id(), first.get().from());
      } else if (!landed.isEmpty() || hasRunSince(node.id(), start)) {
        withNone.add(node.id());
      } else if (mayHaveAgedOut(node.id(), start)) {
        agedOut.add(node.id());
      }
    }
    return new Loads(
        Propagation.fromStoredCommits(withRows, facts, lineage),
        downstream(withRows.keySet()),
        downstream(withNone),
        downstream(agedOut));
  }

  private Set<String> downstream(Collection<String> ids) {
    return lineage.reachedFrom(ids, Lineage.Direction.DOWNSTREAM);
  }
}
