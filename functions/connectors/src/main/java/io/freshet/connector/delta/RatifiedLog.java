package io.freshet.connector.delta;

import io.freshet.core.model.common.StorageException;
import io.freshet.core.model.lake.TableLayout;
import io.freshet.core.port.FileInfo;
import io.freshet.core.port.LakeFiles;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A catalog-managed table's files as its catalog has them at one moment. An unpublished commit
 * opens under the name that it will be published by, and later versions do not exist. A listing
 * leaves unpublished commits out, so a reader starts from {@code latest}.
 *
 * @param files with the table at their root
 * @param tableId the catalog's id for the table
 * @param latest the newest version that the catalog has ratified
 * @param staged by version, the names of the ratified files in {@code _staged_commits}
 */
public record RatifiedLog(LakeFiles files, String tableId, long latest, Map<Long, String> staged)
    implements LakeFiles {
  private static final String LOG = TableLayout.logOf("") + "/";
  private static final Pattern VERSIONED = Pattern.compile("00(\\d{18})\\..*");

  /** Refuses a name that could lead to any file but a staged commit of its version. */
  public RatifiedLog {
    staged = Map.copyOf(staged);
    staged.forEach(
        (version, name) -> {
          if (version < 0 || !name.matches(LogFolder.prefix(version) + "\\.[\\w-]{1,64}\\.json")) {
            throw StorageException.refused(
                "What its catalog gives for version "
                    + version
                    + " is not the name of a staged commit. Check the engine that wrote it, or"
                    + " exclude the table.",
                null);
          }
        });
  }

  /** The file that holds a version, from the log's folder. */
  String fileOf(long version) {
    String name = staged.get(version);
    return name == null ? LogFolder.commitName(version) : "_staged_commits/" + name;
  }

  /** The version in the name of a commit or a checkpoint, or -1. */
  private static long versionOf(String name) {
    Matcher versioned = VERSIONED.matcher(name);
    return versioned.matches() ? Long.parseLong(versioned.group(1)) : -1;
  }

  private <T> Optional<T> find(String path, Function<String, Optional<T>> read) {
    long version = path.startsWith(LOG) ? versionOf(path.substring(LOG.length())) : -1;
    if (version > latest) {
      return Optional.empty();
    }
    // A staged file can be published and cleared away after the catalog has named it.
    return staged.containsKey(version) && path.equals(LOG + LogFolder.commitName(version))
        ? read.apply(LOG + fileOf(version)).or(() -> read.apply(path))
        : read.apply(path);
  }

  /**
   * A ratified version never changes, even when it moves to its published file. So the tag differs
   * only for another table, or when this table is read without its catalog.
   */
  private FileInfo tagged(FileInfo file) {
    return new FileInfo(file.size(), file.modified(), "ratified for " + tableId);
  }

  @Override
  public Optional<FileInfo> stat(String path) {
    return find(path, files::stat).map(this::tagged);
  }

  @Override
  public Optional<Content> open(String path, long offset) {
    return find(path, real -> files.open(real, offset))
        .map(content -> new Content(tagged(content.info()), content.bytes()));
  }

  @Override
  public boolean isFolder(String path) {
    return files.isFolder(path);
  }

  @Override
  public List<Entry> list(String folder, String from) {
    return files.list(folder, from).stream()
        .filter(entry -> versionOf(entry.name()) <= latest)
        .toList();
  }

  @Override
  public boolean createIfAbsent(String path, byte[] content) {
    throw LogFolder.readOnly();
  }

  @Override
  public Renamed renameIfAbsent(String from, String to) {
    throw LogFolder.readOnly();
  }

  @Override
  public void delete(String path) {
    throw LogFolder.readOnly();
  }
}
