package io.freshet.bench;

import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;

/**
 * The history of one table or view. It holds a few numbers from which each commit follows, so that
 * a large lake's plan leaves the heap to the product. Times are in milliseconds since the epoch.
 */
final class PlannedAsset {
  static final String ID_PREFIX = "sales.dbo.";

  /** Each kind has its own start of a name, for patterns to match. */
  enum Kind {
    STREAM,
    TABLE,
    VIEW,
    /** A table that only a benchmark's own gate waits for. */
    WIDE;

    private final String prefix = name().toLowerCase(Locale.ROOT) + "_";

    String prefix() {
      return prefix;
    }
  }

  /**
   * Commits at even intervals up to the last load, and then some that only maintain the table.
   *
   * @param spacing the time between the commits up to the last load
   * @param maintainedAt when the maintenance begins, which takes a second for each commit
   */
  record History(int lastLoad, long loadedAt, long spacing, int maintenance, long maintainedAt) {}

  private static final int DIGITS = 6;
  private static final long[] NONE = {};

  final Kind kind;
  final int number;
  final List<PlannedAsset> sources;

  /** How many commits lie between two checkpoints, or 0 if it has none. */
  final int checkpointInterval;

  private final History history;

  /** The times of the loads that a benchmark has added. */
  @SuppressWarnings("VolatileArrayField") // The array is replaced, and never written to.
  private volatile long[] added = NONE;

  PlannedAsset(
      Kind kind, int number, List<PlannedAsset> sources, History history, int checkpointInterval) {
    this.kind = kind;
    this.number = number;
    this.sources = sources;
    this.history = history;
    this.checkpointInterval = checkpointInterval;
  }

  /** The number has a fixed width, so that names sort as their numbers do. */
  String name() {
    String digits = Integer.toString(number);
    return kind.prefix() + "0".repeat(DIGITS - digits.length()) + digits;
  }

  String id() {
    return ID_PREFIX + name();
  }

  /** The newest version before any load was added. */
  int plannedHead() {
    return history.lastLoad + history.maintenance;
  }

  int head() {
    return plannedHead() + added.length;
  }

  int lastLoad() {
    return added.length > 0 ? head() : history.lastLoad;
  }

  long loadedAt() {
    return timeOf(lastLoad());
  }

  long timeOf(int version) {
    if (version > plannedHead()) {
      return added[version - plannedHead() - 1];
    }
    return version > history.lastLoad
        ? history.maintainedAt + 1_000L * (version - history.lastLoad)
        : history.loadedAt - history.spacing * (history.lastLoad - version);
  }

  /** Any other commit is an OPTIMIZE, as a tenth of the earlier ones are, except in a stream. */
  boolean isLoad(int version) {
    if (version >= history.lastLoad) {
      return version == history.lastLoad || version > plannedHead();
    }
    return version == 0 || kind == Kind.STREAM || Math.floorMod(hash(version), 10) != 0;
  }

  /** A number that looks random, and is always the same for this asset and that seed. */
  long hash(int seed) {
    long mixed = (((long) number << 32) + seed + 1) * 0x9E3779B97F4A7C15L;
    mixed = (mixed ^ (mixed >>> 30)) * 0xBF58476D1CE4E5B9L;
    return mixed ^ (mixed >>> 31);
  }

  /** The time of the first load at or after a time, or {@link Long#MAX_VALUE} if there is none. */
  long firstLoadFrom(long time) {
    return time > loadedAt() ? Long.MAX_VALUE : timeOf(nextLoad(firstVersionFrom(time)));
  }

  private int nextLoad(int from) {
    int version = from;
    while (!isLoad(version)) {
      version++;
    }
    return version;
  }

  /** The versions of the loads between two times, both included. */
  IntStream loadsBetween(long from, long to) {
    return IntStream.range(firstVersionFrom(from), firstVersionFrom(to + 1)).filter(this::isLoad);
  }

  private int firstVersionFrom(long time) {
    int low = 0;
    int high = head() + 1;
    while (low < high) {
      int middle = (low + high) >>> 1;
      if (timeOf(middle) < time) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low;
  }

  /** Adds a load. */
  void load(Instant time) {
    loadOver(Duration.ZERO, 1, time);
  }

  /** Adds loads at even intervals, with the last one at the end of the span. */
  synchronized void loadOver(Duration span, int count, Instant end) {
    long[] times = Arrays.copyOf(added, added.length + count);
    for (int back = 0; back < count; back++) {
      times[times.length - 1 - back] = end.toEpochMilli() - span.toMillis() * back / count;
    }
    added = times;
  }

  synchronized void forgetAddedLoads() {
    added = NONE;
  }
}
