package io.freshet.core.model.lake;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import io.freshet.core.model.common.FreshetException;
import java.net.URL;
import java.net.URLDecoder;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Where a lake, or a file in one, is.
 *
 * @param endpoint the service's address without a closing slash: scheme and host, and on an
 *     emulator also the port and the account. Empty for a folder.
 * @param container the container or, on OneLake, the workspace. Empty for a folder.
 * @param path decoded and without outer slashes, or a folder's absolute path
 */
public record LakeAddress(
    Kind kind, String endpoint, String account, String container, String path) {
  /** Which API serves the address. */
  public enum Kind {
    FOLDER,
    BLOB,
    DATA_LAKE,
    ONE_LAKE
  }

  private static final Pattern URL =
      Pattern.compile("(?i)(abfss?|https?)://(?:([^/]+)@)?([^/@]+)(/.*)?", Pattern.DOTALL);
  private static final Pattern LOOPBACK =
      Pattern.compile("(localhost|127(\\.\\d{1,3}){3}|\\[::1])(:\\d{1,5})?");
  private static final Pattern AZURE =
      Pattern.compile(
          "([a-z0-9-]+)\\.(?:[a-z0-9-]+\\.)?(dfs|blob)\\.(fabric\\.microsoft\\.com|core\\.windows\\.net"
              + "|core\\.usgovcloudapi\\.net|core\\.chinacloudapi\\.cn|storage\\.azure\\.net)");
  private static final String FORMS =
      "Write abfss://CONTAINER@ACCOUNT.dfs.core.windows.net/PATH,"
          + " https://ACCOUNT.blob.core.windows.net/CONTAINER/PATH or"
          + " https://onelake.dfs.fabric.microsoft.com/WORKSPACE/NAME.Lakehouse.";

  public static LakeAddress folder(String absolutePath) {
    return new LakeAddress(Kind.FOLDER, "", "", "", absolutePath);
  }

  /** Whether the text is meant as a URL and not as a folder. */
  public static boolean isUrl(String text) {
    return text.contains("://");
  }

  /** Whether a host, with or without a port, is this machine. */
  public static boolean isLoopback(String host) {
    return LOOPBACK.matcher(host.toLowerCase(Locale.ROOT)).matches();
  }

  /** Whether an endpoint is on this machine, and so an emulator or a stand-in. */
  public static boolean isLocal(String endpoint) {
    Matcher url = URL.matcher(endpoint);
    return url.matches() && isLoopback(url.group(3));
  }

  /** Reads an {@code abfss} or {@code https} address. Only storage hosts may be sent a token. */
  public static LakeAddress parse(String text) {
    if (text.contains("?")
        || text.contains("AccountKey=")
        || text.contains("SharedAccessSignature=")) {
      throw new FreshetException(
          "A lake's address takes no query and no key. Put those in the lake's connectionString.");
    }
    Matcher url = URL.matcher(text.strip());
    if (!url.matches()) {
      throw new FreshetException("'" + text + "' is not a lake's address. " + FORMS);
    }
    String scheme = url.group(1).toLowerCase(Locale.ROOT);
    String host = url.group(3).toLowerCase(Locale.ROOT);
    Deque<String> parts = new ArrayDeque<>();
    for (String part : requireNonNullElse(url.group(4), "").split("/", -1)) {
      if (!part.isEmpty()) {
        parts.add(decode(part));
      }
    }
    if (scheme.startsWith("abfs") != (url.group(2) != null)) {
      throw new FreshetException("The address on " + host + " has the wrong form. " + FORMS);
    }
    if (url.group(2) != null) {
      parts.addFirst(decode(url.group(2)));
    }
    if (isLoopback(host) && parts.size() >= 2 && scheme.startsWith("http")) {
      String account = parts.remove();
      return of(Kind.BLOB, scheme + "://" + host + "/" + account, account, parts);
    }
    Matcher azure = AZURE.matcher(host);
    if (!azure.matches() || parts.isEmpty() || scheme.equals("http")) {
      throw new FreshetException(
          "'" + text + "' is not a container on Azure Storage or OneLake. " + FORMS);
    }
    if (azure.group(3).startsWith("fabric")) {
      return of(Kind.ONE_LAKE, "https://" + host.replace(".blob.", ".dfs."), "onelake", parts);
    }
    Kind kind = azure.group(2).equals("dfs") ? Kind.DATA_LAKE : Kind.BLOB;
    return of(kind, "https://" + host, azure.group(1), parts);
  }

  private static LakeAddress of(Kind kind, String endpoint, String account, Deque<String> parts) {
    String container = parts.remove();
    return new LakeAddress(kind, endpoint, account, container, String.join("/", parts));
  }

  /** People paste addresses both encoded and not, so a stray percent sign stays as it is. */
  public static String decode(String part) {
    try {
      return URLDecoder.decode(part.replace("+", "%2B"), UTF_8);
    } catch (IllegalArgumentException e) {
      return part;
    }
  }

  /** The address of a file or folder below this one. */
  public LakeAddress child(String name) {
    return new LakeAddress(kind, endpoint, account, container, join(path, name));
  }

  /** Joins two paths, either of which may be the root. */
  public static String join(String folder, String name) {
    return folder.isEmpty() || name.isEmpty() ? folder + name : folder + "/" + name;
  }

  /** The name of the last folder. */
  public String lastName() {
    String name = path.substring(Math.max(path.lastIndexOf('/'), path.lastIndexOf('\\')) + 1);
    return name.isEmpty() ? container : name;
  }

  /** The last folder's name without {@code .Lakehouse}: the item's name or GUID on OneLake. */
  public String itemName() {
    return lastName().replaceFirst("(?i)\\.Lakehouse$", "");
  }

  @Override
  public String toString() {
    return kind == Kind.FOLDER ? path : join(endpoint + "/" + container, path);
  }
}
