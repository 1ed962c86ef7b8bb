package io.freshet.connector.delta;

import io.freshet.core.port.LakeFiles;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The commits and complete checkpoints in a log, from some version on.
 *
 * @param checkpoints newest first
 */
record LogListing(NavigableSet<Long> commits, List<Checkpoint> checkpoints) {
  private static final Pattern COMMIT = Pattern.compile("00(\\d{18})\\.json");
  private static final Pattern CHECKPOINT =
      Pattern.compile(
          "00(\\d{18})\\.checkpoint\\.(?:parquet|[0-9a-fA-F-]{36}\\.(?:json|parquet)|\\d{10}\\.(\\d{10})\\.parquet)");

  /** The file, or all the parts, of one checkpoint. */
  record Checkpoint(long version, List<String> names) {}

  /** Lists from the hinted checkpoint, or the whole log if the hint leads to none. */
  static LogListing of(LogFolder log) {
    long hint = log.checkpointHint();
    LogListing listing = from(log, hint);
    return hint > 0 && listing.checkpoints().isEmpty() ? from(log, 0) : listing;
  }

  static LogListing from(LogFolder log, long version) {
    NavigableSet<Long> commits = new TreeSet<>();
    List<Checkpoint> checkpoints = new ArrayList<>();
    Map<String, List<String>> parts = new HashMap<>();
    for (LakeFiles.Entry entry :
        log.files().list(log.path(), version == 0 ? "" : LogFolder.prefix(version))) {
      Matcher commit = COMMIT.matcher(entry.name());
      Matcher checkpoint = CHECKPOINT.matcher(entry.name());
      if (commit.matches()) {
        commits.add(Long.valueOf(commit.group(1)));
      } else if (checkpoint.matches()) {
        String count = checkpoint.group(2);
        List<String> names =
            count == null
                ? new ArrayList<>()
                : parts.computeIfAbsent(checkpoint.group(1) + count, key -> new ArrayList<>());
        names.add(entry.name());
        if (count == null || names.size() == Long.parseLong(count)) {
          checkpoints.add(
              0, new Checkpoint(Long.parseLong(checkpoint.group(1)), List.copyOf(names)));
        }
      }
    }
    return new LogListing(commits, checkpoints);
  }

  /** The newest checkpoint's version, or -1. */
  long checkpointVersion() {
    return checkpoints.isEmpty() ? -1 : checkpoints.get(0).version();
  }

  /** The newest version, or -1. */
  long latestVersion() {
    return Math.max(commits.isEmpty() ? -1 : commits.last(), checkpointVersion());
  }
}
