package io.freshet.app.api;

import io.freshet.app.api.body.AdviceBodies;
import io.freshet.app.api.body.AssetBodies;
import io.freshet.app.api.body.MuteMarks;
import io.freshet.app.api.diagram.Diagrams;
import io.freshet.app.api.diagram.Graph;
import io.freshet.app.api.diagram.OpenLineageExport;
import io.freshet.app.api.diagram.TextTree;
import io.freshet.app.page.HtmlExport;
import io.freshet.core.Freshet;
import io.freshet.core.model.common.FreshetException;
import io.freshet.core.model.common.Words;
import io.freshet.core.model.config.Config;
import io.freshet.core.model.config.DataSystem;
import io.freshet.core.model.facts.Commit;
import io.freshet.core.model.facts.LogFacts;
import io.freshet.core.model.facts.TableFacts;
import io.freshet.core.model.verdict.Status;
import io.freshet.core.model.verdict.Summary;
import io.freshet.core.model.verdict.Timeliness;
import io.freshet.core.rules.advice.Advice;
import io.freshet.core.rules.advice.Advisor;
import io.freshet.core.rules.lineage.Lineage;
import io.freshet.core.rules.staleness.Assessment;
import io.freshet.core.rules.staleness.RefreshSequence;
import io.freshet.core.rules.staleness.Verdict;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** The routes that read verdicts, lineage and commits. */
final class AssetRoutes {

  private AssetRoutes() {}

  static Response staleness(Request request, Freshet freshet) {
    Predicate<Status> status = request.anyOf("status", Status.class);
    Predicate<Timeliness> timeliness = request.anyOf("timeliness", Timeliness.class);
    Assessment assessment = forAsset(request, freshet);
    Optional<String> id = request.asset(assessment.lineage().index());
    Optional<String> lake = request.param("lake").map(name -> lake(name, assessment.config()));
    Collection<Verdict> named =
        id.<Collection<Verdict>>map(own -> List.of(assessment.verdict(own)))
            .orElse(assessment.verdicts().values());
    Collection<Verdict> scope =
        lake.isEmpty()
            ? named
            : named.stream()
                .filter(
                    verdict -> assessment.table(verdict.id()).map(TableFacts::lake).equals(lake))
                .toList();
    Summary summary =
        id.isEmpty() && lake.isEmpty() ? assessment.summary() : Verdict.summarize(scope);
    Stream<Verdict> shown =
        scope.stream()
            .filter(
                verdict ->
                    status.test(verdict.status())
                        && timeliness.test(verdict.timing().timeliness()));
    return Page.of(request, shown, Verdict::id)
        .respond(
            page ->
                MuteMarks.of(freshet, assessment)
                    .onAssets(AssetBodies.staleness(assessment, summary, page), "assets"));
  }

  private static Assessment forAsset(Request request, Freshet freshet) {
    return request
        .param("id")
        .map(freshet.assessor()::forAsset)
        .orElseGet(freshet.assessor()::current);
  }

  private static String lake(String name, Config config) {
    Optional<DataSystem> system = config.system(name);
    if (system.isEmpty()) {
      String names = Words.list(config.systems().stream().map(DataSystem::name).toList());
      throw new HttpProblem(
          404, "There is no lake " + Words.quote(name) + ". The lakes are " + names + ".");
    }
    return system.get().name();
  }

  static Response lineage(Request request, Freshet freshet) {
    Graph.Format format = request.choice("format", Graph.Format.class).orElse(Graph.Format.JSON);
    Lineage.Direction direction = direction(request);
    int depth = depth(request);
    Assessment assessment = freshet.assessor().current();
    Graph graph =
        request
            .asset(assessment.lineage().index())
            .map(id -> Graph.around(assessment, id, direction, depth))
            .orElseGet(() -> Graph.whole(assessment));
    return switch (format) {
      case JSON ->
          Page.of(request, graph.nodes(), Verdict::id)
              .respond(
                  page ->
                      MuteMarks.of(freshet, assessment)
                          .onAssets(AssetBodies.lineage(graph, page), "nodes"));
      case MERMAID -> Response.of(200, "text/plain", Diagrams.mermaid(graph));
      case DOT -> Response.of(200, "text/vnd.graphviz", Diagrams.dot(graph));
      case OPENLINEAGE ->
          Response.of(200, "application/vnd.openlineage+json", OpenLineageExport.of(graph));
      case TEXT -> Response.of(200, "text/plain", TextTree.of(graph));
      case HTML ->
          Response.of(200, "text/html", HtmlExport.of(graph))
              .with("Content-Disposition", "attachment; filename=\"lineage.html\"");
    };
  }

  static Lineage.Direction direction(Request request) {
    return request.choice("direction", Lineage.Direction.class).orElse(Lineage.Direction.BOTH);
  }

  static int depth(Request request) {
    return (int) Math.min(request.number("depth", 0).orElse(Long.MAX_VALUE), Integer.MAX_VALUE);
  }

  static Response refreshPlan(Request request, Freshet freshet) {
    Assessment assessment = freshet.assessor().current();
    Set<String> needed =
        request
            .asset(assessment.lineage().index())
            .map(
                id ->
                    assessment.lineage().around(id, Lineage.Direction.UPSTREAM, Integer.MAX_VALUE))
            .orElse(assessment.verdicts().keySet());
    List<RefreshSequence.Step> steps =
        RefreshSequence.of(assessment).stream()
            .filter(step -> needed.contains(step.view().id()))
            .toList();
    return Page.of(
            request,
            steps,
            step -> String.format(Locale.ROOT, "%06d %s", step.wave(), step.view().id()))
        .respond(page -> AssetBodies.refreshPlan(assessment, page));
  }

  static Response advice(Request request, Freshet freshet) {
    Assessment assessment = freshet.assessor().current();
    Optional<String> id = request.asset(assessment.lineage().index());
    List<Advice> shown =
        Advisor.on(assessment).stream()
            .filter(
                advice ->
                    id.map(own -> advice.asset().equals(own) || advice.views().contains(own))
                        .orElse(true))
            .toList();
    return Page.of(request, shown, Advice::key)
        .respond(page -> AdviceBodies.advice(page, assessment.asOf()));
  }

  static Response commits(Request request, Freshet freshet) {
    Assessment assessment = forAsset(request, freshet);
    String id =
        request
            .asset(assessment.lineage().index())
            .orElseThrow(
                () ->
                    new FreshetException("id is missing. Ask like /commits?id=sales.dbo.orders."));
    long before = request.number("before", 0).orElse(Long.MAX_VALUE);
    Optional<LogFacts> log = assessment.log(id);
    List<Commit> commits =
        log.map(known -> freshet.commits().before(id, known, before, Page.limit(request) + 1))
            .orElse(List.of());
    Verdict verdict = assessment.verdict(id);
    List<String> warnings =
        log.isEmpty() || verdict.trust().problem() != null
            ? List.of(verdict.reason())
            : verdict.warnings();
    return Page.cut(request, commits, "before", commit -> Long.toString(commit.version()))
        .respond(
            page ->
                AssetBodies.commits(
                    id,
                    log.filter(known -> !known.identity().tableId().isEmpty())
                        .map(known -> known.identity().tableId())
                        .orElse(null),
                    page,
                    warnings));
  }
}
