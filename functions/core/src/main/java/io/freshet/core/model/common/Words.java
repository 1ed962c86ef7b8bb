package io.freshet.core.model.common;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;

/** Builds the pieces of sentences, and the JSON names of enum constants. */
public final class Words {
  private static final int NAMED = 5;
  private static final int QUOTED = 200;
  private static final int REASON = 500;
  private static final int STORED = 10_000;
  private static final Map<String, String> WIRE_NAMES = new ConcurrentHashMap<>();

  private Words() {}

  /** Writes "a, b and c". A long list ends in "and 3 more". */
  public static String list(Collection<String> items) {
    List<String> all = List.copyOf(items);
    if (all.size() > NAMED + 1) {
      return String.join(", ", all.subList(0, NAMED)) + " and " + (all.size() - NAMED) + " more";
    }
    int last = all.size() - 1;
    return last < 1
        ? String.join("", all)
        : String.join(", ", all.subList(0, last)) + " and " + all.get(last);
  }

  /** "1 view" or "2 views". */
  public static String count(long count, String noun) {
    return count + " " + noun + (count == 1 ? "" : "s");
  }

  /** Quotes input in a message, cut short if it is long. */
  public static String quote(String text) {
    return "'" + cut(text, QUOTED) + "'";
  }

  /** The text, or its start and three dots if it is longer. No character is cut in two. */
  public static String cut(String text, int length) {
    return text.length() <= length
        ? text
        : text.substring(
                0, Character.isHighSurrogate(text.charAt(length - 1)) ? length - 1 : length)
            + "...";
  }

  /** Cuts sentences that are to be stored, since they can quote what a lake or a platform holds. */
  public static String storable(String sentences) {
    return cut(sentences, STORED);
  }

  /** Checks the reason that a person gave for an action, such as a hold. */
  public static String requireReason(String reason) {
    if (reason.isBlank() || reason.length() > REASON) {
      throw new FreshetException(
          "A reason is needed, of up to " + REASON + " characters. It is kept in the history.");
    }
    return reason.strip();
  }

  /** The name of a constant in JSON: {@code EMPTY_WRITE} is {@code emptyWrite}. */
  public static String wire(Enum<?> constant) {
    return WIRE_NAMES.computeIfAbsent(constant.name(), Words::camel);
  }

  /** Turns an upper-case name with underscores into camel case. */
  public static String camel(String constant) {
    StringBuilder name = new StringBuilder();
    for (String word : constant.toLowerCase(Locale.ROOT).split("_", -1)) {
      name.append(name.isEmpty() ? word : capitalize(word));
    }
    return name.toString();
  }

  /** Reads a constant by its JSON name, in any letter case. */
  public static <E extends Enum<E>> E constant(String what, String text, Class<E> type) {
    List<String> names = new ArrayList<>();
    for (E constant : type.getEnumConstants()) {
      if (wire(constant).equalsIgnoreCase(text.strip())) {
        return constant;
      }
      names.add(wire(constant));
    }
    throw new FreshetException(
        what + " is " + quote(text) + ". Use one of: " + String.join(", ", names) + ".");
  }

  /** The candidate that takes the fewest edits to reach. */
  public static Optional<String> nearest(String typed, Collection<String> candidates) {
    String word = typed.substring(0, Math.min(typed.length(), QUOTED));
    return candidates.stream().min(Comparator.comparingInt(c -> distance(word, c)));
  }

  /** " Did you mean x?" if a candidate is close, and otherwise nothing. */
  public static String suggestion(String typed, Collection<String> candidates) {
    List<String> possible =
        candidates.stream()
            .filter(
                near ->
                    near.length() <= QUOTED
                        && Math.abs(near.length() - typed.length()) <= editsAllowed(near))
            .toList();
    return nearest(typed, possible)
        .filter(near -> distance(typed, near) <= editsAllowed(near))
        .map(near -> " Did you mean " + near + "?")
        .orElse("");
  }

  /**
   * The key or command that a word is a slip for: one edit away if it is short, and else two or
   * three.
   */
  public static Optional<String> slipFor(String typed, Collection<String> known) {
    String word = typed.replaceAll("[-_ ]", "");
    return nearest(word, known)
        .filter(
            near ->
                distance(cut(word, QUOTED), near) <= Math.min(3, (near.length() + 1) / 4)
                    || isSwapOf(word, near));
  }

  private static boolean isSwapOf(String typed, String known) {
    return typed.length() == known.length()
        && IntStream.range(1, typed.length())
            .anyMatch(
                i ->
                    known.equalsIgnoreCase(
                        typed.substring(0, i - 1)
                            + typed.charAt(i)
                            + typed.charAt(i - 1)
                            + typed.substring(i + 1)));
  }

  private static int editsAllowed(String candidate) {
    return Math.max(2, candidate.length() / 3);
  }

  private static int distance(String first, String second) {
    String a = first.toLowerCase(Locale.ROOT);
    String b = second.toLowerCase(Locale.ROOT);
    int[] row = IntStream.rangeClosed(0, b.length()).toArray();
    for (int i = 1; i <= a.length(); i++) {
      int diagonal = row[0];
      row[0] = i;
      for (int j = 1; j <= b.length(); j++) {
        int swap = diagonal + (a.charAt(i - 1) == b.charAt(j - 1) ? 0 : 1);
        diagonal = row[j];
        row[j] = Math.min(swap, Math.min(row[j], row[j - 1]) + 1);
      }
    }
    return row[b.length()];
  }

  public static String capitalize(String text) {
    return text.isEmpty()
        ? text
        : text.substring(0, 1).toUpperCase(Locale.ROOT) + text.substring(1);
  }

  /** Turns another system's message into one short sentence. */
  public static String sentence(String text) {
    String line = cut(text.strip().replaceAll("\\s+", " "), QUOTED);
    return line.endsWith(".") ? line : line + ".";
  }
}
