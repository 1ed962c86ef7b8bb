package io.freshet.core.model.common;

import org.jspecify.annotations.Nullable;

/** A pattern over asset ids: {@code *} is any run of characters, dots too. It ignores case. */
public final class Glob {
  private final String pattern;
  private final String[] pieces;

  public Glob(String pattern) {
    this.pattern = pattern;
    pieces = Texts.fold(pattern).split("\\*", -1);
  }

  public static boolean isPattern(String text) {
    return text.contains("*");
  }

  public String pattern() {
    return pattern;
  }

  public boolean matches(String id) {
    return matchesFolded(Texts.fold(id));
  }

  /** Takes an id that {@link Texts#fold} has folded, to try many patterns on it. */
  public boolean matchesFolded(String text) {
    int last = pieces.length - 1;
    if (last == 0 || !text.startsWith(pieces[0])) {
      return last == 0 && text.equals(pieces[0]);
    }
    int at = pieces[0].length();
    for (int i = 1; i < last; i++) {
      int found = text.indexOf(pieces[i], at);
      if (found < 0) {
        return false;
      }
      at = found + pieces[i].length();
    }
    return text.length() - at >= pieces[last].length() && text.endsWith(pieces[last]);
  }

  /** Whether it can match an id that starts with this text. */
  public boolean mayMatchFrom(String start) {
    String text = Texts.fold(start);
    return pieces[0].startsWith(text) || (pieces.length > 1 && text.startsWith(pieces[0]));
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Glob glob && pattern.equals(glob.pattern);
  }

  @Override
  public int hashCode() {
    return pattern.hashCode();
  }

  @Override
  public String toString() {
    return pattern;
  }
}
