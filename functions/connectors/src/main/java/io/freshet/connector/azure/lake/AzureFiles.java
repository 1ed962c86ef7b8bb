package io.freshet.connector.azure.lake;

import com.azure.core.exception.HttpResponseException;
import com.azure.core.http.HttpHeaderName;
import com.azure.core.http.HttpHeaders;
import com.azure.core.http.HttpMethod;
import com.azure.core.http.HttpRequest;
import com.azure.core.http.HttpResponse;
import com.azure.core.util.BinaryData;
import com.azure.core.util.Context;
import com.azure.core.util.DateTimeRfc1123;
import com.azure.storage.blob.BlobClient;
import com.azure.storage.blob.BlobContainerClient;
import com.azure.storage.blob.models.BlobHttpHeaders;
import com.azure.storage.blob.models.BlobRequestConditions;
import com.azure.storage.blob.options.BlockBlobSimpleUploadOptions;
import com.azure.storage.blob.specialized.BlockBlobClient;
import io.freshet.connector.azure.account.Answer;
import io.freshet.connector.azure.account.Failures;
import io.freshet.connector.azure.account.Tries;
import io.freshet.core.port.FileInfo;
import io.freshet.core.port.LakeFiles;
import io.freshet.core.port.LakeFiles.Content;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import java.util.Objects;
import java.util.Optional;
import java.util.function.UnaryOperator;

/**
 * The calls on single files that every lake in Azure shares. They use the Blob API on every kind of
 * account, because only its upload is one step that raises one event. OneLake alone is asked about
 * folders at its dfs host, since its blob host is not known to mark them.
 */
abstract class AzureFiles implements LakeFiles {
  /** The metadata by which a blob stands for a folder. */
  static final String FOLDER_MARK = "hdi_isfolder";

  /** The codes which say that a path, and nothing larger, is missing. */
  static final String[] ABSENT = {"BlobNotFound", "PathNotFound"};

  /** The codes with which a write that must replace nothing finds its path in use. */
  static final String[] TAKEN = {
    "BlobAlreadyExists", "PathAlreadyExists", "ConditionNotMet", "LeaseIdMissing"
  };

  private static final HttpHeaderName FOLDER =
      HttpHeaderName.fromString("x-ms-meta-" + FOLDER_MARK);
  private static final HttpHeaderName TYPE = HttpHeaderName.fromString("x-ms-resource-type");
  private static final HttpHeaderName VERSION = HttpHeaderName.fromString("x-ms-version");
  private static final HttpHeaderName RANGE = HttpHeaderName.fromString("x-ms-range");
  private static final int BUFFER_BYTES = 64 * 1024;

  final BlobContainerClient container;
  final LakePaths paths;
  final Failures failures;

  AzureFiles(BlobContainerClient container, LakePaths paths, Failures failures) {
    this.container = container;
    this.paths = paths;
    this.failures = failures;
  }

  @Override
  public Optional<FileInfo> stat(String path) {
    return failures.reading(
        read(path),
        () ->
            head(path, this::blobUrl)
                .filter(found -> !isFolder(path, found))
                .map(AzureFiles::describe));
  }

  /** Whether the path is a real folder, and not only a prefix of other paths. */
  boolean isDirectory(String path) {
    return failures.reading(
        read(path),
        () ->
            head(path, paths.isOneLake() ? paths::requestUrl : this::blobUrl)
                .filter(AzureFiles::marksFolder)
                .isPresent());
  }

  @Override
  public Optional<Content> open(String path, long offset) {
    return failures.reading(
        read(path),
        () -> {
          try {
            return send(HttpMethod.GET, path, this::blobUrl, offset)
                .flatMap(found -> content(path, offset, found));
          } catch (HttpResponseException e) {
            if (e.getResponse() == null || e.getResponse().getStatusCode() != 416) {
              throw e;
            }
            return stat(path).map(info -> new Content(info, InputStream.nullInputStream()));
          }
        });
  }

  @Override
  public boolean createIfAbsent(String path, byte[] content) {
    BlockBlobSimpleUploadOptions upload =
        new BlockBlobSimpleUploadOptions(BinaryData.fromBytes(content))
            .setRequestConditions(new BlobRequestConditions().setIfNoneMatch("*"));
    if (path.endsWith(".json")) {
      upload.setHeaders(new BlobHttpHeaders().setContentType("application/json"));
    }
    BlockBlobClient blob = container.getBlobClient(paths.writable(path)).getBlockBlobClient();
    Tries tries = new Tries();
    return failures.writing(
        "write " + paths.url(path),
        tries,
        context ->
            Answer.unless(() -> blob.uploadWithResponse(upload, null, context), TAKEN).isPresent()
                // A retry collides with our own first try, if only the answer to that one was lost.
                || (tries.repeated() && holds(path, content)));
  }

  @Override
  public void delete(String path) {
    BlobClient blob = container.getBlobClient(paths.writable(path));
    failures.writing(
        "delete " + paths.url(path),
        context -> Answer.unless(() -> blob.deleteWithResponse(null, null, null, context), ABSENT));
  }

  private boolean holds(String path, byte[] content) {
    Optional<Content> found = open(path, 0);
    if (found.isEmpty()) {
      return false;
    }
    try (Content file = found.get()) {
      return Arrays.equals(content, file.bytes().readNBytes(content.length + 1));
    } catch (IOException e) {
      throw failures.ofRead(read(path), e);
    }
  }

  private Optional<HttpHeaders> head(String path, UnaryOperator<String> url) {
    Optional<HttpResponse> response = send(HttpMethod.HEAD, path, url, 0);
    response.ifPresent(HttpResponse::close);
    return response.map(HttpResponse::getHeaders);
  }

  /**
   * Sends a request through the client's pipeline, because the client's own stream buffers
   * megabytes and needs a second call for an empty file.
   */
  private Optional<HttpResponse> send(
      HttpMethod method, String path, UnaryOperator<String> url, long offset) {
    if (paths.full(path).isEmpty()) {
      return Optional.empty();
    }
    HttpRequest request =
        new HttpRequest(method, url.apply(path))
            .setHeader(VERSION, container.getServiceVersion().getVersion())
            // The key signer reads a missing length as the word "null".
            .setHeader(HttpHeaderName.CONTENT_LENGTH, "0");
    if (offset > 0) {
      request.setHeader(RANGE, "bytes=" + offset + "-");
    }
    HttpResponse response = container.getHttpPipeline().sendSync(request, Context.NONE);
    if (response.getStatusCode() == (offset > 0 ? 206 : 200)) {
      return Optional.of(response);
    }
    HttpResponseException failure = new HttpResponseException("Unexpected status", response);
    try (response) {
      if (!Answer.is(failure, ABSENT)) {
        throw failure;
      }
      // Most polls end here. Reading the answer to its end keeps the connection for the next.
      response.getBodyAsBinaryData().toBytes();
      return Optional.empty();
    }
  }

  private String blobUrl(String path) {
    return container.getBlobClient(paths.full(path)).getBlobUrl();
  }

  private Optional<Content> content(String path, long offset, HttpResponse response) {
    try {
      if (isFolder(path, response.getHeaders())) {
        response.close();
        return Optional.empty();
      }
      FileInfo info = describe(response.getHeaders());
      InputStream bytes =
          new Download(response, info.size() - offset, e -> failures.ofRead(read(path), e));
      return Optional.of(new Content(info, new BufferedInputStream(bytes, BUFFER_BYTES)));
    } catch (RuntimeException e) {
      response.close();
      throw e;
    }
  }

  /** On OneLake's blob host, a folder can look like an empty file, so the dfs host is asked. */
  private boolean isFolder(String path, HttpHeaders headers) {
    return marksFolder(headers)
        || (paths.isOneLake()
            && headers.getValue(TYPE) == null
            && "0".equals(headers.getValue(HttpHeaderName.CONTENT_LENGTH))
            && isDirectory(path));
  }

  private static boolean marksFolder(HttpHeaders headers) {
    return Boolean.parseBoolean(headers.getValue(FOLDER))
        || "directory".equalsIgnoreCase(headers.getValue(TYPE));
  }

  private static FileInfo describe(HttpHeaders headers) {
    String range = headers.getValue(HttpHeaderName.CONTENT_RANGE);
    String size =
        range == null
            ? headers.getValue(HttpHeaderName.CONTENT_LENGTH)
            : range.substring(range.indexOf('/') + 1);
    return new FileInfo(
        Long.parseLong(size),
        new DateTimeRfc1123(headers.getValue(HttpHeaderName.LAST_MODIFIED))
            .getDateTime()
            .toInstant(),
        Objects.requireNonNull(headers.getValue(HttpHeaderName.ETAG)).replace("\"", ""));
  }

  private String read(String path) {
    return "read " + paths.url(path);
  }
}
