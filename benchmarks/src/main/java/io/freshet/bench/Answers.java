package io.freshet.bench;

import static io.freshet.bench.Expected.NEVER;
import static java.util.Objects.requireNonNullElse;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.freshet.core.model.common.Json;
import io.freshet.core.model.common.Times;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.BitSet;
import java.util.List;
import java.util.stream.Stream;

/** Checks what the product and the peers say of a lakehouse against its plan. */
final class Answers {
  private final Lakehouse lake;
  private final LakePlan plan;

  Answers(Lakehouse lake) {
    this.lake = lake;
    this.plan = lake.plan();
  }

  static Instant asOf(JsonNode body) {
    return Instant.parse(body.path("asOf").asText());
  }

  /** Asks for every verdict and every gate, and checks them and the markers. */
  void checkEverything(ApiClient api) throws IOException, InterruptedException {
    BitSet seen = new BitSet();
    for (String route = "staleness?limit=2000"; !route.isEmpty(); ) {
      JsonNode page = api.json(route);
      checkPage(page);
      page.path("assets").forEach(asset -> seen.set(planOf(asset).number));
      route = page.path("nextLink").asText();
    }
    assertThat(seen.cardinality()).as("assets").isEqualTo(plan.assets().size());

    JsonNode body = api.json("gates");
    assertThat(body.path("gates").size()).as("gates").isEqualTo(lake.gates().size());
    for (PlannedGate gate : lake.gates()) {
      JsonNode answer =
          body.path("gates")
              .valueStream()
              .filter(each -> each.path("name").asText().equals(gate.name()))
              .findFirst()
              .orElseThrow(() -> new AssertionError("GET /gates lacks " + gate.name()));
      checkGate(gate, answer, asOf(body));
      checkMarker(gate, asOf(body));
    }
  }

  /** Checks a body of {@code /staleness} that holds every asset. */
  void checkAll(JsonNode body) {
    assertThat(body.path("assets").size()).as("assets").isEqualTo(plan.assets().size());
    checkPage(body);
  }

  /** Checks the summary of a body of {@code /staleness}, and the assets that it holds. */
  void checkPage(JsonNode body) {
    checkAssets(body, "assets");
    Expected expected = new Expected(plan, asOf(body));
    List<PlannedAsset> all = plan.assets();
    long stale = all.stream().filter(Expected::isStale).count();
    long late = all.stream().filter(asset -> expected.timeliness(asset).equals("late")).count();
    assertThat(Stream.of("fresh", "stale", "late").map(key -> body.at("/summary/" + key).asLong()))
        .as("fresh, stale and late assets")
        .containsExactly(all.size() - stale, stale, late)
        .doesNotContain(0L);
  }

  /** Checks a body that was asked for one asset. */
  void checkOnly(PlannedAsset asset, JsonNode body) {
    assertThat(texts(body.path("assets"), "/id")).containsExactly(asset.id());
    checkAssets(body, "assets");
  }

  /** Checks the assets in one of a body's lists. */
  void checkAssets(JsonNode body, String list) {
    assertThat(body.path(list).size()).as(list).isPositive();
    Expected expected = new Expected(plan, asOf(body));
    body.path(list).forEach(asset -> checkAsset(asset, expected));
  }

  /** Checks a body that holds every asset, as they are without the config. */
  void checkWithoutRules(JsonNode body) {
    assertThat(body.path("assets").size()).as("assets").isEqualTo(plan.assets().size());
    body.path("assets").forEach(asset -> checkAsset(asset, planOf(asset), "noRule", ""));
  }

  private void checkAsset(JsonNode answer, Expected expected) {
    PlannedAsset asset = planOf(answer);
    checkAsset(
        answer,
        asset,
        expected.timeliness(asset),
        requireNonNullElse(PlannedRules.owner(asset), ""));
  }

  private void checkAsset(JsonNode answer, PlannedAsset asset, String timeliness, String owner) {
    assertThat(
            Stream.of(
                    "status",
                    "staleSince",
                    "timeliness",
                    "owner",
                    "latestVersion",
                    "lastDataChangeVersion",
                    "lastDataChangeTime")
                .map(field -> answer.path(field).asText()))
        .as(answer::toString)
        .containsExactly(
            Expected.isStale(asset) ? "stale" : "fresh",
            wire(Expected.staleSince(asset)),
            timeliness,
            owner,
            Integer.toString(asset.head()),
            Integer.toString(asset.lastLoad()),
            wire(asset.loadedAt()));
    assertThat(texts(answer.path("sources"), ""))
        .as(answer::toString)
        .isEqualTo(ids(asset.sources.stream()));
  }

  /** Checks a gate's body, once the work that could open the gate has been done. */
  void checkGate(PlannedGate gate, JsonNode answer, Instant now) {
    long readyAt = readyAt(gate, now);
    long deadline = plan.dayStartAt(now).plus(gate.deadline()).toEpochMilli();
    String state = answer.path("state").asText();
    assertThat(
            List.of(
                // Whether the views have followed is left to the tests.
                gate.namesViews() && state.equals("confirmed") ? "ready" : state,
                answer.path("readyAt").asText(),
                answer.path("late").asText()))
        .as("%s, of which it says: %s", gate.name(), answer.path("reason"))
        .containsExactly(
            readyAt == NEVER ? "waiting" : "ready",
            wire(readyAt),
            Boolean.toString(Math.min(readyAt, now.toEpochMilli()) > deadline));
    assertThat(texts(answer.path("sources"), "/id"))
        .as("the sources of %s", gate.name())
        .isEqualTo(ids(gate.sources().stream()));
    assertThat(texts(answer.path("missing"), ""))
        .as("what %s lacks", gate.name())
        .isEqualTo(
            ids(gate.sources().stream().filter(source -> landedAt(gate, source, now) == NEVER)));
  }

  /** Checks that a gate has a marker only if it should, and that it names the right commits. */
  void checkMarker(PlannedGate gate, Instant now) throws IOException {
    Path file = lake.folder().resolve(gate.marker(plan, now));
    long readyAt = readyAt(gate, now);
    if (readyAt == NEVER) {
      assertThat(file).doesNotExist();
      return;
    }
    assertThat(file).exists();
    JsonNode marker = Json.parse("The marker", Files.readString(file));
    assertThat(marker.path("readyAt").asText()).as(marker::toString).isEqualTo(wire(readyAt));
    long start = plan.dayStartAt(now).toEpochMilli();
    assertThat(
            marker
                .path("sources")
                .valueStream()
                .map(source -> source.path("id").asText() + " " + source.path("version")))
        .as(marker::toString)
        .containsExactlyInAnyOrderElementsOf(
            gate.sources().stream()
                .map(
                    source ->
                        source.id() + " " + source.loadsBetween(start, readyAt).max().orElseThrow())
                .toList());
  }

  private long readyAt(PlannedGate gate, Instant now) {
    return gate.sources().stream().mapToLong(each -> landedAt(gate, each, now)).max().orElseThrow();
  }

  private long landedAt(PlannedGate gate, PlannedAsset source, Instant now) {
    return source
        .loadsBetween(plan.dayStartAt(now).toEpochMilli(), now.toEpochMilli())
        .skip(gate.loads() - 1L)
        .mapToLong(source::timeOf)
        .findFirst()
        .orElse(NEVER);
  }

  /** Checks what one of the peers' scripts printed. */
  void checkPeer(String out) {
    List<JsonNode> rows =
        out.lines()
            .filter(line -> line.startsWith("{"))
            .map(line -> Json.parse("A peer's line", line))
            .toList();
    assertThat(rows.stream().map(row -> row.path("name").asText()))
        .containsExactlyElementsOf(
            plan.assets().stream().map(PlannedAsset::name).sorted().toList());
    for (JsonNode row : rows) {
      PlannedAsset asset = planOf(row);
      assertThat(Stream.of("version", "time", "sources").map(field -> row.path(field).asText()))
          .as(asset.name())
          .containsExactly(
              Integer.toString(asset.head()),
              Long.toString(asset.timeOf(asset.head())),
              PlannedLog.lineage(asset));
    }
  }

  private PlannedAsset planOf(JsonNode named) {
    return plan.named(named.path("name").asText())
        .orElseThrow(() -> new AssertionError("The plan has no asset like " + named));
  }

  /** An answer leaves out a time that does not apply. */
  private static String wire(long time) {
    return time == NEVER ? "" : Times.wire(Instant.ofEpochMilli(time));
  }

  private static List<String> texts(JsonNode list, String pointer) {
    return list.valueStream().map(item -> item.at(pointer).asText()).sorted().toList();
  }

  private static List<String> ids(Stream<PlannedAsset> assets) {
    return assets.map(PlannedAsset::id).sorted().toList();
  }
}
