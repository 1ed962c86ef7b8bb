package io.freshet.bench;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.microsoft.azure.functions.ExecutionContext;
import com.microsoft.azure.functions.HttpRequestMessage;
import io.freshet.core.model.common.Json;
import io.freshet.testkit.TestTable;
import java.io.File;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;

/** The built Functions zip, unpacked. It times new processes from loading it to their answers. */
final class FunctionsZip {
  private static final String KEY = "benchmark-key";

  /**
   * An app's settings.
   *
   * @param config the config's text or path
   * @param state a connection string
   */
  record App(String config, String state) {}

  private final Workbench bench;
  private final Path folder;

  FunctionsZip(Workbench bench) throws IOException {
    this.bench = bench;
    this.folder = bench.newFolder();
    try (ZipFile file =
        new ZipFile(
            Workbench.ROOT.resolve("functions/app/target/freshet-functions.zip").toFile())) {
      for (ZipEntry entry :
          file.stream().filter(candidate -> candidate.getName().endsWith(".jar")).toList()) {
        TestTable.write(folder.resolve(entry.getName()), file.getInputStream(entry).readAllBytes());
      }
    }
  }

  /** Times the first answer of each of some new processes. */
  Timings firstAnswers(App app, String route, int runs, Consumer<JsonNode> check)
      throws IOException, InterruptedException {
    Timings times = new Timings();
    for (int run = 0; run < runs; run++) {
      call(app, route, 1, check).forEach(times::add);
    }
    return times;
  }

  /** Starts a process, and returns the seconds that each of its calls took. */
  List<Double> call(App app, String route, int calls, Consumer<JsonNode> check)
      throws IOException, InterruptedException {
    String classPath =
        Stream.of(FunctionsWorker.class, ExecutionContext.class, HttpRequestMessage.class)
            .map(type -> type.getProtectionDomain().getCodeSource().getLocation())
            .map(location -> Path.of(URI.create(location.toString())).toString())
            .collect(Collectors.joining(File.pathSeparator));
    // The two options are those with which the Functions host starts its Java worker.
    List<String> lines =
        bench
            .run(
                Map.of(
                    "AzureWebJobsStorage",
                    app.state,
                    "FRESHET_CONFIG",
                    app.config,
                    "FRESHET_READ_KEYS",
                    KEY),
                Workbench.JAVA,
                "-XX:TieredStopAtLevel=1",
                "-noverify",
                "-cp",
                classPath,
                FunctionsWorker.class.getName(),
                folder,
                route,
                KEY,
                calls)
            .out()
            .lines()
            .toList();
    assertThat(lines.get(calls))
        .as("the packages loaded")
        .contains("io.freshet.app.api")
        .doesNotContain("hadoop", "parquet");
    List<Double> seconds = new ArrayList<>();
    for (String line : lines.subList(0, calls)) {
      String[] parts = line.split(" ", 3);
      assertThat(parts[1]).as(parts[2]).isEqualTo("200");
      check.accept(Json.parse("The answer", parts[2]));
      seconds.add(Double.valueOf(parts[0]));
    }
    return seconds;
  }
}
