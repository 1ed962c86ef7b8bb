package io.freshet.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.freshet.core.model.common.Json;
import io.freshet.testkit.ApiDescription;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.Map;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;

/** {@code freshet serve} on a free port, in a thread of this process. */
final class Served implements AutoCloseable {
  private static final HttpClient CLIENT = HttpClient.newHttpClient();

  final String url;
  private final Thread thread;

  Served(Map<String, String> environment, Object... options) throws InterruptedException {
    StringWriter out = new StringWriter();
    String[] arguments =
        Stream.concat(
                Stream.of("serve", "--port", "0", "--json"),
                Stream.of(options).map(Object::toString))
            .toArray(String[]::new);
    thread =
        new Thread(
            () ->
                Main.run(
                    new Terminal(
                        new PrintWriter(out), new PrintWriter(System.err, true), false, false),
                    environment,
                    arguments));
    thread.start();
    eventually(() -> out.toString().endsWith("\n") || !thread.isAlive());
    url = Json.parse("The output", out.toString()).path("url").asText();
  }

  /** Waits far longer than it should take, so that only a hang fails. */
  static void eventually(BooleanSupplier condition) throws InterruptedException {
    for (int tries = 0; !condition.getAsBoolean(); tries++) {
      assertThat(tries).as("tries").isLessThan(3_000);
      Thread.sleep(20);
    }
  }

  HttpResponse<String> send(HttpRequest.Builder request) {
    return ApiDescription.checked(
        CLIENT.sendAsync(request.build(), HttpResponse.BodyHandlers.ofString()).join());
  }

  HttpRequest.Builder to(String route) {
    return HttpRequest.newBuilder(URI.create(url + "/" + route));
  }

  JsonNode get(String route) {
    return Json.parse(route, send(to(route).header("x-api-key", "read")).body());
  }

  @Override
  public void close() throws InterruptedException {
    thread.interrupt();
    thread.join();
  }
}
