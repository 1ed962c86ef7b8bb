package io.freshet.connector.eventhouse;

import io.freshet.connector.eventhouse.KqlTokens.Kind;
import io.freshet.connector.eventhouse.KqlTokens.Token;
import io.freshet.core.model.common.Glob;
import io.freshet.core.model.common.Words;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Finds what a piece of KQL reads. A name counts only where a table can stand, so that a column
 * with a table's name is no source.
 */
final class KqlReferences {
  /** Names an entity. The database is empty text if it is the query's own. */
  record Name(String database, String entity) {}

  /** What was found, and each thing that could not be followed. */
  record Found(Set<Name> names, Set<String> unresolved) {}

  /** These stand in for an operator at the start of a statement, and inside a scalar's brackets. */
  private static final String HEAD = "";

  private static final String SCALAR = "scalar";
  private static final Set<String> TAKE_TABLES = Set.of(HEAD, "union", "join", "lookup");
  private static final Set<String> OPENERS =
      Set.of(
          "union",
          "join",
          "lookup",
          "print",
          "range",
          "datatable",
          "evaluate",
          "search",
          "find",
          "set",
          "declare");

  /** The functions that name an entity by a string. */
  private static final String[] BY_STRING = {
    "table", "materialized_view", "external_table", "graph", "stored_query_result"
  };

  /** The inside of one pair of brackets. */
  private static final class Scope {
    final List<String> hides = new ArrayList<>();
    String operator;
    @Nullable String defining;

    /** Whether a comma leads to another of make-graph's node tables. */
    boolean listsNodes;

    Scope(String operator) {
      this.operator = operator;
    }
  }

  private final List<Token> tokens;
  private final int[] closers;
  private final Set<String> entities;
  private final Set<String> functions;
  private final Deque<Scope> scopes = new ArrayDeque<>(List.of(new Scope(HEAD)));
  private final Map<String, Integer> hidden = new HashMap<>();
  private final Found found = new Found(new LinkedHashSet<>(), new LinkedHashSet<>());

  private KqlReferences(List<Token> tokens, Set<String> entities, Set<String> functions) {
    this.tokens = tokens;
    this.entities = entities;
    this.functions = functions;
    closers = new int[tokens.size()];
    Deque<Integer> open = new ArrayDeque<>();
    for (int i = 0; i < tokens.size(); i++) {
      closers[i] = tokens.size();
      if (at(i).is("(")) {
        open.push(i);
      } else if (at(i).is(")") && !open.isEmpty()) {
        closers[open.pop()] = i;
      }
    }
  }

  /**
   * Reads a query, or a function's parameters followed by its body.
   *
   * @param entities the names of the database's tables, views and functions
   */
  static Found in(String kql, Set<String> entities, Set<String> functions) {
    KqlReferences reader = new KqlReferences(KqlTokens.of(kql), entities, functions);
    int next = 0;
    while (next < reader.tokens.size()) {
      next = reader.at(next).isName() ? reader.name(next) : reader.sign(next);
    }
    return reader.found;
  }

  private Token at(int index) {
    return index >= 0 && index < tokens.size() ? tokens.get(index) : Token.NONE;
  }

  private void hide(String name) {
    scopes.element().hides.add(name);
    hidden.merge(name, 1, Integer::sum);
  }

  private boolean isHidden(String name) {
    return hidden.getOrDefault(name, 0) > 0;
  }

  /** Like {@link #name}, it returns the index of the next token to read. */
  private int sign(int i) {
    Scope scope = scopes.element();
    Token token = at(i);
    if (token.is("(") && at(closers[i] + 1).is("{") && (i == 0 || at(i - 1).is("=", "view"))) {
      return parameters(i);
    } else if (token.is("(", "{", "[")) {
      boolean tabular =
          !token.is("[")
              && (at(i + 2).is("|")
                  || at(i - 1)
                      .is(
                          "toscalar",
                          "materialize",
                          "in",
                          "~",
                          "has_any",
                          "has_all",
                          "ipv4_lookup",
                          "ipv6_lookup",
                          "geo_line_lookup",
                          "geo_polygon_lookup")
                  || functions.contains(at(i - 1).text())
                  || (TAKE_TABLES.contains(scope.operator) && !at(i - 1).is("dynamic")));
      scopes.push(new Scope(tabular ? HEAD : SCALAR));
    } else if (token.is(")", "}", "]") && scopes.size() > 1) {
      scopes.pop().hides.forEach(name -> hidden.merge(name, -1, Integer::sum));
    } else if (token.is(";")) {
      // A let hides its name only once it ends, since it may read the table of that name.
      Optional.ofNullable(scope.defining).ifPresent(this::hide);
      scope.defining = null;
      scope.listsNodes = false;
      scope.operator = HEAD;
    } else if (token.is("|") && at(i + 1).kind() == Kind.WORD) {
      scope.operator = at(i + 1).text();
      scope.listsNodes = false;
      // The five tokens of "hint.materialized = true" can come before the name.
      Token alias = at(at(i + 2).is("hint") && at(i + 3).is(".") ? i + 7 : i + 2);
      if (at(i + 1).is("as") && alias.isName()) {
        hide(alias.text());
      }
      return i + 2;
    } else if (token.is(",") && scope.listsNodes) {
      scope.operator = "lookup";
    } else if (token.is("*") && scope.operator.equals("union")) {
      return pattern(i);
    }
    return i + 1;
  }

  private int parameters(int open) {
    scopes.push(new Scope(HEAD));
    for (int i = open + 1; i < closers[open]; i = at(i).is("(") ? closers[i] + 1 : i + 1) {
      if (at(i).isName() && at(i + 1).is(":")) {
        hide(at(i).text());
      }
    }
    return closers[open] + 2;
  }

  private int name(int i) {
    Scope scope = scopes.element();
    Token token = at(i);
    String name = token.text();
    boolean starts = i == 0 || at(i - 1).is("(", "{", ";", "=");
    if (token.is("let") && at(i + 1).isName() && at(i + 2).is("=")) {
      scope.defining = at(i + 1).text();
      scope.operator = HEAD;
      return i + 3;
    } else if (at(i - 1).is(".")
        || at(i + 1).is("=", ":")
        || isHidden(name)
        || token.is("$source_table")) {
      return i + 1;
    } else if (at(i + 1).is("(") && functions.contains(name) && token.is("graph")) {
      // A database can have a function of this name from before Kusto had its own.
      found.names().add(new Name("", name));
    } else if ((token.is("cluster", "database") || token.is(BY_STRING)) && at(i + 1).is("(")) {
      return call(i, "");
    } else if (isMacroExpand(i)) {
      return macroExpand(i);
    } else if (token.is("externaldata") && at(i + 1).is("(")) {
      scope.operator = name;
      found.unresolved().add("the files of an externaldata");
    } else if (scope.operator.equals("evaluate") && name.matches("\\w+_request(_post)?")) {
      found.unresolved().add("the answer to a " + name);
    } else if (token.kind() == Kind.WORD
        && starts
        && OPENERS.contains(name)
        && (scope.operator.equals(HEAD) || at(i - 1).is("("))) {
      scope.operator = name;
      if (token.is("search", "find")) {
        found.unresolved().add("the tables of a " + name);
      }
    } else if (token.is("with") && scope.operator.equals("make")) {
      scope.listsNodes = true;
      scope.operator = "lookup";
    } else if (token.is("on")) {
      scope.operator = SCALAR;
    } else if (scope.operator.equals("union") && at(i + 1).is("*") && at(i + 1).joined()) {
      return pattern(i);
    } else if (at(i + 1).is("(") && functions.contains(name)) {
      found.names().add(new Name("", name));
    } else if (TAKE_TABLES.contains(scope.operator)
        && (scope.operator.equals(HEAD) || !at(i - 1).is("="))) {
      if (entities.contains(name)) {
        found.names().add(new Name("", name));
      } else if (at(i + 1).is("on")
          || (starts && (at(i + 1).is("|") || (at(i + 1).is(")") && at(i + 2).is("on"))))) {
        found.unresolved().add(name);
      }
    }
    return i + 1;
  }

  private boolean isMacroExpand(int i) {
    return at(i).is("macro") && at(i + 1).is("-") && at(i + 2).is("expand");
  }

  /**
   * Reads the head of a macro-expand, which ends in {@code Group as X (} or {@code X in Group (}.
   * What the subquery reads through {@code X} is not known, and the rest of it is read as any query
   * is.
   */
  private int macroExpand(int start) {
    found.unresolved().add("the entities of a macro-expand");
    for (int i = start + 3; i < tokens.size() && !isMacroExpand(i); i++) {
      if (at(i).is("as", "in") && at(i + 2).is("(")) {
        scopes.push(new Scope(HEAD));
        hide(at(at(i).is("as") ? i + 1 : i - 1).text());
        return i + 3;
      }
    }
    return start + 3;
  }

  /** A union takes patterns, such as {@code Sales*}. They match no function. */
  private int pattern(int start) {
    StringBuilder text = new StringBuilder();
    int i = start;
    do {
      text.append(at(i++).text());
    } while (at(i).joined() && (at(i).kind() == Kind.WORD || at(i).is("*")));
    Glob glob = new Glob(text.toString());
    entities.stream()
        .filter(name -> !functions.contains(name) && glob.matches(name))
        .sorted()
        .forEach(name -> found.names().add(new Name("", name)));
    return i;
  }

  /** Reads a call to one of the functions that name an entity by a string. */
  private int call(int i, String database) {
    int end = closers[i + 1] + 1;
    boolean literal = at(i + 2).kind() == Kind.STRING && at(i + 3).is(")", ",");
    String argument = at(i + 2).text();
    if (literal && at(i).is("table", "materialized_view")) {
      if (!database.isEmpty() || entities.contains(argument)) {
        found.names().add(new Name(database, argument));
      } else {
        found.unresolved().add(argument);
      }
      return end;
    }
    if (literal
        && database.isEmpty()
        && at(i).is("database")
        && at(end).is(".")
        && at(end + 1).isName()) {
      if (at(end + 1).is(BY_STRING) && at(end + 2).is("(")) {
        return call(end + 1, argument);
      }
      if (at(end + 2).is("*")) {
        found.unresolved().add("a pattern in the database " + argument);
        return end + 3;
      }
      found.names().add(new Name(argument, at(end + 1).text()));
      return end + 2;
    }
    found.unresolved().add(at(i).text() + "(" + (literal ? Words.quote(argument) : "...") + ")");
    return end;
  }
}
