package io.freshet.bench;

import static io.freshet.bench.Report.format;
import static org.assertj.core.api.Assertions.assertThat;

import io.freshet.core.model.common.Json;
import io.freshet.testkit.TestTable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;

/** Times the way from the last source's event to the marker's file, on the local host. */
final class MarkerDelay {
  /** A gate opens once a day, so each measurement has its own, with its own last source. */
  private static final int GATES = Trial.size(200);

  private static final int SOURCES = 10;
  private static final int PATIENCE_SECONDS = 30;

  private MarkerDelay() {}

  static void run(Workbench bench, Report report) throws IOException, InterruptedException {
    Path lake = bench.newFolder().resolve("Sales.Lakehouse");
    Instant today = LakePlan.NOON.minusSeconds(60);
    Instant earlier = today.minus(Duration.ofDays(3));
    StringBuilder landed = new StringBuilder();
    for (int i = 1; i < SOURCES; i++) {
      new TestTable(lake.resolve("Tables/dbo/early" + i)).create(earlier).append(today);
      landed.append("sales.dbo.early").append(i).append(", ");
    }
    // Fabric's lakes have views, and the server warns of one that has none.
    new TestTable(lake.resolve("Tables/dbo/view")).from("early1").create(earlier);
    StringBuilder config = new StringBuilder(Lakehouse.configOf(lake) + "gates:\n");
    List<TestTable> last = new ArrayList<>();
    for (int i = 0; i < GATES; i++) {
      last.add(new TestTable(lake.resolve("Tables/dbo/last" + i)).create(earlier));
      config.append(format("  g%d: {sources: [%ssales.dbo.last%1$d]}%n", i, landed));
    }

    Timings times = new Timings();
    try (Server server = new Server(bench, config.toString(), LakePlan.NOON)) {
      for (int i = 0; i < GATES; i++) {
        Path marker =
            lake.resolve(
                "Files/ready/g" + i + "/" + LocalDate.ofInstant(today, ZoneOffset.UTC) + ".json");
        assertThat(marker).doesNotExist();
        last.get(i).append(today);
        long start = System.nanoTime();
        server.api.announce(Lakehouse.event("last" + i, 1));
        while (!Files.exists(marker) && Timings.secondsSince(start) < PATIENCE_SECONDS) {
          Thread.sleep(1);
        }
        times.add(Timings.secondsSince(start));
        assertThat(Json.parse("The marker", Files.readString(marker)).path("sources"))
            .hasSize(SOURCES)
            .allMatch(source -> source.path("version").asInt() == 1);
        // The host goes on to announce the gate. The next event is not sent into that work.
        while (!server.api.get("changes?kind=gateReady&gate=g" + i).contains("gateReady")) {
          assertThat(Timings.secondsSince(start))
              .as("seconds without an entry in the feed")
              .isLessThan(PATIENCE_SECONDS);
          Thread.sleep(20);
        }
      }
    }
    report.figure(
        "from the last of 10 sources' event to the marker",
        times.inMillis(),
        "99% under 250 ms",
        times.percentile(99) < 0.25);
  }
}
