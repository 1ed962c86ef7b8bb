package io.freshet.core.rules.lineage;

import static java.util.Objects.requireNonNullElse;

import io.freshet.core.model.asset.AssetIndex;
import io.freshet.core.model.common.FreshetException;
import io.freshet.core.model.facts.Facts;
import io.freshet.core.model.facts.SourceMatcher;
import io.freshet.core.model.facts.TableFacts;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Reads the lists of sources that come as JSON: from a table's property, its catalog file, or a
 * report.
 */
final class ListedClaims {
  private static final List<Node.Origin> ORIGINS =
      List.of(Node.Origin.TABLE_PROPERTY, Node.Origin.CATALOG_FILE, Node.Origin.REPORTED);

  private final SourceMatcher matcher;
  private final Map<String, String> reported = new HashMap<>();

  ListedClaims(Facts facts, AssetIndex tables, SourceMatcher matcher) {
    this.matcher = matcher;
    facts
        .reportedLineage()
        .sources()
        .forEach(
            (typed, json) -> {
              String id = tables.find(typed).orElse(null);
              // A report under the exact id wins: one in another letter case predates finding the
              // view.
              if (id != null && (typed.equals(id) || !reported.containsKey(id))) {
                reported.put(id, json);
              }
            });
  }

  /** Takes the first list of sources that can be read and is not empty. */
  Claim about(String id, TableFacts table) {
    TableFacts.CatalogFile catalog = table.catalog();
    List<String> problems = new ArrayList<>();
    Node.Origin firstEmpty = null;
    for (Node.Origin origin : ORIGINS) {
      String json = sourcesJson(id, table, origin);
      if (origin == Node.Origin.CATALOG_FILE && catalog != null && catalog.problem() != null) {
        problems.add(catalog.problem());
      } else if (json != null) {
        try {
          List<Claim.Source> sources = parse(origin, json);
          if (!sources.isEmpty()) {
            return Claim.view(origin, sources, null, problems);
          }
          firstEmpty = requireNonNullElse(firstEmpty, origin);
        } catch (FreshetException e) {
          problems.add(e.getMessage());
        }
      }
    }
    if (problems.isEmpty()) {
      return firstEmpty == null
          ? Claim.table(List.of())
          : Claim.view(firstEmpty, List.of(), null, List.of(LineageWording.NONE_LISTED));
    }
    // Plain tables have a catalog file too, so a bad file alone does not make this one a view.
    boolean mayBeTable = catalog != null && catalog.mayBeTable() && !hasViewProperty(table);
    return mayBeTable && problems.size() == 1 && firstEmpty == null
        ? Claim.table(List.of(LineageWording.takenForTable(problems.get(0))))
        : Claim.view(null, List.of(), LineageWording.unreadable(problems.get(0)), List.of());
  }

  /** How many characters a table's lists have. */
  int lengthOf(String id, TableFacts table) {
    int length = 0;
    for (Node.Origin origin : ORIGINS) {
      String json = sourcesJson(id, table, origin);
      length += json == null ? 0 : json.length();
    }
    return length;
  }

  static Map<String, String> properties(TableFacts table) {
    return table.log() == null ? Map.of() : table.log().properties();
  }

  private static boolean hasViewProperty(TableFacts table) {
    return properties(table).keySet().stream()
        .map(key -> key.toLowerCase(Locale.ROOT))
        .anyMatch(key -> key.startsWith("fabric.mlv.") || key.startsWith("fabric.source."));
  }

  private @Nullable String sourcesJson(String id, TableFacts table, Node.Origin origin) {
    if (origin == Node.Origin.TABLE_PROPERTY) {
      return properties(table).entrySet().stream()
          .filter(property -> property.getKey().equalsIgnoreCase(LineageBuilder.PROPERTY))
          .map(Map.Entry::getValue)
          .findFirst()
          .orElse(null);
    }
    if (origin == Node.Origin.REPORTED) {
      return reported.get(id);
    }
    return table.catalog() == null ? null : table.catalog().sourceEntities();
  }

  private List<Claim.Source> parse(Node.Origin origin, String json) {
    return SourceList.parse(LineageWording.listFrom(origin), json, matcher).stream()
        .<Claim.Source>map(
            entry -> entry.isTextual() ? new Claim.Id(entry.asText()) : new Claim.Entity(entry))
        .toList();
  }
}
