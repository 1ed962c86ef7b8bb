package io.freshet.app.api;

import static java.util.Objects.requireNonNullElse;

import io.freshet.app.api.body.GateBodies;
import io.freshet.app.api.body.MuteMarks;
import io.freshet.app.api.body.OverviewBodies;
import io.freshet.core.Freshet;
import io.freshet.core.model.asset.AssetIds;
import io.freshet.core.model.common.Fields;
import io.freshet.core.model.common.Texts;
import io.freshet.core.model.common.Words;
import io.freshet.core.model.verdict.Status;
import io.freshet.core.model.verdict.Timeliness;
import io.freshet.core.rules.gate.GateStatus;
import io.freshet.core.rules.lineage.Lineage;
import io.freshet.core.rules.overview.Overview;
import io.freshet.core.rules.staleness.Assessment;
import io.freshet.core.rules.staleness.RootCause;
import io.freshet.core.rules.staleness.Verdict;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * {@code GET /overview}: all that the page draws. The page reads a small estate whole and filters
 * it itself. Of a large one it asks for the {@code top} assets that pass its filters, so {@code
 * scene.js} has the same filters as this class.
 */
final class OverviewRoute {
  static final String[] PARAMETERS = {
    "lake",
    "schema",
    "status",
    "kind",
    "owner",
    "problems",
    "search",
    "id",
    "direction",
    "depth",
    "top",
    "whole",
    "about",
    "suggest",
    "limit",
    "after"
  };

  private static final int MOST_WHOLE = 15_000;
  private static final int MOST_ON_TOP = 2_000;
  private static final int MOST_RELATED = 1_000;
  private static final int SUGGESTED = 50;

  /** A status or a timeliness, since a reader thinks of both as the state of an asset. */
  private enum State {
    FRESH,
    STALE,
    UNKNOWN,
    LATE,
    AT_RISK
  }

  private enum Flag {
    TRUE,
    FALSE
  }

  private OverviewRoute() {}

  static Response overview(Request request, Freshet freshet, @Nullable Playground playground) {
    Assessment assessment = freshet.assessor().current();
    List<GateStatus> gates = freshet.gates().current(assessment);
    Overview overview =
        new Overview(
            assessment, assessment.verdicts().values(), gates, freshet.incidents().openProblems());
    boolean isWhole =
        overview.assets().size() <= Math.min(request.number("whole", 0).orElse(-1L), MOST_WHOLE);
    List<Verdict> matching =
        isWhole
            ? overview.assets()
            : overview.assets().stream().filter(filter(request, overview)).toList();
    MuteMarks marks = MuteMarks.of(freshet, assessment);
    Function<List<Verdict>, Fields> body =
        shown -> {
          Fields fields =
              OverviewBodies.overview(overview, shown)
                  .number("matching", matching.size())
                  .objects("gates", gates, GateBodies::gate);
          marks.onGates(marks.onAssets(fields, "nodes"));
          return playground == null ? fields : PlaygroundRoute.withMoves(fields, playground);
        };
    if (isWhole) {
      return Response.json(200, body.apply(matching));
    }
    Optional<Long> top = request.number("top", 0);
    if (top.isEmpty()) {
      return Page.of(request, matching, Verdict::id).respond(body);
    }
    List<Verdict> pressing =
        mostUrgent(overview, matching.stream(), Math.min(top.get(), MOST_ON_TOP));
    Fields selection =
        OverviewBodies.markTop(body.apply(withRelated(request, overview, pressing)), pressing);
    return Response.json(200, OverviewBodies.withSchemas(selection, overview, matching));
  }

  private static Predicate<Verdict> filter(Request request, Overview overview) {
    List<Predicate<Verdict>> tests = new ArrayList<>();
    request
        .param("lake")
        .ifPresent(lake -> tests.add(verdict -> verdict.id().startsWith(lake + ".")));
    request
        .param("schema")
        .ifPresent(
            schema ->
                tests.add(
                    verdict ->
                        verdict.id().startsWith(schema)
                            && AssetIds.schema(verdict.id()).equals(schema)));
    request
        .choice("status", State.class)
        .ifPresent(state -> tests.add(verdict -> isIn(state, verdict, overview)));
    request
        .param("kind")
        .ifPresent(kind -> tests.add(verdict -> Words.wire(verdict.node().kind()).equals(kind)));
    request
        .param("owner")
        .ifPresent(owner -> tests.add(verdict -> owner.equalsIgnoreCase(verdict.timing().owner())));
    if (request.choice("problems", Flag.class).orElse(Flag.FALSE) == Flag.TRUE) {
      tests.add(overview::isProblem);
    }
    request.param("search").map(OverviewRoute::search).ifPresent(tests::add);
    if (request.param("id").isPresent()) {
      Lineage.Direction direction = AssetRoutes.direction(request);
      int depth = AssetRoutes.depth(request);
      Set<String> around =
          asset(request, "id", overview)
              .map(id -> overview.assessment().lineage().around(id, direction, depth))
              .orElse(Set.of());
      tests.add(verdict -> around.contains(verdict.id()));
    }
    return tests.stream().reduce(verdict -> true, Predicate::and);
  }

  private static boolean isIn(State state, Verdict verdict, Overview overview) {
    return switch (state) {
      case FRESH -> verdict.status() == Status.FRESH;
      case STALE -> verdict.status() == Status.STALE;
      case UNKNOWN -> verdict.status() == Status.UNKNOWN;
      case LATE -> overview.isLate(verdict);
      case AT_RISK -> verdict.timing().timeliness() == Timeliness.AT_RISK;
    };
  }

  /** Every word must be somewhere in the id or the owner. */
  private static Predicate<Verdict> search(String query) {
    List<String> words = List.of(Texts.fold(query).split("\\s+", -1));
    return verdict ->
        words.stream()
            .allMatch(
                Texts.fold(verdict.id() + " " + requireNonNullElse(verdict.timing().owner(), ""))
                    ::contains);
  }

  /**
   * An asset that is gone matches nothing and is no error, since an old link must still open the
   * page.
   */
  private static Optional<String> asset(Request request, String parameter, Overview overview) {
    return request.param(parameter).flatMap(overview.assessment().lineage().index()::find);
  }

  private static List<Verdict> mostUrgent(Overview overview, Stream<Verdict> verdicts, long most) {
    Map<Integer, List<Verdict>> byUrgency =
        verdicts.collect(
            Collectors.groupingBy(
                verdict -> -overview.urgency(verdict), TreeMap::new, Collectors.toList()));
    return byUrgency.values().stream().flatMap(List::stream).limit(most).toList();
  }

  /** Adds the assets that the page draws or names beside those that match. */
  private static List<Verdict> withRelated(
      Request request, Overview overview, List<Verdict> shown) {
    Assessment assessment = overview.assessment();
    Set<String> ids = new TreeSet<>();
    shown.forEach(verdict -> ids.add(verdict.id()));
    shown.stream()
        .flatMap(verdict -> verdict.node().sources().stream())
        .distinct()
        .limit(MOST_RELATED)
        .forEach(ids::add);
    overview.rootCauses().stream()
        .limit(OverviewBodies.CAUSES_LISTED)
        .map(RootCause::id)
        .forEach(ids::add);
    asset(request, "id", overview).ifPresent(ids::add);
    asset(request, "about", overview).ifPresent(id -> ids.addAll(forPanel(id, assessment)));
    request
        .param("suggest")
        .ifPresent(
            query ->
                overview.assets().stream()
                    .filter(search(query))
                    .map(Verdict::id)
                    .sorted(Comparator.comparingInt(String::length))
                    .limit(SUGGESTED)
                    .forEach(ids::add));
    return ids.stream().map(assessment::verdict).toList();
  }

  /** An asset, those next to it, and those after it that are not fresh. */
  private static List<String> forPanel(String id, Assessment assessment) {
    Lineage lineage = assessment.lineage();
    return Stream.of(
            Stream.of(id),
            lineage.around(id, Lineage.Direction.BOTH, 1).stream(),
            lineage.around(id, Lineage.Direction.DOWNSTREAM, Integer.MAX_VALUE).stream()
                .filter(view -> assessment.verdict(view).status() != Status.FRESH))
        .flatMap(part -> part.limit(MOST_RELATED))
        .toList();
  }
}
