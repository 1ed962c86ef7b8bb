package io.freshet.bench;

import io.freshet.bench.PlannedAsset.History;
import io.freshet.bench.PlannedAsset.Kind;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.stream.IntStream;

/**
 * The assets of a lakehouse, from which both its logs and the right answers follow. Ten are streams
 * with thousands of commits, and the others have 30. A quarter are views, four deep. A tenth
 * changed after the views' refresh, a twentieth of the tables had no load today, and three tenths
 * end in maintenance.
 *
 * <p>Every time is relative to {@link #noon}, so no answer depends on when a benchmark runs.
 */
final class LakePlan {
  /** The noon of the benchmarks that can set the product's clock. */
  static final Instant NOON = Instant.parse("2026-03-02T12:00:00Z");

  static final int STREAMS = 10;

  private static final int COMMITS = 30;
  private static final int DEPTH = 4;
  private static final int STREAMS_WITH_VIEWS = 6;
  private static final int STREAM_COMMITS = 3_000;
  private static final Duration STREAM_SPACING = Duration.ofSeconds(30);
  private static final long HOUR = Duration.ofHours(1).toMillis();

  /** The middle of the business day, which is after every planned commit. */
  final Instant noon;

  private final List<PlannedAsset> assets = new ArrayList<>();
  private final Random random = new Random(1);

  /** A calendar's times are whole minutes, so noon is moved back to one. */
  LakePlan(int size, Instant noon) {
    this.noon = noon.truncatedTo(ChronoUnit.MINUTES);
    for (int i = 0; i < STREAMS; i++) {
      // The lengths differ, so that the logs end at different distances from a checkpoint.
      addStream(STREAM_COMMITS + 37 * i, STREAM_SPACING, i % 2 == 0 ? 10 : 100);
    }
    int viewsPerLevel = size / 4 / DEPTH;
    while (assets.size() < size - DEPTH * viewsPerLevel) {
      add(Kind.TABLE, List.of(), random.nextInt(20) == 0 ? -24 : hourOfLoad(0));
    }
    int levelStart = STREAMS;
    for (int level = 1; level <= DEPTH; level++) {
      int levelEnd = assets.size();
      for (int i = 0; i < viewsPerLevel; i++) {
        IntStream picks =
            IntStream.concat(
                level == 1 && i < STREAMS_WITH_VIEWS
                    ? IntStream.of(i)
                    : random.ints(1, levelStart, levelEnd),
                random.ints(random.nextInt(3), STREAMS, levelEnd));
        add(Kind.VIEW, picks.distinct().mapToObj(assets::get).toList(), hourOfLoad(level));
      }
      levelStart = levelEnd;
    }
  }

  private int hourOfLoad(int level) {
    return random.nextInt(10) == 0 ? DEPTH + 1 : level;
  }

  /** The hours are counted from the start of the night's loads, 11 hours before noon. */
  private PlannedAsset add(Kind kind, List<PlannedAsset> sources, int hour) {
    long loadedAt = noon.toEpochMilli() + (hour - 11) * HOUR + random.nextInt((int) HOUR);
    int maintenance = random.nextInt(10) < 3 ? 1 + random.nextInt(5) : 0;
    long maintainedAt = noon.minusSeconds(10).toEpochMilli();
    History history =
        new History(COMMITS - 1 - maintenance, loadedAt, HOUR, maintenance, maintainedAt);
    return add(new PlannedAsset(kind, assets.size(), sources, history, 0));
  }

  private PlannedAsset add(PlannedAsset asset) {
    assets.add(asset);
    return asset;
  }

  /** Adds a table that has appended at even intervals until just before noon. */
  PlannedAsset addStream(int commits, Duration spacing, int checkpointInterval) {
    History history =
        new History(commits - 1, noon.minusSeconds(15).toEpochMilli(), spacing.toMillis(), 0, 0);
    return add(
        new PlannedAsset(Kind.STREAM, assets.size(), List.of(), history, checkpointInterval));
  }

  /** Adds a table that none of the usual gates and views reads. */
  PlannedAsset addWide(boolean loadedToday) {
    return add(Kind.WIDE, List.of(), loadedToday ? 0 : -24);
  }

  /** An asset's number is its place in this list. */
  List<PlannedAsset> assets() {
    return Collections.unmodifiableList(assets);
  }

  List<PlannedAsset> all(Kind kind) {
    return assets.stream().filter(asset -> asset.kind == kind).toList();
  }

  Optional<PlannedAsset> named(String name) {
    String digits = name.substring(name.indexOf('_') + 1);
    if (digits.isEmpty() || digits.length() > 9 || !digits.chars().allMatch(Character::isDigit)) {
      return Optional.empty();
    }
    return Optional.of(Integer.parseInt(digits))
        .filter(number -> number < assets.size())
        .map(assets::get)
        .filter(asset -> asset.name().equals(name));
  }

  /** The tables that no view reads, so that a commit to one makes nothing stale. */
  List<PlannedAsset> unreadTables() {
    BitSet read = new BitSet();
    assets.forEach(asset -> asset.sources.forEach(source -> read.set(source.number)));
    return all(Kind.TABLE).stream().filter(table -> !read.get(table.number)).toList();
  }

  /** When the business day that holds this instant began. */
  Instant dayStartAt(Instant time) {
    long day = Duration.ofDays(1).toMillis();
    long first = noon.toEpochMilli() - day / 2;
    return Instant.ofEpochMilli(first + Math.floorDiv(time.toEpochMilli() - first, day) * day);
  }

  /** What a config calls the time that is this long into the business day. */
  String timeOfDay(Duration afterStart) {
    return dayStartAt(noon).plus(afterStart).atOffset(ZoneOffset.UTC).toLocalTime().toString();
  }
}
