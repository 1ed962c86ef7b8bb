package io.freshet.core.service.tracking;

import io.freshet.core.model.asset.AssetIds;
import io.freshet.core.model.common.FreshetException;
import io.freshet.core.model.common.Lazy;
import io.freshet.core.model.common.StorageException;
import io.freshet.core.model.common.Times;
import io.freshet.core.model.config.Config;
import io.freshet.core.model.config.DataSystem;
import io.freshet.core.model.config.LakeConfig;
import io.freshet.core.model.facts.Description;
import io.freshet.core.model.facts.FabricLakeInfo;
import io.freshet.core.model.facts.Location;
import io.freshet.core.model.facts.LogFacts;
import io.freshet.core.model.facts.ScanStatus;
import io.freshet.core.model.facts.TableFacts;
import io.freshet.core.port.BrokenLogException;
import io.freshet.core.port.DeltaLogs;
import io.freshet.core.port.LakeFiles;
import io.freshet.core.port.ObservedAsset;
import io.freshet.core.port.PlatformInventory;
import io.freshet.core.port.Platforms;
import io.freshet.core.port.ReadMode;
import io.freshet.core.port.Workers;
import io.freshet.core.rules.landing.EmptyingDetector;
import io.freshet.core.rules.landing.LandingRule;
import io.freshet.core.store.CommitHistory;
import io.freshet.core.store.FactStore;
import io.freshet.core.store.Rows;
import io.freshet.core.store.Stored;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentSkipListSet;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Polls a platform, and stores what it says as facts. Safe to run many times at once. */
public record PlatformTracker(
    Config config,
    Platforms platforms,
    DeltaLogs logs,
    FactStore facts,
    CommitHistory history,
    InstantSource clock,
    Workers workers) {
  /**
   * How a poll ended.
   *
   * @param changed the assets whose facts it changed
   */
  public record PollResult(List<String> changed, @Nullable StorageException failure) {}

  /** This is long enough for the window of a long weekend. */
  private static final Duration FILES_FOLLOWED = Duration.ofDays(4);

  private static final String NO_LOG =
      "There is no Delta log where the catalog says that the table is. Check its location.";

  /**
   * Polls once. A failure of the platform is returned. One of the state store is thrown.
   *
   * @param pass the timer pass that is polling, whose failures are counted, or null outside a pass
   */
  public PollResult poll(DataSystem system, @Nullable PassOptions pass) {
    Instant start = clock.instant();
    PlatformInventory inventory;
    try {
      inventory = platforms.open(system).inventory(start);
    } catch (RuntimeException e) {
      StorageException failure = asStorageException(e);
      if (system instanceof LakeConfig) {
        facts.fabricInfo().update(system.name(), info -> info.withProblem(failure.getMessage()));
      } else if (pass != null || failure.isRefusal()) {
        facts
            .scanStatuses()
            .update(system.name(), check -> check.orElse(ScanStatus.NEVER).missed(failure, start));
      }
      return new PollResult(List.of(), failure);
    }
    if (system instanceof LakeConfig) {
      return new PollResult(
          updateFabricInfo(system.name(), info -> updated(info, inventory, start)), null);
    }
    List<String> changed = store(system, inventory, pass != null);
    facts
        .scanStatuses()
        .update(
            system.name(),
            stored -> {
              ScanStatus before = stored.orElse(ScanStatus.NEVER);
              Duration trustFor =
                  pass == null
                      ? before.trustFor()
                      : pass.trustFor(Duration.between(start, clock.instant()));
              Instant checkedAt = Times.latest(start, before.checkedAt());
              return new ScanStatus(
                  checkedAt, start, trustFor, 0, null, null, inventory.warnings(), null, null);
            });
    return new PollResult(changed, null);
  }

  private FabricLakeInfo updated(FabricLakeInfo info, PlatformInventory inventory, Instant start) {
    FabricLakeInfo next =
        info.answered(
            inventory.links(),
            inventory.refreshJobs(),
            inventory.schedules(),
            config.startsRefreshJobs(),
            start);
    return Rows.fits(next)
        ? next
        : info.withProblem(
            "They are over the limit of 400,000 characters. Make each lakehouse a lake of its"
                + " own.");
  }

  /** Changes what is stored of Fabric's answers, and returns the assets that this may affect. */
  public List<String> updateFabricInfo(String lake, UnaryOperator<FabricLakeInfo> change) {
    FabricLakeInfo before = facts.fabricInfo().get(lake);
    return before.equals(change.apply(before))
            || before.equals(facts.fabricInfo().update(lake, change))
        ? List.of()
        : List.copyOf(facts.tablesOf(lake).keySet());
  }

  private static StorageException asStorageException(RuntimeException error) {
    if (error instanceof StorageException storage) {
      return storage;
    }
    return StorageException.refused(
        error instanceof FreshetException known
            ? known.getMessage()
            : "Its answer could not be read ("
                + error.getClass().getSimpleName()
                + "). Please report this as a bug in Freshet.",
        error);
  }

  private List<String> store(DataSystem system, PlatformInventory inventory, boolean counted) {
    Map<String, Stored<TableFacts>> rows = facts.tablesOf(system.name());
    List<String> skipped = rows.values().stream().filter(facts::skips).map(Stored::key).toList();
    skipped.forEach(rows::remove);
    Instant seenUntil =
        facts.scanStatuses().get(system.name()).map(ScanStatus::checkedAt).orElse(Instant.MIN);
    List<ObservedAsset> assets =
        inventory.assets().stream()
            .filter(
                asset -> asset.id().length() <= AssetIds.MAX_LENGTH && !system.excludes(asset.id()))
            .filter(asset -> !skipped.contains(asset.id()))
            .toList();
    Set<String> changed = new ConcurrentSkipListSet<>();
    workers.each(
        assets,
        asset -> {
          Function<Optional<TableFacts>, TableFacts> step =
              known -> {
                TableFacts next = next(system, known.orElse(null), asset, seenUntil, counted);
                return next.equals(known.orElse(null)) || Rows.fits(next)
                    ? next
                    : tooLarge(system, asset);
              };
          Stored<TableFacts> row = rows.get(asset.id());
          TableFacts after = step.apply(Optional.ofNullable(row).map(Stored::value));
          if (row == null || !row.value().equals(after)) {
            if (facts.tables().putIf(asset.id(), after, row).isEmpty()) {
              facts.tables().update(asset.id(), step);
            }
            changed.add(asset.id());
          }
        });
    Set<String> listed = assets.stream().map(ObservedAsset::id).collect(Collectors.toSet());
    for (Stored<TableFacts> row : rows.values()) {
      if (inventory.warnings().isEmpty() && !listed.contains(row.key())) {
        facts.noteDropped(row.value(), clock.instant());
        facts.tables().deleteIf(row);
        changed.add(row.key());
      } else if (!listed.contains(row.key())) {
        // It may be in the part that could not be read, so it is neither gone nor verified.
        facts
            .tables()
            .putIf(row.key(), row.value().failed(lasting(inventory.warnings().get(0))), row);
      }
    }
    return List.copyOf(changed);
  }

  private static TableFacts tooLarge(DataSystem system, ObservedAsset asset) {
    Description full = asset.description();
    return TableFacts.unread(system.name(), asset.id())
        .with(Description.of(full.kind(), full.follows(), List.of(), List.of()))
        .failed(TableFacts.Failure.TOO_LARGE);
  }

  private static TableFacts.Failure lasting(String cause) {
    return new TableFacts.Failure(cause, true, true, 0, null);
  }

  private TableFacts next(
      DataSystem system,
      @Nullable TableFacts known,
      ObservedAsset asset,
      Instant seenUntil,
      boolean counted) {
    TableFacts before =
        known != null && known.location() instanceof Location.OnPlatform earlier
            ? known.with(asset.description().after(earlier.description()))
            : TableFacts.unread(system.name(), asset.id()).with(asset.description());
    if (asset.dating() instanceof ObservedAsset.Undated undated) {
      return before.failed(lasting(undated.cause()));
    }
    LogFacts log;
    try {
      log =
          asset.dating() instanceof ObservedAsset.Listed listed
              ? ObservedLog.extend(before.log(), listed, seenUntil, clock.instant())
              : readLog(before, (ObservedAsset.Logged) asset.dating());
    } catch (RuntimeException e) {
      Instant checkedAt = seenUntil.equals(Instant.MIN) ? null : seenUntil;
      return before.failed(TableFacts.Failure.after(before.failure(), e, counted, () -> checkedAt));
    }
    history.keepOlder(asset.id(), before.log(), log);
    return before.read(log.trimmed(), null, facts.featuresBefore(before, log), clock.instant());
  }

  /**
   * Reads a table's Delta log. That is possible only during a poll, so the files of the commits
   * that a gate or a rule may ask about are stored now.
   */
  private LogFacts readLog(TableFacts before, ObservedAsset.Logged logged) {
    LogFacts known = before.deltaLog().orElse(null);
    LogFacts log =
        logs.read(logged.files().get(), "", known, ReadMode.NEXT_COMMITS, clock.instant())
            .map(EmptyingDetector::mark)
            .orElseThrow(() -> new BrokenLogException(NO_LOG));
    if (before.log() != null && before.log().head().equals(log.head())) {
      return log;
    }
    Instant now = clock.instant();
    Instant start = now.minus(FILES_FOLLOWED);
    // Opening a catalog-managed table's files is a call to its catalog.
    Lazy<LakeFiles> files = new Lazy<>(logged.files());
    history
        .files()
        .of(
            before.read(log, null, List.of(), now),
            LandingRule.anyLoadSince(start).needingFiles(log.since(start)),
            (table, commit, followed) -> logs.files(files.get(), "", commit, followed, now));
    return log;
  }

  /** The systems to poll: each lake that is in Fabric, and every platform. */
  public List<DataSystem> polled() {
    return config.systems().stream()
        .filter(
            system ->
                !(system instanceof LakeConfig lake) || config.fabric().addressOf(lake).isPresent())
        .toList();
  }
}
