package io.freshet.core.rules.lineage;

import io.freshet.core.model.asset.AssetIds;
import io.freshet.core.model.asset.AssetIndex;
import io.freshet.core.model.common.Texts;
import io.freshet.core.model.config.LakeConfig;
import io.freshet.core.model.facts.Facts;
import io.freshet.core.model.facts.QueryRun;
import io.freshet.core.model.lake.FabricItems;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Finds the tables that a name in SQL or in a dbt project can mean. Only a single one is an answer.
 */
public record TableNames(Facts facts, AssetIndex index) {
  private static final Set<String> SESSION_CATALOGS = Set.of("spark_catalog", "hive_metastore");

  /** The table with an id, in any letter case that leaves one answer. */
  public Optional<String> table(String id) {
    return index.find(id).filter(facts.tables()::containsKey);
  }

  /** The tables that an input of a run can mean. */
  public List<String> readBy(QueryRun run, QueryRun.Read read) {
    if (!read.isFromSql()) {
      return table(read.name()).stream().toList();
    }
    List<String> parts = partsOf(read.name());
    List<String> target = AssetIds.split(run.target());
    Stream<List<String>> relative;
    if (read.form() == QueryRun.Form.NAME_BESIDE_TARGET && target.size() > parts.size()) {
      relative = under(target.subList(0, target.size() - parts.size()), parts);
    } else {
      // A bare name may be a temporary view's, so a table of that name somewhere proves nothing.
      relative =
          parts.size() == 1
              ? Stream.empty()
              : facts.config().lakes().stream().flatMap(lake -> under(List.of(lake.name()), parts));
    }
    return existing(Stream.concat(qualified(parts), relative));
  }

  /** The tables that a relation of a dbt project can mean. */
  public List<String> ofRelation(String name, @Nullable String defaultLake) {
    List<String> parts = partsOf(name);
    List<String> named = existing(qualified(parts));
    if (!named.isEmpty()
        || defaultLake == null
        || parts.size() > 3
        || (parts.size() > 2 && lakeNamed(parts.get(0)).isPresent())) {
      return named;
    }
    List<String> lake = List.of(defaultLake);
    List<String> inSchema =
        existing(Stream.concat(under(lake, parts), under(lake, last(2, parts))));
    // In a lakehouse without schemas, dbt's schema is the lakehouse itself.
    boolean schemaIsDatabase = parts.size() == 2 || parts.get(0).equalsIgnoreCase(parts.get(1));
    return inSchema.isEmpty() && schemaIsDatabase && lakeNamed(parts.get(0)).isEmpty()
        ? existing(under(lake, last(1, parts)))
        : inSchema;
  }

  /** The first lake that goes by a lakehouse's or a database's name. */
  Optional<String> lakeNamed(String database) {
    return facts.config().lakes().stream()
        .filter(lake -> goesBy(lake, database))
        .map(LakeConfig::name)
        .findFirst();
  }

  /**
   * The ids that a name would have if it starts with a lakehouse or a catalog, or with a workspace
   * before that.
   */
  private Stream<List<String>> qualified(List<String> parts) {
    if (parts.size() < 2 || parts.size() > 4) {
      return Stream.empty();
    }
    List<String> own = last(3, parts);
    String database = own.get(0);
    List<String> rest = own.subList(1, own.size());
    // A lakehouse without schemas shows its tables under dbo, or under its own name.
    boolean mayLackSchemas =
        rest.size() == 2
            && (rest.get(0).equalsIgnoreCase("dbo") || rest.get(0).equalsIgnoreCase(database));
    Stream<List<String>> inLakes =
        facts.config().lakes().stream()
            .filter(lake -> parts.size() < 4 || lake.mayBeIn(parts.get(0)))
            .filter(lake -> lake.isWorkspace() || goesBy(lake, database))
            .map(lake -> lake.isWorkspace() ? List.of(lake.name(), database) : List.of(lake.name()))
            .flatMap(
                item ->
                    Stream.concat(
                        under(item, rest),
                        mayLackSchemas ? under(item, last(1, rest)) : Stream.empty()));
    return Stream.concat(
        inLakes,
        facts.config().platformsReading(parts).stream()
            .flatMap(platform -> under(List.of(platform.name()), parts)));
  }

  private boolean goesBy(LakeConfig lake, String database) {
    Stream<String> items =
        facts.fabricInfoOf(lake.name()).links().namesWith(lake).stream()
            .filter(link -> link.path().isEmpty())
            .map(link -> link.address().lastName());
    return !lake.isWorkspace()
        && Stream.of(Stream.of(lake.name()), lake.otherNames().stream(), items)
            .flatMap(names -> names)
            .anyMatch(name -> FabricItems.nameOf(name).orElse(name).equalsIgnoreCase(database));
  }

  /** Spark's own catalog keeps a schema in a folder that ends in {@code .db}. */
  private static Stream<List<String>> under(List<String> start, List<String> rest) {
    Stream<List<String>> forms =
        rest.size() == 2
            ? Stream.of(rest, List.of(rest.get(0) + ".db", rest.get(1)))
            : Stream.of(rest);
    return forms.map(form -> Stream.concat(start.stream(), form.stream()).toList());
  }

  private List<String> existing(Stream<List<String>> ids) {
    return ids.map(AssetIds::join).flatMap(id -> table(id).stream()).distinct().sorted().toList();
  }

  private static List<String> partsOf(String name) {
    List<String> parts = AssetIds.split(name);
    return parts.size() == 3 && SESSION_CATALOGS.contains(Texts.fold(parts.get(0)))
        ? last(2, parts)
        : parts;
  }

  private static List<String> last(int count, List<String> parts) {
    return parts.subList(Math.max(0, parts.size() - count), parts.size());
  }
}
