package io.freshet.core.rules.staleness;

import static java.util.Objects.requireNonNull;

import io.freshet.core.model.facts.Commit;
import io.freshet.core.model.facts.Facts;
import io.freshet.core.model.facts.Landed;
import io.freshet.core.model.facts.TableFacts;
import io.freshet.core.rules.landing.Landing;
import io.freshet.core.rules.landing.LandingRule;
import io.freshet.core.rules.lineage.Lineage;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * Says whether tables have landed since an instant, by {@link LandingRule} and stored facts.
 *
 * @param onViewsAsked is told of each table whose answer depended on the views that read it
 */
public record Arrivals(Facts facts, Lineage lineage, Consumer<String> onViewsAsked) {
  public Arrivals(Facts facts, Lineage lineage) {
    this(facts, lineage, id -> {});
  }

  /** Whether a table has landed since an instant, and has not been rolled back. */
  public boolean hasLandedSince(String id, Instant start) {
    return !standing(id, start, start).isEmpty();
  }

  /**
   * The landings that count toward a deadline. One whose rows were removed again counts if it
   * lasted past the deadline or was used first. One that was rolled back never counts.
   */
  List<Landed> standing(String id, Instant start, Instant due) {
    return stretches(id, start).stream().filter(load -> counts(id, start, due, load)).toList();
  }

  private boolean counts(String id, Instant start, Instant due, Landed load) {
    Instant until = load.until();
    return until == null
        || (!load.restored() && (until.isAfter(due) || wasUsed(id, start, load.from(), until)));
  }

  /** Whether a view read the load or, for a table with no views, a gate signalled it. */
  private boolean wasUsed(String id, Instant start, Instant from, Instant until) {
    onViewsAsked.accept(id);
    boolean signalled =
        requireNonNull(facts.tables().get(id))
            .landedSince(start)
            .filter(known -> known.signalled().contains(from))
            .isPresent();
    return signalled
        || lineage.refreshedFrom(id).stream()
            .flatMap(view -> RefreshEvidence.of(view, facts, lineage).stream())
            .anyMatch(done -> done.mayHaveStartedBetween(from, until));
  }

  /** Uses what a pass recorded from the table's whole history, where stored commits cannot tell. */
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
    Landing later =
        LandingRule.anyLoadSince(after)
            .apply(table.log().since(after), Map.of(), reports, Instant.MAX);
    return Stream.concat(recorded.stream(), later.stretches().stream()).toList();
  }
}
