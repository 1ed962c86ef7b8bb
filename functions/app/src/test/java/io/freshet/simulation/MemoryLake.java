package io.freshet.simulation;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.freshet.core.port.FileInfo;
import io.freshet.core.port.LakeFiles;
import java.io.ByteArrayInputStream;
import java.time.InstantSource;
import java.util.Comparator;
import java.util.List;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;

/** A lake with real folders, as ADLS has. */
final class MemoryLake implements LakeFiles {
  private record File(byte[] bytes, FileInfo info) {}

  private final NavigableMap<String, File> files = new TreeMap<>();
  private final NavigableSet<String> folders = new TreeSet<>(List.of(""));
  private final InstantSource clock;
  private long writes;

  MemoryLake(InstantSource clock) {
    this.clock = clock;
  }

  @Override
  public Optional<FileInfo> stat(String path) {
    return Optional.ofNullable(files.get(path)).map(File::info);
  }

  @Override
  public Optional<Content> open(String path, long offset) {
    return Optional.ofNullable(files.get(path))
        .map(
            file ->
                new Content(
                    file.info(),
                    new ByteArrayInputStream(file.bytes(), (int) offset, file.bytes().length)));
  }

  @Override
  public boolean isFolder(String path) {
    return folders.contains(path);
  }

  @Override
  public List<Entry> list(String folder, String from) {
    String prefix = folder.isEmpty() ? "" : folder + "/";
    return Stream.concat(below(folders, prefix).stream(), below(paths(), prefix).stream())
        .map(path -> new Entry(path.substring(prefix.length()), folders.contains(path)))
        .filter(entry -> !entry.name().contains("/") && entry.name().compareTo(from) >= 0)
        .sorted(Comparator.comparing(Entry::name))
        .toList();
  }

  private NavigableSet<String> paths() {
    return files.navigableKeySet();
  }

  private static Set<String> below(NavigableSet<String> paths, String prefix) {
    return paths.subSet(prefix, false, prefix + Character.MAX_VALUE, false);
  }

  @Override
  public boolean createIfAbsent(String path, byte[] content) {
    boolean absent = !files.containsKey(path);
    if (absent) {
      write(path, content);
    }
    return absent;
  }

  @Override
  public Renamed renameIfAbsent(String from, String to) {
    if (!files.containsKey(from)) {
      return Renamed.SOURCE_GONE;
    }
    if (files.containsKey(to)) {
      return Renamed.TARGET_EXISTS;
    }
    write(to, files.remove(from).bytes());
    return Renamed.DONE;
  }

  @Override
  public void delete(String path) {
    files.remove(path);
  }

  void write(String path, byte[] content) {
    files.put(
        path, new File(content, new FileInfo(content.length, clock.instant(), "t" + ++writes)));
    for (int slash = path.indexOf('/'); slash > 0; slash = path.indexOf('/', slash + 1)) {
      folders.add(path.substring(0, slash));
    }
  }

  String text(String path) {
    return new String(files.get(path).bytes(), UTF_8);
  }

  void deleteFolder(String folder) {
    below(paths(), folder + "/").clear();
    below(folders, folder + "/").clear();
    folders.remove(folder);
  }
}
