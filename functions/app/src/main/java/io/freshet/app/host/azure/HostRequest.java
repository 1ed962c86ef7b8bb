package io.freshet.app.host.azure;

import com.microsoft.azure.functions.HttpMethod;
import com.microsoft.azure.functions.HttpRequestMessage;
import io.freshet.app.api.Request;
import io.freshet.app.api.Response;
import io.freshet.core.model.lake.LakeAddress;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * A request as the Functions host and its worker hand it over, which is not always as it was sent.
 */
public final class HostRequest {
  private static final Set<HttpMethod> TAKE_A_BODY = Set.of(HttpMethod.POST, HttpMethod.PUT);

  private final HttpRequestMessage<Optional<String>> message;
  private final Map<String, String> headers = new HashMap<>();
  private final String body;

  public HostRequest(HttpRequestMessage<Optional<String>> message) {
    this.message = message;
    message
        .getHeaders()
        .forEach((name, value) -> headers.put(name.toLowerCase(Locale.ROOT), value));
    body = message.getBody().orElse("");
  }

  /** The answer to a request whose body, or part of it, was lost on its way here. */
  public Optional<Response> refusal() {
    if (body.isEmpty()
        && headers.containsKey("transfer-encoding")
        && TAKE_A_BODY.contains(message.getHttpMethod())) {
      return Optional.of(
          Response.problem(
              411,
              "The body was sent in chunks, and the Azure Functions host drops such a body. Send it"
                  + " with a Content-Length header."));
    }
    // The host decodes a body as text, which a packed one does not survive. Its first byte does.
    if (headers.containsKey("content-encoding") && body.startsWith("\u001f")) {
      return Optional.of(
          Response.problem(
              415,
              "The body was gzipped, and the Azure Functions host damages such a body. Send it"
                  + " plain: for Spark, leave out spark.openlineage.transport.compression."));
    }
    // The Java worker has already decoded a binary body, and has put this character in place of
    // each that it could not decode.
    if (body.contains("\uFFFD")
        && headers
            .getOrDefault("content-type", "")
            .matches("(?i)(application/octet-stream|multipart/).*")) {
      return Optional.of(
          Response.problem(
              415,
              "The body was sent as bytes, and its text outside ASCII was lost on the way. Send it"
                  + " with Content-Type: application/json."));
    }
    return Optional.empty();
  }

  public Request request() {
    // The parts are the scheme, nothing, the authority and the path.
    String[] parts = url().split("\\?", 2)[0].split("/", 4);
    // The host sees plain HTTP when TLS ends in front of it, but our links must use HTTPS.
    String scheme = LakeAddress.isLoopback(parts[2]) ? parts[0] : "https:";
    return new Request(
        message.getHttpMethod().name(),
        scheme + "//" + parts[2],
        "/" + parts[3],
        message.getQueryParameters(),
        headers,
        body);
  }

  /**
   * The host takes a query with a pipe, a brace or a bare percent sign, which {@link URI} refuses.
   * The worker then gives the address only inside its exception.
   */
  private String url() {
    try {
      return message.getUri().toString();
    } catch (IllegalArgumentException e) {
      if (e.getCause() instanceof URISyntaxException invalid) {
        return invalid.getInput();
      }
      throw e;
    }
  }
}
