package io.freshet.core.model.common;

import java.time.Duration;
import java.time.format.DateTimeParseException;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads spans of time as people write them. */
public final class Durations {
  private static final Pattern PART = Pattern.compile("\\s*(\\d{1,9})\\s*([a-z]+)\\s*");
  private static final Duration LONGEST = Duration.ofDays(36_500);

  private Durations() {}

  /** Reads {@code 90m}, {@code 1h30m}, {@code 2 days} or {@code PT90M}, longer than zero. */
  public static Duration parse(String text) {
    String lower = text.strip().toLowerCase(Locale.ROOT);
    if (lower.matches("[\\d.]+")) {
      throw new FreshetException(
          Words.quote(text) + " has no unit. Write it like 90m, 1h30m or 2 days.");
    }
    Duration span = lower.startsWith("p") ? iso(text) : spelled(lower, text);
    if (span.isNegative() || span.isZero() || span.compareTo(LONGEST) > 0) {
      throw new FreshetException(
          Words.quote(text) + " must be longer than zero and under 100 years.");
    }
    return span;
  }

  private static Duration iso(String text) {
    try {
      return Duration.parse(text.strip());
    } catch (DateTimeParseException e) {
      throw unreadable(text);
    }
  }

  private static Duration spelled(String lower, String text) {
    Duration total = Duration.ZERO;
    Matcher part = PART.matcher(lower);
    int at = 0;
    do {
      if (!part.region(at, lower.length()).lookingAt()) {
        throw unreadable(text);
      }
      long count = Long.parseLong(part.group(1));
      total =
          total.plus(
              switch (part.group(2)) {
                case "ms" -> Duration.ofMillis(count);
                case "s", "sec", "secs", "second", "seconds" -> Duration.ofSeconds(count);
                case "m", "min", "mins", "minute", "minutes" -> Duration.ofMinutes(count);
                case "h", "hr", "hrs", "hour", "hours" -> Duration.ofHours(count);
                case "d", "day", "days" -> Duration.ofDays(count);
                case "w", "week", "weeks" -> Duration.ofDays(7 * count);
                default -> throw unreadable(text);
              });
      at = part.end();
    } while (at < lower.length());
    return total;
  }

  private static FreshetException unreadable(String text) {
    return new FreshetException(
        Words.quote(text) + " is not a duration. Write it like 90m, 1h30m, 2 days or PT90M.");
  }
}
