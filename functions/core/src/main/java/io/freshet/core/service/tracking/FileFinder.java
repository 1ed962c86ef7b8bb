package io.freshet.core.service.tracking;

import io.freshet.core.model.common.Glob;
import io.freshet.core.model.config.FileConfig;
import io.freshet.core.model.facts.DroppedFile;
import io.freshet.core.model.lake.LakeAddress;
import io.freshet.core.port.FileInfo;
import io.freshet.core.port.LakeFiles;
import io.freshet.core.port.OpenLakes;
import java.time.LocalDate;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;

/** Looks in a lake for the files of one entry of {@code files}. It never opens one. */
public final class FileFinder {
  private FileFinder() {}

  /**
   * Returns them oldest first, with none marked as growing. Each folder is listed once, and a name
   * with no wildcard needs no listing.
   */
  public static List<DroppedFile> find(
      FileConfig file, Collection<LocalDate> dates, OpenLakes lakes) {
    LakeFiles files = lakes.files(file.lake().name());
    Map<String, Map<LocalDate, String>> byFolder = new TreeMap<>();
    for (LocalDate date : file.isDated() ? dates : List.of(LocalDate.EPOCH)) {
      String path = file.pathOn(date);
      int slash = path.lastIndexOf('/');
      byFolder
          .computeIfAbsent(path.substring(0, Math.max(0, slash)), folder -> new TreeMap<>())
          .put(date, path.substring(slash + 1));
    }
    List<DroppedFile> found = new ArrayList<>();
    byFolder.forEach(
        (folder, names) -> {
          Map<String, FileInfo> described = describe(files, folder, Set.copyOf(names.values()));
          names.forEach(
              (date, pattern) -> {
                Predicate<String> fits = FileConfig.namesFitting(pattern);
                described.forEach(
                    (name, info) -> {
                      if (fits.test(name)) {
                        found.add(
                            new DroppedFile(
                                LakeAddress.join(folder, name),
                                file.isDated() ? date : null,
                                info.modified().truncatedTo(ChronoUnit.MILLIS),
                                info.size() == 0,
                                null,
                                false));
                      }
                    });
              });
        });
    found.sort(DroppedFile.OLDEST_FIRST);
    return found;
  }

  private static Map<String, FileInfo> describe(
      LakeFiles files, String folder, Set<String> patterns) {
    if (patterns.stream().noneMatch(Glob::isPattern)) {
      Map<String, FileInfo> found = new HashMap<>();
      patterns.forEach(
          name ->
              files.stat(LakeAddress.join(folder, name)).ifPresent(info -> found.put(name, info)));
      return found;
    }
    String prefix =
        patterns.stream()
            .map(pattern -> pattern.substring(0, pattern.indexOf('*')))
            .reduce(FileFinder::commonStart)
            .orElse("");
    List<Predicate<String>> tests = patterns.stream().map(FileConfig::namesFitting).toList();
    return files.describeAll(
        folder, prefix, name -> tests.stream().anyMatch(test -> test.test(name)));
  }

  private static String commonStart(String a, String b) {
    int differs = Arrays.mismatch(a.toCharArray(), b.toCharArray());
    return differs < 0 ? a : a.substring(0, differs);
  }
}
