package io.freshet.core.service.tracking;

import static java.util.Objects.requireNonNull;

import io.freshet.core.model.common.StorageException;
import io.freshet.core.model.event.Hint;
import io.freshet.core.model.facts.LogFacts;
import io.freshet.core.model.facts.ScanStatus;
import io.freshet.core.model.facts.TableFacts;
import io.freshet.core.model.facts.TableFacts.Failure;
import io.freshet.core.model.lake.TableLayout;
import io.freshet.core.port.BrokenLogException;
import io.freshet.core.port.DeltaLogs;
import io.freshet.core.port.LakeFiles;
import io.freshet.core.port.OpenLakes;
import io.freshet.core.port.Queues;
import io.freshet.core.port.ReadMode;
import io.freshet.core.port.StepSizes;
import io.freshet.core.rules.landing.EmptyingDetector;
import io.freshet.core.store.AnnouncementRequests;
import io.freshet.core.store.CommitHistory;
import io.freshet.core.store.FactStore;
import io.freshet.core.store.Rows;
import io.freshet.core.store.Stored;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Brings one table's stored facts up to date with its log. Safe to run many times at once. */
public record TableTracker(
    OpenLakes lakes,
    DeltaLogs logs,
    FactStore facts,
    CommitHistory history,
    Queues queues,
    AnnouncementRequests announcements,
    StepSizes sizes,
    InstantSource clock) {
  private static final int ATTEMPTS = 50;

  /**
   * A worker that leaves a long log to another looks again after this, in case that one has died.
   */
  private static final Duration LOOK_AGAIN = Duration.ofSeconds(30);

  /** Why the table is being read, which decides how closely to look. */
  public enum Occasion {
    /** An event, or a gate about to open. */
    ON_DEMAND,
    /** A timer pass, whose failures are counted. */
    PASS,
    /** A pass that also reads the catalog file and looks for a gap after the head. */
    DISCOVERY
  }

  /**
   * How a read ended.
   *
   * @param verifiedVersion the newest version, or empty if the read failed or found no log
   * @param failure why the stored facts were not verified
   */
  public record ReadResult(String id, OptionalLong verifiedVersion, @Nullable Failure failure) {
    static ReadResult of(String id, @Nullable TableFacts table) {
      return table == null || table.log() == null || table.failure() != null
          ? new ReadResult(id, OptionalLong.empty(), table == null ? null : table.failure())
          : new ReadResult(id, OptionalLong.of(table.log().head().version()), null);
    }

    /** Whether trying again soon may work. */
    public boolean isOutage() {
      return failure != null && !failure.lasting() && !failure.isCutShort();
    }
  }

  /** Reads a table now. A failure of the lake is returned. One of the state store is thrown. */
  public ReadResult track(String lake, String path, ReadMode mode) {
    TableFacts unread = TableFacts.unread(lake, path);
    return track(unread, facts.tables().stored(unread.id()).orElse(null), Occasion.ON_DEMAND, mode);
  }

  /** Reads a table whose row the caller has already read, or has found absent. */
  ReadResult track(
      TableFacts unread, @Nullable Stored<TableFacts> first, Occasion occasion, ReadMode mode) {
    return track(
        unread,
        first,
        occasion,
        mode,
        StepSizes.STEPS_IN_PASSING,
        () -> facts.scanStatuses().get(unread.lake()));
  }

  /** Reads a table to its end, however far behind it is. */
  void catchUp(TableFacts table) {
    track(
        TableFacts.unread(table.lake(), table.path()),
        facts.tables().stored(table.id()).orElse(null),
        Occasion.ON_DEMAND,
        ReadMode.NEXT_COMMITS,
        Integer.MAX_VALUE,
        () -> facts.scanStatuses().get(table.lake()));
  }

  /**
   * Reads one of many tables, which share one read of their lake's scan status. Each step through a
   * long log is stored.
   *
   * @param steps after this many, the rest is queued
   */
  ReadResult track(
      TableFacts unread,
      @Nullable Stored<TableFacts> first,
      Occasion occasion,
      ReadMode mode,
      int steps,
      Supplier<Optional<ScanStatus>> scanStatus) {
    String id = unread.id();
    Stored<TableFacts> row = first;
    int stepsLeft = steps;
    for (int lost = 0; lost < ATTEMPTS; ) {
      if (row != null && facts.skips(row)) {
        return ReadResult.of(id, row.value());
      }
      TableFacts before =
          row != null && row.value().path().equals(unread.path()) ? row.value() : unread;
      TableFacts after = next(before, occasion, mode, scanStatus).orElse(null);
      if (after == null
          ? row == null || !row.value().equals(before) || facts.tables().deleteIf(row)
          : !after.isCutShort() && save(id, row, after)) {
        if (first != null
            && first.value().isCutShort()
            && (after == null || after.behindSince() == null)
            && occasion == Occasion.ON_DEMAND) {
          // A pass may have left the table out of its announcements.
          announcements.add(id);
        }
        return ReadResult.of(id, after);
      }
      boolean cutShort = after != null && after.isCutShort();
      Stored<TableFacts> saved =
          after != null && cutShort ? facts.tables().putIf(id, after, row).orElse(null) : null;
      row = saved != null ? saved : facts.tables().stored(id).orElse(null);
      lost = saved == null ? lost + 1 : 0;
      if (saved != null && --stepsLeft == 0) {
        return queueRest(saved.value(), Duration.ZERO);
      }
      if (saved == null
          && cutShort
          && steps < Integer.MAX_VALUE
          && row != null
          && row.value().isCutShort()) {
        return queueRest(row.value(), LOOK_AGAIN);
      }
    }
    throw StorageException.unavailable(
        "Too many workers are reading " + id + " at once. Try again.", null);
  }

  private ReadResult queueRest(TableFacts table, Duration delay) {
    queues.send(
        Hint.commit(table.lake(), table.path(), requireNonNull(table.log()).head().version() + 1),
        delay);
    return ReadResult.of(table.id(), table);
  }

  private boolean save(String id, @Nullable Stored<TableFacts> row, TableFacts after) {
    // An event is only a hint: if its table cannot be seen at all, it may not exist.
    boolean unseen =
        row == null
            && after.log() == null
            && after.failure() != null
            && !after.failure().lasting()
            && after.failure().missedPasses() == 0;
    return unseen
        || (row != null && row.value().equals(after))
        || facts.tables().putIf(id, after, row).isPresent();
  }

  /** The facts after a read, or empty if the table is gone. */
  private Optional<TableFacts> next(
      TableFacts before,
      Occasion occasion,
      ReadMode mode,
      Supplier<Optional<ScanStatus>> scanStatus) {
    LakeFiles files = lakes.files(before.lake());
    Instant start = clock.instant();
    LogFacts known = before.log();
    LogFacts log;
    boolean cutShort;
    boolean overtaken;
    TableFacts.CatalogFile catalog = before.catalog();
    try {
      DeltaLogs.Step step = read(files, before, modeFor(before, occasion, mode)).orElse(null);
      if (step == null) {
        if (known != null) {
          Discovery.requireReachable(files, TableLayout.isInTables(before.path()));
          Discovery.requireSomeTables(files, () -> facts.hasSeveralTables(before.lake()));
          facts.noteDropped(before, clock.instant());
        }
        return Optional.empty();
      }
      cutShort = step.cutShort();
      LogFacts stated = step.log();
      log =
          CommitTimes.correct(
              known,
              stated,
              () -> before.lastCheckedAt(scanStatus),
              version -> logs.writtenAt(files, before.path(), version),
              clock);
      // Another pass may have stored these commits since the row was read. The times were then
      // corrected against that pass's scan, and must not go into the history.
      overtaken =
          !log.equals(stated)
              && known != null
              && facts.tables().get(before.id()).filter(row -> known.equals(row.log())).isEmpty();
      log = EmptyingDetector.mark(new SwapDetector(facts).check(before, log, files));
      // Redefining a view makes a commit, but its catalog file may be written later.
      boolean mayBeRedefined =
          catalog != null
              && known != null
              && (mode instanceof ReadMode.AnyLater || !known.head().equals(log.head()));
      if (mayBeRedefined
          || occasion == Occasion.DISCOVERY
          || known == null
          || !known.identity().equals(log.identity())) {
        catalog =
            logs.catalog(files, before.path())
                .map(read -> read.after(before.catalog()))
                .orElse(null);
      }
    } catch (RuntimeException e) {
      Supplier<@Nullable Instant> checkedAt =
          () -> facts.scanStatuses().get(before.lake()).map(ScanStatus::checkedAt).orElse(null);
      boolean counted = occasion != Occasion.ON_DEMAND;
      return Optional.of(before.failed(Failure.after(before.failure(), e, counted, checkedAt)));
    }
    if (!overtaken) {
      history.keepOlder(before.id(), known, log);
    }
    TableFacts after =
        before.read(log.trimmed(), catalog, facts.featuresBefore(before, log), start);
    after = cutShort ? after.behind(before, scanStatus, start) : after;
    return Optional.of(
        after.equals(before) || Rows.fits(after) ? after : before.failed(Failure.TOO_LARGE));
  }

  private static ReadMode modeFor(TableFacts before, Occasion occasion, ReadMode asked) {
    if (before.log() == null) {
      return asked;
    }
    if (before.failure() != null && before.failure().lasting()) {
      // After a broken log, only a full read shows that it is whole again.
      return ReadMode.WHOLE_LOG;
    }
    if (before.isCutShort()) {
      // The steps can stop at a gap, which only a listing tells from the log's end.
      return ReadMode.ANY_LATER;
    }
    return occasion == Occasion.DISCOVERY
        ? new ReadMode.LookFor(before.log().head().version() + 2)
        : asked;
  }

  /** A log that is cleaned up during a read looks broken, so a healthy table is read again. */
  private Optional<DeltaLogs.Step> read(LakeFiles files, TableFacts before, ReadMode mode) {
    try {
      return logs.read(files, before.path(), before.log(), mode, sizes.commits(), clock.instant());
    } catch (BrokenLogException e) {
      if (before.log() == null || before.failure() != null) {
        throw e;
      }
      return logs.read(
          files, before.path(), before.log(), ReadMode.WHOLE_LOG, sizes.commits(), clock.instant());
    }
  }
}
