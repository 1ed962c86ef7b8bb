package io.freshet.core.rules.advice;

import io.freshet.core.model.asset.AssetIds;
import io.freshet.core.model.asset.AssetKind;
import io.freshet.core.model.asset.Follows;
import io.freshet.core.model.facts.Commit;
import io.freshet.core.model.facts.Description;
import io.freshet.core.model.facts.Facts;
import io.freshet.core.model.facts.LogFacts;
import io.freshet.core.model.facts.PlatformRefreshes;
import io.freshet.core.model.facts.TableFacts;
import io.freshet.core.model.facts.Traits;
import io.freshet.core.rules.advice.Advice.Kind;
import io.freshet.core.rules.lineage.Lineage;
import io.freshet.core.rules.lineage.Node;
import io.freshet.core.rules.staleness.Assessment;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Derives the advice from stored facts. */
public final class Advisor {
  private static final int MAX_TRIGGER_SOURCES = 10;
  private static final int FULL_RECOMPUTES_IN_A_ROW = 3;
  private static final Map<String, Kind> DATABRICKS_FEATURES =
      Map.of(
          Traits.ROW_TRACKING, Kind.NO_ROW_TRACKING,
          Traits.DELETION_VECTORS, Kind.NO_DELETION_VECTORS,
          Traits.CHANGE_DATA_FEED, Kind.NO_CHANGE_DATA_FEED);

  private final Facts facts;
  private final Lineage lineage;
  private final Statements sql;
  private final List<Advice> advice = new ArrayList<>();

  private Advisor(Assessment assessment) {
    facts = assessment.facts();
    lineage = assessment.lineage();
    sql = new Statements(facts);
  }

  public static List<Advice> on(Assessment assessment) {
    Advisor advisor = new Advisor(assessment);
    advisor.facts.tables().forEach(advisor::checkAsset);
    return advisor.advice.stream().sorted(Comparator.comparing(Advice::key)).toList();
  }

  private void add(Kind kind, String asset, List<String> views, String reason, String statement) {
    if (!views.isEmpty()) {
      advice.add(new Advice(kind, asset, views, reason, statement));
    }
  }

  private void checkAsset(String id, TableFacts table) {
    table.description().ifPresent(view -> checkView(id, view));
    List<String> readers = lineage.refreshedFrom(id);
    if (lineage.node(id).follows() == Follows.QUERY || readers.isEmpty()) {
      return;
    }
    List<String> lost = table.lost();
    if (!lost.isEmpty()) {
      add(Kind.LOST_PROPERTY, id, readers, AdviceWording.lost(lost), enable(id, lost));
    }
    List<String> lakeViews = readers.stream().filter(this::isLakeView).toList();
    table.deltaLog().ifPresent(log -> checkFabricSource(id, table, log, lakeViews));
    Description listed = table.description().orElse(facts.twins().get(sql.catalogId(id)));
    if (listed != null && listed.kind() == AssetKind.TABLE) {
      List<String> views = readers.stream().filter(this::isPlatformView).toList();
      checkDatabricksSource(id, table, listed.traits(), views);
    }
  }

  /**
   * A view that only the config, dbt or Spark's events show is taken for Fabric's only if
   * refreshJobs covers it.
   */
  private boolean isLakeView(String id) {
    Node.Origin origin = lineage.node(id).origin();
    boolean declared =
        origin == Node.Origin.CONFIG
            || origin == Node.Origin.DBT
            || origin == Node.Origin.OPEN_LINEAGE;
    return facts
        .config()
        .lake(AssetIds.lake(id))
        .filter(lake -> !declared || lake.refreshJobsCover(id))
        .isPresent();
  }

  private boolean isPlatformView(String id) {
    return facts.described(id).filter(own -> own.kind() == AssetKind.MATERIALIZED_VIEW).isPresent();
  }

  /** A feature that was lost has advice of its own. */
  private static boolean lacks(TableFacts table, List<String> features, String feature) {
    return !features.contains(feature) && !table.lost().contains(feature);
  }

  private String enable(String id, List<String> features) {
    return sql.enable(id, features, lineage.node(id).isView() && isLakeView(id));
  }

  private void checkFabricSource(String id, TableFacts table, LogFacts log, List<String> views) {
    if (lacks(table, Traits.featuresOf(log.properties()), Traits.CHANGE_DATA_FEED)) {
      String fix = enable(id, List.of(Traits.CHANGE_DATA_FEED));
      add(Kind.NO_CHANGE_DATA_FEED, id, views, AdviceWording.NO_FEED_IN_FABRIC, fix);
    }
    Optional<Commit> removal =
        log.newest(commit -> log.isRecent(commit) && commit.removesFiles() && !commit.creates());
    if (removal.isPresent() && !lineage.node(id).isView()) {
      String reason = AdviceWording.rowsRemoved(removal.get());
      add(Kind.UPDATES_OR_DELETES, id, views, reason, sql.addRefreshHints(views));
    }
  }

  private void checkDatabricksSource(
      String id, TableFacts table, Traits traits, List<String> views) {
    List<String> features =
        table.deltaLog().map(log -> Traits.featuresOf(log.properties())).orElse(traits.features());
    DATABRICKS_FEATURES.forEach(
        (feature, kind) -> {
          if (lacks(table, features, feature)) {
            String fix = enable(id, List.of(feature));
            add(kind, id, views, AdviceWording.missingInDatabricks(feature), fix);
          }
        });
    if (traits.rowFilter()) {
      add(Kind.ROW_FILTER, id, views, AdviceWording.ROW_FILTER, sql.dropRowFilter(id));
    }
    for (String column : traits.maskedColumns()) {
      add(Kind.COLUMN_MASK, id, views, AdviceWording.mask(column), sql.dropMask(id, column));
    }
  }

  private void checkView(String id, Description view) {
    List<String> itself = List.of(id);
    for (Traits.FloatSum sum : view.traits().floatSums()) {
      add(Kind.FLOAT_AGGREGATE, id, itself, AdviceWording.floatSum(sum), sql.castToDecimal(sum));
    }
    long sources =
        lineage.node(id).sources().stream()
            .flatMap(source -> lineage.holders(source).stream())
            .distinct()
            .count();
    if (view.upkeep().mode() == PlatformRefreshes.Mode.ON_UPDATE && sources > MAX_TRIGGER_SOURCES) {
      String reason = AdviceWording.tooManySources(sources, MAX_TRIGGER_SOURCES);
      add(Kind.TOO_MANY_TRIGGER_SOURCES, id, itself, reason, sql.dropSchedule(id, view.kind()));
    }
    List<PlatformRefreshes.Completed> full =
        view.upkeep().refreshes().stream()
            .filter(refresh -> !PlatformRefreshes.NO_OP.equals(refresh.technique()))
            .takeWhile(refresh -> PlatformRefreshes.FULL_RECOMPUTE.equals(refresh.technique()))
            .toList();
    if (full.size() >= FULL_RECOMPUTES_IN_A_ROW) {
      String reason = AdviceWording.recomputed(full.size(), full.get(0).reasons());
      add(Kind.REPEATED_FULL_RECOMPUTES, id, itself, reason, sql.explain(id));
    }
  }
}
