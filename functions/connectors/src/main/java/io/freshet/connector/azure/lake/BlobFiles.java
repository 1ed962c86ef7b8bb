package io.freshet.connector.azure.lake;

import com.azure.storage.blob.BlobContainerClient;
import com.azure.storage.blob.models.BlobItem;
import com.azure.storage.blob.models.BlobListDetails;
import com.azure.storage.blob.models.ListBlobsOptions;
import io.freshet.connector.azure.account.Failures;
import io.freshet.core.model.alert.Entry;
import io.freshet.core.model.common.StorageException;
import io.freshet.core.port.FileInfo;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Predicate;

/** A lake reached through the Blob API alone, where a folder is a prefix and nothing is renamed. */
final class BlobFiles extends AzureFiles {
  BlobFiles(BlobContainerClient container, LakePaths paths, Failures failures) {
    super(container, paths, failures);
  }

  @Override
  public boolean isFolder(String path) {
    ListBlobsOptions first = new ListBlobsOptions().setPrefix(prefix(path)).setMaxResultsPerPage(1);
    return failures.reading(
        "list " + paths.url(path),
        () -> container.listBlobsByHierarchy("/", first, null).iterator().hasNext());
  }

  @Override
  public List<Entry> list(String folder, String from) {
    String prefix = prefix(folder);
    ListBlobsOptions options =
        new ListBlobsOptions()
            .setPrefix(prefix)
            .setDetails(new BlobListDetails().setRetrieveMetadata(true));
    LakePaths.listingStart(from).ifPresent(start -> options.setStartFrom(prefix + start));
    return failures.reading(
        "list " + paths.url(folder),
        () -> {
          // The service sorts a folder with its slash, and may list it as a blob and a prefix.
          SortedMap<String, Entry> entries = new TreeMap<>();
          for (BlobItem item : container.listBlobsByHierarchy("/", options, null)) {
            String name = item.getName().substring(prefix.length()).replace("/", "");
            if (!name.isEmpty()) {
              entries.merge(
                  name, new Entry(name, isFolderItem(item)), (a, b) -> a.folder() ? a : b);
            }
          }
          return List.copyOf(entries.tailMap(from).values());
        });
  }

  @Override
  public Map<String, FileInfo> describeAll(String folder, String start, Predicate<String> wanted) {
    String prefix = prefix(folder);
    ListBlobsOptions options =
        new ListBlobsOptions()
            .setPrefix(prefix + start)
            .setDetails(new BlobListDetails().setRetrieveMetadata(true));
    return failures.reading(
        "list " + paths.url(folder),
        () -> {
          Map<String, FileInfo> found = new TreeMap<>();
          for (BlobItem item : container.listBlobsByHierarchy("/", options, null)) {
            String name = item.getName().substring(prefix.length());
            if (!isFolderItem(item) && wanted.test(name)) {
              found.put(
                  name,
                  new FileInfo(
                      item.getProperties().getContentLength(),
                      item.getProperties().getLastModified().toInstant(),
                      item.getProperties().getETag()));
            }
          }
          return found;
        });
  }

  @Override
  public Renamed renameIfAbsent(String from, String to) {
    throw StorageException.refused(
        "Cannot rename a file to "
            + paths.url(to)
            + ": the Blob API has no rename. Use `publish: put`, or the dfs address of an account"
            + " with a hierarchical namespace.",
        null);
  }

  private String prefix(String folder) {
    String full = paths.full(folder);
    return full.isEmpty() ? "" : full + "/";
  }

  private static boolean isFolderItem(BlobItem item) {
    Map<String, String> metadata = item.getMetadata();
    return Boolean.TRUE.equals(item.isPrefix())
        || (metadata != null && Boolean.parseBoolean(metadata.get(FOLDER_MARK)));
  }
}
