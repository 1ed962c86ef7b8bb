package io.freshet.connector.delta;

import static java.util.Objects.requireNonNull;

import io.freshet.core.model.common.Hashes;
import io.freshet.core.model.facts.Commit;
import io.freshet.core.model.facts.Effect;
import io.freshet.core.model.facts.FileChanges;
import io.freshet.core.model.facts.FollowedFiles;
import io.freshet.core.model.lake.LakeAddress;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Gathers a commit's {@link FileChanges}. Its size has a bound, however many files there are. */
final class FileCollector {
  private static final int MAX_ADDED = 2_000;

  private static final int MAX_EARLIER = 10_000;
  private static final int HASH_DIGITS = 12;

  private static final Pattern SPELLING =
      Pattern.compile("(?<=\\d)[ T](?=\\d)|(?<=\\d)(\\.0+)?Z?$");

  private record NewFile(long rows, int place, List<DatePartitions.Key> partitions) {}

  private final FollowedFiles followed;
  private final @Nullable DateSearch search;
  private final DatePartitions partitions = DatePartitions.byInstant();
  private final NavigableMap<Long, NewFile> added = new TreeMap<>();
  private final Map<Long, Long> earlier = new TreeMap<>();
  private @Nullable Long rows = 0L;
  private boolean complete = true;

  FileCollector(FollowedFiles followed) {
    this.followed = followed;
    search = followed.search() == null ? null : new DateSearch(followed.search());
  }

  boolean needsStatistics() {
    return search != null && search.needsStatistics();
  }

  void add(ActionParser.FileAction file) {
    long hash = hash(file.path);
    if (followed.files().contains(hash)) {
      if (hasRoomFor(hash)) {
        earlier.put(hash, FileChanges.orUncounted(file.rows()));
      }
    } else if (!file.hasVector) {
      rows = Actions.sum(rows, file.rows());
      List<DatePartitions.Key> dates =
          partitions.add(
              search == null ? file.partition : search.datesOf(file.partition, file.statistics),
              file.rows());
      added.put(
          hash, new NewFile(FileChanges.orUncounted(file.rows()), place(file.partition), dates));
      if (added.size() > MAX_ADDED) {
        // The files with the lowest hashes are an even sample.
        added.pollLastEntry();
        complete = false;
      }
    }
  }

  /** A file that gets a deletion vector is both removed and added, in either order. */
  void remove(String path) {
    long hash = hash(path);
    if (followed.files().contains(hash) && hasRoomFor(hash)) {
      earlier.putIfAbsent(hash, 0L);
    }
  }

  private boolean hasRoomFor(long hash) {
    return earlier.size() < MAX_EARLIER || earlier.containsKey(hash);
  }

  /** Hashes the partition values. Engines spell one timestamp or decimal in several ways. */
  private static int place(Map<String, String> partition) {
    Map<String, String> plain = new TreeMap<>();
    partition.forEach((column, value) -> plain.put(column, SPELLING.matcher(value).replaceAll("")));
    return plain.toString().hashCode();
  }

  /** A path is a URI, and engines differ in which characters they escape. */
  private static long hash(String path) {
    return Long.parseLong(Hashes.brief(LakeAddress.decode(path)).substring(0, HASH_DIGITS), 16);
  }

  FileChanges changes(Commit commit) {
    List<Commit.Partition> kept = partitions.nearest(commit.time());
    Map<DatePartitions.Key, Integer> positions = new HashMap<>();
    kept.forEach(partition -> positions.put(DatePartitions.Key.of(partition), positions.size()));
    List<FileChanges.Added> files = new ArrayList<>();
    added.forEach(
        (hash, file) -> {
          List<Integer> dates =
              file.partitions().stream().map(positions::get).filter(Objects::nonNull).toList();
          files.add(new FileChanges.Added(hash, file.rows(), file.place(), dates));
        });
    Effect effect = requireNonNull(commit.effect());
    return new FileChanges(
        followed.fromVersion(),
        commit.time(),
        effect,
        rows,
        kept,
        files,
        complete,
        earlier,
        search == null ? null : search.result());
  }
}
