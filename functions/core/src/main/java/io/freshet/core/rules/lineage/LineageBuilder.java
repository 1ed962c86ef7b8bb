package io.freshet.core.rules.lineage;

import static java.util.Objects.requireNonNull;

import io.freshet.core.model.asset.AssetIds;
import io.freshet.core.model.asset.AssetIndex;
import io.freshet.core.model.asset.AssetKind;
import io.freshet.core.model.asset.Follows;
import io.freshet.core.model.common.FreshetException;
import io.freshet.core.model.common.Words;
import io.freshet.core.model.config.Config;
import io.freshet.core.model.facts.Description;
import io.freshet.core.model.facts.Facts;
import io.freshet.core.model.facts.Location;
import io.freshet.core.model.facts.TableFacts;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Builds the graph from the config and the facts. */
public final class LineageBuilder {
  /** The table property in which Fabric lists a view's sources. */
  public static final String PROPERTY = "fabric.source.entities";

  private static final List<Node.Origin> JSON_ORIGINS =
      List.of(Node.Origin.TABLE_PROPERTY, Node.Origin.CATALOG_FILE, Node.Origin.REPORTED);

  private static final String DECLARE =
      " Add its lake, or an alias for it, to the config, or list the view's sources under views.";

  /** A search for what was meant reads every id, so only so many unknown sources get one. */
  private static final int MAX_SEARCHES = 20;

  /** About the length of an id, to compare lists of sources with their JSON. */
  private static final int CHARACTERS_PER_SOURCE = 20;

  private final Facts facts;
  private final AssetIndex tables;
  private final SourceResolver resolver;
  private final Map<String, List<String>> declared = new HashMap<>();
  private final Map<String, String> reported = new HashMap<>();
  private final Map<String, Node> nodes = new TreeMap<>();
  private final GraphBudget budget = new GraphBudget();

  /** Those that the view in hand would add to the graph. */
  private final Map<String, Node> newExternals = new HashMap<>();

  private int searches;

  private LineageBuilder(Config config, Facts facts, Map<String, String> aliases) {
    this.facts = facts;
    tables = new AssetIndex(facts.tables().keySet(), aliases);
    resolver = new SourceResolver(facts);
    config
        .views()
        .forEach(
            (id, sources) -> declared.put(tables.find(id).orElse(AssetIds.canonical(id)), sources));
    facts
        .reportedSources()
        .forEach(
            (typed, json) ->
                tables
                    .find(typed)
                    .ifPresent(
                        id -> {
                          // A report made before the view was found may be in another letter case,
                          // and is the older.
                          if (typed.equals(id) || !reported.containsKey(id)) {
                            reported.put(id, json);
                          }
                        }));
  }

  public static Lineage build(Config config, Facts facts) {
    Map<String, String> aliases = facts.aliases();
    LineageBuilder builder = new LineageBuilder(config, facts, aliases);
    // The longest lists come last, so that they are the ones refused if the graph is full.
    Stream.concat(
            builder.declared.keySet().stream()
                .filter(id -> !facts.tables().containsKey(id))
                .sorted(),
            facts.tables().keySet().stream())
        .map(id -> Map.entry(id, builder.lineageLength(id)))
        .sorted(Map.Entry.comparingByValue())
        .forEach(entry -> builder.add(entry.getKey()));
    return new Lineage(builder.nodes, aliases);
  }

  /** Whether two sets of facts must give the same graph. Most commits change nothing in it. */
  public static boolean buildsTheSame(Facts a, Facts b) {
    return a.config().equals(b.config())
        && a.fabricInfo().equals(b.fabricInfo())
        && a.twins().equals(b.twins())
        && a.reportedSources().equals(b.reportedSources())
        && a.tables().size() == b.tables().size()
        && a.tables().entrySet().stream()
            .allMatch(row -> standsTheSame(row.getValue(), b.tables().get(row.getKey())));
  }

  @SuppressWarnings("ReferenceEquality") // An unchanged row is the same object.
  private static boolean standsTheSame(TableFacts a, @Nullable TableFacts b) {
    return a == b
        || (b != null
            && a.lake().equals(b.lake())
            && a.path().equals(b.path())
            && a.description().equals(b.description())
            && Objects.equals(a.catalog(), b.catalog())
            && properties(a).equals(properties(b)));
  }

  private static Map<String, String> properties(TableFacts table) {
    return table.log() == null ? Map.of() : table.log().properties();
  }

  private int lineageLength(String id) {
    TableFacts table = facts.tables().get(id);
    List<String> listed =
        table != null && table.location() instanceof Location.OnPlatform asset
            ? declared.getOrDefault(id, asset.description().sources())
            : declared.get(id);
    if (listed != null || table == null) {
      return listed == null ? 0 : listed.size() * CHARACTERS_PER_SOURCE;
    }
    int length = 0;
    for (Node.Origin origin : JSON_ORIGINS) {
      String json = sourcesJson(id, table, origin);
      length += json == null ? 0 : json.length();
    }
    return length;
  }

  private void add(String id) {
    List<String> sources = declared.get(id);
    Node node =
        sources != null
            ? fromConfig(id, sources)
            : fromFacts(id, requireNonNull(facts.tables().get(id)));
    String refusal = budget.refusal(node.sources().size(), newExternals.size()).orElse(null);
    if (refusal == null) {
      nodes.putAll(newExternals);
    }
    newExternals.clear();
    nodes.put(
        id,
        refusal == null
            ? node
            : new Node(
                id, node.kind(), node.follows(), List.of(), node.origin(), refusal, List.of()));
  }

  private String whyNot(String typed) {
    return searches++ < MAX_SEARCHES
        ? tables.whyNot(typed)
        : "No one asset has the id " + Words.quote(typed) + ".";
  }

  private Node fromConfig(String id, List<String> sources) {
    String problem =
        facts.tables().containsKey(id)
            ? null
            : "The config declares this view, but no lake has it. " + whyNot(id);
    List<String> ids = sources.stream().map(this::byId).distinct().toList();
    Description own =
        facts.described(id).filter(asset -> asset.follows() != Follows.NOTHING).orElse(null);
    return new Node(
        id,
        own == null ? AssetKind.MATERIALIZED_VIEW : own.kind(),
        own == null ? Follows.REFRESH : own.follows(),
        ids,
        Node.Origin.CONFIG,
        problem,
        ids.isEmpty()
            ? List.of("The config lists no sources for it, so it can never be stale.")
            : List.of());
  }

  private Node fromFacts(String id, TableFacts table) {
    if (table.location() instanceof Location.OnPlatform asset) {
      return described(id, asset.description());
    }
    // A shortcut to a view shows that view's properties, which are not about its own lakehouse.
    Optional<String> target = facts.shortcutTarget(table);
    if (target.isPresent()) {
      return new Node(
          id,
          AssetKind.TABLE,
          Follows.QUERY,
          List.of(target.get()),
          Node.Origin.PLATFORM,
          null,
          List.of());
    }
    // Rows land in such a view from outside the lake's tables, as they do in a base table.
    if (table.ingestsFiles()) {
      return Node.table(id, List.of());
    }
    List<String> problems = new ArrayList<>();
    Node.Origin empty = null;
    for (Node.Origin origin : JSON_ORIGINS) {
      if (origin == Node.Origin.CATALOG_FILE
          && table.catalog() != null
          && table.catalog().problem() != null) {
        problems.add(table.catalog().problem());
        continue;
      }
      try {
        String json = sourcesJson(id, table, origin);
        List<String> sources = json == null ? List.of() : resolveAll(id, origin, json);
        if (!sources.isEmpty()) {
          return Node.view(id, sources, origin, null, problems);
        }
        empty = json != null && empty == null ? origin : empty;
      } catch (FreshetException e) {
        problems.add(e.getMessage());
      }
    }
    TableFacts.CatalogFile catalog = table.catalog();
    if (problems.size() == 1
        && empty == null
        && catalog != null
        && catalog.mayBeTable()
        && !hasViewProperty(table)) {
      return Node.table(
          id,
          List.of(
              problems.get(0)
                  + " It is taken for a plain table. If it is a view, list its sources under views"
                  + " in the config."));
    }
    if (!problems.isEmpty()) {
      String problem =
          problems.get(0)
              + " Run the lineage notebook, or list its sources under views in the config.";
      return Node.view(id, List.of(), null, problem, List.of());
    }
    if (empty != null) {
      String warning =
          "Its lineage lists no sources, so it can never be stale. If it has some, list them under"
              + " views in the config.";
      return Node.view(id, List.of(), empty, null, List.of(warning));
    }
    return Node.table(id, List.of());
  }

  private static boolean hasViewProperty(TableFacts table) {
    return properties(table).keySet().stream()
        .map(key -> key.toLowerCase(Locale.ROOT))
        .anyMatch(key -> key.startsWith("fabric.mlv.") || key.startsWith("fabric.source."));
  }

  private Node described(String id, Description asset) {
    List<String> sources =
        asset.sources().stream()
            .map(
                source ->
                    tables.find(source).orElseGet(() -> external(source, whyNotListed(source))))
            .distinct()
            .toList();
    return new Node(
        id,
        asset.kind(),
        asset.follows(),
        sources,
        asset.follows() == Follows.NOTHING ? null : Node.Origin.PLATFORM,
        asset.lineageProblem(),
        asset.warnings());
  }

  private String whyNotListed(String source) {
    Description twin = facts.twins().get(source);
    return twin != null
        ? "Its files are in a configured lake, where "
            + twin.twin()
            + " has not been found. Check that lake."
        : "Its platform does not list it. Add its database or catalog to the platform in the"
            + " config, and let Freshet's identity see it.";
  }

  private @Nullable String sourcesJson(String id, TableFacts table, Node.Origin origin) {
    if (origin == Node.Origin.TABLE_PROPERTY) {
      return properties(table).entrySet().stream()
          .filter(property -> property.getKey().equalsIgnoreCase(PROPERTY))
          .map(Map.Entry::getValue)
          .findFirst()
          .orElse(null);
    }
    if (origin == Node.Origin.REPORTED) {
      return reported.get(id);
    }
    TableFacts.CatalogFile catalog = table.catalog();

    return catalog == null ? null : catalog.sourceEntities();
  }

  private List<String> resolveAll(String view, Node.Origin origin, String json) {
    String what =
        origin == Node.Origin.TABLE_PROPERTY
            ? "Its " + PROPERTY + " property"
            : "Its list of source entities";
    return SourceList.parse(what, json).stream()
        .map(
            entry ->
                entry.isTextual()
                    ? byId(entry.asText())
                    : byName(view, SourceName.of(entry).orElseThrow()))
        .distinct()
        .toList();
  }

  private String byId(String typed) {
    return tables
        .find(typed)
        .orElseGet(
            () ->
                external(
                    AssetIds.canonical(typed),
                    whyNot(typed) + " Correct the id, or add its lake to the config."));
  }

  private String byName(String view, SourceName source) {
    List<String> ids = resolver.resolve(view, source);
    if (ids.size() == 1) {
      return ids.get(0);
    }
    String id = source.spelled();
    // An unresolved name must never fall on a real table's id.
    id = tables.find(id).isPresent() ? "external." + id : id;
    if (ids.size() > 1) {
      return external(
          id,
          "It could be "
              + Words.list(ids)
              + ". List the view's sources under views in the config.");
    }
    List<String> namesakes = resolver.namesakes(source);
    String hint =
        namesakes.isEmpty()
            ? ""
            : " Its lineage does not clearly mean " + Words.list(namesakes) + ".";
    return external(id, "It is in no configured lake." + hint + DECLARE);
  }

  private String external(String name, String problem) {
    // The id is stored many times over, in the feed and in incidents.
    String id = Words.cut(name, AssetIds.MAX_LENGTH);
    if (!nodes.containsKey(id)) {
      newExternals.putIfAbsent(
          id,
          new Node(id, AssetKind.EXTERNAL, Follows.NOTHING, List.of(), null, problem, List.of()));
    }
    return id;
  }
}
