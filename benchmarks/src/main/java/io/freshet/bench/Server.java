package io.freshet.bench;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;
import static org.assertj.core.api.Assertions.assertThat;

import io.freshet.core.model.common.Json;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;

/** A {@code freshet serve} process on SQLite, which learns of commits only from events. */
final class Server implements AutoCloseable {
  private final HttpClient http =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
  private final Process process;
  private final String url;

  /** Returns when the first pass has ended. The server's clock starts at {@code now}. */
  Server(Workbench bench, String config, Instant now) throws IOException {
    Path file = Files.writeString(bench.newFolder().resolve("freshet.yaml"), config);
    process =
        Workbench.command(
                Workbench.FRESHET,
                "serve",
                "--config",
                file,
                "--port",
                0,
                "--now",
                now,
                "--no-watch",
                "--json")
            .redirectError(ProcessBuilder.Redirect.INHERIT)
            .start();
    String line = process.inputReader(UTF_8).readLine();
    url = Json.parse("The server's address", requireNonNullElse(line, "")).path("url").asText();
  }

  /** Takes a route or a whole link. */
  String get(String route) throws IOException, InterruptedException {
    return send(
        HttpRequest.newBuilder(URI.create(route.startsWith(url) ? route : url + "/" + route)));
  }

  void announce(String table, long version) throws IOException, InterruptedException {
    String answer =
        send(
            HttpRequest.newBuilder(URI.create(url + "/events"))
                .POST(HttpRequest.BodyPublishers.ofString(SyntheticLake.event(table, version))));
    assertThat(Json.parse("The answer", answer).path("accepted").asInt()).isEqualTo(1);
  }

  private String send(HttpRequest.Builder request) throws IOException, InterruptedException {
    HttpResponse<String> response =
        http.send(request.build(), HttpResponse.BodyHandlers.ofString());
    assertThat(response.statusCode()).as(response::body).isEqualTo(200);
    return response.body();
  }

  @Override
  public void close() {
    process.destroy();
    process.onExit().join();
  }
}
