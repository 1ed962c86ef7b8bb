package io.freshet.core.port;

import io.freshet.core.model.lake.LakeAddress;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Predicate;

/**
 * The files of one lake. Paths are relative to its root, joined by {@code /} and never encoded; the
 * root is the empty path. Implementations are safe for many threads.
 *
 * <p>"Absent" is an answer only when storage said so about that path. Every other failure, a
 * missing container included, is a {@link io.freshet.core.model.common.StorageException}, also
 * while a stream is being read.
 */
public interface LakeFiles {
  /** A direct child of a folder. */
  record Entry(String name, boolean folder) {}

  /** A file being read. */
  record Content(FileInfo info, InputStream bytes) implements Closeable {
    @Override
    public void close() throws IOException {
      bytes.close();
    }
  }

  /** How a rename ended. */
  enum Renamed {
    DONE,
    TARGET_EXISTS,
    SOURCE_GONE
  }

  /** Describes a file in one call. Empty if it is absent or is a folder. */
  Optional<FileInfo> stat(String path);

  /**
   * Streams a file from an offset, in constant memory, and in one call if the file is small. The
   * info describes the whole file, with the same tag as {@link #stat}. The caller closes it.
   */
  Optional<Content> open(String path, long offset);

  /** Whether a folder exists. Where folders are only prefixes, it exists if it holds a file. */
  boolean isFolder(String path);

  /**
   * Lists the children of a folder whose names sort at or after {@code from}, in name order. An
   * absent folder has none.
   */
  List<Entry> list(String folder, String from);

  /**
   * Describes the files of a folder whose names start with a prefix and pass a test, by name. A
   * service whose listing describes files makes no call for each, and gives tags that need not
   * match {@link #stat}'s.
   */
  default Map<String, FileInfo> describeAll(
      String folder, String prefix, Predicate<String> wanted) {
    Map<String, FileInfo> found = new TreeMap<>();
    list(folder, prefix).stream()
        .map(Entry::name)
        .filter(name -> name.startsWith(prefix) && wanted.test(name))
        .forEach(
            name -> stat(LakeAddress.join(folder, name)).ifPresent(info -> found.put(name, info)));
    return found;
  }

  /**
   * Makes a file appear complete in one step, with its parent folders.
   *
   * @return false if the path exists, which is then left as it is
   */
  boolean createIfAbsent(String path, byte[] content);

  /**
   * Moves a file in one step, making the target's parent folders and never replacing a file. When
   * the source is gone and the target exists, either answer is right.
   */
  Renamed renameIfAbsent(String from, String to);

  /** Deletes a file if it exists. */
  void delete(String path);
}
