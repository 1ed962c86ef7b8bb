package io.freshet.app.api.body;

import io.freshet.app.api.diagram.Graph;
import io.freshet.core.model.asset.AssetIds;
import io.freshet.core.model.asset.AssetKind;
import io.freshet.core.model.asset.SystemTables;
import io.freshet.core.model.common.Fields;
import io.freshet.core.model.common.Words;
import io.freshet.core.model.config.PlatformConfig;
import io.freshet.core.model.facts.Commit;
import io.freshet.core.model.facts.Description;
import io.freshet.core.model.facts.LogFacts;
import io.freshet.core.model.facts.PlatformRefreshes;
import io.freshet.core.model.facts.TableFacts;
import io.freshet.core.model.lake.LakeAddress;
import io.freshet.core.model.verdict.Summary;
import io.freshet.core.rules.lineage.Node;
import io.freshet.core.rules.staleness.Assessment;
import io.freshet.core.rules.staleness.RefreshEvidence;
import io.freshet.core.rules.staleness.RefreshSequence;
import io.freshet.core.rules.staleness.Verdict;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import org.jspecify.annotations.Nullable;

public final class AssetBodies {
  private AssetBodies() {}

  /** The summary counts {@code scope}, and {@code assets} lists {@code shown}. */
  public static Fields staleness(
      Assessment assessment, Summary summary, Collection<Verdict> shown) {
    return new Fields()
        .time("asOf", assessment.asOf())
        .object("summary", summary(new Fields(), summary))
        .objects("assets", shown, verdict -> asset(verdict, assessment))
        .texts("warnings", assessment.warnings());
  }

  public static Fields lineage(Graph graph, List<Verdict> shown) {
    return new Fields()
        .time("asOf", graph.assessment().asOf())
        .objects("nodes", shown, verdict -> asset(verdict, graph.assessment()))
        .objects("edges", graph.linksInto(shown), AssetBodies::edge);
  }

  static Fields edge(Graph.Link link) {
    return new Fields().text("from", link.from()).text("to", link.to()).flag("stale", link.stale());
  }

  public static Fields refreshPlan(Assessment assessment, List<RefreshSequence.Step> steps) {
    return new Fields()
        .time("asOf", assessment.asOf())
        .objects(
            "steps",
            steps,
            step ->
                new Fields()
                    .text("id", step.view().id())
                    .text("name", AssetIds.name(step.view().id()))
                    .number("wave", step.wave())
                    .texts("after", step.after())
                    .text("reason", step.view().reason())
                    .texts("blockedBy", step.view().blockedBy()));
  }

  public static Fields commits(
      String id, @Nullable String tableId, List<Commit> commits, List<String> warnings) {
    return new Fields()
        .text("id", id)
        .text("tableId", tableId)
        .objects(
            "commits",
            commits,
            commit ->
                new Fields()
                    .number("version", commit.version())
                    .time("time", commit.time())
                    .word("kind", commit.kind())
                    .text("operation", commit.operation())
                    .flag("load", commit.isLoad())
                    .number("rowsAdded", commit.rowsAdded())
                    .number("rowsLoaded", commit.isLoad() ? commit.rowsLoaded() : null)
                    .number("rowsInserted", commit.counts().inserted())
                    .number("rowsUpdated", commit.counts().updated())
                    .number("rowsDeleted", commit.counts().deleted())
                    .number("bytesAdded", commit.bytesAdded())
                    .number("executionTimeMs", commit.executionMs())
                    .text(
                        "schemaChange",
                        commit.schemaChange() == null
                            ? null
                            : Words.capitalize(commit.schemaChange().spoken()) + "."))
        .texts("warnings", warnings);
  }

  public static Fields summary(Fields into, Summary summary) {
    return into.number("assets", summary.assets())
        .number("fresh", summary.fresh())
        .number("stale", summary.stale())
        .number("unknown", summary.unknown())
        .number("late", summary.late());
  }

  static Fields asset(Verdict verdict, Assessment assessment) {
    Instant since = verdict.staleSince();
    RefreshEvidence.Refresh refresh = verdict.lastRefresh();
    Fields fields =
        new Fields()
            .text("id", verdict.id())
            .text("name", AssetIds.name(verdict.id()))
            .word("kind", verdict.node().kind())
            .text("lake", assessment.table(verdict.id()).map(TableFacts::lake).orElse(null))
            .word("status", verdict.status())
            .word("timeliness", verdict.timing().timeliness())
            .text("reason", verdict.reason())
            .text("timelinessReason", verdict.timing().reason())
            .time("dueAt", verdict.timing().dueAt())
            .text("owner", verdict.timing().owner())
            .texts("sources", verdict.node().sources())
            .word("lineageFrom", verdict.node().origin())
            .texts("rootCauses", verdict.rootCauses())
            .texts("blockedBy", verdict.blockedBy())
            .time("staleSince", since)
            .number(
                "lagSeconds",
                since == null
                    ? null
                    : Math.max(0, Duration.between(since, assessment.asOf()).toSeconds()))
            .time("lastRefreshTime", refresh == null ? null : refresh.endedAt())
            .word("basis", refresh == null ? null : refresh.basis());
    assessment.log(verdict.id()).ifPresent(log -> addLog(fields, log));
    addPlatform(fields, verdict.node(), assessment);
    if (!verdict.content().isEmpty()) {
      fields.objects(
          "checks",
          verdict.content(),
          check ->
              new Fields()
                  .word("check", check.kind())
                  .word("result", check.result())
                  .text("reason", check.reason())
                  .time("since", check.since()));
    }
    return fields
        .time("checkedAt", verdict.trust().checkedAt())
        .texts("warnings", verdict.warnings());
  }

  private static void addPlatform(Fields fields, Node node, Assessment assessment) {
    fields.text("shortcutTo", node.isShortcut() ? node.sources().get(0) : null);
    if (SystemTables.includes(node.id())) {
      fields.flag("system", true);
    }
    List<String> aliases = assessment.lineage().index().aliasesOf(node.id());
    if (!aliases.isEmpty()) {
      fields.texts("alsoKnownAs", aliases);
    }
    PlatformRefreshes refreshes =
        assessment.facts().described(node.id()).map(Description::upkeep).orElse(null);
    if (refreshes == null || node.kind() == AssetKind.FILE) {
      return;
    }
    PlatformConfig platform =
        (PlatformConfig) assessment.config().system(AssetIds.lake(node.id())).orElseThrow();
    PlatformConfig.Type type = platform.type();
    fields
        .text("platform", type == PlatformConfig.Type.FABRIC_JOBS ? "fabric" : Words.wire(type))
        .flag("simulated", LakeAddress.isLocal(platform.url()))
        .word("refreshMode", refreshes.mode())
        .text("refreshSchedule", refreshes.schedule())
        .text("refreshPolicy", refreshes.policy())
        .time("refreshDueAt", refreshes.nextDue());
    refreshes
        .last()
        .ifPresent(
            last ->
                fields
                    .text("refreshTechnique", last.technique())
                    .texts("refreshReasons", last.reasons()));
  }

  private static void addLog(Fields fields, LogFacts log) {
    // Freshet numbers a platform's listed changes itself, so their versions are not shown.
    boolean isDelta = log.kind() == LogFacts.Kind.DELTA_LOG;
    if (isDelta) {
      fields
          .text("tableId", log.identity().tableId())
          .number("latestVersion", log.head().version());
      log.newest(commit -> commit.version() == log.head().version())
          .ifPresent(head -> fields.text("latestOperation", head.operation()));
    }
    log.lastDataChange()
        .ifPresent(
            change ->
                fields
                    .number("lastDataChangeVersion", isDelta ? change.version() : null)
                    .time("lastDataChangeTime", change.time())
                    .text("lastDataChangeOperation", change.operation()));
    if (isDelta) {
      fields.time("lastDataChangeNoLaterThan", log.hiddenUntil(Commit::isData).orElse(null));
    }
  }
}
