package io.freshet.app.api.body;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.freshet.app.api.diagram.Graph;
import io.freshet.core.model.asset.AssetIds;
import io.freshet.core.model.common.Fields;
import io.freshet.core.model.common.Words;
import io.freshet.core.rules.overview.Overview;
import io.freshet.core.rules.staleness.Assessment;
import io.freshet.core.rules.staleness.RootCause;
import io.freshet.core.rules.staleness.Verdict;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** What the page draws, for {@code GET /overview} and for the exported file. */
public final class OverviewBodies {
  public static final int CAUSES_LISTED = 200;

  private OverviewBodies() {}

  /** The totals and root causes are those of the whole overview, whatever is {@code shown}. */
  public static Fields overview(Overview overview, List<Verdict> shown) {
    Assessment assessment = overview.assessment();
    List<RootCause> causes = overview.rootCauses();
    return new Fields()
        .time("asOf", assessment.asOf())
        .object("summary", AssetBodies.summary(new Fields(), overview.summarize(overview.assets())))
        .objects(
            "unreadable",
            overview.unreadable(),
            system -> new Fields().text("name", system.name()).text("kind", system.noun()))
        .texts("warnings", assessment.warnings())
        .number("blindSpots", assessment.blindSpots().size())
        .objects("rootCauses", causes.stream().limit(CAUSES_LISTED).toList(), OverviewBodies::cause)
        .number("rootCauseCount", causes.size())
        .texts(
            "lakes",
            distinct(overview, verdict -> AssetIds.of(AssetIds.lake(verdict.id()), List.of())))
        .texts("kinds", distinct(overview, verdict -> Words.wire(verdict.node().kind())))
        .texts("owners", distinct(overview, verdict -> verdict.timing().owner()))
        .objects("nodes", shown, verdict -> node(overview, verdict))
        .objects("edges", Graph.whole(assessment).linksInto(shown), AssetBodies::edge);
  }

  /** Tells the assets that were asked for from those that were added because they are related. */
  public static Fields markTop(Fields body, List<Verdict> top) {
    Set<String> ids = top.stream().map(Verdict::id).collect(Collectors.toSet());
    body.node()
        .path("nodes")
        .forEach(node -> ((ObjectNode) node).put("top", ids.contains(node.path("id").asText())));
    return body;
  }

  /** Adds the totals of each schema that has any of the assets. */
  public static Fields withSchemas(Fields body, Overview overview, List<Verdict> assets) {
    Map<String, List<Verdict>> bySchema =
        assets.stream()
            .collect(
                Collectors.groupingBy(
                    verdict -> AssetIds.schema(verdict.id()), TreeMap::new, Collectors.toList()));
    return body.objects(
        "schemas",
        bySchema.entrySet(),
        schema ->
            AssetBodies.summary(
                new Fields().text("schema", schema.getKey()),
                overview.summarize(schema.getValue())));
  }

  private static Set<String> distinct(
      Overview overview, Function<Verdict, @Nullable String> field) {
    Set<String> values = new TreeSet<>();
    overview
        .assets()
        .forEach(verdict -> Optional.ofNullable(field.apply(verdict)).ifPresent(values::add));
    return values;
  }

  private static Fields cause(RootCause cause) {
    return new Fields()
        .text("id", cause.id())
        .text("reason", cause.reason())
        .time("since", cause.since())
        .number("viewCount", cause.viewCount());
  }

  private static Fields node(Overview overview, Verdict verdict) {
    Fields node =
        AssetBodies.asset(verdict, overview.assessment())
            .flag("problem", overview.isProblem(verdict))
            .number("urgency", overview.urgency(verdict));
    List<String> gates = overview.lateFor(verdict);
    return gates.isEmpty() ? node : node.texts("lateFor", gates);
  }
}
