package io.freshet.connector.sql;

import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** Splits Spark SQL into the tokens that Freshet looks at. Operators and comments are left out. */
public final class SqlTokens {
  /** Matches a comment, a string, a name, a cast sign, a bracket, a dot, a comma or a star. */
  private static final Pattern TOKEN =
      Pattern.compile(
          "--[^\\n"
              + "]*+|/\\*.*?(?:\\*/|\\z)|'(?:[^'\\\\]++|\\\\.)*+'?|\"(?:[^\"\\\\]++|\\\\.)*+\"?|`(?:[^`]++|``)*+`?|[\\p{L}\\p{N}_]++|::|[().,*]",
          Pattern.DOTALL);

  private SqlTokens() {}

  public static List<String> of(String sql) {
    return TOKEN
        .matcher(sql)
        .results()
        .map(MatchResult::group)
        .filter(token -> !token.startsWith("--") && !token.startsWith("/*"))
        .toList();
  }
}
