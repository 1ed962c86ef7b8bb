package io.freshet.connector.eventhouse;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Splits KQL into tokens. It never fails, even on a string that is not closed. */
final class KqlTokens {
  enum Kind {
    WORD,
    QUOTED_NAME,
    STRING,
    SIGN
  }

  /**
   * A token, without its quotes and escapes. It is {@code joined} if no white space or comment
   * comes before it.
   */
  record Token(Kind kind, String text, boolean joined) {
    static final Token NONE = new Token(Kind.SIGN, "", false);

    boolean isName() {
      return kind == Kind.WORD || kind == Kind.QUOTED_NAME;
    }

    /** Whether it is one of these keywords or signs. Quoted text never matches. */
    boolean is(String... any) {
      return (kind == Kind.WORD || kind == Kind.SIGN) && List.of(any).contains(text);
    }
  }

  private final String text;
  private final List<Token> tokens = new ArrayList<>();
  private int at;

  private KqlTokens(String text) {
    this.text = text;
  }

  static List<Token> of(String text) {
    KqlTokens reader = new KqlTokens(text);
    boolean joined = false;
    while (reader.at < text.length()) {
      joined = reader.next(joined);
    }
    return reader.tokens;
  }

  /** Returns whether it read a token, and not white space or a comment. */
  private boolean next(boolean joined) {
    char c = text.charAt(at);
    int verbatim = c == 'h' || c == 'H' ? at + 1 : at;
    int quote = text.startsWith("@", verbatim) ? verbatim + 1 : verbatim;
    if (Character.isWhitespace(c)) {
      at++;
      return false;
    } else if (text.startsWith("//", at)) {
      until("\n");
      return false;
    } else if (text.startsWith("```", at) || text.startsWith("~~~", at)) {
      at += 3;
      tokens.add(new Token(Kind.STRING, until(text.substring(at - 3, at)), joined));
    } else if (text.startsWith("'", quote) || text.startsWith("\"", quote)) {
      at = quote + 1;
      tokens.add(new Token(Kind.STRING, string(text.charAt(quote), quote > verbatim), joined));
    } else if (isInWord(c)) {
      int start = at;
      while (at < text.length() && isInWord(text.charAt(at))) {
        at++;
      }
      tokens.add(new Token(Kind.WORD, text.substring(start, at), joined));
    } else {
      sign(joined);
    }
    return true;
  }

  private static boolean isInWord(char c) {
    return Character.isLetterOrDigit(c) || c == '_' || c == '$';
  }

  private void sign(boolean joined) {
    int last = tokens.size() - 1;
    if (text.charAt(at) == ']'
        && last > 0
        && tokens.get(last).kind() == Kind.STRING
        && tokens.get(last - 1).is("[")) {
      String name = tokens.remove(last).text();
      tokens.set(last - 1, new Token(Kind.QUOTED_NAME, name, tokens.get(last - 1).joined()));
      at++;
      return;
    }
    int length =
        Stream.of("==", "=~", "!=", "<=", ">=", "=>", "..")
                .anyMatch(pair -> text.startsWith(pair, at))
            ? 2
            : 1;
    tokens.add(new Token(Kind.SIGN, text.substring(at, at + length), joined));
    at += length;
  }

  private String until(String end) {
    int found = text.indexOf(end, at);
    String inside = text.substring(at, found < 0 ? text.length() : found);
    at = found < 0 ? text.length() : found + end.length();
    return inside;
  }

  /** In a verbatim string a backslash is itself, and a doubled quote is a quote. */
  private String string(char quote, boolean verbatim) {
    StringBuilder value = new StringBuilder();
    while (at < text.length()) {
      char c = text.charAt(at++);
      boolean more = at < text.length();
      if (more && (verbatim ? c == quote && text.charAt(at) == quote : c == '\\')) {
        value.append(text.charAt(at++));
      } else if (c == quote || c == '\n') {
        break;
      } else {
        value.append(c);
      }
    }
    return value.toString();
  }

  /** Writes text as a string literal, which in brackets is a name. */
  static String literal(String text) {
    return "'"
        + text.replace("\\", "\\\\").replace("'", "\\'").replace("\n", "\\n").replace("\r", "\\r")
        + "'";
  }
}
