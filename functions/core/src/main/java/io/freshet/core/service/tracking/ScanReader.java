package io.freshet.core.service.tracking;

import io.freshet.core.model.asset.AssetIds;
import io.freshet.core.model.common.FreshetException;
import io.freshet.core.model.common.Lazy;
import io.freshet.core.model.config.Config;
import io.freshet.core.model.config.LakeConfig;
import io.freshet.core.model.event.Message;
import io.freshet.core.model.facts.LogFacts;
import io.freshet.core.model.facts.ScanStatus;
import io.freshet.core.model.facts.TableFacts;
import io.freshet.core.port.Budget;
import io.freshet.core.port.DeltaLogs;
import io.freshet.core.port.Mutex;
import io.freshet.core.port.OpenLakes;
import io.freshet.core.port.ReadMode;
import io.freshet.core.port.StepSizes;
import io.freshet.core.port.Workers;
import io.freshet.core.store.FactStore;
import io.freshet.core.store.Rows;
import io.freshet.core.store.Stored;
import java.time.Duration;
import java.time.InstantSource;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Reads the tables of a scan, in the pass itself or one batch at a time, and records the scan's
 * end.
 */
public record ScanReader(
    Config config,
    OpenLakes lakes,
    DeltaLogs logs,
    FactStore facts,
    TableTracker tracker,
    ScanBatches scans,
    InstantSource clock,
    Workers workers) {

  /**
   * Returns the tables that there was no time for.
   *
   * @param rowAt finds the row of the table at a path
   */
  List<String> read(
      LakeConfig lake,
      ScanBatches.Batch tables,
      Function<String, @Nullable Stored<TableFacts>> rowAt,
      ScanBatches.Scan scan,
      PassOptions options,
      Budget budget) {
    TableTracker.Occasion occasion =
        scan.discovers() ? TableTracker.Occasion.DISCOVERY : TableTracker.Occasion.PASS;
    // A command checks the gates before it catches up on long logs.
    int steps = options.standalone() ? 1 : StepSizes.STEPS_IN_PASSING;
    AtomicInteger done = new AtomicInteger();
    Lazy<Optional<ScanStatus>> lastScan = new Lazy<>(() -> facts.scanStatuses().get(lake.name()));
    Mutex reading = workers.newMutex();
    return budget.spendOn(
        tables.paths(),
        workers,
        path -> {
          TableFacts unread = TableFacts.unread(lake.name(), path);
          if (lake.excludes(unread.id())) {
            Optional.ofNullable(rowAt.apply(path)).ifPresent(this::markExcluded);
          } else if (!endsAt(lake, path, tables.heads().get(path))) {
            tracker.track(
                unread,
                rowAt.apply(path),
                occasion,
                ReadMode.NEXT_COMMITS,
                steps,
                () -> reading.get(lastScan::get));
          }
          options.progress().tablesRead(lake.name(), done.incrementAndGet(), tables.paths().size());
        });
  }

  /**
   * A scan vouches for every table of its lake. An excluded table is not read, so it is marked, or
   * its old facts would pass for current if the exclusion were lifted.
   */
  private void markExcluded(Stored<TableFacts> row) {
    TableFacts table = row.value();
    if (table.failure() == null) {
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

  private boolean endsAt(LakeConfig lake, String path, LogFacts.@Nullable Head head) {
    try {
      return head != null && logs.endsAt(lakes.files(lake.name()), path, head, clock.instant());
    } catch (FreshetException e) {
      // The tracker tries again, and stores the cause.
      return false;
    }
  }

  /**
   * Reads one batch. If its scan lacks no other, this returns the message that concludes the pass.
   */
  public Optional<Message.PassEnd> read(Message.ScanBatch batch, Budget budget) {
    LakeConfig lake = config.lake(batch.lake()).orElse(null);
    ScanBatches.Scan scan =
        lake == null ? null : scanOf(lake, batch.key()).map(Stored::value).orElse(null);
    if (lake == null || scan == null) {
      return Optional.empty();
    }
    scans
        .batches(lake.name())
        .stored(batch.key())
        .ifPresent(row -> readBatch(lake, scan, row, budget));
    if (!scans.remaining(lake.name(), scan, 1).isEmpty()) {
      return Optional.empty();
    }
    // The scan is read again, because other batches may have added warnings.
    return scanOf(lake, batch.key()).map(row -> end(lake, row));
  }

  private Optional<Stored<ScanBatches.Scan>> scanOf(LakeConfig lake, String batch) {
    return scans.of(lake.name()).filter(scan -> batch.startsWith(scan.value().id()));
  }

  private void readBatch(
      LakeConfig lake, ScanBatches.Scan scan, Stored<ScanBatches.Batch> row, Budget budget) {
    ScanBatches.Batch batch = row.value();
    if (!batch.folders().isEmpty()) {
      Discovery.Reach reach =
          new Discovery.Reach(path -> false, path -> true, scan.options().batchSize());
      Discovery.Found found =
          Discovery.resume(batch.folders(), lakes.files(lake.name()), lake, reach, workers);
      scans.extend(lake.name(), scan, found);
      batch = batch.only(List.copyOf(found.tables()));
    }
    List<String> left =
        read(
            lake,
            batch,
            path ->
                facts
                    .tables()
                    .stored(AssetIds.ofTable(lake.name(), path))
                    .filter(own -> own.value().path().equals(path))
                    .orElse(null),
            scan,
            scan.options(),
            budget);
    Rows<ScanBatches.Batch> batches = scans.batches(lake.name());
    if (left.isEmpty()) {
      batches.deleteAll(List.of(row.key()));
    } else if (batches.putIf(row.key(), batch.only(left), row).isPresent()) {
      scans.queue(lake.name(), row.key());
    }
  }

  private Message.PassEnd end(LakeConfig lake, Stored<ScanBatches.Scan> row) {
    ScanBatches.Scan scan = row.value();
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
    return new Message.PassEnd(scan.start(), scan.interval());
  }

  ScanStatus verified(ScanStatus before, ScanBatches.Scan scan) {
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
}
