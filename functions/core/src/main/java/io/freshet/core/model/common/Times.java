package io.freshet.core.model.common;

import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.OffsetDateTime;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.DateTimeParseException;
import java.time.temporal.ChronoUnit;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Writes and reads instants, dates and durations. */
public final class Times {
  /** The latest instant that we accept from outside, so that every year has four digits. */
  public static final Instant LATEST = Instant.ofEpochSecond(253_370_764_800L);

  private static final DateTimeFormatter WIRE =
      new DateTimeFormatterBuilder().appendInstant(3).toFormatter(Locale.ROOT);

  private Times() {}

  /** Writes the form for JSON, markers and row keys, which has milliseconds and sorts as text. */
  public static String wire(Instant time) {
    return WIRE.format(time);
  }

  /** Writes an instant for a sentence. The date is left out when it is today's. */
  public static String spoken(Instant time, Instant now) {
    boolean today = time.truncatedTo(ChronoUnit.DAYS).equals(now.truncatedTo(ChronoUnit.DAYS));
    String wire = wire(time);
    int clock = wire.indexOf('T') + 1;
    return (today ? "" : wire.substring(0, clock - 1) + " ")
        + wire.substring(clock, clock + 5)
        + " UTC";
  }

  /** Writes a duration for a sentence, in at most two units, such as {@code 1h 30m}. */
  public static String spoken(Duration span) {
    if (span.toDays() > 1) {
      return span.toDays() + "d" + (span.toHoursPart() == 0 ? "" : " " + span.toHoursPart() + "h");
    }
    if (span.toHours() > 0) {
      return span.toHours()
          + "h"
          + (span.toMinutesPart() == 0 ? "" : " " + span.toMinutesPart() + "m");
    }
    return span.toMinutes() > 0 ? span.toMinutes() + "m" : span.toSeconds() + "s";
  }

  /** Reads an instant that states its offset. One without is refused, as it may be hours off. */
  public static Instant parse(String what, String text) {
    String iso =
        text.strip()
            .replaceFirst("^(\\S{10}) ", "$1T")
            // In a query string, an unencoded plus sign arrives as a space.
            .replace(' ', '+')
            // Python's %z and date +%z write no colon, and PostgreSQL leaves the minutes out.
            .replaceFirst("(T[\\d:.]+[+-]\\d\\d)(\\d\\d)$", "$1:$2")
            .replaceFirst("(T[\\d:.]+[+-]\\d\\d)$", "$1:00");
    try {
      Instant time = OffsetDateTime.parse(iso).toInstant();
      if (time.isAfter(Instant.EPOCH) && time.isBefore(LATEST)) {
        return time.truncatedTo(ChronoUnit.MILLIS);
      }
    } catch (DateTimeParseException e) {
      throw notATime(what, text);
    }
    throw notATime(what, text);
  }

  private static FreshetException notATime(String what, String text) {
    return new FreshetException(
        what
            + " is "
            + Words.quote(text)
            + ", which is not a time with an offset. Write it like 2026-03-02T05:10:00Z.");
  }

  /** Reads a date such as {@code 2026-03-02}. */
  public static LocalDate parseDate(String what, String text) {
    String problem =
        what + " is " + Words.quote(text) + ", which is not a date. Write it like 2026-03-02.";
    if (!text.strip().matches("[12]\\d{3}-\\d\\d-\\d\\d")) {
      throw new FreshetException(problem);
    }
    try {
      return LocalDate.parse(text.strip());
    } catch (DateTimeParseException e) {
      throw new FreshetException(problem, e);
    }
  }

  /** A key that sorts the newest first. */
  public static String countdown(Instant time) {
    return Long.toString(9_000_000_000_000_000L - time.toEpochMilli());
  }

  public static Instant latest(Instant a, @Nullable Instant b) {
    return b != null && b.isAfter(a) ? b : a;
  }

  /** The wait that a {@code Retry-After} header asks for. It holds either seconds or a date. */
  public static Duration retryAfter(String value, Instant now) {
    try {
      return value.matches("\\d{1,9}")
          ? Duration.ofSeconds(Long.parseLong(value))
          : Duration.between(now, ZonedDateTime.parse(value, DateTimeFormatter.RFC_1123_DATE_TIME));
    } catch (DateTimeParseException e) {
      return Duration.ZERO;
    }
  }
}
