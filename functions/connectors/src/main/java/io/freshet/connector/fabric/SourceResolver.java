package io.freshet.connector.fabric;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import io.freshet.core.model.asset.AssetIds;
import io.freshet.core.model.common.Texts;
import io.freshet.core.model.config.LakeConfig;
import io.freshet.core.model.facts.Facts;
import io.freshet.core.model.facts.SourceMatcher;
import io.freshet.core.model.facts.TableFacts;
import io.freshet.core.model.lake.FabricItems;
import io.freshet.core.model.lake.TableLayout;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds the tables that a source entity can mean. It never guesses between them. */
final class SourceResolver implements SourceMatcher.Index {
  private static final String DEFAULT_SCHEMA = "dbo";

  /**
   * A table, by the parts that Fabric would name.
   *
   * @param lakehouse its lake's name and its lakehouse's folder, since a lake can hold many
   * @param schema empty in a classic lakehouse
   */
  private record Table(String id, String lakehouse, String schema, String name) {
    static Table of(String id, TableFacts facts) {
      String lakehouse = TableLayout.itemOf(facts.path());
      List<String> parts =
          AssetIds.split(
              lakehouse.isEmpty()
                  ? id
                  : AssetIds.of(facts.lake(), TableLayout.shortFolders(facts.path())));
      int last = parts.size() - 1;
      return new Table(
          id,
          facts.lake() + "/" + lakehouse,
          String.join(".", parts.subList(Math.min(lakehouse.isEmpty() ? 1 : 2, last), last)),
          parts.get(last));
    }

    boolean isIn(String other) {
      return orDefault(schema).equalsIgnoreCase(orDefault(other));
    }

    private static String orDefault(String schema) {
      return schema.isEmpty() ? DEFAULT_SCHEMA : schema;
    }
  }

  private final Map<String, LakehouseNames> lakehouses = new HashMap<>();
  private final Map<String, List<Table>> byName = new HashMap<>();
  private final Map<String, Table> byId = new HashMap<>();
  private final Set<String> schemas = new HashSet<>(Set.of(DEFAULT_SCHEMA));

  private boolean usedAllTables;

  SourceResolver(Facts facts) {
    for (LakeConfig lake : facts.config().lakes()) {
      if (!lake.isWorkspace()) {
        lakehouses.put(lake.name() + "/", LakehouseNames.of(lake.name(), "", facts));
      }
    }
    facts.tables().forEach((id, stored) -> add(id, stored, facts));
  }

  private void add(String id, TableFacts stored, Facts facts) {
    if (stored.isInLake()) {
      Table table = Table.of(id, stored);
      lakehouses.computeIfAbsent(
          table.lakehouse(),
          key -> LakehouseNames.of(stored.lake(), TableLayout.itemOf(stored.path()), facts));
      byId.put(id, table);
      byName.computeIfAbsent(Texts.fold(table.name()), name -> new ArrayList<>()).add(table);
      schemas.add(Texts.fold(table.schema()));
    }
  }

  @Override
  public SourceMatcher.Match match(String view, JsonNode entity) {
    SourceEntity source = SourceEntity.of(entity).orElseThrow();
    // A loose value is compared with every schema and lakehouse.
    usedAllTables |= !source.loose().isEmpty();
    SourceEntity placed = placeLooseValues(source);
    List<Table> candidates = resolve(requireNonNull(byId.get(view)), placed);
    return new SourceMatcher.Match(
        source.spelled(),
        ids(candidates),
        ids(named(source)),
        candidates.isEmpty() ? lakeOf(placed) : null);
  }

  /** The lake of the one lakehouse that an entity names. */
  private @Nullable String lakeOf(SourceEntity source) {
    List<String> named =
        lakehouses.entrySet().stream()
            .filter(each -> source.items().stream().anyMatch(each.getValue()::isItem))
            .filter(each -> source.items().stream().noneMatch(each.getValue()::isOtherThan))
            .filter(each -> source.workspaces().stream().noneMatch(each.getValue()::isOutside))
            .map(each -> each.getKey().substring(0, each.getKey().indexOf('/')))
            .toList();
    return named.size() == 1 && source.loose().isEmpty() ? named.get(0) : null;
  }

  @Override
  public boolean hasUsedAllTables() {
    return usedAllTables;
  }

  private List<Table> named(SourceEntity source) {
    return byName.getOrDefault(Texts.fold(source.table()), List.of());
  }

  private List<Table> resolve(Table view, SourceEntity source) {
    // A value that was not recognised may be the missing part, so the view's own cannot stand in.
    boolean mayDefault = source.loose().isEmpty() || named(source).size() == 1;
    if (!mayDefault && (source.items().isEmpty() || source.schema() == null)) {
      List<Table> stated = matching(source, null, source.schema());
      // In a lakehouse without schemas, the lakehouse and the table's name are the whole name.
      boolean whole =
          !source.items().isEmpty() && stated.stream().allMatch(table -> table.schema().isEmpty());
      return whole || stated.size() > 1 ? stated : List.of();
    }
    List<Table> found =
        matching(source, view.lakehouse(), requireNonNullElse(source.schema(), view.schema()));
    List<String> guids = source.items().stream().filter(FabricItems::isGuid).toList();
    found = prefer(found, table -> guids.stream().anyMatch(names(table)::isItem));
    if (source.workspaces().isEmpty() && mayDefault) {
      Set<String> ofView = names(view).workspaces();
      found = prefer(found, table -> ofView.stream().anyMatch(names(table)::isWorkspace));
    }
    return prefer(found, table -> table.name().equals(source.table()));
  }

  /** The tables that nothing in the entity rules out. A null lakehouse or schema allows any. */
  private List<Table> matching(
      SourceEntity source, @Nullable String defaultLakehouse, @Nullable String schema) {
    return named(source).stream()
        .filter(
            table ->
                source.items().isEmpty()
                    ? defaultLakehouse == null || table.lakehouse().equals(defaultLakehouse)
                    : source.items().stream().anyMatch(names(table)::isItem))
        .filter(table -> source.items().stream().noneMatch(names(table)::isOtherThan))
        .filter(table -> source.workspaces().stream().noneMatch(names(table)::isOutside))
        .filter(table -> schema == null || table.isIn(schema))
        .toList();
  }

  /** Gives each value under an unknown key the role that it matches. The rest stay loose. */
  private SourceEntity placeLooseValues(SourceEntity source) {
    String schema = source.schema();
    List<String> items = new ArrayList<>(source.items());
    List<String> workspaces = new ArrayList<>(source.workspaces());
    List<String> unplaced = new ArrayList<>();
    for (String value : source.loose().stream().flatMap(this::pieces).toList()) {
      boolean item = isLakehouse(value);
      boolean isSchema = schemas.contains(Texts.fold(value));
      if (item && items.isEmpty() && (!isSchema || schema != null)) {
        items.add(value);
      } else if (isSchema && schema == null && (!item || !items.isEmpty())) {
        schema = value;
      } else if (lakehouses.values().stream().anyMatch(lake -> lake.isWorkspace(value))) {
        workspaces.add(value);
      } else if (!repeats(value, source.table(), schema, items)) {
        unplaced.add(value);
      }
    }
    return new SourceEntity(source.table(), schema, items, workspaces, unplaced);
  }

  /** A dotted value is taken apart, unless it names a lakehouse as it stands. */
  private Stream<String> pieces(String value) {
    return isLakehouse(value) ? Stream.of(value) : AssetIds.split(value).stream();
  }

  private boolean isLakehouse(String value) {
    return lakehouses.values().stream().anyMatch(lake -> lake.isItem(value));
  }

  private boolean repeats(String value, String table, @Nullable String schema, List<String> items) {
    return value.equalsIgnoreCase(table)
        || value.equalsIgnoreCase(schema)
        || lakehouses.values().stream()
            .anyMatch(lake -> lake.isItem(value) && items.stream().anyMatch(lake::isItem));
  }

  private LakehouseNames names(Table table) {
    return requireNonNull(lakehouses.get(table.lakehouse()));
  }

  private static List<Table> prefer(List<Table> tables, Predicate<Table> preferred) {
    List<Table> fewer = tables.stream().filter(preferred).toList();
    return fewer.isEmpty() ? tables : fewer;
  }

  private static List<String> ids(List<Table> tables) {
    return tables.stream().map(Table::id).toList();
  }
}
