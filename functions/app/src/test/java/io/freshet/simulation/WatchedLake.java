package io.freshet.simulation;

import io.freshet.core.port.FileInfo;
import io.freshet.core.port.LakeFiles;
import java.util.List;
import java.util.Optional;
import java.util.function.BiConsumer;

/** Tells of each file that appears or is deleted through it, as storage events do. */
record WatchedLake(LakeFiles lake, BiConsumer<String, Boolean> changed) implements LakeFiles {
  @Override
  public Optional<FileInfo> stat(String path) {
    return lake.stat(path);
  }

  @Override
  public Optional<Content> open(String path, long offset) {
    return lake.open(path, offset);
  }

  @Override
  public boolean isFolder(String path) {
    return lake.isFolder(path);
  }

  @Override
  public List<Entry> list(String folder, String from) {
    return lake.list(folder, from);
  }

  @Override
  public boolean createIfAbsent(String path, byte[] content) {
    boolean created = lake.createIfAbsent(path, content);
    if (created) {
      changed.accept(path, true);
    }
    return created;
  }

  @Override
  public Renamed renameIfAbsent(String from, String to) {
    Renamed renamed = lake.renameIfAbsent(from, to);
    if (renamed == Renamed.DONE) {
      changed.accept(from, false);
      changed.accept(to, true);
    }
    return renamed;
  }

  @Override
  public void delete(String path) {
    lake.delete(path);
    changed.accept(path, false);
  }
}
