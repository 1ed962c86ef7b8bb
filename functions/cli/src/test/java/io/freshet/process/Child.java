package io.freshet.process;

import static io.freshet.testkit.Waiting.PATIENCE;
import static io.freshet.testkit.Waiting.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.freshet.cli.Main;
import io.freshet.core.model.common.Json;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** The command line in a process of its own, with a heap of 256 MiB. */
final class Child implements AutoCloseable {
  private static final HttpClient CLIENT =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

  private final Process process;
  private final Path out;
  private final Path err;

  /** Takes a folder for its working files. */
  Child(Path folder, Object... arguments) {
    try {
      // A killed process leaves its copy of SQLite's library behind.
      Path scratch = Files.createTempDirectory(folder, "process");
      out = scratch.resolve("out");
      err = scratch.resolve("err");
      List<String> command =
          new ArrayList<>(
              List.of(
                  Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                  "-Xmx256m",
                  "-XX:+ExitOnOutOfMemoryError",
                  "-XX:+UseSerialGC",
                  "-XX:TieredStopAtLevel=1",
                  "-XX:-UsePerfData",
                  "-Djava.io.tmpdir=" + scratch,
                  "-cp",
                  System.getProperty("java.class.path"),
                  Main.class.getName()));
      Stream.of(arguments).map(Object::toString).forEach(command::add);
      ProcessBuilder builder =
          new ProcessBuilder(command)
              .directory(folder.toFile())
              .redirectOutput(out.toFile())
              .redirectError(err.toFile());
      builder
          .environment()
          .keySet()
          .removeIf(name -> name.matches("(FRESHET|AZURE|IDENTITY|MSI|WEBSITE)_.*"));
      builder.environment().put("HOOK_SECRET", "secret");
      process = builder.start();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    Runtime.getRuntime().addShutdownHook(new Thread(process::destroyForcibly));
  }

  /** Starts {@code freshet serve} on a free port, without waiting for it. */
  static Child serving(Path folder, Object... options) {
    return new Child(
        folder,
        Stream.concat(Stream.of("serve", "--port", "0", "--json", "--no-watch"), Stream.of(options))
            .toArray());
  }

  private static String read(Path file) {
    try {
      return new String(Files.readAllBytes(file), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  String out() {
    return read(out);
  }

  String err() {
    return read(err);
  }

  boolean isAlive() {
    return process.isAlive();
  }

  boolean isServing() {
    return isAlive() && out().endsWith("\n");
  }

  Child awaitServing() {
    eventually(() -> assertThat(isServing() || !isAlive()).isTrue());
    assertThat(isAlive()).as("%s%s", out(), err()).isTrue();
    return this;
  }

  int awaitExit() {
    return process.onExit().orTimeout(PATIENCE.toSeconds(), TimeUnit.SECONDS).join().exitValue();
  }

  CompletableFuture<HttpResponse<String>> send(
      String method, String route, HttpRequest.BodyPublisher body) {
    URI uri = URI.create(Json.parse("The output", out()).path("url").asText() + "/" + route);
    return CLIENT.sendAsync(
        HttpRequest.newBuilder(uri).timeout(PATIENCE).method(method, body).build(),
        HttpResponse.BodyHandlers.ofString());
  }

  HttpResponse<String> send(String method, String route, String body) {
    return send(method, route, HttpRequest.BodyPublishers.ofString(body)).join();
  }

  JsonNode get(String route) {
    HttpResponse<String> answer = send("GET", route, "");
    assertThat(answer.statusCode()).as(answer.body()).isEqualTo(200);
    return Json.parse(route, answer.body());
  }

  /** {@code kill -9}. */
  @Override
  public void close() {
    process.destroyForcibly().onExit().join();
  }
}
