package io.freshet.core.store;

import io.freshet.core.model.common.Glob;
import io.freshet.core.model.config.Config;
import io.freshet.core.model.facts.Facts;
import io.freshet.core.model.facts.ScanStatus;
import io.freshet.core.port.StateStore;
import io.freshet.core.port.Workers;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The facts of the assets with some names, read through the {@link NameIndex}. It starts empty and
 * grows. Every row is read from the store, so none is older than the scope.
 */
public final class FactScope {
  private record RowId(String partition, String key) {}

  private final Config config;
  private final Map<String, ScanStatus> scans;
  private final FactsBuilder builder;
  private final NameIndex index;
  private final NameIndex.Head head;
  private final List<Journal.Note> newer;
  private final Workers workers;
  private final Set<String> names = new HashSet<>();
  private StateCopy copy;
  private int size;

  /** {@code newer} names each row that may have come since the index was written. */
  FactScope(
      Config config,
      Map<String, ScanStatus> scans,
      FactsBuilder builder,
      NameIndex index,
      NameIndex.Head head,
      List<Journal.Note> newer,
      Workers workers) {
    this.config = config;
    this.scans = scans;
    this.builder = builder;
    this.index = index;
    this.head = head;
    this.newer = newer;
    this.workers = workers;
    copy = withAll(StateCopy.EMPTY, builder.fabricInfo().rows());
    if (!config.manifests().isEmpty()) {
      copy = withAll(copy, builder.manifests().statuses());
    }
  }

  private static StateCopy withAll(StateCopy copy, Rows<?> partition) {
    Map<String, Optional<Stored<?>>> rows = new HashMap<>();
    partition.list(StateStore.Range.ALL).forEach(row -> rows.put(row.key(), Optional.of(row)));
    return copy.with(partition.partition(), rows);
  }

  public Facts facts() {
    return builder.build(copy, config, scans, null).facts();
  }

  /** The ids that a gate's pattern may match, or empty if the index does not have them. */
  public Optional<List<String>> matching(String pattern) {
    Glob glob = new Glob(pattern);
    return Optional.ofNullable(head.byPattern().get(pattern))
        .flatMap(index::part)
        .map(
            part ->
                Stream.concat(
                        part.keys().values().stream().flatMap(List::stream),
                        newer.stream().map(Journal.Note::key).filter(glob::matches))
                    .toList());
  }

  /** Whether it has every asset with the same last name as each of these. */
  public boolean includes(Collection<String> ids) {
    return ids.stream().map(NameIndex::nameOf).allMatch(names::contains);
  }

  /** Reads every asset with the same last name as any of these. It returns false if it cannot. */
  public boolean include(Collection<String> ids) {
    Set<String> wanted =
        ids.stream().map(NameIndex::nameOf).filter(names::add).collect(Collectors.toSet());
    List<Optional<NameIndex.Part>> parts =
        workers.map(wanted.stream().map(head::partOf).distinct().toList(), index::part);
    Predicate<String> isWanted = id -> wanted.contains(NameIndex.nameOf(id));
    Set<RowId> found = new LinkedHashSet<>();
    for (NameIndex.Part part : parts.stream().flatMap(Optional::stream).toList()) {
      part.keys()
          .forEach(
              (partition, keys) ->
                  keys.stream()
                      .filter(isWanted)
                      .forEach(key -> found.add(new RowId(partition, key))));
      part.twins()
          .forEach(
              (id, twin) -> {
                if (isWanted.test(twin)) {
                  found.add(new RowId(builder.tables().partition(), id));
                }
              });
    }
    newer.stream()
        .filter(note -> isWanted.test(note.key()))
        .forEach(note -> found.add(new RowId(note.partition(), note.key())));
    size += found.size();
    if (parts.contains(Optional.empty()) || size > NameIndex.MOST_ROWS) {
      return false;
    }
    builder.byAsset().forEach(rows -> read(rows, found));
    return true;
  }

  private void read(Rows<?> rows, Set<RowId> found) {
    Map<String, Optional<Stored<?>>> read = new ConcurrentHashMap<>();
    workers.each(
        found.stream()
            .filter(id -> id.partition().equals(rows.partition()))
            .map(RowId::key)
            .sorted()
            .toList(),
        key -> read.put(key, rows.stored(key).map(row -> row)));
    copy = copy.with(rows.partition(), read);
  }
}
