package io.freshet.connector.databricks;

import io.freshet.connector.sql.SqlTokens;
import io.freshet.core.model.facts.Traits;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/** Finds the floating-point columns that a query sums or averages without casting them. */
final class FloatSums {

  private FloatSums() {}

  static List<Traits.FloatSum> in(String sql, Set<String> floatColumns) {
    List<String> tokens =
        SqlTokens.of(sql).stream().map(token -> token.toUpperCase(Locale.ROOT)).toList();
    Map<String, String> columns = new HashMap<>();
    for (String column : floatColumns) {
      columns.put(column.toUpperCase(Locale.ROOT), column);
      columns.put("`" + column.toUpperCase(Locale.ROOT).replace("`", "``") + "`", column);
    }
    Set<Traits.FloatSum> found = new LinkedHashSet<>();
    for (int i = 0; i + 1 < tokens.size(); i++) {
      String function = tokens.get(i);
      if (function.matches("SUM|AVG") && tokens.get(i + 1).equals("(")) {
        List<String> argument = argument(tokens, i + 1);
        if (argument.stream()
            .noneMatch(
                token -> token.matches("DECIMAL|DEC|NUMERIC|BIGINT|INT|INTEGER|LONG|WHEN"))) {
          argument.stream()
              .map(columns::get)
              .filter(Objects::nonNull)
              .forEach(column -> found.add(new Traits.FloatSum(function, column)));
        }
      }
    }
    return List.copyOf(found);
  }

  private static List<String> argument(List<String> tokens, int open) {
    int end = open + 1;
    for (int depth = 1; end < tokens.size() && depth > 0; end++) {
      depth += tokens.get(end).equals("(") ? 1 : tokens.get(end).equals(")") ? -1 : 0;
    }
    return tokens.subList(open, end);
  }
}
