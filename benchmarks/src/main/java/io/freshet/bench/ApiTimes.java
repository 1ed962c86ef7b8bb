package io.freshet.bench;

import static io.freshet.bench.Report.format;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.freshet.core.model.common.Json;
import java.io.IOException;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;

/** Times pages of 1,000 assets out of 10,000, over HTTP from the local host. */
final class ApiTimes {
  private static final int WARM_UP = Trial.repeats(100);
  private static final int REQUESTS = Trial.repeats(500);

  /** Java is still compiling the code for events through the first few hundred. */
  private static final int WARM_UP_COMMITS = Trial.repeats(300);

  private static final int COMMITS = Trial.repeats(500);

  /** This many of the unread tables are on the first page. */
  private static final int TABLES_LOADED = 250;

  /** Adds a load to a table, and returns when the product has taken its event. */
  interface Loader {
    void load(PlannedAsset table, Instant time) throws IOException, InterruptedException;
  }

  private ApiTimes() {}

  static void run(Workbench bench, Report report) throws IOException, InterruptedException {
    int size = Trial.size(10_000);
    Lakehouse lake = bench.onDisk(size);
    Answers answers = new Answers(lake);
    try (Server server = new Server(bench, lake.config(), LakePlan.NOON)) {
      ApiClient api = server.api;
      figure(
          report,
          "GET /staleness",
          pages(api, "staleness", "assets", size, answers::checkPage),
          100);
      figure(
          report,
          "GET /lineage",
          pages(api, "lineage", "nodes", size, page -> checkGraph(answers, page)),
          100);
      figure(
          report,
          format("GET /staleness just after a commit, among %,d assets", size),
          afterCommits(
              api,
              lake,
              (table, time) -> {
                LakeWriter.load(lake, table, time);
                server.api.announce(Lakehouse.event(table));
              }),
          50);
    }
  }

  static void figure(Report report, String what, Timings times, int millis) {
    report.figure(
        what,
        times.inMillis(),
        "99% within " + millis + " ms",
        times.percentile(99) <= millis / 1e3);
  }

  /** Follows the links to the last page, again and again. */
  private static Timings pages(
      ApiClient api, String route, String list, int size, Consumer<JsonNode> check)
      throws IOException, InterruptedException {
    Timings times = new Timings();
    Set<String> seen = new HashSet<>();
    String next = route;
    for (int i = -WARM_UP; i < REQUESTS; i++) {
      long start = System.nanoTime();
      String body = api.get(next);
      if (i >= 0) {
        times.add(Timings.secondsSince(start));
      }
      JsonNode page = Json.parse(route, body);
      check.accept(page);
      page.path(list).forEach(asset -> seen.add(asset.path("id").asText()));
      next = page.path("nextLink").asText(route);
    }
    assertThat(seen).hasSize(size);
    return times;
  }

  private static void checkGraph(Answers answers, JsonNode page) {
    answers.checkAssets(page, "nodes");
    assertThat(page.path("edges").size())
        .isEqualTo(
            page.path("nodes").valueStream().mapToInt(node -> node.path("sources").size()).sum());
  }

  /** No answer can be one that was worked out before, and each must show its commit. */
  static Timings afterCommits(ApiClient api, Lakehouse lake, Loader loader)
      throws IOException, InterruptedException {
    Answers answers = new Answers(lake);
    List<PlannedAsset> tables = lake.plan().unreadTables().stream().limit(TABLES_LOADED).toList();
    Timings times = new Timings();
    JsonNode page = api.json("staleness");
    for (int i = 0; i < WARM_UP_COMMITS + COMMITS; i++) {
      PlannedAsset table = tables.get(i % tables.size());
      // The last answer's time is the nearest to the server's clock that is not ahead of it.
      loader.load(table, Answers.asOf(page));
      long start = System.nanoTime();
      String body = api.get("staleness");
      if (i >= WARM_UP_COMMITS) {
        times.add(Timings.secondsSince(start));
      }
      page = Json.parse("staleness", body);
      assertThat(page.path("assets").valueStream().map(asset -> asset.path("id").asText()))
          .contains(table.id());
      answers.checkPage(page);
    }
    return times;
  }
}
