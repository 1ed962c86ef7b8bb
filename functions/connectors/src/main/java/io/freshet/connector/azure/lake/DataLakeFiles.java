package io.freshet.connector.azure.lake;

import com.azure.core.exception.HttpResponseException;
import com.azure.storage.blob.BlobContainerClient;
import com.azure.storage.file.datalake.DataLakeFileSystemClient;
import com.azure.storage.file.datalake.models.DataLakeRequestConditions;
import com.azure.storage.file.datalake.models.ListPathsOptions;
import com.azure.storage.file.datalake.models.PathItem;
import com.azure.storage.file.datalake.options.DataLakePathCreateOptions;
import io.freshet.connector.azure.account.Answer;
import io.freshet.connector.azure.account.Failures;
import io.freshet.core.model.alert.Entry;
import io.freshet.core.model.common.StorageException;
import io.freshet.core.port.FileInfo;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** A lake on ADLS Gen2 or OneLake, where folders are real and a rename is one step. */
final class DataLakeFiles extends AzureFiles {
  private final DataLakeFileSystemClient fileSystem;

  DataLakeFiles(
      DataLakeFileSystemClient fileSystem,
      BlobContainerClient container,
      LakePaths paths,
      Failures failures) {
    super(container, paths, failures);
    this.fileSystem = fileSystem;
  }

  @Override
  public boolean isFolder(String path) {
    if (path.isEmpty()) {
      // The root may be a container, which has no folder's properties. A missing one fails here.
      hasChildren(path);
      return true;
    }
    // A dfs address also reaches flat accounts, whose folders show only in a listing.
    return isDirectory(path) || (!paths.isOneLake() && hasChildren(path));
  }

  private boolean hasChildren(String path) {
    ListPathsOptions first = new ListPathsOptions().setMaxResults(1);
    return failures.reading(listing(path), () -> !children(path, first, 1).isEmpty());
  }

  @Override
  public List<Entry> list(String folder, String from) {
    return itemsFrom(folder, from)
        .map(item -> new Entry(nameOf(item), item.isDirectory()))
        .sorted(Comparator.comparing(Entry::name))
        .toList();
  }

  @Override
  public Map<String, FileInfo> describeAll(String folder, String prefix, Predicate<String> wanted) {
    Map<String, FileInfo> found = new TreeMap<>();
    itemsFrom(folder, prefix)
        .filter(
            item ->
                !item.isDirectory() && nameOf(item).startsWith(prefix) && wanted.test(nameOf(item)))
        .forEach(
            item ->
                found.put(
                    nameOf(item),
                    new FileInfo(
                        item.getContentLength(),
                        item.getLastModified().toInstant(),
                        item.getETag())));
    return found;
  }

  private Stream<PathItem> itemsFrom(String folder, String from) {
    return failures
        .reading(
            listing(folder),
            () ->
                LakePaths.listingStart(from)
                    .flatMap(start -> childrenFrom(folder, start))
                    .orElseGet(() -> children(folder, new ListPathsOptions(), Integer.MAX_VALUE)))
        .stream()
        .filter(item -> nameOf(item).compareTo(from) >= 0);
  }

  private static String nameOf(PathItem item) {
    return item.getName().substring(item.getName().lastIndexOf('/') + 1);
  }

  /** Lists from a name. The result is empty if the service may not support that. */
  private Optional<List<PathItem>> childrenFrom(String folder, String start) {
    try {
      List<PathItem> entries =
          children(folder, new ListPathsOptions().setStartFrom(start), Integer.MAX_VALUE);
      // OneLake has been seen to answer such a listing with nothing, although there were files.
      return entries.isEmpty() && paths.isOneLake() ? Optional.empty() : Optional.of(entries);
    } catch (HttpResponseException e) {
      if (Answer.of(e).filter(answer -> answer.status() == 400).isEmpty()) {
        throw e;
      }
      return Optional.empty();
    }
  }

  private List<PathItem> children(String folder, ListPathsOptions options, int limit) {
    String full = paths.full(folder);
    List<PathItem> entries = new ArrayList<>();
    try {
      Iterator<PathItem> items =
          fileSystem.listPaths(options.setPath(full.isEmpty() ? null : full), null).iterator();
      while (entries.size() < limit && items.hasNext()) {
        PathItem item = items.next();
        String name = item.getName();
        // Listing a file gives that file.
        if (!name.equalsIgnoreCase(full)) {
          entries.add(item);
        }
      }
      return entries;
    } catch (HttpResponseException e) {
      if (!Answer.is(e, ABSENT)) {
        throw e;
      }
      if (folder.isEmpty()) {
        throw StorageException.unavailable(
            "There is no folder " + paths.url("") + ". Check the address and its letter case.",
            null);
      }
      return List.of();
    }
  }

  @Override
  public Renamed renameIfAbsent(String from, String to) {
    String source = paths.writable(from);
    String target = paths.writable(to);
    makeFolder(to.substring(0, Math.max(to.lastIndexOf('/'), 0)));
    return failures.writing(
        "rename a file to " + paths.url(to),
        context -> {
          try {
            fileSystem
                .getFileClient(source)
                .renameWithResponse(null, target, null, ifAbsent(), null, context);
            return Renamed.DONE;
          } catch (HttpResponseException e) {
            // Any other 404 may be about the target's folder, and proves nothing about the source.
            if (Answer.is(e, "SourcePathNotFound")) {
              return Renamed.SOURCE_GONE;
            }
            if (Answer.is(e, TAKEN)) {
              return Renamed.TARGET_EXISTS;
            }
            throw e;
          }
        });
  }

  /** Unlike an upload, a rename makes no folders. */
  private void makeFolder(String folder) {
    String full = paths.full(folder);
    if (full.isEmpty() || paths.isManaged(folder) || isDirectory(folder)) {
      return;
    }
    DataLakePathCreateOptions options =
        new DataLakePathCreateOptions().setRequestConditions(ifAbsent());
    failures.writing(
        "make the folder " + paths.url(folder),
        context ->
            Answer.unless(
                () ->
                    fileSystem.getDirectoryClient(full).createWithResponse(options, null, context),
                TAKEN));
  }

  private static DataLakeRequestConditions ifAbsent() {
    return new DataLakeRequestConditions().setIfNoneMatch("*");
  }

  private String listing(String folder) {
    return "list " + paths.url(folder);
  }
}
