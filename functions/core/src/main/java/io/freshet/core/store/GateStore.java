package io.freshet.core.store;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.freshet.core.model.asset.AssetIds;
import io.freshet.core.model.calendar.Period;
import io.freshet.core.model.common.Glob;
import io.freshet.core.model.common.Texts;
import io.freshet.core.model.config.Config;
import io.freshet.core.model.config.GateConfig;
import io.freshet.core.model.gate.GateDay;
import io.freshet.core.model.gate.GateRecord;
import io.freshet.core.model.gate.RefreshProgress;
import io.freshet.core.port.StateStore;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Stores gates and their days. Keys are in lower case, so a change of case keeps the gate. */
public final class GateStore {
  private static final Duration REMEMBERED = Duration.ofMinutes(1);

  /** The ids, folded, and the patterns that a gate's config names. */
  private record Typed(Set<String> ids, List<Glob> patterns) {
    static Typed in(GateConfig gate) {
      List<String> all = gate.named().map(AssetIds::canonical).toList();
      return new Typed(
          all.stream().map(Texts::fold).collect(Collectors.toSet()),
          all.stream().filter(Glob::isPattern).map(Glob::new).toList());
    }
  }

  /** By gate, when pruning first found it missing from the config. */
  private record Removed(Map<String, Instant> since) {}

  private final StateStore store;
  private final Rows<GateRecord> records;
  private final Rows<RefreshProgress> refreshes;

  /** The records that this instance last saw, so that an event finds its gates without a call. */
  private final Map<String, GateRecord> remembered = new ConcurrentHashMap<>();

  private final Map<String, Typed> typed = new ConcurrentHashMap<>();

  private volatile Instant rememberedAt = Instant.MIN;

  public GateStore(StateStore store) {
    this.store = store;
    records = Partition.GATES.open(store, GateRecord.class).remembered();
    refreshes = Partition.REFRESHES.open(store, RefreshProgress.class);
  }

  private static String key(GateConfig gate) {
    return gate.name().toLowerCase(Locale.ROOT);
  }

  /** A gate that has never been stored is first seen now. */
  public GateRecord record(GateConfig gate, Instant now) {
    return records.get(key(gate)).orElse(GateRecord.first(now));
  }

  public GateRecord update(GateConfig gate, Instant now, UnaryOperator<GateRecord> change) {
    GateRecord record =
        records.update(key(gate), stored -> change.apply(stored.orElse(GateRecord.first(now))));
    remembered.put(key(gate), record);
    return record;
  }

  /** By the id of their periods. */
  public Rows<GateDay> days(GateConfig gate) {
    return Partition.GATE_DAYS.open(store, key(gate), GateDay.class);
  }

  /** A day that opened only in shadow mode does not count once the gate is live. */
  private static boolean counts(GateDay day, GateConfig gate) {
    return gate.shadow() || !day.isShadow();
  }

  public Optional<GateDay> day(GateConfig gate, Period period) {
    return days(gate).get(period.id()).filter(day -> counts(day, gate));
  }

  /**
   * Reads in one call the periods of a range of dates, with both its ends, and perhaps some around
   * them.
   */
  public NavigableMap<Period, GateDay> days(GateConfig gate, LocalDate from, LocalDate to) {
    // The id of a part has its date in UTC, which can differ from its business date.
    int margin = gate.isDaily() ? 0 : 2;
    return days(gate, from.minusDays(margin).toString(), to.plusDays(1 + margin).toString());
  }

  /** Reads one period's row, if it has one. */
  public NavigableMap<Period, GateDay> only(GateConfig gate, Period period) {
    return days(gate, period.id(), gate.periods().next(period).id());
  }

  private NavigableMap<Period, GateDay> days(GateConfig gate, String from, String until) {
    NavigableMap<Period, GateDay> found = new TreeMap<>();
    days(gate).list(new StateStore.Range(from, until, Integer.MAX_VALUE)).stream()
        .map(Stored::value)
        .filter(day -> counts(day, gate))
        .forEach(day -> found.put(day.marker().period(), day));
    return found;
  }

  /** Whether a marker that was written within a span of time named a load of the table from it. */
  public boolean hasSignalled(Config config, String table, Instant from, Instant until) {
    return config.gates().stream()
        .filter(gate -> names(gate, table))
        .flatMap(
            gate ->
                days(gate, gate.calendar().dateAt(from), gate.calendar().dateAt(until))
                    .values()
                    .stream())
        .filter(
            day ->
                day.isOpen() && !day.isShadow() && !day.signals().get(0).writtenAt().isAfter(until))
        .flatMap(day -> day.marker().sources().stream())
        .anyMatch(
            source ->
                source.id().equals(table)
                    && source.time() != null
                    && !source.time().isBefore(from));
  }

  /**
   * A source's usual load for a period. The key starts with the period's end, so that old rows go
   * as one range.
   */
  public <T> Rows<T> usualLoads(Class<T> type) {
    return Partition.USUAL_LOADS.open(store, type);
  }

  /** The refresh that the gate's newest marker starts. */
  public Optional<Stored<RefreshProgress>> refresh(GateConfig gate) {
    return refreshes.stored(key(gate));
  }

  public Optional<Stored<RefreshProgress>> putRefresh(
      GateConfig gate, RefreshProgress refresh, @Nullable Stored<RefreshProgress> previous) {
    return refreshes.putIf(key(gate), refresh, previous);
  }

  /** The gates whose state a change to these assets can alter. */
  public List<GateConfig> affectedBy(Collection<String> ids, Config config, Instant now) {
    // The config names ids and patterns. Sources from lineage or a platform are in the record.
    Predicate<GateConfig> indirect =
        gate -> !gate.views().isEmpty() || !gate.after().isEmpty() || !config.platforms().isEmpty();
    if (!ids.isEmpty()
        && config.gates().stream().anyMatch(indirect)
        && now.minus(REMEMBERED).isAfter(rememberedAt)) {
      remembered.putAll(records.all());
      rememberedAt = now;
    }
    return config.gates().stream()
        .filter(
            gate ->
                ids.stream()
                    .anyMatch(
                        id ->
                            names(gate, id)
                                || (indirect.test(gate) && watches(remembered.get(key(gate)), id))))
        .toList();
  }

  private boolean names(GateConfig gate, String id) {
    Typed named = typed.computeIfAbsent(gate.name(), name -> Typed.in(gate));
    String folded = Texts.fold(id);
    return named.ids().contains(folded)
        || named.patterns().stream().anyMatch(glob -> glob.matchesFolded(folded));
  }

  /** The gates whose state a change to any asset of a lake can alter. */
  public List<GateConfig> affectedByLake(String lake, Config config) {
    Map<String, GateRecord> all = records.all();
    return config.gates().stream()
        .filter(
            gate -> {
              GateRecord record = all.get(key(gate));
              return record == null
                  || Stream.concat(gate.named(), record.watched().stream())
                      .map(AssetIds::lake)
                      .distinct()
                      .anyMatch(name -> new Glob(name).matches(lake));
            })
        .toList();
  }

  /**
   * Deletes all that is stored of the gates that left the config before the cutoff. One that is
   * back sooner keeps its hold, and repeats no marker.
   */
  public void pruneRemoved(Config config, Instant now, Instant cutoff) {
    Set<String> gone = new TreeSet<>(records.all().keySet());
    config.gates().forEach(gate -> gone.remove(key(gate)));
    Removed removed =
        Partition.META
            .open(store, Removed.class)
            .update(
                Partition.Meta.REMOVED_GATES,
                stored -> {
                  Map<String, Instant> since =
                      new TreeMap<>(stored.map(Removed::since).orElse(Map.of()));
                  since.keySet().retainAll(gone);
                  gone.forEach(name -> since.putIfAbsent(name, now));
                  return new Removed(since);
                });
    removed
        .since()
        .forEach(
            (name, since) -> {
              if (since.isBefore(cutoff)) {
                forget(name, now);
              }
            });
  }

  private void forget(String name, Instant now) {
    Rows<GateDay> days = Partition.GATE_DAYS.open(store, name, GateDay.class);
    Map<String, GateDay> all = days.all();
    if (all.values().stream()
        .map(day -> day.marker().windowEnd())
        .anyMatch(end -> end != null && end.isAfter(now))) {
      return;
    }
    days.deleteAll(all.keySet());
    // These are under the name as it was typed. The gate's own row goes last, as it leads to the
    // rest.
    for (Partition partition :
        List.of(
            Partition.REFRESHES, Partition.WAKEUPS, Partition.GATES_ANNOUNCED, Partition.GATES)) {
      Rows<ObjectNode> rows = partition.open(store, ObjectNode.class);
      rows.deleteAll(rows.all().keySet().stream().filter(name::equalsIgnoreCase).toList());
    }
  }

  private static boolean watches(@Nullable GateRecord record, String id) {
    return record == null || record.watched().contains(id) || record.departed().containsKey(id);
  }
}
