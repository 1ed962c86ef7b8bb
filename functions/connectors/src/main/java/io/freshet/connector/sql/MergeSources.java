package io.freshet.connector.sql;

import io.freshet.core.model.asset.AssetIds;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Finds the tables that a MERGE reads. It follows only where a table's name can stand, so it takes
 * statements that a full parser of standard SQL refuses.
 */
public final class MergeSources {
  private static final Set<String> END_A_FROM =
      Set.of(
          "WHERE",
          "GROUP",
          "HAVING",
          "ORDER",
          "SORT",
          "CLUSTER",
          "DISTRIBUTE",
          "LIMIT",
          "WINDOW",
          "QUALIFY",
          "UNION",
          "INTERSECT",
          "EXCEPT",
          "MINUS",
          "VIEW",
          "VALUES");
  private static final Set<String> BEFORE_A_TABLE = Set.of("LATERAL", "STREAM", "TABLE");
  private static final Set<String> TAKE_A_TABLES_NAME = Set.of("TABLE_CHANGES", "IDENTIFIER");

  /**
   * The target's name, and each name that is read. A name is a list of its parts, without quotes.
   */
  public record Names(List<String> target, List<List<String>> sources) {}

  /** What is known of the text between one pair of brackets. */
  private static final class Scope {
    boolean selects;
    boolean inFrom;
    boolean inWith;
    boolean wantsTable;

    /** The common table expression that is being defined. Its own text cannot read it yet. */
    @Nullable String defining;

    boolean inDefinition;
  }

  private final List<String> tokens;
  private final Deque<Scope> scopes = new ArrayDeque<>(List.of(new Scope()));
  private final Set<String> expressions = new HashSet<>();
  private final Set<List<String>> sources = new LinkedHashSet<>();
  private @Nullable List<String> target;
  private int at;

  private MergeSources(List<String> tokens) {
    this.tokens = tokens;
  }

  /** It is empty if the statement is no MERGE. */
  public static Optional<Names> in(String sql) {
    MergeSources reader = new MergeSources(SqlTokens.of(sql));
    if (!Set.of("MERGE", "WITH").contains(reader.word(0))
        || IntStream.range(0, reader.tokens.size())
            .noneMatch(i -> reader.word(i).equals("MERGE"))) {
      return Optional.empty();
    }
    for (; reader.at < reader.tokens.size(); reader.at++) {
      reader.step();
    }
    return Optional.ofNullable(reader.target)
        .map(name -> new Names(name, List.copyOf(reader.sources)));
  }

  private String word(int place) {
    return place >= 0 && place < tokens.size() ? tokens.get(place).toUpperCase(Locale.ROOT) : "";
  }

  private void step() {
    Scope scope = scopes.element();
    String word = word(at);
    boolean wanted = scope.wantsTable;
    scope.wantsTable = false;
    if (word.equals("(")) {
      scope.inDefinition = scope.defining != null && word(at - 1).equals("AS");
      scopes.push(new Scope());
      scopes.element().wantsTable = wanted;
    } else if (word.equals(")")) {
      close();
    } else if (word(at - 1).equals(".")) {
      // A column can be named like a keyword.
      return;
    } else if (wanted && BEFORE_A_TABLE.contains(word) && !word(at + 1).equals(".")) {
      scope.wantsTable = true;
    } else if (wanted
        && (word(at + 1).equals(".")
            || !Set.of("SELECT", "WITH", "VALUES", "FROM").contains(word))) {
      source();
    } else {
      keyword(scope, word, wanted);
    }
  }

  private void close() {
    if (scopes.size() > 1) {
      scopes.pop();
    }
    Scope outer = scopes.element();
    if (outer.inDefinition && outer.defining != null) {
      expressions.add(outer.defining);
      outer.defining = null;
    }
  }

  private void keyword(Scope scope, String word, boolean atStart) {
    switch (word) {
      case "WITH" -> {
        scope.inWith = !word(at - 1).equals("MERGE");
        scope.defining =
            scope.inWith
                ? unquoted(word(word(at + 1).equals("RECURSIVE") ? at + 2 : at + 1))
                : null;
        if (word(at + 1).equals("RECURSIVE")) {
          expressions.add(unquoted(word(at + 2)));
        }
      }
      case "SELECT", "MERGE" -> {
        scope.selects = word.equals("SELECT");
        scope.inFrom = false;
        scope.inWith = false;
      }
      case "INTO" -> {
        if (target == null
            && scopes.size() == 1
            && !scope.selects
            && !word(at - 1).equals("INSERT")) {
          at++;
          target = name();
        }
      }
      // FROM also stands in EXTRACT and TRIM, and in IS DISTINCT FROM.
      case "FROM" -> {
        scope.wantsTable = (scope.selects || atStart) && !word(at - 1).equals("DISTINCT");
        scope.inFrom |= scope.wantsTable;
      }
      case "JOIN" -> scope.wantsTable = true;
      // Inside brackets, USING belongs to a join and lists columns.
      case "USING" -> scope.wantsTable = scopes.size() == 1 && target != null;
      case "," -> {
        scope.wantsTable = scope.inFrom;
        scope.defining = scope.inWith ? unquoted(word(at + 1)) : null;
      }
      default -> scope.inFrom &= !END_A_FROM.contains(word);
    }
  }

  private void source() {
    List<String> name = name();
    if (!word(at + 1).equals("(")) {
      if (name.size() > 1 || !expressions.contains(name.get(0).toUpperCase(Locale.ROOT))) {
        sources.add(name);
      }
    } else if (TAKE_A_TABLES_NAME.contains(word(at))) {
      boolean literal = word(at + 2).matches("(?s)(['\"]).+\\1") && word(at + 3).matches("[,)]");
      // A name that is worked out when the statement runs is reported as one that matches nothing.
      sources.add(
          literal
              ? AssetIds.split(tokens.get(at + 2).substring(1, tokens.get(at + 2).length() - 1))
              : List.of(tokens.get(at) + "(...)"));
    }
  }

  /** Reads a dotted name, and stops on its last part. */
  private List<String> name() {
    List<String> parts =
        new ArrayList<>(List.of(at < tokens.size() ? unquoted(tokens.get(at)) : ""));
    while (word(at + 1).equals(".") && at + 2 < tokens.size()) {
      at += 2;
      parts.add(unquoted(tokens.get(at)));
    }
    return parts;
  }

  private static String unquoted(String token) {
    return token.startsWith("`") ? AssetIds.split(token).get(0) : token;
  }
}
