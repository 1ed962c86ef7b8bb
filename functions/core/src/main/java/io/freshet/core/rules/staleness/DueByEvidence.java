package io.freshet.core.rules.staleness;

import io.freshet.core.model.asset.Follows;
import io.freshet.core.model.calendar.Window;
import io.freshet.core.model.config.FileConfig;
import io.freshet.core.model.facts.Commit;
import io.freshet.core.model.facts.Facts;
import io.freshet.core.model.facts.Landed;
import io.freshet.core.model.facts.TableFacts;
import io.freshet.core.rules.lineage.Lineage;
import io.freshet.core.rules.lineage.Node;
import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * Says whether assets have a business day's data, for {@code dueBy}. It visits an asset once for
 * each deadline, and only if it is upstream of a view that is asked about.
 */
final class DueByEvidence {
  /** Whether an asset has the day's data. */
  enum Answer {
    YES,
    NO,
    /** The loads that would tell have aged out of a log, or have not been read yet. */
    UNKNOWN
  }

  private record Day(Window window, Instant due) {}

  private final Facts facts;
  private final Lineage lineage;
  private final Arrivals arrivals;
  private final Map<Map.Entry<Day, Instant>, Loads> walks = new HashMap<>();

  DueByEvidence(Facts facts, Lineage lineage, Consumer<String> onViewsAsked) {
    this.facts = facts;
    this.lineage = lineage;
    arrivals = new Arrivals(facts, lineage, onViewsAsked);
  }

  /**
   * A view must have consumed the first load of each base table that landed by the deadline. If
   * none did, it needs those that landed by the day's end and, failing that, any later ones.
   */
  Answer hasDaysData(Verdict verdict, Window window, Instant due) {
    String id = verdict.id();
    if (facts.config().file(id).filter(FileConfig::isDated).isPresent()) {
      // A file that its consumer has moved away did come.
      return facts.filesOf(id).stream()
              .anyMatch(
                  file ->
                      file.isWhole() && file.date() != null && !file.date().isBefore(window.date()))
          ? Answer.YES
          : Answer.NO;
    }
    if (verdict.node().isLoadedItself()) {
      return hasLanded(id, window.start(), due)
          ? Answer.YES
          : mayHaveAgedOut(id, window.start()) ? Answer.UNKNOWN : Answer.NO;
    }
    Day day = new Day(window, due);
    boolean agedOut = false;
    for (Instant cutoff : List.of(due, window.end(), Instant.MAX)) {
      Loads loads = walks.computeIfAbsent(Map.entry(day, cutoff), key -> new Loads(day, cutoff));
      loads.reach(id);
      if (loads.unreviewed.contains(id) && verdict.staleSince() != null) {
        return Answer.UNKNOWN;
      }
      agedOut = loads.agedOut.contains(id);
      if (loads.withRows.contains(id)) {
        return loads.propagation.caughtUpAt(id).isPresent() ? Answer.YES : Answer.NO;
      }
      Instant staleSince = verdict.staleSince();
      if (loads.withNone.contains(id) && (staleSince == null || staleSince.isAfter(cutoff))) {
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
        && RefreshEvidence.of(id, facts, lineage)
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

  /** What had landed in the base tables by some instant, and which assets are downstream of it. */
  private final class Loads {
    /** The assets downstream of a table that got rows. */
    final Set<String> withRows = new HashSet<>();

    /** Those downstream of one whose load had no rows. */
    final Set<String> withNone = new HashSet<>();

    /** Those downstream of one whose load may have aged out of its log. */
    final Set<String> agedOut = new HashSet<>();

    /** Those downstream of one whose first load lies in older commits that no pass has read yet. */
    final Set<String> unreviewed = new HashSet<>();

    final Propagation propagation = Propagation.fromStoredCommits(facts, lineage);
    private final Set<String> seen = new HashSet<>();
    private final Day day;
    private final Instant cutoff;

    Loads(Day day, Instant cutoff) {
      this.day = day;
      this.cutoff = cutoff;
    }

    void reach(String view) {
      List<Node> nodes = lineage.unseenUpstream(view, seen);
      nodes.stream().filter(Node::isLoadedItself).map(Node::id).forEach(this::noteLoad);
      nodes.stream().filter(Node::isView).forEach(propagation::follow);
      Stream.of(withRows, withNone, agedOut, unreviewed).forEach(marked -> spread(marked, nodes));
    }

    private void noteLoad(String id) {
      Instant start = day.window().start();
      TableFacts table = facts.tables().get(id);
      if (table != null
          && table.log() != null
          && !table.log().reachesBackTo(start)
          && table.landedSince(start).isEmpty()) {
        unreviewed.add(id);
      }
      List<Landed> landed =
          arrivals.standing(id, start, day.due()).stream()
              .filter(each -> !each.from().isAfter(cutoff))
              .toList();
      Optional<Landed> first = landed.stream().filter(each -> !each.empty()).findFirst();
      if (first.isPresent()) {
        withRows.add(id);
        propagation.addLoad(id, first.get().from());
      } else if (!landed.isEmpty() || hasRunSince(id, start)) {
        withNone.add(id);
      } else if (mayHaveAgedOut(id, start)) {
        agedOut.add(id);
      }
    }

    /** One round is enough for nodes that are in order, but the members of a cycle are not. */
    private void spread(Set<String> marked, List<Node> nodes) {
      int before;
      do {
        before = marked.size();
        for (Node node : nodes) {
          if (node.sources().stream().anyMatch(marked::contains)) {
            marked.add(node.id());
          }
        }
      } while (marked.size() > before);
    }
  }
}
