package io.freshet.core.rules.gate;

import io.freshet.core.model.calendar.Window;
import io.freshet.core.model.config.FileConfig;
import io.freshet.core.model.facts.DroppedFile;
import io.freshet.core.rules.landing.Landing;
import java.time.Instant;
import java.util.List;

/** Says what has been dropped for an entry of {@code files} in one window. */
final class FileEvidence {
  private FileEvidence() {}

  /** Files that changed after {@code until} are ignored. */
  static SourceDay of(FileConfig file, List<DroppedFile> found, Window window, Instant until) {
    List<DroppedFile> own =
        found.stream()
            .filter(each -> each.isFor(window) && !each.modified().isAfter(until))
            .toList();
    List<DroppedFile> whole = own.stream().filter(each -> each.isWhole() && !each.gone()).toList();
    return new SourceDay(
        file.id(),
        new SourceDay.Files(whole.stream().map(DroppedFile::path).toList()),
        null,
        Landing.at(whole.stream().map(DroppedFile::modified).toList()),
        SourceWording.noFile(file, window, own),
        !own.isEmpty(),
        true);
  }
}
