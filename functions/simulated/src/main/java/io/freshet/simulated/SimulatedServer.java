package io.freshet.simulated;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import io.freshet.core.model.common.FreshetException;
import io.freshet.core.model.common.Json;
import io.freshet.simulated.SimulatedService.Answer;
import io.freshet.simulated.SimulatedService.Call;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URLDecoder;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Function;

/** Serves a simulated service's answers on a free port of 127.0.0.1. */
public record SimulatedServer(HttpServer http) implements AutoCloseable {
  public static SimulatedServer start(Function<Call, Answer> service) {
    // Otherwise every answer waits 40 ms for a delayed acknowledgement.
    System.setProperty("sun.net.httpserver.nodelay", "true");
    try {
      HttpServer http =
          HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
      http.createContext("/", exchange -> send(exchange, service.apply(read(exchange))));
      http.start();
      return new SimulatedServer(http);
    } catch (IOException e) {
      throw new FreshetException(
          "A simulated service cannot listen on this machine's loopback address.", e);
    }
  }

  public String url() {
    return "http://127.0.0.1:" + http.getAddress().getPort();
  }

  private static Call read(HttpExchange exchange) throws IOException {
    Map<String, String> query = new HashMap<>();
    for (String parameter :
        requireNonNullElse(exchange.getRequestURI().getRawQuery(), "").split("&", -1)) {
      String[] pair = parameter.split("=", 2);
      query.put(pair[0], URLDecoder.decode(pair[pair.length - 1], UTF_8));
    }
    String body = new String(exchange.getRequestBody().readAllBytes(), UTF_8);
    return new Call(
        exchange.getRequestMethod(),
        exchange.getRequestURI().getPath(),
        query,
        body.isEmpty() ? Json.object() : Json.parse("The body", body),
        requireNonNullElse(exchange.getRequestHeaders().getFirst("Authorization"), ""));
  }

  private static void send(HttpExchange exchange, Answer answer) throws IOException {
    answer.headers().forEach(exchange.getResponseHeaders()::set);
    exchange.getResponseHeaders().set("Content-Type", "application/json");
    byte[] bytes = answer.body().getBytes(UTF_8);
    exchange.sendResponseHeaders(answer.status(), bytes.length == 0 ? -1 : bytes.length);
    exchange.getResponseBody().write(bytes);
    exchange.close();
  }

  @Override
  public void close() {
    http.stop(0);
  }
}
