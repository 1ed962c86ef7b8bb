package io.freshet.connector.databricks;

import com.fasterxml.jackson.databind.JsonNode;
import io.freshet.connector.rest.AnswerFields;
import io.freshet.core.model.asset.AssetKind;
import io.freshet.core.model.facts.Traits;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** A table or view, as Unity Catalog describes it. */
record CatalogTable(JsonNode json) {
  /** The catalog, the schema and its own name. None of them can hold a dot. */
  List<String> parts() {
    return Stream.of("catalog_name", "schema_name", "name").map(this::text).toList();
  }

  String fullName() {
    return String.join(".", parts());
  }

  String text(String field) {
    return AnswerFields.text(json, field);
  }

  /** A type that Freshet does not know is a view if it has a query, and otherwise a table. */
  AssetKind kind() {
    return switch (text("table_type")) {
      case "MATERIALIZED_VIEW" -> AssetKind.MATERIALIZED_VIEW;
      case "STREAMING_TABLE" -> AssetKind.STREAMING_TABLE;
      case "VIEW", "METRIC_VIEW" -> AssetKind.VIEW;
      default -> text("view_definition").isEmpty() ? AssetKind.TABLE : AssetKind.VIEW;
    };
  }

  Map<String, String> properties() {
    Map<String, String> properties = new TreeMap<>();
    json.path("properties").forEachEntry((key, value) -> properties.put(key, value.asText()));
    return properties;
  }

  boolean isCatalogManaged() {
    return properties().keySet().stream()
        .anyMatch(key -> key.matches("(?i)delta\\.feature\\.catalog(Managed|Owned)(-preview)?"));
  }

  List<String> floatColumns() {
    return columns(column -> AnswerFields.text(column, "type_name").matches("FLOAT|DOUBLE"));
  }

  private List<String> columns(Predicate<JsonNode> wanted) {
    return json.path("columns")
        .valueStream()
        .filter(wanted)
        .map(column -> AnswerFields.text(column, "name"))
        .toList();
  }

  Traits traits(List<Traits.FloatSum> floatSums) {
    return new Traits(
        Traits.featuresOf(properties()),
        !json.path("row_filter").isEmpty(),
        columns(column -> !column.path("mask").isEmpty()),
        floatSums);
  }

  /** Whether a name refers to this table. A pipeline may leave out the catalog and the schema. */
  boolean isCalled(String name) {
    return ("." + fullName().toLowerCase(Locale.ROOT))
        .endsWith("." + name.replace("`", "").toLowerCase(Locale.ROOT));
  }
}
