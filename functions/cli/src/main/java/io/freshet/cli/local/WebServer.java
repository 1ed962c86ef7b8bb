package io.freshet.cli.local;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import io.freshet.app.api.Api;
import io.freshet.app.api.ApiKeys;
import io.freshet.app.api.Request;
import io.freshet.app.api.Response;
import io.freshet.core.model.common.FreshetException;
import io.freshet.core.model.common.Texts;
import io.freshet.core.model.lake.LakeAddress;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.jspecify.annotations.Nullable;

/** Serves the API with the JDK's own HTTP server. */
public final class WebServer implements AutoCloseable {
  private static final int THREADS = 16;

  private final HttpServer server;
  private final ExecutorService workers = Executors.newFixedThreadPool(THREADS);
  private final ApiKeys keys;
  private final boolean loopback;

  /** Takes the port at once, so that a clash shows early, but answers only after {@link #start}. */
  public WebServer(String host, int port, Map<String, String> environment) {
    // Without these, each small answer waits 40 ms, and a stalled caller keeps its thread for ever.
    System.setProperty("sun.net.httpserver.nodelay", "true");
    System.setProperty("sun.net.httpserver.maxReqTime", "60");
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

  public void start(LocalHost host) {
    Api api = new Api(host, keys);
    server.createContext(
        "/",
        exchange -> {
          try (exchange) {
            send(exchange, answer(exchange, api, host));
          }
        });
    server.setExecutor(workers);
    server.start();
  }

  private Response answer(HttpExchange exchange, Api api, LocalHost host) throws IOException {
    Map<String, String> headers = new HashMap<>();
    exchange
        .getRequestHeaders()
        .forEach(
            (name, values) -> headers.put(name.toLowerCase(Locale.ROOT), String.join(",", values)));
    String authority = headers.getOrDefault("host", "");
    if (loopback && isAnotherSite(authority, headers.get("origin"))) {
      return Response.problem(
          403,
          "The request's Host or Origin is another site's. Call this server as 127.0.0.1 or"
              + " localhost, and not from another site's page.");
    }
    InputStream in = exchange.getRequestBody();
    byte[] body = in.readNBytes(Request.MAX_BODY + 1);
    if (body.length > Request.MAX_BODY) {
      // Unread bytes would reset the connection before the caller has seen the answer.
      in.transferTo(OutputStream.nullOutputStream());
      return Response.tooLarge();
    }
    URI uri = exchange.getRequestURI();
    if ("/".equals(uri.getRawPath())) {
      return Response.redirect("api/v1/ui");
    }
    Request request =
        new Request(
            exchange.getRequestMethod(),
            "http://" + authority,
            requireNonNullElse(uri.getRawPath(), ""),
            Request.parseQuery(uri.getRawQuery()),
            headers,
            Texts.decode(body));
    return api.handle(request, host::report);
  }

  /** A page on any site can send requests to loopback, directly or by rebinding its own name. */
  private static boolean isAnotherSite(String host, @Nullable String origin) {
    return !LakeAddress.isLoopback(host)
        || (origin != null && !origin.equalsIgnoreCase("http://" + host));
  }

  private static void send(HttpExchange exchange, Response response) throws IOException {
    response.headers().forEach(exchange.getResponseHeaders()::set);
    byte[] body =
        exchange.getRequestMethod().equals("HEAD") ? new byte[0] : response.body().getBytes(UTF_8);
    exchange.sendResponseHeaders(response.status(), body.length == 0 ? -1 : body.length);
    exchange.getResponseBody().write(body);
  }

  @Override
  public void close() {
    server.stop(0);
    workers.shutdownNow();
  }
}
