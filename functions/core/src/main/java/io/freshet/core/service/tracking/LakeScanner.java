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
import io.freshet.core.port.Queues;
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

/** Brings every table up to date, whether or not events came. */
public final class LakeScanner {
  private static final Duration DISCOVERY_INTERVAL = Duration.ofHours(1);

  /** No table is begun after this, which leaves an invocation time to end within five minutes. */
  private static final Duration TIME_TO_READ = Duration.ofMinutes(2);

  /** How long each pass looks for a dropped table, as a job that drops one often writes it anew. */
  private static final Duration MAY_RETURN = Duration.ofDays(1);

  /** A batch that can never be done must not stop the other tables from being read again. */
  private static final Duration SWEEP_GIVEN_UP = Duration.ofHours(1);

  private final Config config;
  private final OpenLakes lakes;
  private final FactStore facts;
  private final TableTracker tracker;
  private final ScanBatches sweeps;
  private final InstantSource clock;
  private final Workers workers;

  public LakeScanner(
      Config config,
      OpenLakes lakes,
      FactStore facts,
      TableTracker tracker,
      StateStore state,
      Queues queues,
      InstantSource clock,
      Workers workers) {
    this.workers = workers;
    this.config = config;
    this.lakes = lakes;
    this.facts = facts;
    this.tracker = tracker;
    this.sweeps = new ScanBatches(state, queues, workers);
    this.clock = clock;
  }

  /**
   * Returns whether every lake is done. If not, the last batch of each of the others will say so.
   */
  public boolean run(PassOptions options) {
    List<Stored<TableFacts>> rows = facts.tables().list(StateStore.Range.ALL);
    config.lakes().forEach(lake -> setAsideExcluded(lake, rows));
    return !workers
        .map(config.lakes(), lake -> check(lake, byPath(lake, rows), options))
        .contains(false);
  }

  /**
   * A lake's checks stand for all its tables. They must not for one that passes skip, in case it
   * returns.
   */
  private void setAsideExcluded(LakeConfig lake, List<Stored<TableFacts>> rows) {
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

  /**
   * Asks again for the batches that an earlier pass still lacks, and returns whether there were
   * any.
   */
  private boolean resume(LakeConfig lake) {
    Stored<ScanBatches.Sweep> sweep = sweeps.of(lake.name()).orElse(null);
    if (sweep == null) {
      return false;
    }
    List<String> remaining = sweeps.remaining(lake.name(), sweep.value(), Integer.MAX_VALUE);
    if (remaining.isEmpty()
        || Duration.between(sweep.value().start(), clock.instant()).abs().compareTo(SWEEP_GIVEN_UP)
            > 0) {
      sweeps.end(lake.name(), sweep);
      return false;
    }
    workers.each(remaining, batch -> sweeps.ask(lake.name(), batch));
    return true;
  }

  private boolean check(
      LakeConfig lake, Map<String, Stored<TableFacts>> rows, PassOptions options) {
    ScanStatus before = checkAtItsAddress(lake);
    Instant start = clock.instant();
    boolean discover =
        options.standalone()
            || before.discoveredAt() == null
            || !before.warnings().isEmpty()
            || Duration.between(before.discoveredAt(), start).abs().compareTo(DISCOVERY_INTERVAL)
                >= 0;
    Discovery.Found found;
    try {
      // First, so that an outage is not taken for a slow sweep.
      reach(lake, rows);
      if (!options.standalone() && resume(lake)) {
        return false;
      }
      found =
          discover
              ? discover(lake, rows)
              : new Discovery.Found(returned(lake, rows.keySet(), start), List.of());
    } catch (StorageException e) {
      facts.scanStatuses().put(lake.name(), before.missed(e, start));
      sweeps.of(lake.name()).ifPresent(sweep -> sweeps.end(lake.name(), sweep));
      return true;
    }
    Set<String> paths = new TreeSet<>(rows.keySet());
    paths.addAll(found.tables());
    ScanBatches.Sweep sweep =
        new ScanBatches.Sweep(
            Times.wire(start), start, discover, options.interval(), found.warnings());
    List<String> left =
        !options.standalone() && paths.size() > options.batchSize()
            ? List.copyOf(paths)
            : read(
                lake,
                paths,
                rows,
                sweep,
                options.standalone() ? Instant.MAX : start.plus(TIME_TO_READ),
                options.progress());
    if (left.isEmpty()) {
      facts.scanStatuses().put(lake.name(), verified(before, sweep));
    } else {
      sweeps.begin(lake.name(), sweep.withOwnId(), left, options.batchSize());
    }
    return left.isEmpty();
  }

  /** A new address is stored at once, since the pass may fan out or die before it stores more. */
  private ScanStatus checkAtItsAddress(LakeConfig lake) {
    Optional<ScanStatus> stored = facts.scanStatuses().get(lake.name());
    ScanStatus check = stored.orElse(ScanStatus.NEVER).at(lake.address());
    return stored.isEmpty() || stored.get().equals(check)
        ? check
        : facts.scanStatuses().update(lake.name(), row -> row.orElse(check).at(lake.address()));
  }

  /** Returns the tables that there was no time for. */
  private List<String> read(
      LakeConfig lake,
      Collection<String> paths,
      Map<String, Stored<TableFacts>> rows,
      ScanBatches.Sweep sweep,
      Instant until,
      Progress progress) {
    TableTracker.Occasion occasion =
        sweep.discovers() ? TableTracker.Occasion.DISCOVERY : TableTracker.Occasion.PASS;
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

  private ScanStatus verified(ScanStatus before, ScanBatches.Sweep sweep) {
    Duration trustFor = sweep.options().trustFor(Duration.between(sweep.start(), clock.instant()));
    return new ScanStatus(
        sweep.start(),
        sweep.discovers() ? sweep.start() : before.discoveredAt(),
        trustFor,
        0,
        null,
        null,
        sweep.warnings(),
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
                sweeps
                    .of(lake.name())
                    .filter(
                        sweep ->
                            batch.key().startsWith(sweep.value().id())
                                && finishes(lake, sweep, batch.key())))
        .map(sweep -> new Finished(sweep.value().options(), sweep.value().start()));
  }

  private boolean finishes(LakeConfig lake, Stored<ScanBatches.Sweep> row, String key) {
    ScanBatches.Sweep sweep = row.value();
    Rows<ScanBatches.Batch> batches = sweeps.batches(lake.name());
    batches
        .stored(key)
        .ifPresent(
            batch -> {
              List<String> left =
                  read(
                      lake,
                      batch.value().paths(),
                      byPath(lake, facts.cachedTables().values()),
                      sweep,
                      clock.instant().plus(TIME_TO_READ),
                      Progress.NONE);
              if (left.isEmpty()) {
                batches.deleteAll(List.of(key));
              } else if (batches.putIf(key, new ScanBatches.Batch(left), batch).isPresent()) {
                sweeps.ask(lake.name(), key);
              }
            });
    if (!sweeps.remaining(lake.name(), sweep, 1).isEmpty()) {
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
                            known.checkedAt() != null && !known.checkedAt().isBefore(sweep.start()))
                    .orElseGet(
                        () -> verified(stored.orElse(ScanStatus.NEVER).at(lake.address()), sweep)));
    sweeps.end(lake.name(), row);
    return true;
  }

  /** Proves that the lake answers before its tables are read. */
  private void reach(LakeConfig lake, Map<String, Stored<TableFacts>> rows) {
    LakeFiles files = lakes.files(lake.name());
    boolean hadTablesFolder = rows.keySet().stream().anyMatch(TableLayout::isInTables);
    if (hadTablesFolder) {
      Discovery.requireReachable(files, true);
    } else if (!files.isFolder("")) {
      throw StorageException.unavailable(
          "There is nothing at " + lake.address() + ". Check the lake's url.", null);
    }
  }

  private Set<String> returned(LakeConfig lake, Set<String> known, Instant now) {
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
