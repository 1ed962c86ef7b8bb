package io.freshet.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.sun.net.httpserver.HttpServer;
import io.freshet.core.model.common.Json;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.BooleanSupplier;

/** A webhook on loopback that keeps what it is sent. */
public final class Inbox implements AutoCloseable {
  /** One request, with its header names in lower case. */
  public record Message(Map<String, String> headers, String body) {
    public JsonNode json() {
      return Json.parse("The message", body);
    }
  }

  private final HttpServer server;
  private final List<Message> received = new CopyOnWriteArrayList<>();
  private volatile int status = 202;
  private volatile Map<String, String> headers = Map.of();
  private volatile BooleanSupplier isLost = () -> false;

  public Inbox() {
    try {
      server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    server.createContext(
        "/",
        exchange -> {
          try (exchange) {
            if (isLost.getAsBoolean()) {
              return;
            }
            Map<String, String> sent = new HashMap<>();
            exchange
                .getRequestHeaders()
                .forEach((name, values) -> sent.put(name.toLowerCase(Locale.ROOT), values.get(0)));
            received.add(
                new Message(sent, new String(exchange.getRequestBody().readAllBytes(), UTF_8)));
            headers.forEach(exchange.getResponseHeaders()::set);
            exchange.sendResponseHeaders(status, -1);
          }
        });
    server.start();
  }

  public String url() {
    return "http://127.0.0.1:" + server.getAddress().getPort() + "/hook?sig=hush";
  }

  public void answer(int nextStatus, Map<String, String> nextHeaders) {
    status = nextStatus;
    headers = nextHeaders;
  }

  /** Asked while each sender waits. A message that is lost is neither kept nor answered. */
  public void loseWhen(BooleanSupplier condition) {
    isLost = condition;
  }

  public List<Message> received() {
    return List.copyOf(received);
  }

  @Override
  public void close() {
    server.stop(0);
  }
}
