package io.freshet.core.rules.advice;

import io.freshet.core.model.asset.AssetIds;
import io.freshet.core.model.asset.AssetKind;
import io.freshet.core.model.asset.Follows;
import io.freshet.core.model.facts.Description;
import io.freshet.core.model.facts.Location;
import io.freshet.core.model.facts.LogFacts;
import io.freshet.core.model.facts.PlatformRefreshes;
import io.freshet.core.model.facts.TableFacts;
import io.freshet.core.model.facts.Traits;
import io.freshet.core.rules.lineage.Node;
import io.freshet.core.rules.staleness.Assessment;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** Derives the advice from stored facts. */
public final class Advisor {
  private static final int TRIGGER_SOURCES = 10;
  private static final int REPEATED = 3;

  private final Assessment assessment;
  private final SqlNames names;
  private final List<Advice> advice = new ArrayList<>();

  private Advisor(Assessment assessment) {
    this.assessment = assessment;
    this.names = new SqlNames(assessment);
  }

  public static List<Advice> on(Assessment assessment) {
    Advisor advisor = new Advisor(assessment);
    assessment
        .facts()
        .tables()
        .forEach(
            (id, table) -> {
              advisor.source(id, table);
              table.description().ifPresent(view -> advisor.view(id, view));
            });
    return advisor.advice.stream().sorted(Comparator.comparing(Advice::key)).toList();
  }

  private void add(
      Advice.Kind kind, String asset, List<String> views, String reason, String statement) {
    if (!views.isEmpty()) {
      advice.add(new Advice(kind, asset, views, reason, statement));
    }
  }

  private void source(String id, TableFacts table) {
    List<String> readers = assessment.lineage().refreshedFrom(id);
    if (assessment.lineage().node(id).follows() == Follows.QUERY || readers.isEmpty()) {
      return;
    }
    if (!table.lost().isEmpty()) {
      add(
          Advice.Kind.LOST_PROPERTY,
          id,
          readers,
          "It was created again without "
              + Traits.spoken(table.lost())
              + ". Set this in the job that creates it, too.",
          enable(id, table.lost()));
    }
    table
        .deltaLog()
        .ifPresent(
            log -> forFabric(id, table, log, readers.stream().filter(this::isLakeView).toList()));
    Description listed =
        table.location() instanceof Location.OnPlatform asset
            ? asset.description()
            : assessment.facts().twins().get(names.catalogId(id));
    if (listed != null && listed.kind() == AssetKind.TABLE) {
      forDatabricks(
          id,
          table,
          listed.traits(),
          readers.stream()
              .filter(
                  view ->
                      assessment
                          .facts()
                          .described(view)
                          .filter(own -> own.kind() == AssetKind.MATERIALIZED_VIEW)
                          .isPresent())
              .toList());
    }
  }

  /** A view that only the config declares may be any job's table, unless its lake is in Fabric. */
  private boolean isLakeView(String id) {
    return assessment
        .config()
        .lake(AssetIds.lake(id))
        .filter(
            lake ->
                assessment.lineage().node(id).origin() != Node.Origin.CONFIG
                    || lake.refreshJobsCover(id))
        .isPresent();
  }

  private static boolean lacks(TableFacts table, List<String> features, String feature) {
    return !features.contains(feature) && !table.lost().contains(feature);
  }

  private void forFabric(String id, TableFacts table, LogFacts log, List<String> views) {
    if (lacks(table, Traits.featuresOf(log.properties()), Traits.CHANGE_DATA_FEED)) {
      add(
          Advice.Kind.NO_CHANGE_DATA_FEED,
          id,
          views,
          "It has no change data feed, so Fabric refreshes its views in full.",
          enable(id, List.of(Traits.CHANGE_DATA_FEED)));
    }
    if (views.isEmpty() || assessment.lineage().node(id).isView()) {
      return;
    }
    log.newest(commit -> log.isRecent(commit) && commit.removesFiles() && !commit.creates())
        .ifPresent(
            commit ->
                add(
                    Advice.Kind.UPDATES_OR_DELETES,
                    id,
                    views,
                    "Rows were updated or deleted in version "
                        + commit.version()
                        + (commit.operation() == null ? "" : " (" + commit.operation() + ")")
                        + ". Fabric then refreshes in full, unless a view names its unique key."
                        + " Load by appending, or give the views that key. Fabric does not check"
                        + " it: one that is not unique gives wrong rows.",
                    views.stream()
                        .map(
                            view ->
                                "CREATE OR REPLACE MATERIALIZED LAKE VIEW "
                                    + names.of(view)
                                    + " <its (CONSTRAINT ...) group, if any> (REFRESH_HINT row_key"
                                    + " UNIQUE (<key columns>)) <its other clauses> AS <its"
                                    + " query>;")
                        .collect(
                            Collectors.joining(
                                "\n",
                                "SET spark.materialized.lake.views.dv.auto.create.enabled ="
                                    + " true;\n",
                                ""))));
  }

  private void forDatabricks(String id, TableFacts table, Traits traits, List<String> views) {
    List<String> features =
        table.deltaLog().map(log -> Traits.featuresOf(log.properties())).orElse(traits.features());
    Map.of(
            Advice.Kind.NO_ROW_TRACKING,
            Traits.ROW_TRACKING,
            Advice.Kind.NO_DELETION_VECTORS,
            Traits.DELETION_VECTORS,
            Advice.Kind.NO_CHANGE_DATA_FEED,
            Traits.CHANGE_DATA_FEED)
        .forEach(
            (kind, feature) -> {
              if (lacks(table, features, feature)) {
                add(
                    kind,
                    id,
                    views,
                    "It has no "
                        + Traits.spoken(List.of(feature))
                        + (kind == Advice.Kind.NO_ROW_TRACKING
                            ? ", which most incremental refreshes need."
                            : ", which Databricks recommends for incremental refreshes."),
                    enable(id, List.of(feature)));
              }
            });
    String instead =
        ", so its views are recomputed in full. If your access rules allow, protect the views in"
            + " its place.";
    if (traits.rowFilter()) {
      add(
          Advice.Kind.ROW_FILTER,
          id,
          views,
          "It has a row filter" + instead,
          "ALTER TABLE " + names.of(id) + " DROP ROW FILTER;");
    }
    traits
        .maskedColumns()
        .forEach(
            column ->
                add(
                    Advice.Kind.COLUMN_MASK,
                    id,
                    views,
                    "Its column " + column + " has a mask" + instead,
                    "ALTER TABLE "
                        + names.of(id)
                        + " ALTER COLUMN "
                        + SqlNames.quote(column)
                        + " DROP MASK;"));
  }

  private String enable(String id, List<String> features) {
    String properties =
        "TBLPROPERTIES ("
            + features.stream()
                .map(feature -> "'" + feature + "' = 'true'")
                .collect(Collectors.joining(", "))
            + ")";
    return assessment.lineage().node(id).isView() && isLakeView(id)
        ? "CREATE OR REPLACE MATERIALIZED LAKE VIEW "
            + names.of(id)
            + " <its other clauses> "
            + properties.replace("')", "', <its other properties>)")
            + " AS <its query>;"
        : "ALTER TABLE " + names.of(id) + " SET " + properties + ";";
  }

  private void view(String id, Description view) {
    view.traits()
        .floatSums()
        .forEach(
            sum ->
                add(
                    Advice.Kind.FLOAT_AGGREGATE,
                    id,
                    List.of(id),
                    "It takes the "
                        + sum.function()
                        + " of the floating-point column "
                        + sum.column()
                        + ", which cannot be kept up incrementally. In its query, cast to a decimal"
                        + " with enough digits.",
                    sum.function()
                        + "(CAST("
                        + SqlNames.quote(sum.column())
                        + " AS DECIMAL(38, 6)))"));
    long sources =
        assessment.lineage().node(id).sources().stream()
            .flatMap(source -> assessment.lineage().holders(source).stream())
            .distinct()
            .count();
    if (view.upkeep().mode() == PlatformRefreshes.Mode.ON_UPDATE && sources > TRIGGER_SOURCES) {
      add(
          Advice.Kind.TOO_MANY_TRIGGER_SOURCES,
          id,
          List.of(id),
          "It has "
              + sources
              + " sources, and TRIGGER ON UPDATE takes "
              + TRIGGER_SOURCES
              + ". Give its job a file arrival trigger on a gate's marker instead. If the trigger"
              + " is the view's own, drop it.",
          "ALTER "
              + (view.kind() == AssetKind.STREAMING_TABLE
                  ? "STREAMING TABLE "
                  : "MATERIALIZED VIEW ")
              + names.of(id)
              + " DROP SCHEDULE;");
    }
    List<PlatformRefreshes.Completed> full =
        view.upkeep().refreshes().stream()
            .filter(refresh -> !PlatformRefreshes.NO_OP.equals(refresh.technique()))
            .takeWhile(refresh -> PlatformRefreshes.FULL_RECOMPUTE.equals(refresh.technique()))
            .toList();
    if (full.size() >= REPEATED) {
      add(
          Advice.Kind.REPEATED_FULL_RECOMPUTES,
          id,
          List.of(id),
          ("The last "
                  + full.size()
                  + " refreshes that had work recomputed it in full. "
                  + String.join(" ", full.get(0).reasons()))
              .strip(),
          "EXPLAIN CREATE MATERIALIZED VIEW " + names.of(id) + " AS <its query>;");
    }
  }
}
