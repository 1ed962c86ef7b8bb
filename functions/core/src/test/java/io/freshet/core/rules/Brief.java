package io.freshet.core.rules;

import java.time.Instant;
import java.util.Collection;
import org.jspecify.annotations.Nullable;

/** Writes results in the short form that a row of a test's table expects. */
public final class Brief {
  private Brief() {}

  /** A time as {@link Steps#at} reads it, or null for none. */
  public static @Nullable String clock(@Nullable Instant time) {
    return time == null
        ? null
        : time.toString().replaceAll("^2026-(03-03T)?|(:00)?Z$", "").replace('T', ' ');
  }

  /** Ids without the default lake and with spaces between them, or null for none. */
  public static @Nullable String names(Collection<String> ids) {
    return ids.isEmpty() ? null : String.join(" ", ids).replace(Given.LAKE + ".", "");
  }
}
