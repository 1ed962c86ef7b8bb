package io.freshet.connector.databricks;

import io.freshet.connector.azure.identity.SignIn;
import io.freshet.connector.rest.AnswerFields;
import io.freshet.connector.rest.ExpiringCache;
import io.freshet.connector.rest.RestClient;
import io.freshet.core.model.asset.AssetIds;
import io.freshet.core.model.asset.AssetKind;
import io.freshet.core.model.asset.Follows;
import io.freshet.core.model.common.Words;
import io.freshet.core.model.config.Config;
import io.freshet.core.model.config.PlatformConfig;
import io.freshet.core.model.facts.Description;
import io.freshet.core.model.facts.Health;
import io.freshet.core.model.facts.LakeLinks;
import io.freshet.core.model.facts.PlatformRefreshes;
import io.freshet.core.port.ObservedAsset;
import io.freshet.core.port.Platform;
import io.freshet.core.port.PlatformInventory;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The assets in some catalogs or schemas of one workspace. */
public final class Databricks implements Platform {
  private static final String GRANT =
      "Check its name, and grant Freshet's identity USE CATALOG, USE SCHEMA and SELECT on ";

  private final PlatformConfig platform;
  private final Config config;
  private final DatabricksApi api;
  private final TableLogs logs;
  private final Pipelines pipelines;
  private final Schedules schedules;
  private final Dependencies dependencies;
  private final ExpiringCache<List<String>, CatalogTable> views;

  public Databricks(PlatformConfig platform, Config config, SignIn signIn, InstantSource clock) {
    this.platform = platform;
    this.config = config;
    api = new DatabricksApi(platform, signIn, clock);
    logs = new TableLogs(api, platform, signIn, clock);
    pipelines = new Pipelines(api);
    schedules = new Schedules(api, clock);
    dependencies = new Dependencies(api, clock);
    views = new ExpiringCache<>(Duration.ofHours(1), clock);
  }

  @Override
  public PlatformInventory inventory(Instant now) {
    Map<String, List<Update>> updates = new HashMap<>();
    Map<String, CatalogTable> known = new HashMap<>();
    return PlatformInventory.ofParts(
        platform.scope(),
        scope -> {
          List<CatalogTable> tables = schemasIn(scope).flatMap(this::tablesIn).toList();
          tables.forEach(table -> known.put(table.fullName(), table));
          return tables.stream()
              .filter(table -> !platform.excludes(id(table.parts())))
              .map(table -> observe(table, known, updates))
              .toList();
        });
  }

  private ObservedAsset observe(
      CatalogTable table, Map<String, CatalogTable> known, Map<String, List<Update>> updates) {
    if (table.kind() == AssetKind.TABLE) {
      return table(table);
    }
    return RestClient.unlessRefused(
        () -> view(withDependencies(table), known, updates),
        cause ->
            new ObservedAsset(
                id(table.parts()),
                Description.of(table.kind(), Follows.REFRESH, List.of(), List.of()),
                new ObservedAsset.Undated(cause)));
  }

  private String id(List<String> parts) {
    return AssetIds.of(platform.name(), parts);
  }

  private Stream<List<String>> schemasIn(String scope) {
    List<String> parts = AssetIds.split(scope);
    if (parts.size() > 1) {
      return Stream.of(parts);
    }
    String path = "/schemas?max_results=0&catalog_name=" + RestClient.encode(parts.get(0));
    String fix = GRANT + "the catalog " + Words.quote(scope) + ".";
    return api.list(DatabricksApi.CATALOG + path, "schemas", fix).stream()
        .map(schema -> AnswerFields.text(schema, "name"))
        .filter(name -> !name.equals("information_schema"))
        .map(name -> List.of(parts.get(0), name));
  }

  /** A pipeline's own backing tables and event logs are left out. */
  private Stream<CatalogTable> tablesIn(List<String> schema) {
    String path =
        "/tables?max_results=0&catalog_name="
            + RestClient.encode(schema.get(0))
            + "&schema_name="
            + RestClient.encode(schema.get(1));
    String fix = GRANT + "the schema " + Words.quote(String.join(".", schema)) + ".";
    return api.list(DatabricksApi.CATALOG + path, "tables", fix).stream()
        .map(CatalogTable::new)
        .filter(
            table ->
                !table.text("name").matches("__materialization_.*|event_log_\\p{XDigit}{8}_.*"));
  }

  /** The list leaves dependencies out, so each view is asked for again when it has changed. */
  private CatalogTable withDependencies(CatalogTable listed) {
    return views.get(
        List.of(listed.fullName(), listed.text("table_id"), listed.text("updated_at")),
        () ->
            new CatalogTable(
                api.rest
                    .get(DatabricksApi.CATALOG + "/tables/" + RestClient.encode(listed.fullName()))
                    .require(GRANT + listed.fullName() + ".")));
  }

  private ObservedAsset table(CatalogTable table) {
    // A lake sees only the published commits, so it cannot stand for a catalog-managed table.
    String twin =
        TableLogs.address(table.text("storage_location"))
            .filter(address -> !table.isCatalogManaged())
            .flatMap(address -> LakeLinks.idAt(address, config, lake -> LakeLinks.NONE))
            .orElse(null);
    return new ObservedAsset(
        id(table.parts()),
        Description.ofTable(table.traits(List.of()), twin),
        twin != null ? ObservedAsset.Listed.NEVER : logs.of(table));
  }

  private ObservedAsset view(
      CatalogTable view, Map<String, CatalogTable> known, Map<String, List<Update>> updates) {
    Optional<Dependencies.Reads> reads = dependencies.of(view);
    List<String> sources = reads.map(Dependencies.Reads::tables).orElse(List.of());
    String problem =
        reads.isPresent()
            ? null
            : "Unity Catalog does not give its dependencies. List its sources under views in the"
                + " config.";
    Set<String> floats =
        sources.stream()
            .map(known::get)
            .filter(Objects::nonNull)
            .flatMap(source -> source.floatColumns().stream())
            .collect(Collectors.toSet());
    String gap = reads.flatMap(found -> found.doubts().stream().findFirst()).orElse(null);
    // A view with no known source would always look fresh, so the gap makes it unknown.
    if (gap != null && sources.isEmpty() && view.kind() != AssetKind.STREAMING_TABLE) {
      problem = gap;
    }
    boolean readsNoTable = problem == null && sources.isEmpty();
    PipelineViewState state =
        view.kind() == AssetKind.VIEW
            ? PipelineViewState.PLAIN
            : pipelineState(view, readsNoTable, updates);
    boolean loadedFromFiles = view.kind() == AssetKind.STREAMING_TABLE && readsNoTable;
    List<String> warnings =
        new ArrayList<>(
            loadedFromFiles || !readsNoTable
                ? state.warnings()
                : List.of(
                    "It reads no table, so it can never be stale. If it has sources, list them"
                        + " under views in the config."));
    reads.ifPresent(found -> warnings.addAll(loadedFromFiles ? found.doubts() : found.warnings()));
    return new ObservedAsset(
        id(view.parts()),
        new Description(
            view.kind(),
            loadedFromFiles ? Follows.NOTHING : state.follows(),
            sources.stream().map(name -> id(AssetIds.split(name))).toList(),
            problem,
            gap,
            warnings,
            Health.SOUND,
            state.refreshes(),
            view.traits(
                view.kind() == AssetKind.MATERIALIZED_VIEW
                    ? FloatSums.in(view.text("view_definition"), floats)
                    : List.of()),
            null),
        state.dating());
  }

  private PipelineViewState pipelineState(
      CatalogTable view, boolean readsNoTable, Map<String, List<Update>> updates) {
    String pipeline = view.text("pipeline_id");
    if (pipeline.isEmpty()) {
      return PipelineViewState.undated(
          "Unity Catalog names no pipeline for it, so its refreshes cannot be read. Exclude it.",
          PlatformRefreshes.NONE);
    }
    return RestClient.unlessRefused(
        () ->
            PipelineViewState.of(
                view,
                readsNoTable,
                updates.computeIfAbsent(pipeline, pipelines::updatesOf),
                schedules.of(pipeline)),
        cause -> PipelineViewState.undated(cause, PlatformRefreshes.NONE));
  }
}
