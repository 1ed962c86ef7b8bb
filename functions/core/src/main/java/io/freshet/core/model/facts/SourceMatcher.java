package io.freshet.core.model.facts;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Matches source entities to tables. An entity is a JSON object that names a view's source. */
public interface SourceMatcher {
  /**
   * The tables that one entity may mean.
   *
   * @param name the entity's own name for the table, in the form of an id
   * @param candidates the ids that it can mean. Only a single one is an answer.
   * @param namesakes the ids of all tables with its table name, wherever they are
   * @param lake the configured lake that it is said to be in, if it names just one
   */
  record Match(
      String name, List<String> candidates, List<String> namesakes, @Nullable String lake) {}

  /** The tables of one set of facts, indexed for matching. */
  interface Index {
    /** Takes an entity that names one table, and the id of the view that lists it. */
    Match match(String view, JsonNode entity);

    /** Whether a match so far has depended on tables with other names than the entity's. */
    default boolean hasUsedAllTables() {
      return false;
    }
  }

  boolean namesOneTable(JsonNode entity);

  Index index(Facts facts);
}
