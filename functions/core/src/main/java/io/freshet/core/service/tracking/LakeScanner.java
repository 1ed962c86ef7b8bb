package io.freshet.core.service.tracking;

import static java.util.Objects.requireNonNull;

import io.freshet.core.model.asset.AssetIds;
import io.freshet.core.model.common.Lazy;
import io.freshet.core.model.common.StorageException;
import io.freshet.core.model.common.Times;
import io.freshet.core.model.config.Config;
import io.freshet.core.model.config.LakeConfig;
import io.freshet.core.model.event.Message;
import io.freshet.core.model.facts.ScanStatus;
import io.freshet.core.model.facts.TableFacts;
import io.freshet.core.model.lake.TableLayout;
import io.freshet.core.port.LakeFiles;
import io.freshet.core.port.Mutex;
import io.freshet.core.port.OpenLakes;
import io.freshet.core.port.ReadMode;
import io.freshet.core.port.StateStore;
import io.freshet.core.port.Workers;
import io.freshet.core.store.FactStore;
import io.freshet.core.store.Rows;
import io.freshet.core.store.Stored;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentSkipListSet;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;

/** Scans each lake for a pass: it brings every table up to date, whether or not events came. */
public record LakeScanner(
    Config config,
    OpenLakes lakes,
    FactStore facts,
    TableTracker tracker,
    ScanBatches scans,
    InstantSource clock,
    Workers workers) {
  private static final Duration DISCOVERY_INTERVAL = Duration.ofHours(1);

  /** No table is begun after this, which leaves an invocation time to end within five minutes. */
  private static final Duration TIME_TO_READ = Duration.ofMinutes(2);

  /**
   * Every pass looks for a dropped table for this long, because jobs often drop and recreate one.
   */
  private static final Duration MAY_RETURN = Duration.ofDays(1);

  /**
   * A scan is given up after this long, so that a batch that always fails does not keep the other
   * tables from being read again.
   */
  private static final Duration GIVE_UP_AFTER = Duration.ofHours(1);

  /** Returns whether every lake is done. A lake that is not has its batches on the queue. */
  public boolean run(PassOptions options) {
    List<Stored<TableFacts>> rows = facts.tables().list(StateStore.Range.ALL);
    config.lakes().forEach(lake -> markExcludedUnknown(lake, rows));
    return !workers
        .map(config.lakes(), lake -> scanLake(lake, byPath(lake, rows), options))
        .contains(false);
  }

  /**
   * A scan vouches for every table of its lake. An excluded table is not read, so it is marked, or
   * its old facts would pass for current if the exclusion were lifted.
   */
  private void markExcludedUnknown(LakeConfig lake, List<Stored<TableFacts>> rows) {
    for (Stored<TableFacts> row : rows) {
      TableFacts table = row.value();
      if (table.lake().equals(lake.name()) && table.failure() == null && lake.excludes(row.key())) {
        facts
            .tables()
            .putIf(
                row.key(),
                table.failed(
                    new TableFacts.Failure(
                        "It was excluded, and has not been read since.",
                        false,
                        false,
                        0,
                        table.readAt())),
                row);
      }
    }
  }

  private static Map<String, Stored<TableFacts>> byPath(
      LakeConfig lake, Collection<Stored<TableFacts>> rows) {
    Map<String, Stored<TableFacts>> own = new HashMap<>();
    rows.stream()
        .filter(
            row ->
                row.value().lake().equals(lake.name())
                    && row.value().isInLake()
                    && !lake.excludes(row.key()))
        .forEach(row -> own.put(row.value().path(), row));
    return own;
  }

  /** Queues again the unread batches of an earlier scan, and returns whether there were any. */
  private boolean resume(LakeConfig lake) {
    Stored<ScanBatches.Scan> scan = scans.of(lake.name()).orElse(null);
    if (scan == null) {
      return false;
    }
    List<String> remaining = scans.remaining(lake.name(), scan.value(), Integer.MAX_VALUE);
    if (remaining.isEmpty()
        || Duration.between(scan.value().start(), clock.instant()).abs().compareTo(GIVE_UP_AFTER)
            > 0) {
      scans.end(lake.name(), scan);
      return false;
    }
    workers.each(remaining, batch -> scans.queue(lake.name(), batch));
    return true;
  }

  private boolean scanLake(
      LakeConfig lake, Map<String, Stored<TableFacts>> rows, PassOptions options) {
    ScanStatus before = statusAtCurrentAddress(lake);
    Instant start = clock.instant();
    boolean discover =
        options.standalone()
            || before.discoveredAt() == null
            || !before.warnings().isEmpty()
            || Duration.between(before.discoveredAt(), start).abs().compareTo(DISCOVERY_INTERVAL)
                >= 0;
    Discovery.Found found;
    try {
      // This comes first, so that an outage is not taken for a slow scan.
      requireReachable(lake, rows);
      if (!options.standalone() && resume(lake)) {
        return false;
      }
      found =
          discover
              ? discover(lake, rows)
              : new Discovery.Found(recreatedTables(lake, rows.keySet(), start), List.of());
    } catch (StorageException e) {
      facts.scanStatuses().put(lake.name(), before.missed(e, start));
      scans.of(lake.name()).ifPresent(scan -> scans.end(lake.name(), scan));
      return true;
    }
    Set<String> paths = new TreeSet<>(rows.keySet());
    paths.addAll(found.tables());
    ScanBatches.Scan scan =
        new ScanBatches.Scan(
            Times.wire(start), start, discover, options.interval(), found.warnings());
    List<String> left =
        !options.standalone() && paths.size() > options.batchSize()
            ? List.copyOf(paths)
            : read(
                lake,
                paths,
                rows,
                scan,
                options.standalone() ? Instant.MAX : start.plus(TIME_TO_READ),
                options.progress());
    if (left.isEmpty()) {
      facts.scanStatuses().put(lake.name(), verified(before, scan));
    } else {
      scans.begin(lake.name(), scan.withOwnId(), left, options.batchSize());
    }
    return left.isEmpty();
  }

  /** A new address is stored at once, since the pass may fan out or die before it stores more. */
  private ScanStatus statusAtCurrentAddress(LakeConfig lake) {
    Optional<ScanStatus> stored = facts.scanStatuses().get(lake.name());
    ScanStatus status = stored.orElse(ScanStatus.NEVER).at(lake.address());
    return stored.isEmpty() || stored.get().equals(status)
        ? status
        : facts.scanStatuses().update(lake.name(), row -> row.orElse(status).at(lake.address()));
  }

  /** Returns the tables that there was no time for. */
  private List<String> read(
      LakeConfig lake,
      Collection<String> paths,
      Map<String, Stored<TableFacts>> rows,
      ScanBatches.Scan scan,
      Instant until,
      Progress progress) {
    TableTracker.Occasion occasion =
        scan.discovers() ? TableTracker.Occasion.DISCOVERY : TableTracker.Occasion.PASS;
    AtomicInteger done = new AtomicInteger();
    Lazy<Optional<ScanStatus>> lastScan = new Lazy<>(() -> facts.scanStatuses().get(lake.name()));
    Mutex reading = workers.newMutex();
    Set<String> left = new ConcurrentSkipListSet<>();
    workers.each(
        paths,
        path -> {
          if (clock.instant().isAfter(until)) {
            left.add(path);
          } else {
            tracker.track(
                TableFacts.unread(lake.name(), path),
                rows.get(path),
                occasion,
                ReadMode.NEXT_COMMITS,
                () -> reading.get(lastScan::get));
            progress.tablesRead(lake.name(), done.incrementAndGet(), paths.size());
          }
        });
    facts.shareChanges();
    return List.copyOf(left);
  }

  private ScanStatus verified(ScanStatus before, ScanBatches.Scan scan) {
    Duration trustFor = scan.options().trustFor(Duration.between(scan.start(), clock.instant()));
    return new ScanStatus(
        scan.start(),
        scan.discovers() ? scan.start() : before.discoveredAt(),
        trustFor,
        0,
        null,
        null,
        scan.warnings(),
        before.place(),
        before.firstPlace());
  }

  /** A scan whose last batch has been read. */
  public record Finished(PassOptions options, Instant start) {}

  /** Reads one batch, and returns its scan if this was the last batch that the lake lacked. */
  public Optional<Finished> read(Message.ScanBatch batch) {
    return config
        .lake(batch.lake())
        .flatMap(
            lake ->
                scans
                    .of(lake.name())
                    .filter(
                        scan ->
                            batch.key().startsWith(scan.value().id())
                                && readBatch(lake, scan, batch.key())))
        .map(scan -> new Finished(scan.value().options(), scan.value().start()));
  }

  /** Returns whether the scan has no batch left. */
  private boolean readBatch(LakeConfig lake, Stored<ScanBatches.Scan> row, String key) {
    ScanBatches.Scan scan = row.value();
    Rows<ScanBatches.Batch> batches = scans.batches(lake.name());
    batches
        .stored(key)
        .ifPresent(
            batch -> {
              List<String> left =
                  read(
                      lake,
                      batch.value().paths(),
                      byPath(lake, facts.cachedTables().values()),
                      scan,
                      clock.instant().plus(TIME_TO_READ),
                      Progress.NONE);
              if (left.isEmpty()) {
                batches.deleteAll(List.of(key));
              } else if (batches.putIf(key, new ScanBatches.Batch(left), batch).isPresent()) {
                scans.queue(lake.name(), key);
              }
            });
    if (!scans.remaining(lake.name(), scan, 1).isEmpty()) {
      return false;
    }
    facts
        .scanStatuses()
        .update(
            lake.name(),
            stored ->
                stored
                    .filter(
                        known ->
                            known.checkedAt() != null && !known.checkedAt().isBefore(scan.start()))
                    .orElseGet(
                        () -> verified(stored.orElse(ScanStatus.NEVER).at(lake.address()), scan)));
    scans.end(lake.name(), row);
    return true;
  }

  /** Proves that the lake answers before its tables are read. */
  private void requireReachable(LakeConfig lake, Map<String, Stored<TableFacts>> rows) {
    LakeFiles files = lakes.files(lake.name());
    boolean hadTablesFolder = rows.keySet().stream().anyMatch(TableLayout::isInTables);
    if (hadTablesFolder) {
      Discovery.requireReachable(files, true);
    } else if (!files.isFolder("")) {
      throw StorageException.unavailable(
          "There is nothing at " + lake.address() + ". Check the lake's url.", null);
    }
  }

  private Set<String> recreatedTables(LakeConfig lake, Set<String> known, Instant now) {
    List<String> gone =
        facts.dropped().all().entrySet().stream()
            .filter(
                row ->
                    AssetIds.lake(row.getKey()).equals(lake.name())
                        && !lake.excludes(row.getKey())
                        && row.getValue().at().plus(MAY_RETURN).isAfter(now))
            .map(row -> row.getValue().path())
            .filter(path -> !known.contains(path))
            .toList();
    return workers.map(gone, path -> Optional.of(path).filter(any -> isBack(lake, path))).stream()
        .flatMap(Optional::stream)
        .collect(Collectors.toSet());
  }

  /** One folder that cannot be read must not pass for an outage of the lake. */
  private boolean isBack(LakeConfig lake, String path) {
    try {
      return lakes.files(lake.name()).isFolder(TableLayout.logOf(path));
    } catch (StorageException e) {
      return false;
    }
  }

  private Discovery.Found discover(LakeConfig lake, Map<String, Stored<TableFacts>> rows) {
    LakeFiles files = lakes.files(lake.name());
    boolean hadTablesFolder = rows.keySet().stream().anyMatch(TableLayout::isInTables);
    Set<String> known =
        rows.keySet().stream()
            .filter(path -> requireNonNull(rows.get(path)).value().log() != null)
            .collect(Collectors.toSet());
    return Discovery.below(
        hadTablesFolder ? TableLayout.TABLES : Discovery.tablesFolder(files),
        files,
        lake,
        known,
        workers);
  }
}
