package io.freshet.simulation;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.time.InstantSource;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.regex.Pattern;

/** What happened in a run, and the first promise that was broken. */
final class Trace {
  /** How much is written down. */
  enum Detail {
    NONE,
    WRITES,
    READS_TOO
  }

  /** What the model holds Freshet to. */
  enum Promise {
    NO_FALSE_MARKER,
    AT_MOST_ONE_MARKER,
    NO_LOAD_FOR_TWO_DATES,
    CONTROL_IS_OBEYED,
    MARKER_ONCE_LANDED,
    LAKE_IS_READ_ONLY,
    SOURCES_ARE_TRUE,
    NO_FALSE_GREEN,
    VERDICTS_CONVERGE,
    EVENTS_SUFFICE,
    PROGRESS_IS_KEPT,
    FEED_IS_COMPLETE,
    ALL_IS_DELIVERED,
    NO_CRASH_OR_HANG
  }

  record Breach(Promise promise, String what) {}

  private static final DateTimeFormatter TIME =
      DateTimeFormatter.ofPattern("MM-dd HH:mm:ss.SSS'Z'", Locale.ROOT).withZone(ZoneOffset.UTC);

  /** Freshet names staged files at random. Nothing depends on the name, so it is left out. */
  private static final Pattern RANDOM_ID =
      Pattern.compile("\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}");

  final Detail detail;
  final List<String> lines = new ArrayList<>();
  final Map<String, Long> counts = new TreeMap<>();
  private final InstantSource clock;
  private Breach breach;

  Trace(Detail detail, InstantSource clock) {
    this.detail = detail;
    this.clock = clock;
  }

  void note(String who, Supplier<String> what) {
    if (detail != Detail.NONE && breach == null) {
      // A listing's known keys hold random ids, so their order differs from run to run.
      String plain = what.get().replaceAll(", known=\\[[^]]*]", "");
      String text = RANDOM_ID.matcher(plain).replaceAll("ID");
      lines.add(String.format(Locale.ROOT, "%s %-14s %s", TIME.format(clock.instant()), who, text));
    }
  }

  /** Counts show that a range of seeds reached what it is meant to test. */
  void count(String what) {
    counts.merge(what, 1L, Long::sum);
  }

  void require(boolean holds, Promise promise, Supplier<String> otherwise) {
    if (!holds) {
      broken(promise, otherwise.get());
    }
  }

  void broken(Promise promise, String what) {
    if (breach == null) {
      note("model", () -> promise + ": " + what);
      breach = new Breach(promise, what);
    }
  }

  void crashed(Throwable error) {
    StringWriter stack = new StringWriter();
    error.printStackTrace(new PrintWriter(stack));
    broken(Promise.NO_CRASH_OR_HANG, stack.toString());
  }

  Optional<Breach> breach() {
    return Optional.ofNullable(breach);
  }
}
