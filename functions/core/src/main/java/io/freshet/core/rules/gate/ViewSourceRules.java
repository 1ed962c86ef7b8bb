package io.freshet.core.rules.gate;

import static java.util.Objects.requireNonNull;

import io.freshet.core.model.asset.Follows;
import io.freshet.core.model.common.Lazy;
import io.freshet.core.model.facts.Commit;
import io.freshet.core.model.facts.Landed;
import io.freshet.core.rules.landing.Landing;
import io.freshet.core.rules.landing.Loss;
import io.freshet.core.rules.lineage.Lineage;
import io.freshet.core.rules.lineage.Node;
import io.freshet.core.rules.staleness.Assessment;
import io.freshet.core.rules.staleness.Propagation;
import io.freshet.core.rules.staleness.RefreshEvidence;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Holds back the sources that are views. A view has not landed while it is behind the window's
 * first load of a table under it, or while that load is undone.
 */
final class ViewSourceRules {
  private final Assessment assessment;
  private final Function<String, Optional<RefreshEvidence>> refreshes;
  private final Instant until;
  private final Map<String, Instant> firstLoads = new TreeMap<>();
  private final Map<String, Landing> undone = new TreeMap<>();
  private final Lazy<Propagation> propagation;

  ViewSourceRules(
      List<String> sources,
      Assessment assessment,
      Function<String, Optional<RefreshEvidence>> refreshes,
      Function<String, Landing> landings,
      Instant until) {
    this.assessment = assessment;
    this.refreshes = refreshes;
    this.until = until;
    Lineage lineage = assessment.lineage();
    List<String> views = sources.stream().filter(id -> waitsForTables(lineage.node(id))).toList();
    Set<String> upstream = lineage.reachedFrom(views, Lineage.Direction.UPSTREAM);
    upstream.stream()
        .filter(id -> lineage.node(id).isLoadedItself() && assessment.log(id).isPresent())
        .forEach(table -> noteFirstLoad(table, landings.apply(table), upstream));
    propagation = new Lazy<>(() -> Propagation.of(firstLoads, upstream, assessment, refreshes));
  }

  static boolean waitsForTables(Node node) {
    return node.follows() == Follows.REFRESH && !node.sources().isEmpty();
  }

  /** A load counts if it is still there, or was read before its table was cleared. */
  private void noteFirstLoad(String table, Landing landing, Set<String> upstream) {
    List<Landed> stretches = landing.stretches();
    Optional<Landed> first =
        stretches.stream()
            .filter(each -> !each.empty() && (each.lasts() || wasReadInTime(table, each, upstream)))
            .findFirst();
    first.ifPresent(stretch -> firstLoads.put(table, stretch.from()));
    if (first.isEmpty()
        && landing.takenBy() != null
        && landing.landedAt() == null
        && !stretches.isEmpty()) {
      undone.put(table, landing);
    }
  }

  private boolean wasReadInTime(String table, Landed stretch, Set<String> upstream) {
    return !stretch.restored()
        && assessment.lineage().refreshedFrom(table).stream()
            .filter(upstream::contains)
            .flatMap(view -> refreshes.apply(view).stream())
            .allMatch(
                refreshed ->
                    refreshed.mayHaveStartedBetween(
                        stretch.from(), requireNonNull(stretch.until())));
  }

  List<Instant> loadTimes() {
    return Stream.concat(
            firstLoads.values().stream(),
            undone.values().stream().flatMap(landing -> landing.losses().stream()).map(Loss::time))
        .toList();
  }

  SourceDay afterItsTables(SourceDay source) {
    if (source.problem() != null
        || !source.isDue()
        || !waitsForTables(assessment.lineage().node(source.id()))) {
      return source;
    }
    Set<String> tables =
        assessment.lineage().reachedFrom(List.of(source.id()), Lineage.Direction.UPSTREAM);
    for (Map.Entry<String, Landing> table : undone.entrySet()) {
      if (tables.contains(table.getKey())) {
        Landing landing = table.getValue();
        Commit takenBy = requireNonNull(landing.takenBy());
        String why = SourceWording.readsUndoneLoad(table.getKey(), takenBy, assessment.asOf());
        return suspended(source, landing.stretches().get(0).from(), null, why);
      }
    }
    Map.Entry<String, Instant> last =
        firstLoads.entrySet().stream()
            .filter(load -> tables.contains(load.getKey()))
            .max(Map.Entry.comparingByValue())
            .orElse(null);
    if (last == null) {
      return source;
    }
    Instant caughtUp =
        propagation.get().caughtUpAt(source.id()).filter(time -> !time.isAfter(until)).orElse(null);
    String why = SourceWording.behind(last.getKey(), last.getValue(), assessment.asOf());
    return suspended(source, last.getValue(), caughtUp, why);
  }

  private static SourceDay suspended(
      SourceDay source, Instant from, @Nullable Instant until, String why) {
    return new SourceDay(
        source.id(),
        source.kind(),
        null,
        source.landing().suspended(from, until),
        until == null ? why : source.whyAwaited(),
        until == null || source.wentWrong(),
        source.complete());
  }
}
