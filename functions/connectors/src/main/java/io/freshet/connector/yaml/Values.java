package io.freshet.connector.yaml;

import static java.util.Objects.requireNonNullElse;

import io.freshet.core.model.common.FreshetException;
import io.freshet.core.model.common.Words;
import java.time.DateTimeException;
import java.time.DayOfWeek;
import java.time.LocalTime;
import java.time.ZoneId;
import java.util.Arrays;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads single values as people type them. */
final class Values {
  private static final Pattern TIME =
      Pattern.compile("(?i)(\\d{1,2})(?::(\\d\\d)(?::(\\d\\d))?)?\\s*([ap]m)?");
  private static final Pattern NAME = Pattern.compile("[\\p{L}\\p{N}_][\\p{L}\\p{N}_ -]{0,99}");

  private Values() {}

  static boolean flag(String text) {
    return switch (text.toLowerCase(Locale.ROOT)) {
      case "true", "yes", "on" -> true;
      case "false", "no", "off" -> false;
      default ->
          throw new FreshetException(
              Words.quote(text) + " is neither true nor false. Write one of them.");
    };
  }

  static <E extends Enum<E>> Function<String, E> oneOf(Class<E> type) {
    return text -> Words.constant("This", text, type);
  }

  static long number(String text, long min, long max) {
    String digits = text.replace("_", "").replaceFirst("\\.0$", "");
    if (!digits.matches("[+-]?\\d{1,18}")
        || Long.parseLong(digits) < min
        || Long.parseLong(digits) > max) {
      throw new FreshetException(
          Words.quote(text)
              + " must be a whole number from "
              + min
              + (max == Long.MAX_VALUE ? " up." : " to " + max + "."));
    }
    return Long.parseLong(digits);
  }

  /** Checks a name that the user chose, since it becomes part of ids, paths and addresses. */
  static String name(String text) {
    if (!NAME.matcher(text).matches()) {
      throw new FreshetException(
          Words.quote(text)
              + " cannot be a name. Use up to 100 letters, digits, spaces, '-' and '_'.");
    }
    return text;
  }

  /** Reads a web address with no query, and drops a closing slash or {@code /api/v1}. */
  static String origin(String text) {
    if (!text.matches("https?://[\\w.:\\[\\]-]+(/[\\w./-]*)?")) {
      throw new FreshetException(
          "This is not a plain web address. Write it like https://freshet.example.com.");
    }
    return text.replaceFirst("(/api/v1)?/*$", "");
  }

  static LocalTime time(String text) {
    Matcher time = TIME.matcher(text);
    if (time.matches() && (time.group(2) != null || time.group(4) != null)) {
      int hour = Integer.parseInt(time.group(1));
      int minute = Integer.parseInt(requireNonNullElse(time.group(2), "0"));
      int second = Integer.parseInt(requireNonNullElse(time.group(3), "0"));
      boolean hourFits = time.group(4) == null ? hour < 24 : hour >= 1 && hour <= 12;
      if (hourFits && minute < 60 && second < 60) {
        int afternoon = "pm".equalsIgnoreCase(time.group(4)) ? 12 : 0;
        return LocalTime.of(time.group(4) == null ? hour : hour % 12 + afternoon, minute, second);
      }
    }
    throw new FreshetException(
        Words.quote(text) + " is not a time of day. Write it from 00:00 to 23:59, like 07:00.");
  }

  static ZoneId zone(String text) {
    Set<String> known = new TreeSet<>(ZoneId.getAvailableZoneIds());
    try {
      return ZoneId.of(known.stream().filter(text::equalsIgnoreCase).findFirst().orElse(text));
    } catch (DateTimeException e) {
      String city = "/" + text.replace(' ', '_').toLowerCase(Locale.ROOT);
      String hint =
          known.stream()
              .filter(id -> id.toLowerCase(Locale.ROOT).endsWith(city))
              .findFirst()
              .map(id -> " Did you mean " + id + "?")
              .orElse(Words.suggestion(text, known));
      throw new FreshetException(
          Words.quote(text) + " is not a time zone. Use an IANA name such as Europe/Berlin." + hint,
          e);
    }
  }

  static Optional<DayOfWeek> weekday(String text) {
    String typed = text.strip().toUpperCase(Locale.ROOT);
    return Arrays.stream(DayOfWeek.values())
        .filter(day -> typed.length() >= 3 && day.name().startsWith(typed))
        .findFirst();
  }

  static DayOfWeek day(String text) {
    return weekday(text)
        .orElseThrow(
            () ->
                new FreshetException(
                    Words.quote(text) + " is not a day of the week. Write it like mon or Monday."));
  }
}
