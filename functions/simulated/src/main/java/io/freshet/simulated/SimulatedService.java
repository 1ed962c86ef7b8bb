package io.freshet.simulated;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import io.freshet.core.model.common.Fields;
import io.freshet.core.model.common.FreshetException;
import io.freshet.core.model.common.Json;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URLDecoder;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiConsumer;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** A JSON service on a free port of 127.0.0.1, which can be told to throttle, refuse or fail. */
public abstract class SimulatedService implements AutoCloseable {
  private static final int PAGE = 2;

  /** A request. Its path and query are decoded, and its body is an object even if none came. */
  public record Call(
      String method, String path, Map<String, String> query, JsonNode body, String authorization) {
    /** Whether its method, path or body has the text. */
    public boolean has(String text) {
      return (method + " " + path + " " + body).contains(text);
    }
  }

  public record Answer(int status, Map<String, String> headers, String body) {
    public static Answer ok(Object body) {
      return new Answer(200, Map.of(), body.toString());
    }
  }

  private record Fault(String text, Answer answer, AtomicInteger left) {}

  private final List<Call> calls = new CopyOnWriteArrayList<>();
  private final List<Fault> faults = new CopyOnWriteArrayList<>();
  private final HttpServer server;
  private volatile UnaryOperator<String> rewrite = body -> body;

  protected SimulatedService() {
    // Otherwise every answer waits 40 ms for a delayed acknowledgement.
    System.setProperty("sun.net.httpserver.nodelay", "true");
    try {
      server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    } catch (IOException e) {
      throw new FreshetException(
          "A simulated service cannot listen on this machine's loopback address.", e);
    }
    server.createContext("/", this::handle);
    server.start();
  }

  protected abstract Answer answer(Call call);

  /** An error in this service's own form. */
  protected abstract Fields error(String code);

  protected final Answer failure(int status, String code) {
    return new Answer(status, Map.of(), error(code).toString());
  }

  public String url() {
    return "http://127.0.0.1:" + server.getAddress().getPort();
  }

  /** The calls so far that have the text, oldest first. */
  public List<Call> calls(String text) {
    return calls.stream().filter(call -> call.has(text)).toList();
  }

  /** Replaces the answer to the next few calls that contain the text. */
  public void answerWith(String text, int times, Answer answer) {
    faults.add(new Fault(text, answer, new AtomicInteger(times)));
  }

  public void throttle(String text, int times, int seconds) {
    answerWith(
        text,
        times,
        new Answer(
            429,
            Map.of("Retry-After", Integer.toString(seconds)),
            error("RequestBlocked").toString()));
  }

  public void refuse(String text) {
    answerWith(text, Integer.MAX_VALUE, failure(403, "Forbidden"));
  }

  public void goDown() {
    answerWith(
        "",
        Integer.MAX_VALUE,
        new Answer(503, Map.of("Retry-After", "0"), "<html>Service Unavailable</html>"));
  }

  /** Lets a test alter the body of each answer. */
  public void rewriteAnswers(UnaryOperator<String> change) {
    rewrite = change;
  }

  public void recover() {
    faults.clear();
  }

  private void handle(HttpExchange exchange) throws IOException {
    Map<String, String> query = new HashMap<>();
    for (String parameter :
        requireNonNullElse(exchange.getRequestURI().getRawQuery(), "").split("&", -1)) {
      String[] pair = parameter.split("=", 2);
      query.put(pair[0], URLDecoder.decode(pair[pair.length - 1], UTF_8));
    }
    String body = new String(exchange.getRequestBody().readAllBytes(), UTF_8);
    Call call =
        new Call(
            exchange.getRequestMethod(),
            exchange.getRequestURI().getPath(),
            query,
            body.isEmpty() ? Json.object() : Json.parse("The body", body),
            requireNonNullElse(exchange.getRequestHeaders().getFirst("Authorization"), ""));
    calls.add(call);
    Answer answer =
        faults.stream()
            .filter(fault -> call.has(fault.text()) && fault.left().getAndDecrement() > 0)
            .map(Fault::answer)
            .findFirst()
            .orElseGet(() -> answer(call));
    answer.headers().forEach(exchange.getResponseHeaders()::set);
    exchange.getResponseHeaders().set("Content-Type", "application/json");
    byte[] bytes = rewrite.apply(answer.body()).getBytes(UTF_8);
    exchange.sendResponseHeaders(answer.status(), bytes.length == 0 ? -1 : bytes.length);
    exchange.getResponseBody().write(bytes);
    exchange.close();
  }

  /**
   * One page of a list. Pages are short, and the first is empty, so that a client must follow them
   * all.
   */
  protected static Fields page(
      List<Fields> items,
      String field,
      @Nullable String token,
      BiConsumer<Fields, String> addToken) {
    int from = token == null ? 0 : Integer.parseInt(token.replace("=", ""));
    int until = token == null ? 0 : Math.min(items.size(), from + PAGE);
    Fields page =
        new Fields()
            .objects(field, items.subList(from, until), item -> item)
            .text("fieldThatIsNew", "ignored");
    if (until < items.size()) {
      addToken.accept(page, until + "=");
    }
    return page;
  }

  @Override
  public void close() {
    server.stop(0);
  }
}
