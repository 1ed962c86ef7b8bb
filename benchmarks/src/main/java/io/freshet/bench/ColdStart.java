package io.freshet.bench;

import static org.assertj.core.api.Assertions.assertThat;

import com.microsoft.azure.functions.ExecutionContext;
import com.microsoft.azure.functions.HttpRequestMessage;
import io.freshet.connector.azure.identity.SignIn;
import io.freshet.connector.azure.state.TableStore;
import io.freshet.core.model.common.Json;
import io.freshet.core.port.StateStore;
import io.freshet.testkit.Azurite;
import io.freshet.testkit.TestTable;
import java.io.File;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;

/** Times a new process from loading the Functions zip to its answers, with state on Azurite. */
final class ColdStart {
  private static final String KEY = "benchmark-key";
  private static final int WARM_UP = 100;
  private static final int WARM_CALLS = 200;

  private final Workbench bench;
  private final Path zip;

  private ColdStart(Workbench bench) throws IOException {
    this.bench = bench;
    this.zip = bench.newFolder();
  }

  static void run(Workbench bench, Report report) throws IOException, InterruptedException {
    ColdStart cold = new ColdStart(bench);
    cold.unpack();

    SyntheticLake small = bench.lake(300);
    Timings first = cold.firstAnswers(small, stateOf(small), 7);
    report.figure(
        "from loading the zip to the first GET /staleness, 300 assets",
        first.inSeconds(),
        "under 2 s, with no Hadoop or Parquet class",
        first.median() < 2);

    SyntheticLake large = bench.lake(10_000);
    String state = stateOf(large);
    report.note("the same with 10,000 assets", cold.firstAnswers(large, state, 3).inSeconds());
    Timings warm = new Timings();
    cold.call(large, state, WARM_UP + WARM_CALLS).stream().skip(WARM_UP).forEach(warm::add);
    report.note("that instance's later pages", warm.inMillis());
  }

  private void unpack() throws IOException {
    try (ZipFile file =
        new ZipFile(
            Workbench.ROOT.resolve("functions/app/target/freshet-functions.zip").toFile())) {
      for (ZipEntry entry :
          file.stream().filter(candidate -> candidate.getName().endsWith(".jar")).toList()) {
        TestTable.write(zip.resolve(entry.getName()), file.getInputStream(entry).readAllBytes());
      }
    }
  }

  /** Returns a connection string. A pass runs in memory, since Azurite takes single rows slowly. */
  private static String stateOf(SyntheticLake lake) {
    Instance instance = new Instance(lake.config(), Instant.now(), Duration.ZERO);
    Set<String> written =
        instance.scan().stream()
            .filter(Meter.Call::isStateWrite)
            .map(Meter.Call::place)
            .collect(Collectors.toSet());
    String account = Azurite.shared().newAccount().connectionString();
    StateStore table = TableStore.open(account, SignIn.of(Map.of()));
    for (String partition : written) {
      // An asset's own partitions hold history, which verdicts do not need.
      if (!partition.contains(":")) {
        table.putAll(
            partition,
            instance.state.list(partition, StateStore.Range.ALL).stream()
                .collect(Collectors.toMap(StateStore.Row::key, StateStore.Row::value)));
      }
    }
    return account;
  }

  private Timings firstAnswers(SyntheticLake lake, String state, int runs)
      throws IOException, InterruptedException {
    Timings times = new Timings();
    for (int run = 0; run < runs; run++) {
      call(lake, state, 1).forEach(times::add);
    }
    return times;
  }

  /** Starts a process, and returns the seconds that each of its calls took. */
  private List<Double> call(SyntheticLake lake, String state, int calls)
      throws IOException, InterruptedException {
    String classPath =
        Stream.of(FunctionsWorker.class, ExecutionContext.class, HttpRequestMessage.class)
            .map(
                type ->
                    Path.of(
                            URI.create(
                                type.getProtectionDomain()
                                    .getCodeSource()
                                    .getLocation()
                                    .toString()))
                        .toString())
            .collect(Collectors.joining(File.pathSeparator));
    // The two options are those with which the Functions host starts its Java worker.
    List<String> lines =
        bench
            .run(
                Map.of(
                    "AzureWebJobsStorage",
                    state,
                    "FRESHET_CONFIG",
                    lake.config(),
                    "FRESHET_READ_KEYS",
                    KEY),
                Path.of(System.getProperty("java.home"), "bin", "java"),
                "-XX:TieredStopAtLevel=1",
                "-noverify",
                "-cp",
                classPath,
                FunctionsWorker.class.getName(),
                zip,
                "staleness",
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
      lake.checkPage(Json.parse("The answer", parts[2]));
      seconds.add(Double.valueOf(parts[0]));
    }
    return seconds;
  }
}
