package io.freshet.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.freshet.core.model.lake.LakeAddress;
import io.freshet.testkit.PathTree.Node;
import java.net.URI;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Base64;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/** The Blob and Data Lake REST calls that Freshet makes, on one container. Not thread-safe. */
final class DataLakeApi {
  /** The name under which the server is the blob host. Under its number, it is the dfs host. */
  static final String BLOB_HOST = "localhost";

  private static final DateTimeFormatter HTTP_DATE =
      DateTimeFormatter.ofPattern("EEE, dd MMM yyyy HH:mm:ss 'GMT'", Locale.US)
          .withZone(ZoneOffset.UTC);

  private final PathTree tree;
  private final String container;
  private final boolean oneLake;
  private int pageSize = 5_000;
  private boolean emptyPages;
  private boolean emptyWhenListingFromAName;

  DataLakeApi(PathTree tree, String container, boolean oneLake) {
    this.tree = tree;
    this.container = container;
    this.oneLake = oneLake;
  }

  void useSparsePages(int size) {
    pageSize = size;
    emptyPages = true;
  }

  void listNothingFromAName() {
    emptyWhenListingFromAName = true;
  }

  Reply handle(Request request) {
    String[] parts = request.path().split("/", 3);
    if (!request.headers().containsKey("authorization") && !request.query().containsKey("sig")) {
      return Reply.error(request, 401, "NoAuthenticationInformation");
    }
    if (parts.length < 2 || !parts[1].equals(container)) {
      boolean dfs = request.isRename() || request.query().containsKey("resource");
      String code = dfs ? "FilesystemNotFound" : "ContainerNotFound";
      return Reply.error(request, 404, oneLake ? "WorkspaceNotFound" : code);
    }
    String path =
        request.isListing()
            ? request.query().getOrDefault("directory", "")
            : parts.length == 3 ? parts[2] : "";
    if (oneLake && !tree.isFolder(path.split("/", 2)[0])) {
      return Reply.error(request, 404, "ArtifactNotFound");
    }
    if (oneLake && request.isWrite() && !isBelowATopFolder(path)) {
      return Reply.error(request, 400, "OperationNotAllowedOnThePath");
    }
    if (request.isListing()) {
      return list(request, path);
    }
    return switch (request.method()) {
      case "GET", "HEAD" -> read(request, path);
      case "PUT" -> request.isRename() ? rename(request, path) : create(request, path);
      case "DELETE" -> delete(request, path);
      default -> Reply.error(request, 405, "UnsupportedHttpVerb");
    };
  }

  private boolean isBelowATopFolder(String path) {
    String[] parts = path.split("/", 3);
    return parts.length == 3 && tree.isFolder(parts[0] + "/" + parts[1]);
  }

  private Reply read(Request request, String path) {
    Optional<Node> found = tree.get(path);
    if (found.isEmpty()) {
      return Reply.error(request, 404, "BlobNotFound");
    }
    Node node = found.get();
    Reply reply = new Reply(200, Map.of(), node.size(), node.bytes().apply(0));
    String range = request.headers().get("x-ms-range");
    if (range != null) {
      long offset = Long.parseLong(range.replaceFirst("^bytes=(\\d+)-$", "$1"));
      if (offset >= node.size()) {
        return Reply.error(request, 416, "InvalidRange");
      }
      String span = "bytes " + offset + "-" + (node.size() - 1) + "/" + node.size();
      reply =
          new Reply(
              206, Map.of("Content-Range", span), node.size() - offset, node.bytes().apply(offset));
    }
    reply = describe(reply, path);
    // Only OneLake's dfs host is on record as saying what is a folder.
    if (oneLake && request.headers().get("host").startsWith(BLOB_HOST)) {
      return reply;
    }
    reply = reply.with("x-ms-resource-type", node.folder() ? "directory" : "file");
    return node.folder() && !oneLake ? reply.with("x-ms-meta-hdi_isfolder", "true") : reply;
  }

  private Reply create(Request request, String path) {
    if (!request.isUpload() && !"directory".equals(request.query().get("resource"))) {
      return Reply.error(request, 400, "UnsupportedQueryParameter");
    }
    if (tree.isBelowAFile(path)) {
      return Reply.error(request, 409, "PathConflict");
    }
    if (request.isOnlyIfAbsent() && tree.get(path).isPresent()) {
      return Reply.error(
          request, 409, request.isUpload() ? "BlobAlreadyExists" : "PathAlreadyExists");
    }
    if (request.isUpload()) {
      tree.putFile(path, request.body());
    } else {
      tree.putFolder(path);
    }
    return describe(Reply.empty(201), path);
  }

  private Reply rename(Request request, String path) {
    String source = URI.create(request.headers().get("x-ms-rename-source")).getPath();
    if (!source.startsWith("/" + container + "/")) {
      return Reply.error(request, 400, "InvalidSourceUri");
    }
    String from = source.substring(container.length() + 2);
    if (tree.get(from).isEmpty()) {
      return Reply.error(request, 404, "SourcePathNotFound");
    }
    if (tree.isBelowAFile(path)) {
      return Reply.error(request, 409, "PathConflict");
    }
    if (!tree.isFolder(PathTree.parent(path))) {
      return Reply.error(request, 404, "RenameDestinationParentPathNotFound");
    }
    if (request.isOnlyIfAbsent() && tree.get(path).isPresent()) {
      return Reply.error(request, 409, "PathAlreadyExists");
    }
    tree.move(from, path);
    return describe(Reply.empty(201), path);
  }

  private Reply delete(Request request, String path) {
    if (tree.get(path).isEmpty()) {
      return Reply.error(request, 404, "BlobNotFound");
    }
    if (!tree.children(path).isEmpty()) {
      return Reply.error(request, 409, "DirectoryNotEmpty");
    }
    tree.remove(path);
    return Reply.empty(202);
  }

  private Reply list(Request request, String folder) {
    if (!folder.isEmpty() && tree.get(folder).isEmpty()) {
      return Reply.error(request, 404, "PathNotFound");
    }
    String beginFrom = request.query().getOrDefault("beginFrom", "");
    if (emptyWhenListingFromAName && !beginFrom.isEmpty()) {
      return page(List.of());
    }
    // A token is the next path, after a letter that says whether an empty page is due first.
    String token = request.query().get("continuation");
    String position =
        token == null
            ? "E" + LakeAddress.join(folder, beginFrom)
            : new String(Base64.getDecoder().decode(token), UTF_8);
    String start = position.substring(1);
    if (emptyPages && position.startsWith("E")) {
      return continued(page(List.of()), "F" + start);
    }
    List<String> rest =
        (tree.isFolder(folder) ? tree.children(folder) : List.of(folder))
            .stream().filter(path -> path.compareTo(start) >= 0).toList();
    int size =
        Math.min(pageSize, Integer.parseInt(request.query().getOrDefault("maxResults", "5000")));
    return rest.size() <= size
        ? page(rest)
        : continued(page(rest.subList(0, size)), "E" + rest.get(size));
  }

  private static Reply continued(Reply page, String position) {
    return page.with(
        "x-ms-continuation", Base64.getEncoder().encodeToString(position.getBytes(UTF_8)));
  }

  private Reply page(List<String> paths) {
    return Reply.json(
        200, paths.stream().map(this::item).collect(Collectors.joining(",", "{\"paths\":[", "]}")));
  }

  /** The service writes numbers and flags as strings, and leaves out a flag that is false. */
  private String item(String path) {
    Node node = tree.get(path).orElseThrow();
    return "{\"name\":\"%s\",%s\"contentLength\":\"%s\",\"etag\":\"%s\",\"lastModified\":\"%s\"}"
        .formatted(
            path.replace("\\", "\\\\").replace("\"", "\\\""),
            node.folder() ? "\"isDirectory\":\"true\"," : "",
            node.size(),
            node.tag(),
            HTTP_DATE.format(node.modified()));
  }

  private Reply describe(Reply reply, String path) {
    Node node = tree.get(path).orElseThrow();
    return reply
        .with("ETag", "\"" + node.tag() + "\"")
        .with("Last-Modified", HTTP_DATE.format(node.modified()));
  }
}
