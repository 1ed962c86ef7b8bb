package io.freshet.bench;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import io.freshet.core.model.common.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;

/** A {@code freshet serve} process on SQLite, which learns of commits only from events. */
final class Server implements AutoCloseable {
  final LoopbackClient api;

  private final Process process;

  /** Returns when the first pass has ended. The server's clock starts at {@code now}. */
  Server(Workbench bench, String config, Instant now) throws IOException {
    Path file = Files.writeString(bench.newFolder().resolve("freshet.yaml"), config);
    ProcessBuilder builder =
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
            .redirectError(ProcessBuilder.Redirect.INHERIT);
    // The time of a compiler's thread that has ended could not be told from the product's.
    builder.environment().put("FRESHET_OPTS", "-XX:-UseDynamicNumberOfCompilerThreads");
    process = builder.start();
    String line = requireNonNullElse(process.inputReader(UTF_8).readLine(), "");
    try {
      api = new LoopbackClient(Json.parse("The server's address", line).path("url").asText());
    } catch (RuntimeException e) {
      process.destroy();
      throw e;
    }
  }

  /** The launcher replaces itself with Java, so its process is the server's. */
  double cpuSeconds() throws IOException {
    return CpuTime.ofProcess(process);
  }

  @Override
  public void close() {
    process.destroy();
    process.onExit().join();
  }
}
