package io.freshet.core.store;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.freshet.core.model.asset.AssetIds;
import io.freshet.core.model.common.Essential;
import io.freshet.core.model.common.Glob;
import io.freshet.core.model.common.Hashes;
import io.freshet.core.model.common.Texts;
import io.freshet.core.model.facts.Description;
import io.freshet.core.port.StateStore;
import io.freshet.core.port.Workers;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Lets an instance that has no copy of the facts find the rows of a few assets. Lineage names a
 * source by its last name alone, in any letter case, so that is what the rows' keys are filed
 * under.
 *
 * <p>Each pass over a large state writes the index. The rows that have come since are in the
 * journal.
 */
final class NameIndex {
  /** A pattern that matches more is left out, since listing all rows is then about as quick. */
  static final int MOST_ROWS = 5_000;

  private static final int KEYS_PER_PART = 500;

  /** Two writers can delete each other's parts, so all are looked for this often. */
  private static final Duration CHECK_INTERVAL = Duration.ofHours(1);

  /**
   * The keys of the parts that make up the index.
   *
   * @param asOf it has every row that was there at this instant
   * @param byName a name's hash chooses one of these
   * @param byPattern for each pattern of the gates, the part with the tables that it matches
   */
  record Head(
      Instant asOf,
      Instant checkedAt,
      @Essential List<String> byName,
      Map<String, String> byPattern) {
    String partOf(String name) {
      return byName.get(Math.floorMod(name.hashCode(), byName.size()));
    }
  }

  /**
   * The keys of some rows.
   *
   * @param keys by partition
   * @param twins the platforms' tables that are also in a lake, each with its id there
   */
  record Part(Map<String, List<String>> keys, Map<String, String> twins) {}

  private final Rows<Head> head;
  private final Rows<Part> parts;
  private final Workers workers;

  NameIndex(StateStore store, Workers workers) {
    this.workers = workers;
    head = Partition.META.open(store, Head.class);
    parts = Partition.NAMES.open(store, Part.class);
  }

  static String nameOf(String id) {
    return Texts.fold(AssetIds.name(id));
  }

  Optional<Head> head() {
    return head.get(Partition.Meta.NAMES);
  }

  /** It is empty if a later index has taken the part away. */
  Optional<Part> part(String key) {
    return parts.get(key);
  }

  void write(StateCopy copy, FactsBuilder rows, Set<String> patterns, Instant asOf) {
    Map<String, Part> wanted = new TreeMap<>();
    Function<Part, String> keep =
        part -> {
          String key = Hashes.brief(part.toString());
          wanted.put(key, part);
          return key;
        };
    List<String> byName = byName(copy, rows).stream().map(keep).toList();
    Map<String, String> byPattern = new TreeMap<>();
    List<String> ids = List.copyOf(rows.tables().in(copy).keySet());
    List<String> folded = ids.stream().map(Texts::fold).toList();
    for (String pattern : patterns) {
      Glob glob = new Glob(pattern);
      List<String> matches =
          IntStream.range(0, ids.size())
              .filter(i -> glob.matchesFolded(folded.get(i)))
              .mapToObj(ids::get)
              .toList();
      if (matches.size() <= MOST_ROWS) {
        byPattern.put(
            pattern, keep.apply(new Part(Map.of(rows.tables().partition(), matches), Map.of())));
      }
    }
    Instant checkedAt =
        head()
            .filter(old -> old.byName().equals(byName) && old.byPattern().equals(byPattern))
            .map(Head::checkedAt)
            .filter(time -> Duration.between(time, asOf).abs().compareTo(CHECK_INTERVAL) < 0)
            .orElse(null);
    Set<String> stored = checkedAt == null ? parts.all().keySet() : wanted.keySet();
    workers.each(
        wanted.keySet().stream().filter(key -> !stored.contains(key)).toList(),
        key -> parts.put(key, requireNonNull(wanted.get(key))));
    head.put(
        Partition.Meta.NAMES,
        new Head(asOf, requireNonNullElse(checkedAt, asOf), byName, byPattern));
    parts.deleteAll(stored.stream().filter(key -> !wanted.containsKey(key)).toList());
  }

  private static List<Part> byName(StateCopy copy, FactsBuilder rows) {
    int total = rows.byAsset().stream().mapToInt(each -> each.in(copy).size()).sum();
    // A power of two changes seldom, so a new table changes only one part.
    int count = 2 * Integer.highestOneBit(Math.max(1, total / KEYS_PER_PART));
    List<Part> all =
        Stream.generate(() -> new Part(new TreeMap<>(), new TreeMap<>())).limit(count).toList();
    Function<String, Part> partOf = id -> all.get(Math.floorMod(nameOf(id).hashCode(), count));
    for (Rows<?> partition : rows.byAsset()) {
      for (String key : partition.in(copy).keySet()) {
        partOf
            .apply(key)
            .keys()
            .computeIfAbsent(partition.partition(), any -> new ArrayList<>())
            .add(key);
      }
    }
    rows.tables()
        .in(copy)
        .forEach(
            (id, row) ->
                row.value()
                    .description()
                    .map(Description::twin)
                    .ifPresent(twin -> partOf.apply(twin).twins().put(id, twin)));
    return all;
  }
}
