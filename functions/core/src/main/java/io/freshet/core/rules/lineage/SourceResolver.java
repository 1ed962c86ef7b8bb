package io.freshet.core.rules.lineage;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.freshet.core.model.asset.AssetIds;
import io.freshet.core.model.common.Texts;
import io.freshet.core.model.facts.Facts;
import io.freshet.core.model.facts.TableFacts;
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

/** Finds the table that a platform's name means, or says that it cannot. It never guesses. */
final class SourceResolver {
  private static final String DEFAULT_SCHEMA = "dbo";

  /**
   * A table, by the parts that a platform would name.
   *
   * @param lake stands for its lakehouse, of which a lake can have many
   * @param schema empty in a classic lakehouse
   */
  private record Table(String id, String lake, String schema, String name) {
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

  private final Map<String, LakeNames> lakes = new HashMap<>();
  private final Map<String, List<Table>> byName = new HashMap<>();
  private final Set<String> schemas = new HashSet<>(Set.of(DEFAULT_SCHEMA));

  private final Map<String, Table> byId = new HashMap<>();

  SourceResolver(Facts facts) {
    facts.config().lakes().stream()
        .filter(lake -> !lake.isWorkspace())
        .forEach(
            lake ->
                lakes.put(
                    lake.name() + "/",
                    LakeNames.of(lake, "", facts.fabricInfoOf(lake.name()).links())));
    facts
        .tables()
        .forEach(
            (id, stored) -> {
              if (stored.isInLake()) {
                Table table = Table.of(id, stored);
                lakes.computeIfAbsent(
                    table.lake(),
                    key ->
                        LakeNames.of(
                            facts.config().lake(stored.lake()).orElseThrow(),
                            TableLayout.itemOf(stored.path()),
                            facts.fabricInfoOf(stored.lake()).links()));
                byId.put(id, table);
                byName
                    .computeIfAbsent(Texts.fold(table.name()), name -> new ArrayList<>())
                    .add(table);
                schemas.add(Texts.fold(table.schema()));
              }
            });
  }

  /** The ids of every table with the source's name, wherever it is. */
  List<String> namesakes(SourceName source) {
    return named(source).stream().map(Table::id).toList();
  }

  private List<Table> named(SourceName source) {
    return byName.getOrDefault(Texts.fold(source.table()), List.of());
  }

  /** The ids that the source can mean. Only a single one is an answer. */
  List<String> resolve(String viewId, SourceName given) {
    Table view = requireNonNull(byId.get(viewId));
    SourceName source = placeLooseValues(given);
    boolean mayDefault = source.loose().isEmpty() || named(source).size() == 1;
    if (!mayDefault && (source.items().isEmpty() || source.schema() == null)) {
      // Nothing may be assumed, but a table without a schema leaves none to assume.
      List<Table> stated = matching(source, null, source.schema());
      boolean whole =
          !source.items().isEmpty() && stated.stream().allMatch(table -> table.schema().isEmpty());
      return whole || stated.size() > 1 ? ids(stated) : List.of();
    }
    List<Table> found =
        matching(source, view.lake(), requireNonNullElse(source.schema(), view.schema()));
    found =
        narrow(
            found,
            table ->
                source.items().stream()
                    .anyMatch(item -> LakeNames.isGuid(item) && names(table).isItem(item)));
    if (source.workspaces().isEmpty() && mayDefault) {
      found =
          narrow(
              found,
              table -> names(view).workspaces().stream().anyMatch(names(table)::isWorkspace));
    }
    return ids(narrow(found, table -> table.name().equals(source.table())));
  }

  /** The tables that nothing in the entry rules out. A null lake or schema allows any. */
  private List<Table> matching(
      SourceName source, @Nullable String defaultLake, @Nullable String schema) {
    return named(source).stream()
        .filter(
            table ->
                source.items().isEmpty()
                    ? defaultLake == null || table.lake().equals(defaultLake)
                    : source.items().stream().anyMatch(names(table)::isItem))
        .filter(table -> source.items().stream().noneMatch(names(table)::isOtherThan))
        .filter(table -> source.workspaces().stream().noneMatch(names(table)::isOutside))
        .filter(table -> schema == null || table.isIn(schema))
        .toList();
  }

  /** Gives each value under an unknown key the role that it matches. The rest stay loose. */
  private SourceName placeLooseValues(SourceName source) {
    String schema = source.schema();
    List<String> items = new ArrayList<>(source.items());
    List<String> workspaces = new ArrayList<>(source.workspaces());
    List<String> unplaced = new ArrayList<>();
    for (String value : source.loose().stream().flatMap(this::pieces).toList()) {
      boolean item = lakes.values().stream().anyMatch(lake -> lake.isItem(value));
      boolean isSchema = schemas.contains(Texts.fold(value));
      if (item && source.items().isEmpty() && items.isEmpty() && (!isSchema || schema != null)) {
        items.add(value);
      } else if (isSchema && schema == null && (!item || !items.isEmpty())) {
        schema = value;
      } else if (lakes.values().stream().anyMatch(lake -> lake.isWorkspace(value))) {
        workspaces.add(value);
      } else if (!repeats(value, source.table(), schema, items)) {
        unplaced.add(value);
      }
    }
    return new SourceName(source.table(), schema, items, workspaces, unplaced);
  }

  /** A dotted value is taken apart, unless it names a lake as it stands. */
  private Stream<String> pieces(String value) {
    return lakes.values().stream().anyMatch(lake -> lake.isItem(value))
        ? Stream.of(value)
        : AssetIds.split(value).stream();
  }

  private boolean repeats(String value, String table, @Nullable String schema, List<String> items) {
    return value.equalsIgnoreCase(table)
        || value.equalsIgnoreCase(schema)
        || lakes.values().stream()
            .anyMatch(lake -> lake.isItem(value) && items.stream().anyMatch(lake::isItem));
  }

  private LakeNames names(Table table) {
    return requireNonNull(lakes.get(table.lake()));
  }

  private static List<Table> narrow(List<Table> tables, Predicate<Table> preferred) {
    List<Table> fewer = tables.stream().filter(preferred).toList();
    return fewer.isEmpty() ? tables : fewer;
  }

  private static List<String> ids(List<Table> tables) {
    return tables.stream().map(Table::id).toList();
  }
}
