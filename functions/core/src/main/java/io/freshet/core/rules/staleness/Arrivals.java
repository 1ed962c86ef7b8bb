package io.freshet.core.rules.staleness;

import static java.util.Objects.requireNonNull;

import io.freshet.core.model.facts.Commit;
import io.freshet.core.model.facts.Facts;
import io.freshet.core.model.facts.Landed;
import io.freshet.core.model.facts.TableFacts;
import io.freshet.core.rules.landing.LandingRule;
import io.freshet.core.rules.lineage.Lineage;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * Says whether tables have landed since an instant, by {@link LandingRule}, from the facts at hand.
 */
public final class Arrivals {
  private final Facts facts;
  private final Lineage lineage;

  public Arrivals(Facts facts, Lineage lineage) {
    this.facts = facts;
    this.lineage = lineage;
  }

  /** Whether a table has landed since an instant, and has not been rolled back. */
  public boolean hasLandedSince(String id, Instant start) {
    return !standing(id, start, start).isEmpty();
  }

  /**
   * The landings that count toward a deadline. One that has been cleared away still does if it had
   * served: it lasted until the deadline, or it was used first. One that was rolled back never
   * does.
   */
  List<Landed> standing(String id, Instant start, Instant due) {
    return stretches(id, start).stream()
        .filter(
            stretch -> {
              Instant until = stretch.until();
              return until == null
                  || (!stretch.restored()
                      && (until.isAfter(due) || wasUsed(id, start, stretch.from(), until)));
            })
        .toList();
  }

  /** Whether a view read the load or, if the table has none, a gate signalled it. */
  private boolean wasUsed(String id, Instant start, Instant from, Instant until) {
    boolean signalled =
        requireNonNull(facts.tables().get(id))
            .landedSince(start)
            .filter(known -> known.signalled().contains(from))
            .isPresent();
    return signalled
        || lineage.refreshedFrom(id).stream()
            .flatMap(view -> RefreshEvidence.of(view, facts).stream())
            .anyMatch(done -> done.mayHaveStartedBetween(from, until));
  }

  /**
   * What a pass has worked out from the table's history comes first, if the commits at hand cannot
   * tell.
   */
  private List<Landed> stretches(String id, Instant start) {
    TableFacts table = facts.tables().get(id);
    if (table == null || table.log() == null) {
      return List.of();
    }
    LandingRule rule = LandingRule.anyLoadSince(start);
    List<Commit> commits = table.log().since(start);
    List<Instant> reports = facts.emptyLoads().getOrDefault(id, List.of());
    List<Landed> recorded =
        table.landedSince(start).map(TableFacts.LandedSince::stretches).orElse(List.of());
    if (recorded.isEmpty()
        || (table.log().reachesBackTo(start) && rule.needingFiles(commits).isEmpty())) {
      return rule.apply(commits, Map.of(), reports, Instant.MAX).stretches();
    }
    Instant ended = recorded.get(recorded.size() - 1).until();
    if (ended == null) {
      return recorded;
    }
    Instant after = ended.plusMillis(1);
    return Stream.concat(
            recorded.stream(),
            LandingRule.anyLoadSince(after)
                .apply(table.log().since(after), Map.of(), reports, Instant.MAX)
                .stretches()
                .stream())
        .toList();
  }
}
