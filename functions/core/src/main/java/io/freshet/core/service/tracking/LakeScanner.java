package io.freshet.core.service.tracking;

import static java.util.Objects.requireNonNull;

import io.freshet.core.model.asset.AssetIds;
import io.freshet.core.model.common.StorageException;
import io.freshet.core.model.common.Times;
import io.freshet.core.model.config.Config;
import io.freshet.core.model.config.LakeConfig;
import io.freshet.core.model.facts.LogFacts;
import io.freshet.core.model.facts.ScanStatus;
import io.freshet.core.model.facts.TableFacts;
import io.freshet.core.model.lake.TableLayout;
import io.freshet.core.port.Budget;
import io.freshet.core.port.LakeFiles;
import io.freshet.core.port.OpenLakes;
import io.freshet.core.port.Workers;
import io.freshet.core.store.FactStore;
import io.freshet.core.store.Stored;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;

/** Scans each lake for a pass: it brings every table up to date, whether or not events came. */
public record LakeScanner(
    Config config,
    OpenLakes lakes,
    FactStore facts,
    TableTracker tracker,
    ScanReader reader,
    ScanBatches scans,
    InstantSource clock,
    Workers workers) {
  private static final Duration DISCOVERY_INTERVAL = Duration.ofHours(1);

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
  public boolean run(PassOptions options, Budget budget) {
    Map<String, Map<String, Stored<TableFacts>>> byLake = new HashMap<>();
    for (Stored<TableFacts> row : facts.allTables()) {
      if (row.value().isInLake()) {
        byLake
            .computeIfAbsent(row.value().lake(), lake -> new HashMap<>())
            .put(row.value().path(), row);
      }
    }
    return !workers
        .map(
            config.lakes(),
            lake -> scanLake(lake, byLake.getOrDefault(lake.name(), Map.of()), options, budget))
        .contains(false);
  }

  /** The tables whose logs a scan has not read to their ends. */
  public List<TableFacts> behind() {
    return facts.load(config).tables().values().stream()
        .filter(table -> table.isCutShort() && table.isInLake())
        .toList();
  }

  /** Reads these logs to their ends, for a command, which has no queue to leave them to. */
  public void catchUp(List<TableFacts> behind) {
    workers.each(behind, tracker::catchUp);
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
      LakeConfig lake, Map<String, Stored<TableFacts>> stored, PassOptions options, Budget budget) {
    Map<String, Stored<TableFacts>> rows = new HashMap<>(stored);
    rows.values().removeIf(row -> lake.excludes(row.key()));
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
              ? discover(lake, rows, options.batchSize())
              : Discovery.Found.of(recreatedTables(lake, rows.keySet(), start));
    } catch (StorageException e) {
      facts.scanStatuses().put(lake.name(), before.missed(e, start));
      scans.of(lake.name()).ifPresent(scan -> scans.end(lake.name(), scan));
      return true;
    }
    Set<String> paths = new TreeSet<>(rows.keySet());
    paths.addAll(found.tables());
    stored.forEach(
        (path, row) -> {
          if (row.value().failure() == null) {
            paths.add(path);
          }
        });
    ScanBatches.Scan scan =
        new ScanBatches.Scan(
            Times.wire(start), start, discover, options.interval(), found.warnings());
    List<String> left = List.copyOf(paths);
    if (paths.size() <= options.batchSize() && found.unvisited().isEmpty()) {
      left =
          reader.read(
              lake,
              new ScanBatches.Batch(left, Map.of(), List.of()),
              stored::get,
              scan,
              options,
              budget);
    }
    ScanBatches.Batch rest =
        new ScanBatches.Batch(left, discover ? Map.of() : headsOf(left, rows), found.unvisited());
    if (rest.isEmpty()) {
      facts.scanStatuses().put(lake.name(), reader.verified(before, scan));
    } else {
      scans.begin(lake.name(), scan.withOwnId(), rest, options.batchSize());
    }
    return rest.isEmpty();
  }

  /** The heads of those logs whose facts stay as they are for as long as the head does. */
  private static Map<String, LogFacts.Head> headsOf(
      List<String> paths, Map<String, Stored<TableFacts>> rows) {
    Map<String, LogFacts.Head> heads = new HashMap<>();
    for (String path : paths) {
      Optional.ofNullable(rows.get(path))
          .map(Stored::value)
          .filter(table -> table.failure() == null)
          .map(TableFacts::log)
          .filter(log -> log.unfinishedSince() == null)
          .ifPresent(log -> heads.put(path, log.head()));
    }
    return heads;
  }

  /** A new address is stored at once, since the pass may fan out or die before it stores more. */
  private ScanStatus statusAtCurrentAddress(LakeConfig lake) {
    Optional<ScanStatus> stored = facts.scanStatuses().get(lake.name());
    ScanStatus status = stored.orElse(ScanStatus.NEVER).at(lake.address());
    return stored.isEmpty() || stored.get().equals(status)
        ? status
        : facts.scanStatuses().update(lake.name(), row -> row.orElse(status).at(lake.address()));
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

  private Discovery.Found discover(
      LakeConfig lake, Map<String, Stored<TableFacts>> rows, int widest) {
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
        new Discovery.Reach(known::contains, path -> true, widest),
        workers);
  }
}
