package io.freshet.core.model.event;

/**
 * A storage event that may matter, reduced to where it happened.
 *
 * @param account the storage account, or {@code onelake}
 * @param container the container, or the workspace
 * @param path from the container's root; on OneLake it starts with the item
 */
public record StorageEvent(Type type, String account, String container, String path) {
  public enum Type {
    /** A file was created with its content, or renamed into place. */
    FILE_PUBLISHED,
    /** A folder was deleted, or is one end of a rename. */
    FOLDER_CHANGED
  }
}
