package io.freshet.core.rules.lineage;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import io.freshet.core.model.asset.AssetIds;
import io.freshet.core.model.asset.AssetIndex;
import io.freshet.core.model.asset.AssetKind;
import io.freshet.core.model.asset.Follows;
import io.freshet.core.model.common.FreshetException;
import io.freshet.core.model.common.Words;
import io.freshet.core.model.config.LakeConfig;
import io.freshet.core.model.facts.Description;
import io.freshet.core.model.facts.Facts;
import io.freshet.core.model.facts.Location;
import io.freshet.core.model.facts.SourceMatcher;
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

  /** Suggesting an id reads every id, so only this many unknown sources get a suggestion. */
  private static final int MAX_SEARCHES = 20;

  /** A typical id's length, by which a list of ids is compared with a list in JSON. */
  private static final int CHARACTERS_PER_SOURCE = 20;

  private final Facts facts;
  private final AssetIndex tables;
  private final SourceMatcher matcher;
  private final SourceMatcher.Index entities;
  private final Map<String, List<String>> declared = new HashMap<>();
  private final Map<String, String> reported = new HashMap<>();
  private final Map<String, Node> nodes = new TreeMap<>();
  private final GraphBudget budget = new GraphBudget();

  /** The external assets that join the graph if there is room for the view that is being added. */
  private final Map<String, Node> newExternals = new HashMap<>();

  private int searches;

  private LineageBuilder(Facts facts, SourceMatcher matcher, Map<String, String> aliases) {
    this.facts = facts;
    this.matcher = matcher;
    tables = new AssetIndex(facts.tables().keySet(), aliases);
    entities = matcher.index(facts);
    Map<String, List<String>> views = facts.config().views();
    views.forEach(
        (id, sources) -> declared.put(tables.find(id).orElse(AssetIds.canonical(id)), sources));
    facts.reportedLineage().sources().forEach(this::addReport);
  }

  /** A report under the exact id wins: one in another letter case predates finding the view. */
  private void addReport(String typed, String json) {
    String id = tables.find(typed).orElse(null);
    if (id != null && (typed.equals(id) || !reported.containsKey(id))) {
      reported.put(id, json);
    }
  }

  public static Lineage build(Facts facts, SourceMatcher matcher) {
    Map<String, String> aliases = facts.aliases();
    LineageBuilder builder = new LineageBuilder(facts, matcher, aliases);
    // The longest lists come last, so that they are the ones refused if the graph is full.
    Stream.concat(
            builder.declared.keySet().stream()
                .filter(id -> !facts.tables().containsKey(id))
                .sorted(),
            facts.tables().keySet().stream())
        .map(id -> Map.entry(id, builder.lineageLength(id)))
        .sorted(Map.Entry.comparingByValue())
        .forEach(entry -> builder.add(entry.getKey()));
    return new Lineage(builder.nodes, aliases, builder.entities.hasUsedAllTables());
  }

  /** Whether two sets of facts must give the same graph. Most commits change nothing in it. */
  public static boolean buildsTheSame(Facts a, Facts b) {
    return a.config().equals(b.config())
        && a.config().lakes().stream()
            .map(LakeConfig::name)
            .allMatch(lake -> a.fabricInfoOf(lake).links().equals(b.fabricInfoOf(lake).links()))
        && a.twins().equals(b.twins())
        && a.reportedLineage().sources().equals(b.reportedLineage().sources())
        && a.tablesChangedSince(b).stream()
            .allMatch(id -> hasSameLineage(a.tables().get(id), b.tables().get(id)));
  }

  private static boolean hasSameLineage(@Nullable TableFacts a, @Nullable TableFacts b) {
    return a != null
        && b != null
        && a.lake().equals(b.lake())
        && a.path().equals(b.path())
        && a.description().equals(b.description())
        && Objects.equals(a.catalog(), b.catalog())
        && properties(a).equals(properties(b));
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
    nodes.put(id, refusal == null ? node : node.withoutSources(refusal));
  }

  private String whyNot(String typed) {
    return searches++ < MAX_SEARCHES ? tables.whyNot(typed) : LineageWording.noSuchId(typed);
  }

  private Node fromConfig(String id, List<String> sources) {
    String problem = facts.tables().containsKey(id) ? null : LineageWording.missingView(whyNot(id));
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
        ids.isEmpty() ? List.of(LineageWording.NONE_DECLARED) : List.of());
  }

  private Node fromFacts(String id, TableFacts table) {
    if (table.location() instanceof Location.OnPlatform asset) {
      return fromPlatform(id, asset.description());
    }
    // A shortcut to a view shows that view's properties, whose names are for another lakehouse.
    Optional<String> target = facts.shortcutTarget(table);
    if (target.isPresent()) {
      List<String> sources = List.of(target.get());
      return new Node(
          id, AssetKind.TABLE, Follows.QUERY, sources, Node.Origin.PLATFORM, null, List.of());
    }
    // A view of files gets its rows from outside the lake's tables, as a base table does.
    return table.ingestsFiles() ? Node.table(id, List.of()) : fromLists(id, table);
  }

  /** Takes the first list of sources that can be read and is not empty. */
  private Node fromLists(String id, TableFacts table) {
    TableFacts.CatalogFile catalog = table.catalog();
    List<String> problems = new ArrayList<>();
    Node.Origin firstEmpty = null;
    for (Node.Origin origin : JSON_ORIGINS) {
      String json = sourcesJson(id, table, origin);
      if (origin == Node.Origin.CATALOG_FILE && catalog != null && catalog.problem() != null) {
        problems.add(catalog.problem());
      } else if (json != null) {
        try {
          List<String> sources = resolveAll(id, origin, json);
          if (!sources.isEmpty()) {
            return Node.view(id, sources, origin, null, problems);
          }
          firstEmpty = requireNonNullElse(firstEmpty, origin);
        } catch (FreshetException e) {
          problems.add(e.getMessage());
        }
      }
    }
    if (problems.isEmpty()) {
      return firstEmpty == null
          ? Node.table(id, List.of())
          : Node.view(id, List.of(), firstEmpty, null, List.of(LineageWording.NONE_LISTED));
    }
    // Plain tables have a catalog file too, so a bad file alone does not make this one a view.
    boolean mayBeTable = catalog != null && catalog.mayBeTable() && !hasViewProperty(table);
    return mayBeTable && problems.size() == 1 && firstEmpty == null
        ? Node.table(id, List.of(LineageWording.takenForTable(problems.get(0))))
        : Node.view(id, List.of(), null, LineageWording.unreadable(problems.get(0)), List.of());
  }

  private static boolean hasViewProperty(TableFacts table) {
    return properties(table).keySet().stream()
        .map(key -> key.toLowerCase(Locale.ROOT))
        .anyMatch(key -> key.startsWith("fabric.mlv.") || key.startsWith("fabric.source."));
  }

  private Node fromPlatform(String id, Description asset) {
    return new Node(
        id,
        asset.kind(),
        asset.follows(),
        asset.sources().stream().map(this::byPlatformId).distinct().toList(),
        asset.follows() == Follows.NOTHING ? null : Node.Origin.PLATFORM,
        asset.lineageProblem(),
        asset.warnings());
  }

  private String byPlatformId(String id) {
    return tables
        .find(id)
        .orElseGet(() -> external(id, LineageWording.notListed(facts.twins().get(id))));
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
    return table.catalog() == null ? null : table.catalog().sourceEntities();
  }

  private List<String> resolveAll(String view, Node.Origin origin, String json) {
    return SourceList.parse(LineageWording.listFrom(origin), json, matcher).stream()
        .map(entry -> entry.isTextual() ? byId(entry.asText()) : byEntity(view, entry))
        .distinct()
        .toList();
  }

  private String byId(String typed) {
    Optional<String> id = tables.find(typed);
    return id.orElseGet(
        () -> external(AssetIds.canonical(typed), LineageWording.missingSource(whyNot(typed))));
  }

  private String byEntity(String view, JsonNode entity) {
    SourceMatcher.Match match = entities.match(view, entity);
    if (match.candidates().size() == 1) {
      return match.candidates().get(0);
    }
    // An external asset must never take the id of a real table.
    String prefix = tables.find(match.name()).isPresent() ? "external." : "";
    return external(prefix + match.name(), LineageWording.unmatched(match));
  }

  private String external(String name, String problem) {
    // A long id is cut, because the feed and the incidents store it many times over.
    String id = Words.cut(name, AssetIds.MAX_LENGTH);
    if (!nodes.containsKey(id)) {
      newExternals.putIfAbsent(
          id,
          new Node(id, AssetKind.EXTERNAL, Follows.NOTHING, List.of(), null, problem, List.of()));
    }
    return id;
  }
}
