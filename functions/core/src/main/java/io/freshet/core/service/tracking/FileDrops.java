package io.freshet.core.service.tracking;

import static java.util.Objects.requireNonNullElse;

import io.freshet.core.model.common.Hashes;
import io.freshet.core.model.common.StorageException;
import io.freshet.core.model.config.Config;
import io.freshet.core.model.config.FileConfig;
import io.freshet.core.model.facts.Description;
import io.freshet.core.model.facts.DroppedFile;
import io.freshet.core.model.facts.TableFacts;
import io.freshet.core.model.lake.LakeAddress;
import io.freshet.core.port.ObservedAsset;
import io.freshet.core.port.OpenLakes;
import io.freshet.core.port.PlatformInventory;
import io.freshet.core.port.Workers;
import io.freshet.core.store.FactStore;
import java.time.Instant;
import java.time.LocalDate;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Lists the entries of {@code files} as a platform lists its assets, so that verdicts, rules and
 * incidents serve them too.
 */
public record FileDrops(
    Config config, OpenLakes lakes, FactStore facts, FileDemand demand, Workers workers) {

  /** A new entry is looked for this far back, so that it has an age. */
  private static final int DAYS_AT_FIRST_SIGHT = 7;

  /**
   * Looks only for those that something waits for, and for the one with the id {@code announced}.
   */
  PlatformInventory inventory(Instant now, @Nullable String announced) {
    return PlatformInventory.of(
        workers.map(config.files(), file -> observe(file, file.id().equals(announced), now)),
        List.of());
  }

  private ObservedAsset observe(FileConfig file, boolean announced, Instant now) {
    // An entry that is pointed elsewhere is another asset.
    String identity = Hashes.brief(file.lake().address() + " " + file.template());
    TableFacts row =
        facts
            .tables()
            .get(file.id())
            .filter(
                known -> known.log() != null && known.log().identity().tableId().equals(identity))
            .orElse(null);
    List<DroppedFile> known = row == null ? List.of() : row.foundFiles();
    if (!announced
        && row != null
        && row.failure() == null
        && known.stream().noneMatch(DroppedFile::mayBeGrowing)
        && !demand.exists(file, known, now)) {
      return new ObservedAsset(file.id(), Description.ofFiles(known), new ObservedAsset.NotAsked());
    }
    Set<LocalDate> dates = demand.dates(file, now);
    if (row == null) {
      LocalDate newest = Collections.max(dates);
      newest.minusDays(DAYS_AT_FIRST_SIGHT).datesUntil(newest).forEach(dates::add);
    }
    try {
      List<DroppedFile> files =
          joined(file, known, FileFinder.find(file, dates, lakes), dates, now);
      List<ObservedAsset.Change> changes =
          files.stream()
              .filter(DroppedFile::isWhole)
              .map(each -> new ObservedAsset.Change(each.modified(), "FILE", null))
              .toList();
      return new ObservedAsset(
          file.id(), Description.ofFiles(files), new ObservedAsset.Listed(identity, changes, null));
    } catch (StorageException e) {
      return new ObservedAsset(
          file.id(), Description.ofFiles(known), new ObservedAsset.Unreadable(e));
    }
  }

  /**
   * Adds to a listing the files that have gone since they were whole, and marks those that may be
   * growing.
   */
  private List<DroppedFile> joined(
      FileConfig file,
      List<DroppedFile> known,
      List<DroppedFile> listed,
      Set<LocalDate> dates,
      Instant now) {
    Set<String> paths = listed.stream().map(DroppedFile::path).collect(Collectors.toSet());
    Stream<DroppedFile> gone =
        known.stream()
            .filter(
                each ->
                    each.isWhole()
                        && !paths.contains(each.path())
                        && (each.date() == null || dates.contains(each.date())))
            .map(DroppedFile::removed);
    // The first file of a window says when it landed, however many follow.
    Set<DroppedFile> firsts =
        demand
            .windows(file, now)
            .flatMap(
                window ->
                    listed.stream()
                        .filter(each -> !each.empty() && each.isFor(window, List.of(window.date())))
                        .limit(1))
            .collect(Collectors.toSet());
    Map<Optional<LocalDate>, Integer> counts = new HashMap<>();
    return Stream.concat(gone, listed.stream())
        .sorted(DroppedFile.OLDEST_FIRST.reversed())
        .filter(
            each ->
                counts.merge(Optional.ofNullable(each.date()), 1, Integer::sum) <= DroppedFile.KEPT
                    || firsts.contains(each))
        .map(each -> each.gone() ? each : settled(file, each, known, now))
        .sorted(DroppedFile.OLDEST_FIRST)
        .toList();
  }

  /**
   * The Blob API shows a file only when it is whole. Elsewhere it must have stopped changing, by
   * its own time or between two looks.
   */
  private static DroppedFile settled(
      FileConfig file, DroppedFile listed, List<DroppedFile> known, Instant now) {
    Instant unchangedSince =
        known.stream()
            .filter(
                each ->
                    each.path().equals(listed.path())
                        && each.modified().equals(listed.modified())
                        && !each.empty())
            .map(each -> requireNonNullElse(each.unsettledSince(), Instant.EPOCH))
            .findFirst()
            .orElse(now);
    boolean settled =
        listed.empty()
            || file.lake().address().kind() == LakeAddress.Kind.BLOB
            || !Collections.min(List.of(unchangedSince, listed.modified()))
                .plus(DroppedFile.TIME_TO_SETTLE)
                .isAfter(now);
    return settled ? listed : listed.unsettled(unchangedSince);
  }
}
