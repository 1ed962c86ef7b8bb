package io.freshet.bench;

import static io.freshet.bench.Report.format;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.freshet.core.model.common.Fields;
import io.freshet.core.model.common.Json;
import io.freshet.core.model.common.Times;
import io.freshet.testkit.TestEvents;
import io.freshet.testkit.TestTable;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A lakehouse whose right answers are known from its plan. A quarter of its assets are views, four
 * deep. A tenth changed after the views' refresh, and three tenths end in maintenance.
 */
final class SyntheticLake {
  static final int COMMITS = 30;

  /** After every commit. */
  static final Instant NOW = Instant.parse("2026-03-02T12:00:00Z");

  private static final Instant LOADED = NOW.minus(Duration.ofHours(11));
  private static final int DEPTH = 4;
  private static final String ID_PREFIX = "sales.dbo.";

  private record Plan(String name, List<Plan> sources, Instant changedAt, int maintenance) {
    boolean isStale() {
      return sources.stream()
          .anyMatch(source -> source.changedAt.isAfter(changedAt) || source.isStale());
    }

    int changedVersion() {
      return COMMITS - 1 - maintenance;
    }

    Instant timeOf(int version) {
      return version <= changedVersion()
          ? changedAt.minus(Duration.ofHours(changedVersion() - version))
          : NOW.minusSeconds(COMMITS - version);
    }

    String property() {
      Fields list =
          new Fields()
              .objects(
                  "all",
                  sources,
                  source ->
                      new Fields()
                          .text("workspaceName", "Analytics")
                          .text("artifactName", "Sales")
                          .text("schemaName", "dbo")
                          .text("tableName", source.name));
      return sources.isEmpty() ? "" : list.node().path("all").toString();
    }
  }

  final Path lakehouse;
  private final Map<String, Plan> plans = new TreeMap<>();
  private final Random random = new Random(1);

  SyntheticLake(Path folder, int assets) throws IOException {
    lakehouse = folder.resolve("Sales.Lakehouse");
    List<Plan> all = new ArrayList<>();
    int viewsPerLevel = assets / 4 / DEPTH;
    while (all.size() < assets - DEPTH * viewsPerLevel) {
      all.add(plan(format("table_%05d", all.size()), List.of(), 0));
    }
    int levelStart = 0;
    for (int level = 1; level <= DEPTH; level++) {
      int levelEnd = all.size();
      for (int i = 0; i < viewsPerLevel; i++) {
        IntStream picks =
            IntStream.concat(
                random.ints(1, levelStart, levelEnd), random.ints(random.nextInt(3), 0, levelEnd));
        all.add(
            plan(
                format("view_%05d", all.size()),
                picks.distinct().mapToObj(all::get).toList(),
                level));
      }
      levelStart = levelEnd;
    }
    for (Plan plan : all) {
      plans.put(plan.name, plan);
      write(plan);
    }
  }

  private Plan plan(String name, List<Plan> sources, int level) {
    int hour = random.nextInt(10) == 0 ? DEPTH + 1 : level;
    Instant changedAt = LOADED.plus(Duration.ofHours(hour)).plusMillis(random.nextInt(3_600_000));
    return new Plan(name, sources, changedAt, random.nextInt(10) < 3 ? 1 + random.nextInt(5) : 0);
  }

  private void write(Plan plan) throws IOException {
    SparkLog log = new SparkLog(tables().resolve(plan.name));
    log.create(plan.timeOf(0), plan.property());
    for (int version = 1; version < COMMITS; version++) {
      if (version > plan.changedVersion()
          || (version < plan.changedVersion() && random.nextInt(10) == 0)) {
        log.optimize(plan.timeOf(version));
      } else if (plan.sources.isEmpty()) {
        log.append(plan.timeOf(version));
      } else {
        log.overwrite(plan.timeOf(version));
      }
    }
  }

  Path tables() {
    return lakehouse.resolve("Tables/dbo");
  }

  /** A config whose one lake this is, and which takes the events of {@link TestEvents#adls}. */
  String config() {
    return configOf(lakehouse);
  }

  static String configOf(Path lakehouse) {
    return "lakes:\n  sales: {url: '%s', aliases: ['%s']}\n"
        .formatted(lakehouse, TestEvents.ADLS_URL);
  }

  /** The event for a commit of a table in {@code dbo}. */
  static String event(String table, long version) {
    return TestEvents.adls(
            "BlobRenamed",
            "RenameFile",
            "Tables/dbo/" + table + "/" + TestTable.commitFile(version))
        .toString();
  }

  /** The names of the tables that no view reads, so that a commit to one makes nothing stale. */
  List<String> unreadTables() {
    Set<String> read =
        plans.values().stream()
            .flatMap(plan -> plan.sources.stream())
            .map(Plan::name)
            .collect(Collectors.toSet());
    return plans.values().stream()
        .filter(plan -> plan.sources.isEmpty() && !read.contains(plan.name))
        .map(Plan::name)
        .toList();
  }

  /** Checks a body of {@code /staleness} that holds every asset. */
  void checkAll(JsonNode body) {
    assertThat(body.path("assets").size()).as("assets").isEqualTo(plans.size());
    checkPage(body);
  }

  /** Checks the summary of a body of {@code /staleness}, and the assets that it holds. */
  void checkPage(JsonNode body) {
    long stale = plans.values().stream().filter(Plan::isStale).count();
    assertThat(body.at("/summary/stale").asLong()).as("stale assets").isPositive().isEqualTo(stale);
    assertThat(body.at("/summary/fresh").asLong())
        .as("fresh assets")
        .isEqualTo(plans.size() - stale);
    body.path("assets").forEach(this::checkAsset);
  }

  void checkAsset(JsonNode asset) {
    Plan plan = planOf(asset);
    assertThat(
            Stream.of("status", "latestVersion", "lastDataChangeVersion", "lastDataChangeTime")
                .map(field -> asset.path(field).asText()))
        .as(plan.name)
        .containsExactly(
            plan.isStale() ? "stale" : "fresh",
            Integer.toString(COMMITS - 1),
            Integer.toString(plan.changedVersion()),
            Times.wire(plan.changedAt));
    assertThat(asset.path("sources").valueStream().map(JsonNode::asText))
        .as(plan.name)
        .containsExactlyInAnyOrderElementsOf(
            plan.sources.stream().map(source -> ID_PREFIX + source.name).toList());
  }

  /** Checks what one of the peers' scripts printed. */
  void checkPeer(String out) {
    List<JsonNode> rows =
        out.lines()
            .filter(line -> line.startsWith("{"))
            .map(line -> Json.parse("A peer's line", line))
            .toList();
    assertThat(rows.stream().map(row -> row.path("name").asText()))
        .containsExactlyElementsOf(plans.keySet());
    for (JsonNode row : rows) {
      Plan plan = planOf(row);
      assertThat(row.path("version").asInt()).as(plan.name).isEqualTo(COMMITS - 1);
      assertThat(Instant.ofEpochMilli(row.path("time").asLong()))
          .as(plan.name)
          .isEqualTo(plan.timeOf(COMMITS - 1));
      assertThat(row.path("sources").asText()).as(plan.name).isEqualTo(plan.property());
    }
  }

  private Plan planOf(JsonNode named) {
    return requireNonNull(plans.get(named.path("name").asText()), named::toString);
  }
}
