package io.freshet.cli.local;

import io.freshet.core.model.common.StorageException;
import io.freshet.core.model.config.LakeConfig;
import io.freshet.core.model.event.Hint;
import io.freshet.core.model.event.StorageEvent;
import io.freshet.core.model.lake.TableLayout;
import io.freshet.core.port.LakeFiles;
import io.freshet.core.port.Workers;
import io.freshet.core.service.tracking.Discovery;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/**
 * Notices commits in a lake on this machine. It compares file times, which unlike the system's
 * notifications also works on network shares and on any number of tables.
 */
final class FolderWatcher {
  /** The folder's stamp shows a file coming or going, and the newest commit's shows it growing. */
  private record LogStamp(String folder, String newest, String newestStamp) {}

  private final LakeConfig lake;
  private final LakeFiles files;
  private final Workers workers;
  private Map<String, LogStamp> seen = Map.of();

  FolderWatcher(LakeConfig lake, LakeFiles files, Workers workers) {
    this.workers = workers;
    this.lake = lake;
    this.files = files;
  }

  /** A hint for each table that came, went or changed since the last look. */
  List<Hint> look() {
    Map<String, LogStamp> now = new HashMap<>();
    List<Hint> hints = new ArrayList<>();
    try {
      for (String table :
          Discovery.below(
                  Discovery.tablesFolder(files),
                  files,
                  lake,
                  Discovery.Reach.beyond(seen::containsKey),
                  workers)
              .tables()) {
        stampOfLog(table).ifPresent(log -> now.put(table, log));
      }
    } catch (StorageException e) {
      // The timer's passes report a lake that is out of reach.
      return List.of();
    }
    seen.keySet().stream()
        .filter(table -> !now.containsKey(table))
        .forEach(table -> hints.add(Hint.folder(lake.name(), table)));
    now.forEach(
        (table, log) -> {
          if (!log.equals(seen.get(table))) {
            String commit = TableLayout.logOf(table) + "/" + log.newest();
            Hint.of(lake, StorageEvent.Type.FILE_PUBLISHED, commit).ifPresent(hints::add);
          }
        });
    seen = now;
    return hints;
  }

  private Optional<LogStamp> stampOfLog(String table) {
    Path log = Path.of(lake.address().path()).resolve(TableLayout.logOf(table));
    LogStamp before = seen.get(table);
    try {
      String folder = stamp(log);
      String newest =
          before != null && before.folder().equals(folder) ? before.newest() : newestCommit(log);
      return Optional.of(new LogStamp(folder, newest, stamp(log.resolve(newest))));
    } catch (IOException | UncheckedIOException e) {
      return Optional.empty();
    }
  }

  private static String newestCommit(Path log) throws IOException {
    try (Stream<Path> names = Files.list(log)) {
      return names
          .map(name -> name.getFileName().toString())
          .filter(name -> name.matches("\\d{20}\\.json"))
          .max(Comparator.naturalOrder())
          .orElse("");
    }
  }

  private static String stamp(Path path) throws IOException {
    BasicFileAttributes attributes = Files.readAttributes(path, BasicFileAttributes.class);
    return attributes.lastModifiedTime().to(TimeUnit.NANOSECONDS)
        + " "
        + attributes.size()
        + " "
        + attributes.fileKey();
  }
}
