package io.freshet.connector.delta;

import static java.util.Objects.requireNonNullElse;

import io.freshet.core.model.facts.Commit;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Counts a commit's rows under each partition value that is a date. */
final class DatePartitions {
  private static final int MAX_COUNTED = 50_000;
  private static final int DATES_KEPT = 16;
  private static final int QUARTERS_KEPT = 600;
  private static final int MAX_COLUMN_LENGTH = 255;
  private static final Pattern DATE = Pattern.compile("([12]\\d{3})-?(\\d\\d)-?(\\d\\d)([ T].*)?");
  private static final Pattern UTC_TIME =
      Pattern.compile("[ T]([01]\\d|2[0-3]):([0-5]\\d)(:[\\d.]+)?(?:Z|\\+00(?::?00)?)");
  private static final Pattern MIDNIGHT = Pattern.compile("[ T][0:.+Z]+");

  /** One value of one column. Every time zone's day starts on a quarter of an hour. */
  record Key(String column, LocalDate date, @Nullable Instant quarter) {
    static Key of(Commit.Partition partition) {
      return new Key(partition.column(), partition.date(), partition.instant());
    }
  }

  private final boolean keepsInstants;
  private final Map<Key, Commit.Partition> counts = new HashMap<>();
  private boolean hasInstants;

  private DatePartitions(boolean keepsInstants) {
    this.keepsInstants = keepsInstants;
  }

  /** Counts an instant under its date in UTC, which is short enough to keep with every commit. */
  static DatePartitions byDate() {
    return new DatePartitions(false);
  }

  static DatePartitions byInstant() {
    return new DatePartitions(true);
  }

  /** Returns the keys that the file was counted under. */
  List<Key> add(Map<String, String> values, @Nullable Long rows) {
    List<Key> keys = new ArrayList<>();
    values.forEach((column, value) -> key(column, value).ifPresent(keys::add));
    keys.removeIf(key -> counts.size() >= MAX_COUNTED && !counts.containsKey(key));
    for (Key key : keys) {
      Commit.Partition before = counts.get(key);
      Long total = before == null ? rows : Actions.sum(before.rows(), rows);
      counts.put(key, new Commit.Partition(key.column(), key.date(), total, key.quarter()));
    }
    return keys;
  }

  private Optional<Key> key(String column, String value) {
    Matcher parts = DATE.matcher(value);
    if (column.length() > MAX_COLUMN_LENGTH || !parts.matches()) {
      return Optional.empty();
    }
    LocalDate date;
    try {
      date =
          LocalDate.of(
              Integer.parseInt(parts.group(1)),
              Integer.parseInt(parts.group(2)),
              Integer.parseInt(parts.group(3)));
    } catch (DateTimeException e) {
      return Optional.empty();
    }
    Instant quarter = parts.group(4) == null ? null : quarter(date, parts.group(4));
    hasInstants |= quarter != null;
    return Optional.of(new Key(column, date, keepsInstants ? quarter : null));
  }

  /** UTC midnight is how a date is written as a timestamp, so it stays a date. */
  private static @Nullable Instant quarter(LocalDate date, String time) {
    Matcher utc = UTC_TIME.matcher(time);
    return !utc.matches() || MIDNIGHT.matcher(time).matches()
        ? null
        : date.atTime(Integer.parseInt(utc.group(1)), Integer.parseInt(utc.group(2)) / 15 * 15)
            .toInstant(ZoneOffset.UTC);
  }

  boolean hasInstants() {
    return hasInstants;
  }

  /** Keeps the dates nearest the commit's own. A gate never asks about a backfill's older ones. */
  List<Commit.Partition> nearest(Instant time) {
    if (counts.isEmpty()) {
      return List.of();
    }
    long day = LocalDate.ofInstant(time, ZoneOffset.UTC).toEpochDay();
    return counts.values().stream()
        .sorted(
            Comparator.<Commit.Partition>comparingLong(
                    partition -> Math.abs(partition.date().toEpochDay() - day))
                .thenComparing(Commit.Partition::column)
                .thenComparing(Commit.Partition::date)
                .thenComparing(partition -> requireNonNullElse(partition.instant(), Instant.MIN)))
        .limit(keepsInstants ? QUARTERS_KEPT : DATES_KEPT)
        .toList();
  }
}
