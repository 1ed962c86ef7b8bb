package io.freshet.core.store;

import io.freshet.core.model.asset.AssetIds;
import io.freshet.core.model.common.IdMap;
import io.freshet.core.model.config.Config;
import io.freshet.core.model.config.DataSystem;
import io.freshet.core.model.config.LakeConfig;
import io.freshet.core.model.facts.Description;
import io.freshet.core.model.facts.Expectation;
import io.freshet.core.model.facts.FabricLakeInfo;
import io.freshet.core.model.facts.Facts;
import io.freshet.core.model.facts.LearnedLineage;
import io.freshet.core.model.facts.Places;
import io.freshet.core.model.facts.ScanStatus;
import io.freshet.core.model.facts.TableFacts;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Turns a copy of the stored rows into {@link Facts}, and reuses what has not changed since the
 * last.
 */
record FactsBuilder(
    Rows<TableFacts> tables,
    Rows<FactStore.Expected> expected,
    LakeInfoStore fabricInfo,
    JobReports jobs,
    LineageReports lineage,
    QueryRunStore queryRuns,
    ManifestStore manifests) {

  /** Facts, with the copy that they were made from. */
  record Built(StateCopy copy, Facts facts) {}

  /** The earlier facts must be for the same config. */
  Built build(
      StateCopy copy, Config config, Map<String, ScanStatus> scans, @Nullable Built earlier) {
    Places places = Places.of(config, scans);
    Map<String, FabricLakeInfo> info =
        part(
            earlier,
            copy,
            scans,
            Facts::fabricInfo,
            () -> fabricInfo.in(copy, places),
            Partition.LAKE_INFO);
    Set<String> unreadable = fabricInfo.standInsIn(copy);
    Built base =
        earlier != null && unreadable.isEmpty() && fabricInfo.standInsIn(earlier.copy()).isEmpty()
            ? earlier
            : null;
    IdMap<Stored<TableFacts>> rows = tables.in(copy);
    Map<String, DataSystem> systems =
        config.systems().stream().collect(Collectors.toMap(DataSystem::name, system -> system));
    Map<String, Optional<TableFacts>> changes = new LinkedHashMap<>();
    Map<String, Description> twins = new TreeMap<>(base == null ? Map.of() : base.facts().twins());
    for (String id : rows.changedSince(tables.in(base == null ? StateCopy.EMPTY : base.copy()))) {
      Optional<TableFacts> table =
          Optional.ofNullable(rows.get(id))
              .map(Stored::value)
              .filter(own -> covers(systems.get(own.lake()), id, own));
      Description twin =
          table.flatMap(TableFacts::description).filter(asset -> asset.twin() != null).orElse(null);
      twins.compute(id, (same, old) -> twin);
      changes.put(
          id,
          table.filter(own -> twin == null).map(own -> unlessUnreadable(own, unreadable, info)));
    }
    return new Built(
        copy,
        new Facts(
            config,
            IdMap.<TableFacts>of(base == null ? Map.of() : base.facts().tables()).with(changes),
            scans,
            info,
            twins,
            part(
                earlier,
                copy,
                scans,
                Facts::reportedJobs,
                () -> jobs.in(copy, places),
                Partition.RUNS,
                Partition.EMPTY_LOADS),
            part(
                earlier,
                copy,
                scans,
                Facts::expectations,
                () -> expectationsIn(copy, places),
                Partition.EXPECTED),
            part(
                earlier,
                copy,
                scans,
                Facts::reportedLineage,
                () -> lineage.in(copy, places, scans.keySet()),
                Partition.LINEAGE),
            learnedIn(copy, places, scans, earlier)));
  }

  private LearnedLineage learnedIn(
      StateCopy copy, Places places, Map<String, ScanStatus> scans, @Nullable Built earlier) {
    return new LearnedLineage(
        part(
            earlier,
            copy,
            scans,
            facts -> facts.learned().runs(),
            () -> queryRuns.in(copy, places),
            Partition.QUERY_RUNS),
        part(
            earlier,
            copy,
            scans,
            facts -> facts.learned().relations(),
            () -> manifests.relationsIn(copy),
            Partition.DBT),
        manifests.statusesIn(copy));
  }

  /** The scans say which lake a row is about, so a part depends on them too. */
  private static <T> T part(
      @Nullable Built earlier,
      StateCopy copy,
      Map<String, ScanStatus> scans,
      Function<Facts, T> kept,
      Supplier<T> anew,
      Partition... from) {
    return earlier != null
            && copy.hasSame(earlier.copy(), from)
            && scans.equals(earlier.facts().scanStatuses())
        ? kept.apply(earlier.facts())
        : anew.get();
  }

  private static boolean covers(@Nullable DataSystem system, String id, TableFacts table) {
    return system != null
        && !system.excludes(id)
        && (system instanceof LakeConfig) == table.isInLake();
  }

  /**
   * A lake's verdicts depend on its shortcuts and refresh jobs, so they are unknown without them.
   * So is every shortcut, since the names that are missing may be those of its target.
   */
  private static TableFacts unlessUnreadable(
      TableFacts table, Set<String> unreadable, Map<String, FabricLakeInfo> info) {
    boolean affected =
        !unreadable.isEmpty()
            && (unreadable.contains(table.lake())
                || info.getOrDefault(table.lake(), FabricLakeInfo.NONE)
                    .links()
                    .isShortcut(table.path()));
    return affected ? table.failed(TableFacts.Failure.LATER_RELEASE) : table;
  }

  private Map<String, List<Expectation>> expectationsIn(StateCopy copy, Places places) {
    Map<String, List<Expectation>> expectations = new LinkedHashMap<>();
    expected
        .in(copy)
        .forEach(
            (id, row) -> {
              if (places.isInPlace(AssetIds.lake(id), row.value().place())) {
                expectations.put(id, row.value().expectations());
              }
            });
    return expectations;
  }

  /** The partitions that have a row for each of some assets. */
  List<Rows<?>> byAsset() {
    return Stream.concat(
            Stream.of(tables, expected, lineage.rows(), queryRuns.rows(), manifests.rows()),
            jobs.rows().stream())
        .toList();
  }
}
