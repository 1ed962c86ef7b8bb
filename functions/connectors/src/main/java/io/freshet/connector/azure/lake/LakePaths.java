package io.freshet.connector.azure.lake;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.freshet.core.model.common.StorageException;
import io.freshet.core.model.lake.LakeAddress;
import java.net.URLEncoder;
import java.util.Optional;

/**
 * Turns a lake's paths into its container's.
 *
 * @param endpoint where the calls really go, which a connection string may have changed
 */
record LakePaths(LakeAddress address, String endpoint) {
  /** The path from the container's root. */
  String full(String path) {
    // The service resolves dot segments, and reads a backslash as a slash.
    for (String part : path.split("[/\\\\]", -1)) {
      if (part.equals("..")) {
        throw StorageException.refused("'" + path + "' is outside the lake " + url("") + ".", null);
      }
    }
    return LakeAddress.join(address.path(), path);
  }

  /** The address for a message. It is not percent-encoded. */
  String url(String path) {
    return LakeAddress.join(
        endpoint + "/" + address.container(), LakeAddress.join(address.path(), path));
  }

  /** The address for a request. It is percent-encoded, and must be inside the lake. */
  String requestUrl(String path) {
    String encoded = URLEncoder.encode(address.container() + "/" + full(path), UTF_8);
    return endpoint + "/" + encoded.replace("+", "%20").replace("%2F", "/");
  }

  boolean isOneLake() {
    return address.kind() == LakeAddress.Kind.ONE_LAKE;
  }

  /** Whether only Fabric may make this path: an item, or one of its top folders. */
  boolean isManaged(String path) {
    return isOneLake() && full(path).split("/", -1).length <= 2;
  }

  /** The path from the container's root, for a file that is about to be written. */
  String writable(String path) {
    if (isManaged(path)) {
      throw StorageException.refused(
          "Cannot write "
              + url(path)
              + ": only Fabric makes an item and its top folders. Use a path below the item's Files"
              + " folder.",
          null);
    }
    return full(path);
  }

  /**
   * A name from which the service can start a listing without losing {@code from} or anything after
   * it. It is one character short, so it does not matter whether the service includes it, and it is
   * ASCII, which every service sorts as we do.
   */
  static Optional<String> listingStart(String from) {
    return from.matches("[\\w.=-]{2,}")
        ? Optional.of(from.substring(0, from.length() - 1))
        : Optional.empty();
  }
}
