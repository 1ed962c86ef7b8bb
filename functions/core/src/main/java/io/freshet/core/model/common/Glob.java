package io.freshet.core.model.common;

/** A pattern over asset ids: {@code *} is any run of characters, dots too. It ignores case. */
public record Glob(String pattern) {
  public static boolean isPattern(String text) {
    return text.contains("*");
  }

  public boolean matches(String id) {
    String text = Texts.fold(id);
    String[] pieces = Texts.fold(pattern).split("\\*", -1);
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
}
