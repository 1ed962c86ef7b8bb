package io.freshet.bench;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.freshet.core.model.common.Json;
import io.freshet.testkit.TestTable;
import java.io.IOException;
import java.nio.file.Files;
import java.util.HashSet;
import java.util.Set;
import java.util.function.Consumer;

/** Times pages of 1,000 assets out of 10,000, over HTTP from the local host. */
final class ApiTimes {
  private static final int ASSETS = 10_000;
  private static final int WARM_UP = 100;
  private static final int REQUESTS = 500;
  private static final int COMMITS = 200;

  private ApiTimes() {}

  static void run(Workbench bench, Report report) throws IOException, InterruptedException {
    SyntheticLake lake = bench.lake(ASSETS);
    try (Server server = new Server(bench, lake.config(), SyntheticLake.NOW)) {
      figure(report, "GET /staleness", pages(server, "staleness", lake::checkPage, "assets"));
      figure(
          report,
          "GET /lineage",
          pages(server, "lineage", page -> checkGraph(lake, page), "nodes"));
      figure(report, "GET /staleness, each just after a commit", afterCommits(server, lake));
    }
  }

  private static void figure(Report report, String what, Timings times) {
    report.figure(what, times.inMillis(), "99% under 100 ms", times.percentile(99) < 0.1);
  }

  /** Follows the links to the last page, again and again. */
  private static Timings pages(Server server, String route, Consumer<JsonNode> check, String list)
      throws IOException, InterruptedException {
    Timings times = new Timings();
    Set<String> seen = new HashSet<>();
    String next = route;
    for (int i = -WARM_UP; i < REQUESTS; i++) {
      long start = System.nanoTime();
      String body = server.get(next);
      if (i >= 0) {
        times.add(Timings.secondsSince(start));
      }
      JsonNode page = Json.parse(route, body);
      check.accept(page);
      page.path(list).forEach(asset -> seen.add(asset.path("id").asText()));
      next = page.path("nextLink").asText(route);
    }
    assertThat(seen).hasSize(ASSETS);
    return times;
  }

  private static void checkGraph(SyntheticLake lake, JsonNode page) {
    page.path("nodes").forEach(lake::checkAsset);
    assertThat(page.path("edges").size())
        .isEqualTo(
            page.path("nodes").valueStream().mapToInt(node -> node.path("sources").size()).sum());
  }

  /** No answer can be one that was worked out before, and each must show its commit. */
  private static Timings afterCommits(Server server, SyntheticLake lake)
      throws IOException, InterruptedException {
    Timings times = new Timings();
    for (String name : lake.unreadTables().subList(0, COMMITS)) {
      TestTable table =
          new TestTable(lake.tables().resolve(name))
              .nextIs(SyntheticLake.COMMITS)
              .append(SyntheticLake.NOW);
      server.announce(name, table.version());
      long start = System.nanoTime();
      String body = server.get("staleness");
      times.add(Timings.secondsSince(start));
      assertThat(
              Json.parse("staleness", body)
                  .path("assets")
                  .valueStream()
                  .filter(asset -> asset.path("name").asText().equals(name))
                  .map(asset -> asset.path("latestVersion").asLong()))
          .containsExactly(table.version());
      // Other benchmarks share the lake.
      Files.delete(table.path(TestTable.commitFile(table.version())));
    }
    return times;
  }
}
