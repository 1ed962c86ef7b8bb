package io.freshet.connector.azure.lake;

import com.azure.storage.blob.BlobContainerClient;
import com.azure.storage.blob.models.BlobItem;
import com.azure.storage.blob.models.BlobListDetails;
import com.azure.storage.blob.models.ListBlobsOptions;
import io.freshet.connector.azure.account.Failures;
import io.freshet.core.model.common.StorageException;
import io.freshet.core.port.FileInfo;
import io.freshet.core.port.LakeFiles;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;

/** A lake reached through the Blob API alone, where a folder is a prefix and nothing is renamed. */
final class BlobFiles implements LakeFiles {
  private final BlobContainerClient container;
  private final Blobs blobs;
  private final LakePaths paths;
  private final Failures failures;

  BlobFiles(BlobContainerClient container, Blobs blobs, LakePaths paths, Failures failures) {
    this.container = container;
    this.blobs = blobs;
    this.paths = paths;
    this.failures = failures;
  }

  @Override
  public Optional<FileInfo> stat(String path) {
    return blobs.stat(path);
  }

  @Override
  public Optional<Content> open(String path, long offset) {
    return blobs.open(path, offset);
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
          // The service sorts a folder with its slash, and may give it twice: as a mark and a
          // prefix.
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
  public boolean createIfAbsent(String path, byte[] content) {
    return blobs.createIfAbsent(path, content);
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

  @Override
  public void delete(String path) {
    blobs.delete(path);
  }

  private String prefix(String folder) {
    String full = paths.full(folder);
    return full.isEmpty() ? "" : full + "/";
  }

  private static boolean isFolderItem(BlobItem item) {
    Map<String, String> metadata = item.getMetadata();
    return Boolean.TRUE.equals(item.isPrefix())
        || (metadata != null && Boolean.parseBoolean(metadata.get(Blobs.FOLDER_MARK)));
  }
}
