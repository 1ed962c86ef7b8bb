package io.freshet.connector.azure.lake;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.freshet.core.model.alert.Entry;
import io.freshet.core.model.common.StorageException;
import io.freshet.core.port.FileInfo;
import io.freshet.core.port.LakeFiles;
import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.channels.SeekableByteChannel;
import java.nio.file.AccessDeniedException;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.NoSuchFileException;
import java.nio.file.NotDirectoryException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** A lake in a folder of this machine. */
final class FolderFiles implements LakeFiles {
  private static final int MAX_NAME_BYTES = 255;

  private final Path root;

  FolderFiles(Path root) {
    this.root = root.normalize();
  }

  @Override
  public Optional<FileInfo> stat(String path) {
    return stat(path, resolve(path));
  }

  private Optional<FileInfo> stat(String path, Path resolved) {
    return attributes(path, resolved)
        .filter(BasicFileAttributes::isRegularFile)
        .map(
            file ->
                new FileInfo(
                    file.size(),
                    file.lastModifiedTime().toInstant(),
                    file.size()
                        + " "
                        + file.lastModifiedTime().to(TimeUnit.NANOSECONDS)
                        + " "
                        + file.fileKey()));
  }

  @Override
  public Optional<Content> open(String path, long offset) {
    Path file = resolve(path);
    // The tag is taken first, so a file that grows during the read is read again next time.
    Optional<FileInfo> info = stat(path, file);
    if (info.isEmpty()) {
      return Optional.empty();
    }
    try {
      SeekableByteChannel channel = Files.newByteChannel(file);
      return Optional.of(
          new Content(
              info.get(),
              Channels.newInputStream(offset == 0 ? channel : channel.position(offset))));
    } catch (NoSuchFileException e) {
      return Optional.empty();
    } catch (IOException e) {
      throw failure("read", path, e);
    }
  }

  @Override
  public boolean isFolder(String path) {
    return attributes(path, resolve(path)).filter(BasicFileAttributes::isDirectory).isPresent();
  }

  @Override
  public List<Entry> list(String folder, String from) {
    List<Entry> entries = new ArrayList<>();
    try (DirectoryStream<Path> children = Files.newDirectoryStream(resolve(folder))) {
      for (Path child : children) {
        String name = child.getFileName().toString();
        if (name.compareTo(from) >= 0) {
          entries.add(new Entry(name, Files.isDirectory(child)));
        }
      }
    } catch (NoSuchFileException | NotDirectoryException e) {
      requireRoot();
    } catch (IOException e) {
      if (!hasOverlongName(folder)) {
        throw failure("list", folder, e);
      }
    } catch (DirectoryIteratorException e) {
      throw failure("list", folder, requireNonNull(e.getCause()));
    }
    entries.sort(Comparator.comparing(Entry::name));
    return entries;
  }

  @Override
  public boolean createIfAbsent(String path, byte[] content) {
    Path target = resolve(path);
    Path parent = makeParent(path);
    // The draft goes in another folder if it can, so that a watcher sees only the finished file.
    Path draft = (Files.isWritable(root) ? root : parent).resolve(".freshet-" + UUID.randomUUID());
    try {
      try {
        Files.write(draft, content, StandardOpenOption.CREATE_NEW, StandardOpenOption.SYNC);
        link(draft, target);
        return true;
      } finally {
        Files.deleteIfExists(draft);
      }
    } catch (FileAlreadyExistsException e) {
      return false;
    } catch (IOException e) {
      throw failure("write", path, e);
    }
  }

  /** A hard link fails atomically if the name is taken. Some shares have none, and get a move. */
  private static void link(Path draft, Path target) throws IOException {
    try {
      Files.createLink(target, draft);
    } catch (FileAlreadyExistsException e) {
      throw e;
    } catch (FileSystemException | UnsupportedOperationException e) {
      move(draft, target);
    }
  }

  /**
   * Java looks for the target and then renames over it, so threads must take turns. Another process
   * can still slip in between, but only if it moves a different file to the same name.
   */
  private static synchronized void move(Path source, Path target) throws IOException {
    Files.move(source, target);
  }

  @Override
  public Renamed renameIfAbsent(String from, String to) {
    makeParent(to);
    try {
      move(resolve(from), resolve(to));
      return Renamed.DONE;
    } catch (FileAlreadyExistsException e) {
      return Renamed.TARGET_EXISTS;
    } catch (IOException e) {
      if (e instanceof NoSuchFileException && stat(from).isEmpty()) {
        return Renamed.SOURCE_GONE;
      }
      throw failure("write", to, e);
    }
  }

  @Override
  public void delete(String path) {
    try {
      if (!Files.deleteIfExists(resolve(path))) {
        requireRoot();
      }
    } catch (IOException e) {
      throw failure("delete", path, e);
    }
  }

  private Optional<BasicFileAttributes> attributes(String path, Path file) {
    try {
      return Optional.of(Files.readAttributes(file, BasicFileAttributes.class));
    } catch (IOException e) {
      if (e instanceof NoSuchFileException || hasOverlongName(path) || isBelowAFile(file)) {
        requireRoot();
        return Optional.empty();
      }
      throw failure("read", path, e);
    }
  }

  /** An event can give a name that is too long for any disk. Such a file counts as absent. */
  private static boolean hasOverlongName(String path) {
    return Stream.of(path.split("/", -1))
        .anyMatch(name -> name.getBytes(UTF_8).length > MAX_NAME_BYTES);
  }

  private static boolean isBelowAFile(Path path) {
    Path parent = path.getParent();
    return parent != null && (Files.isRegularFile(parent) || isBelowAFile(parent));
  }

  private Path makeParent(String path) {
    requireRoot();
    try {
      return Files.createDirectories(requireNonNull(resolve(path).getParent()));
    } catch (IOException e) {
      if (isBelowAFile(resolve(path))) {
        throw StorageException.refused(
            "Cannot write "
                + resolve(path)
                + ": a file stands where a folder must be. Move it away.",
            e);
      }
      throw failure("write", path, e);
    }
  }

  /** A share that is not mounted must not read as a lake whose files are all gone. */
  private void requireRoot() {
    if (!Files.isDirectory(root)) {
      throw StorageException.unavailable(
          "There is no folder " + root + ". Check the path, and that its drive is mounted.", null);
    }
  }

  private Path resolve(String path) {
    try {
      Path file = root.resolve(path).normalize();
      if (!file.startsWith(root)) {
        throw StorageException.refused("'" + path + "' is outside the lake " + root + ".", null);
      }
      return file;
    } catch (InvalidPathException e) {
      throw StorageException.refused(
          "'"
              + path
              + "' is not a valid file name here. Use a UTF-8 locale, such as LC_ALL=C.UTF-8.",
          e);
    }
  }

  private StorageException failure(String action, String path, IOException e) {
    String what = "Cannot " + action + " " + resolve(path) + ": ";
    if (e instanceof AccessDeniedException) {
      return StorageException.refused(what + "permission denied. Give this user access to it.", e);
    }
    String cause = e instanceof FileSystemException f ? f.getReason() : e.getMessage();
    return StorageException.unavailable(
        what + requireNonNullElse(cause, "the file system failed") + ".", e);
  }
}
