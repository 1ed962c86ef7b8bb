package io.freshet.cli.local;

import io.freshet.core.model.config.Config;
import io.freshet.core.model.config.FileConfig;
import io.freshet.core.model.lake.LakeAddress;
import java.io.File;
import java.time.InstantSource;
import java.time.LocalDate;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * Notices that a folder on this machine may have a new file for an entry of {@code files}. It lists
 * nothing.
 */
final class DropWatcher {
  private final Config config;
  private final InstantSource clock;
  private final Map<String, List<Long>> seen = new HashMap<>();

  DropWatcher(Config config, InstantSource clock) {
    this.config = config;
    this.clock = clock;
  }

  /** The entries whose folders have changed since the last look. */
  List<FileConfig> look() {
    return config.files().stream()
        .filter(file -> file.lake().address().kind() == LakeAddress.Kind.FOLDER)
        .filter(
            file -> {
              List<Long> stamps = stamps(file);
              return !stamps.equals(seen.put(file.id(), stamps));
            })
        .toList();
  }

  /**
   * A folder's time changes when a file comes or goes. One that is written over changes only its
   * own.
   */
  private List<Long> stamps(FileConfig file) {
    LocalDate today = config.calendar().dateAt(clock.instant());
    return today
        .minusDays(1)
        .datesUntil(today.plusDays(2))
        .map(file::pathOn)
        .distinct()
        .map(path -> new File(file.lake().address().path(), path))
        .flatMap(path -> Stream.of(path.getParentFile().lastModified(), path.lastModified()))
        .toList();
  }
}
