package io.freshet.connector.eventhouse;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import io.freshet.connector.eventhouse.KqlReferences.Name;
import io.freshet.connector.rest.AnswerFields;
import io.freshet.core.model.asset.AssetIds;
import io.freshet.core.model.asset.AssetKind;
import io.freshet.core.model.asset.Follows;
import io.freshet.core.model.common.Words;
import io.freshet.core.model.config.PlatformConfig;
import io.freshet.core.model.facts.Description;
import io.freshet.core.model.facts.Health;
import io.freshet.core.model.facts.PlatformRefreshes;
import io.freshet.core.model.facts.Traits;
import io.freshet.core.port.ObservedAsset;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One database's tables, materialized views and functions, as they are at one moment. */
final class KustoDatabase {
  private final PlatformConfig config;
  private final KustoApi api;
  private final Instant now;
  private final Map<String, JsonNode> tables;
  private final Map<String, JsonNode> views;
  private final Map<String, JsonNode> functions;
  private final Set<String> entities = new HashSet<>();
  private final Map<String, KqlReferences.Found> bodies = new HashMap<>();

  KustoDatabase(PlatformConfig config, KustoApi api, Instant now) {
    this.config = config;
    this.api = api;
    this.now = now;
    tables = byName("tables details", "TableName");
    views = byName("materialized-views", "Name");
    functions = byName("functions", "Name");
    Stream.of(tables, views, functions).forEach(kind -> entities.addAll(kind.keySet()));
    functions.forEach(
        (name, function) ->
            bodies.put(
                name,
                read(
                    AnswerFields.text(function, "Parameters")
                        + AnswerFields.text(function, "Body"))));
  }

  private Map<String, JsonNode> byName(String what, String column) {
    Map<String, JsonNode> rows = new TreeMap<>();
    api.show(what).forEach(row -> rows.put(AnswerFields.text(row, column), row));
    return rows;
  }

  private KqlReferences.Found read(String kql) {
    return KqlReferences.in(kql, entities, functions.keySet());
  }

  List<ObservedAsset> observedAssets(Ingestions ingestions) {
    List<UpdatePolicy> policies =
        UpdatePolicy.read(api.show("table * policy update"), tables.keySet());
    Set<String> names = new HashSet<>(Set.of(api.database()));
    tables.values().forEach(table -> names.add(AnswerFields.text(table, "DatabaseName")));
    PolicyHealth health = new PolicyHealth(api, names, policies);
    Map<String, Ingestions.Dated> dated =
        ingestions.of(
            api,
            tables.values().stream()
                .filter(table -> !config.excludes(id(Ingestions.name(table))))
                .toList(),
            now);
    List<ObservedAsset> all = new ArrayList<>();
    dated.keySet().forEach(name -> all.add(table(name, dated, health)));
    views.forEach(
        (name, view) ->
            all.add(view(name, view, dated.get(AnswerFields.text(view, "SourceTable")))));
    bodies.forEach((name, body) -> all.add(function(name, body)));
    return all;
  }

  private ObservedAsset function(String name, KqlReferences.Found body) {
    Description description =
        Description.of(AssetKind.FUNCTION, Follows.QUERY, ids(body, name), warnings(body));
    return new ObservedAsset(id(name), description, ObservedAsset.Listed.NEVER);
  }

  private ObservedAsset table(String name, Map<String, Ingestions.Dated> all, PolicyHealth health) {
    List<UpdatePolicy> policies = health.policiesInto(name);
    Ingestions.Dated dated = requireNonNull(all.get(name));
    KqlReferences.Found reads =
        throughFunctions(
            policies.stream().map(UpdatePolicy::source).toList(),
            policies.stream().map(UpdatePolicy::query).toList());
    return new ObservedAsset(
        id(name),
        new Description(
            AssetKind.TABLE,
            policies.isEmpty() ? Follows.NOTHING : Follows.INGESTION,
            ids(reads, name),
            health.doubtOf(name),
            null,
            Stream.concat(dated.warnings().stream(), warnings(reads).stream()).toList(),
            health.of(
                name,
                source -> Optional.ofNullable(all.get(source)).flatMap(Ingestions.Dated::newest),
                now),
            PlatformRefreshes.NONE,
            Traits.NONE,
            null),
        dated.changes());
  }

  private ObservedAsset view(String name, JsonNode view, Ingestions.@Nullable Dated source) {
    KqlReferences.Found reads =
        throughFunctions(
            List.of(AnswerFields.text(view, "SourceTable")),
            List.of(AnswerFields.text(view, "Query")));
    Instant upTo = AnswerFields.time(view, "MaterializedTo").orElse(null);
    String slower = "Queries of it still see every row, but run slower. ";
    Health.Trouble lag = null;
    if (!AnswerFields.flag(view, "IsEnabled")) {
      lag =
          new Health.Trouble(
              now,
              "the materialized view " + name + " was found disabled",
              slower + "Remove the cause, then run .enable materialized-view.");
    } else if (!AnswerFields.flag(view, "IsHealthy")) {
      lag =
          new Health.Trouble(
              now,
              "the materialized view " + name + " was found unhealthy",
              slower + "See .show materialized-view failures, and the cluster's capacity.");
    }
    Instant behindSince =
        upTo == null || source == null
            ? null
            : source.times().filter(upTo::isBefore).min(Comparator.naturalOrder()).orElse(null);
    List<String> warnings = new ArrayList<>(warnings(reads));
    if (AnswerFields.text(view, "LastRunResult").equalsIgnoreCase("Failed")) {
      warnings.add("Its last materialization failed. See .show materialized-view failures.");
    }
    return new ObservedAsset(
        id(name),
        Description.of(AssetKind.MATERIALIZED_VIEW, Follows.QUERY, ids(reads, name), warnings)
            .with(new Health(null, List.of(), lag, behindSince, behindSince == null ? null : upTo)),
        ObservedAsset.Listed.NEVER);
  }

  /** The given sources and what the queries read, with each function replaced by what it reads. */
  private KqlReferences.Found throughFunctions(List<String> sources, List<String> queries) {
    KqlReferences.Found all = new KqlReferences.Found(new LinkedHashSet<>(), new LinkedHashSet<>());
    sources.forEach(source -> all.names().add(new Name("", source)));
    Deque<KqlReferences.Found> pending =
        new ArrayDeque<>(queries.stream().map(this::read).toList());
    Set<String> entered = new HashSet<>();
    while (!pending.isEmpty()) {
      KqlReferences.Found next = pending.remove();
      all.unresolved().addAll(next.unresolved());
      for (Name name : next.names()) {
        KqlReferences.Found body = name.database().isEmpty() ? bodies.get(name.entity()) : null;
        if (body == null) {
          all.names().add(name);
        } else if (entered.add(name.entity())) {
          pending.add(body);
        }
      }
    }
    return all;
  }

  /** Leaves out the entity itself, since a policy may read its own target to skip known rows. */
  private List<String> ids(KqlReferences.Found found, String own) {
    return found.names().stream()
        .map(
            name -> id(name.database().isEmpty() ? api.database() : name.database(), name.entity()))
        .filter(id -> !id.equals(id(own)))
        .distinct()
        .toList();
  }

  private static List<String> warnings(KqlReferences.Found found) {
    return found.unresolved().isEmpty()
        ? List.of()
        : List.of(
            "Its query reads "
                + Words.list(found.unresolved())
                + ", which cannot be resolved, so its sources may be incomplete. List them under"
                + " views in the config.");
  }

  private String id(String entity) {
    return id(api.database(), entity);
  }

  private String id(String database, String entity) {
    return AssetIds.of(config.name(), List.of(database, entity));
  }
}
