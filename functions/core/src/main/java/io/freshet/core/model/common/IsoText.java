package io.freshet.core.model.common;

import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoField;
import java.util.Locale;

/**
 * The usual forms of an instant, written and read by hand. A large lake has hundreds of thousands,
 * and {@code DateTimeFormatter} is several times as slow.
 */
public final class IsoText {
  private static final String SHAPE = "0000-00-00T00:00:00.000Z";
  private static final int SECONDS_END = 19;

  private IsoText() {}

  /** With milliseconds, whether or not there are any. */
  static String write(Instant time) {
    if (time.isBefore(Instant.EPOCH) || time.isAfter(Times.LATEST)) {
      return DateTimeFormatter.ofPattern("uuuu-MM-dd'T'HH:mm:ss.SSS'Z'", Locale.ROOT)
          .withZone(ZoneOffset.UTC)
          .format(time);
    }
    LocalDateTime utc = LocalDateTime.ofEpochSecond(time.getEpochSecond(), 0, ZoneOffset.UTC);
    char[] text = SHAPE.toCharArray();
    put(text, 4, utc.getYear());
    put(text, 7, utc.getMonthValue());
    put(text, 10, utc.getDayOfMonth());
    put(text, 13, utc.getHour());
    put(text, 16, utc.getMinute());
    put(text, SECONDS_END, utc.getSecond());
    put(text, 23, time.getNano() / 1_000_000);
    return new String(text);
  }

  private static void put(char[] text, int end, int number) {
    for (int at = end - 1, rest = number; rest > 0; at--, rest /= 10) {
      text[at] = (char) ('0' + rest % 10);
    }
  }

  /** The same as {@link Instant#toString}. */
  public static String exact(Instant time) {
    int nanos = time.get(ChronoField.NANO_OF_SECOND);
    if (nanos % 1_000_000 != 0 || time.isBefore(Instant.EPOCH) || time.isAfter(Times.LATEST)) {
      return time.toString();
    }
    return nanos == 0 ? write(time).substring(0, SECONDS_END) + "Z" : write(time);
  }

  /** The same as {@link Instant#parse}. */
  public static Instant read(String text) {
    if (!hasShape(text)) {
      return Instant.parse(text);
    }
    try {
      return LocalDateTime.of(
              number(text, 0, 4),
              number(text, 5, 7),
              number(text, 8, 10),
              number(text, 11, 13),
              number(text, 14, 16),
              number(text, 17, SECONDS_END),
              text.length() == SHAPE.length() ? number(text, 20, 23) * 1_000_000 : 0)
          .toInstant(ZoneOffset.UTC);
    } catch (DateTimeException e) {
      return Instant.parse(text);
    }
  }

  private static boolean hasShape(String text) {
    int last = text.length() - 1;
    boolean fits = (last == SECONDS_END || last == SHAPE.length() - 1) && text.charAt(last) == 'Z';
    for (int i = 0; fits && i < last; i++) {
      char c = text.charAt(i);
      fits = SHAPE.charAt(i) == '0' ? c >= '0' && c <= '9' : c == SHAPE.charAt(i);
    }
    return fits;
  }

  private static int number(String text, int from, int until) {
    return Integer.parseInt(text, from, until, 10);
  }
}
