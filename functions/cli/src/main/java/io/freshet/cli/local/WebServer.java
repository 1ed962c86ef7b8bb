package io.freshet.cli.local;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import io.freshet.app.api.Api;
import io.freshet.app.api.ApiKeys;
import io.freshet.app.api.Playground;
import io.freshet.app.api.Request;
import io.freshet.app.api.Response;
import io.freshet.cli.local.Callers.Caller;
import io.freshet.core.model.common.FreshetException;
import io.freshet.core.model.common.Texts;
import io.freshet.core.model.lake.LakeAddress;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Semaphore;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.LongSupplier;
import java.util.zip.GZIPInputStream;
import org.jspecify.annotations.Nullable;

/**
 * Serves the API with the JDK's own HTTP server. A request takes one of the few handlers only after
 * it has arrived whole, and gives it up before its answer is sent, so no caller can hold one.
 */
public final class WebServer implements AutoCloseable {
  /** How many answers are computed at once. */
  static final int HANDLERS = 16;

  /** The bytes that a caller sends or reads in one step. */
  private static final int STEP = 16 << 10;

  private final HttpServer server;
  private final Callers callers;
  private final Semaphore handlers = new Semaphore(HANDLERS, true);
  private final ApiKeys keys;
  private final boolean loopback;

  /** Takes the port at once, so that a clash shows early, but answers only after {@link #start}. */
  public WebServer(String host, int port, Map<String, String> environment) {
    this(host, port, environment, System::nanoTime);
  }

  WebServer(String host, int port, Map<String, String> environment, LongSupplier nanoTime) {
    // Without this, each small answer waits 40 ms.
    System.setProperty("sun.net.httpserver.nodelay", "true");
    callers = new Callers(nanoTime);
    keys = ApiKeys.optional(environment);
    try {
      InetAddress address = InetAddress.getByName(host);
      loopback = address.isLoopbackAddress();
      if (!loopback && keys.isEmpty()) {
        throw new FreshetException(
            "Freshet does not listen on "
                + host
                + " without API keys. "
                + (keys.problems().isEmpty()
                    ? "Set FRESHET_READ_KEYS, FRESHET_REPORT_KEYS and FRESHET_ADMIN_KEYS, or leave"
                        + " --host out."
                    : String.join(" ", keys.problems())));
      }
      server = HttpServer.create(new InetSocketAddress(address, port), 0);
    } catch (IOException | IllegalArgumentException e) {
      throw new FreshetException(
          "Cannot listen on %s:%s (%s). Choose another --port, or 0 for any free one."
              .formatted(host, port, e.getMessage()),
          e);
    }
  }

  /** The address of the API, with no closing slash. */
  public String url() {
    InetAddress address = server.getAddress().getAddress();
    String host = address.isAnyLocalAddress() ? "127.0.0.1" : address.getHostAddress();
    return "http://"
        + (host.contains(":") ? "[" + host + "]" : host)
        + ":"
        + server.getAddress().getPort()
        + "/api/v1";
  }

  /** Starts answering. A bug's details go to {@code onBug}, and not to the caller. */
  public void start(Api.Source source, Consumer<RuntimeException> onBug) {
    start(source, null, onBug);
  }

  /** The same, with a sample lake that the page may write to. */
  public void start(
      Api.Source source, @Nullable Playground playground, Consumer<RuntimeException> onBug) {
    Api api = new Api(source, keys, playground);
    server.createContext("/", exchange -> serve(exchange, request -> api.handle(request, onBug)));
    server.setExecutor(callers);
    callers.start();
    server.start();
  }

  private void serve(HttpExchange exchange, Function<Request, Response> api) throws IOException {
    Caller caller = callers.current();
    try (exchange) {
      send(exchange, caller, answer(exchange, caller, api));
    }
    // Closing hides a failure, and the server forgets a dropped connection only if this throws.
    caller.endSteps();
  }

  private Answer answer(HttpExchange exchange, Caller caller, Function<Request, Response> api)
      throws IOException {
    Map<String, String> headers = new HashMap<>();
    exchange
        .getRequestHeaders()
        .forEach(
            (name, values) -> headers.put(name.toLowerCase(Locale.ROOT), String.join(",", values)));
    String authority = headers.getOrDefault("host", "");
    if (loopback && isAnotherSite(authority, headers.get("origin"))) {
      return new Answer(
          Response.problem(
              403,
              "The request's Host or Origin is another site's. Call this server as 127.0.0.1 or"
                  + " localhost, and not from another site's page."));
    }
    List<byte[]> body = new ArrayList<>();
    Optional<Response> refusal = receive(exchange.getRequestBody(), caller, body);
    if (refusal.isPresent()) {
      body.clear();
      caller.hold(0);
      // Unread bytes would reset the connection before the caller has seen the answer.
      exchange.getRequestBody().transferTo(OutputStream.nullOutputStream());
      return new Answer(refusal.get());
    }
    if ("/".equals(exchange.getRequestURI().getRawPath())) {
      return new Answer(Response.redirect("api/v1/ui"));
    }
    caller.endSteps();
    try {
      handlers.acquire();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new IOException("The server is closing.", e);
    }
    try {
      byte[] bytes;
      try {
        bytes = unpacked(body, headers.getOrDefault("content-encoding", "identity"));
      } catch (IOException e) {
        return new Answer(
            Response.problem(
                400,
                "The body is not whole gzip data, though Content-Encoding says so. Send it again,"
                    + " or leave that header out."));
      }
      if (bytes.length > Request.MAX_BODY) {
        return new Answer(Response.tooLarge());
      }
      Request request = request(exchange, headers, bytes);
      return held(new Answer(api.apply(request)), request, caller);
    } finally {
      handlers.release();
    }
  }

  /** Adds the body to {@code parts} as it comes, or returns why it is refused. */
  private static Optional<Response> receive(InputStream in, Caller caller, List<byte[]> parts)
      throws IOException {
    long size = 0;
    byte[] part;
    do {
      caller.beginStep();
      part = in.readNBytes(STEP);
      parts.add(part);
      size += part.length;
      if (size > Request.MAX_BODY) {
        return Optional.of(Response.tooLarge());
      }
      if (part.length > 0 && !caller.tryToHold(size)) {
        return Optional.of(noRoom());
      }
    } while (part.length == STEP);
    return Optional.empty();
  }

  /** Joins a body's parts. Unpacking stops one byte past the limit. */
  private static byte[] unpacked(List<byte[]> parts, String encoding) throws IOException {
    ByteBuffer body = ByteBuffer.allocate(parts.stream().mapToInt(part -> part.length).sum());
    parts.forEach(body::put);
    parts.clear();
    if (!encoding.strip().equalsIgnoreCase("gzip") || body.capacity() == 0) {
      return body.array();
    }
    try (InputStream in = new GZIPInputStream(new ByteArrayInputStream(body.array()))) {
      return in.readNBytes(Request.MAX_BODY + 1);
    }
  }

  private static Request request(HttpExchange exchange, Map<String, String> headers, byte[] body) {
    URI uri = exchange.getRequestURI();
    return new Request(
        exchange.getRequestMethod(),
        "http://" + headers.getOrDefault("host", ""),
        requireNonNullElse(uri.getRawPath(), ""),
        Request.parseQuery(uri.getRawQuery()),
        headers,
        Texts.decode(body));
  }

  /** Only a read is refused for lack of room, since a write has already taken effect. */
  private static Answer held(Answer answer, Request request, Caller caller) {
    if (request.method().equals("HEAD")) {
      caller.hold(0);
      return new Answer(answer.status, answer.headers, new byte[0]);
    }
    if (request.method().equals("GET")) {
      return caller.tryToHold(answer.body.length) ? answer : new Answer(noRoom());
    }
    caller.hold(answer.body.length);
    return answer;
  }

  private static Response noRoom() {
    return Response.problem(
        503,
        "Other callers' large bodies and answers fill the limit of 128 MiB. Try again in a few"
            + " seconds.");
  }

  /** A page on any site can send requests to loopback, directly or by rebinding its own name. */
  private static boolean isAnotherSite(String host, @Nullable String origin) {
    return !LakeAddress.isLoopback(host)
        || (origin != null && !origin.equalsIgnoreCase("http://" + host));
  }

  private static void send(HttpExchange exchange, Caller caller, Answer answer) throws IOException {
    answer.headers.forEach(exchange.getResponseHeaders()::set);
    int length = exchange.getRequestMethod().equals("HEAD") ? 0 : answer.body.length;
    caller.beginStep();
    exchange.sendResponseHeaders(answer.status, length == 0 ? -1 : length);
    for (int sent = 0; sent < length; sent += STEP) {
      caller.beginStep();
      exchange.getResponseBody().write(answer.body, sent, Math.min(STEP, length - sent));
    }
  }

  @Override
  public void close() {
    server.stop(0);
    callers.close();
  }

  /** A response as bytes, so that its text is not also kept while a caller reads slowly. */
  private static final class Answer {
    private final int status;
    private final Map<String, String> headers;
    private final byte[] body;

    Answer(Response response) {
      this(response.status(), response.headers(), response.body().getBytes(UTF_8));
    }

    Answer(int status, Map<String, String> headers, byte[] body) {
      this.status = status;
      this.headers = headers;
      this.body = body;
    }
  }
}
