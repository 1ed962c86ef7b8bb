package io.freshet.core.rules.gate;

import io.freshet.core.model.asset.AssetIds;
import io.freshet.core.model.calendar.Window;
import io.freshet.core.model.config.Config;
import io.freshet.core.model.config.FileConfig;
import io.freshet.core.model.config.GateConfig;
import io.freshet.core.model.facts.DroppedFile;
import io.freshet.core.rules.landing.Landing;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.util.List;

/** Says what has been dropped for an entry of {@code files} in one window. */
final class FileEvidence {
  /**
   * A folder that has had many files for this long gets them as a stream, and always has one that
   * is new.
   */
  private static final Duration LONGEST_BATCH = Duration.ofMinutes(10);

  private FileEvidence() {}

  /** Files that changed after {@code until} are ignored. */
  static SourceDay of(
      GateConfig gate,
      FileConfig file,
      boolean forOnePeriod,
      List<DroppedFile> found,
      Window window,
      Instant until) {
    List<LocalDate> dates = DueDates.matching(gate, file.id(), window.date());
    List<DroppedFile> own =
        found.stream()
            .filter(each -> each.isFor(window, dates) && !each.modified().isAfter(until))
            .filter(
                each ->
                    !forOnePeriod
                        || window.holds(each.modified())
                        || gate.periods().firstOf(window.date()).equals(window.period()))
            .toList();
    // A refresh would read a file that is half written along with the whole ones.
    boolean isUnderWay = own.stream().anyMatch(DroppedFile::mayBeGrowing) && !isStream(own);
    List<DroppedFile> whole =
        own.stream().filter(each -> !isUnderWay && each.isWhole() && !each.gone()).toList();
    Landing landing =
        Landing.at(
            whole.stream().map(DroppedFile::modified).toList(),
            own.stream().map(DroppedFile::modified).toList());
    return new SourceDay(
        file.id(),
        new SourceDay.Files(whole.stream().map(DroppedFile::path).toList()),
        null,
        landing,
        SourceWording.noFile(file, dates.isEmpty() ? window.date() : dates.get(0), own),
        !own.isEmpty(),
        true);
  }

  /**
   * A file with a date counts for every period of that date, like a day's rates beside an hourly
   * feed. It does not if it must be fresh, or if the gate has nothing else to tell its periods
   * apart by.
   */
  static boolean isForOnePeriod(GateConfig gate, FileConfig file, Config config) {
    return !gate.isDaily()
        && (gate.waits().freshWithin().of(file.id()).isPresent()
            || (gate.after().isEmpty()
                && !gate.sources().isEmpty()
                && gate.sources().stream().allMatch(typed -> namesOnlyDatedFiles(typed, config))));
  }

  private static boolean namesOnlyDatedFiles(String typed, Config config) {

    return AssetIds.lake(typed).equalsIgnoreCase(FileConfig.FILES)
        && config.files().stream()
            .filter(file -> file.isNamedBy(typed))
            .allMatch(FileConfig::isDated);
  }

  private static boolean isStream(List<DroppedFile> files) {
    return files.size() >= DroppedFile.KEPT
        && files
            .get(0)
            .modified()
            .plus(LONGEST_BATCH)
            .isBefore(files.get(files.size() - 1).modified());
  }
}
