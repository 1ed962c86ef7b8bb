package io.freshet.scenario;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.freshet.app.api.Api;
import io.freshet.core.model.common.Json;
import io.freshet.core.model.common.Times;
import io.freshet.core.store.MemoryStore;
import io.freshet.testkit.Shared;
import io.freshet.testkit.TestTable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.UUID;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * The events of the real agent, with the logs that Spark wrote and the answers that its rows gave.
 */
class OpenLineageCorpusTest extends Rig {
  private final Path corpus = Shared.path("corpus/openlineage");

  private void startOnCorpus(boolean trust) {
    clock.set(Instant.parse("2026-12-25T16:00:00Z"));
    startWith(
        """
        lakes:
          sales:
            url: Sales.Lakehouse
            aliases: [https://onelake.dfs.fabric.microsoft.com/Analytics/Sales.Lakehouse]
            trustEmptyRuns: %s
        """
            .formatted(trust));
  }

  private JsonNode expected() throws IOException {
    return Json.parse("expected.json", Files.readString(corpus.resolve("expected.json")));
  }

  /** Brings the lake to a stage, and returns that stage's events. */
  private List<String> enter(String stage) throws IOException {
    Path logs = corpus.resolve(stage);
    try (Stream<Path> files = Files.walk(logs.resolve("Sales.Lakehouse"))) {
      for (Path file : files.filter(Files::isRegularFile).toList()) {
        Path copy = folder.resolve(logs.relativize(file));
        if (!Files.exists(copy)) {
          TestTable.write(copy, Files.readAllBytes(file));
        }
      }
    }
    return Files.readAllLines(logs.resolve("events.jsonl"));
  }

  private void assertStage(String stage, boolean trust) throws IOException {
    JsonNode assets = get("staleness").path("assets");
    List<String> stale =
        texts(expected().path(trust ? "staleWithTrustEmptyRuns" : "stale").path(stage));
    assertThat(assets).hasSize(8);
    for (JsonNode asset : assets) {
      String id = asset.path("id").asText();
      assertThat(texts(asset.path("sources")))
          .as(id)
          .isEqualTo(texts(expected().path("sources").path(id)));
      assertThat(asset.path("status").asText())
          .as("%s at %s", asset, stage)
          .isEqualTo(stale.contains(id) ? "stale" : "fresh");
      assertThat(asset.path("warnings")).as(id).isEmpty();
    }
  }

  private List<String> stages() throws IOException {
    return expected().path("stale").propertyStream().map(Map.Entry::getKey).toList();
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void eachStageGivesItsKnownAnswerFromTheEventsAlone(boolean trust) throws IOException {
    startOnCorpus(trust);
    for (String stage : stages()) {
      List<String> events = enter(stage);
      clock.set(
          Times.parse(
              "eventTime",
              Json.parse("It", events.get(events.size() - 1)).path("eventTime").asText()));
      if (stage.equals(stages().get(0))) {
        pass();
      }
      events.forEach(event -> ok(call("POST", "lineage", event)));
      drain();
      assertStage(stage, trust);
    }
    assertThat(asset("sales.silver.orders").path("reason").asText()).contains("left no commit");
    assertThat(asset("sales.silver.customers").path("reason").asText()).contains("trustEmptyRuns");
    assertThat(asset("sales.gold.revenue").path("basis").asText()).isEqualTo("version");
    assertThat(asset("sales.silver.returns").path("basis").asText()).isEqualTo("reported");
    assertThat(asset("sales.gold.revenue").path("lineageFrom").asText()).isEqualTo("openLineage");
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3, 4, 5, 6})
  void shuffledAndRepeatedEventsOnTwoInstancesGiveTheSame(int seed) throws IOException {
    Random random = new Random(seed);
    boolean trust = seed % 2 == 0;
    List<String> events = new ArrayList<>();
    for (String stage : stages()) {
      events.addAll(enter(stage));
      state = new MemoryStore();
      startOnCorpus(trust);
      Api other = api;
      startOnCorpus(trust);
      List<Api> instances = List.of(api, other);
      List<String> delivered = new ArrayList<>(events);
      events.stream().filter(event -> random.nextBoolean()).forEach(delivered::add);
      Collections.shuffle(delivered, random);
      for (String event : delivered) {
        api = instances.get(random.nextInt(2));
        ok(call("POST", "lineage", event));
        if (random.nextInt(10) == 0) {
          drain();
          get("staleness");
        }
      }
      pass();
      assertStage(stage, trust);
    }
  }

  @Test
  void theExportNamesEachTableAsTheAgentDidAndIsNotTakenBack() throws IOException {
    List<String> events = enter(stages().get(0));
    startOnCorpus(false);
    ok(call("POST", "lineage", String.join("\n", events)));
    pass();
    Function<JsonNode, String> address =
        dataset -> dataset.path("namespace").asText() + " " + dataset.path("name").asText();
    List<String> agents =
        events.stream()
            .flatMap(event -> Json.parse("It", event).path("outputs").valueStream())
            .map(address)
            .toList();

    JsonNode exported = get("lineage?format=openlineage");

    assertThat(exported.valueStream().map(event -> event.at("/job/name").asText()))
        .containsExactlyInAnyOrderElementsOf(
            expected().path("sources").propertyStream().map(Map.Entry::getKey).toList());
    for (JsonNode event : exported) {
      assertThat(event.fieldNames()).toIterable().contains("eventTime", "producer", "schemaURL");
      assertThat(UUID.fromString(event.at("/run/runId").asText()).version()).isEqualTo(3);
      assertThat(event.path("inputs"))
          .hasSameSizeAs(expected().path("sources").path(event.at("/job/name").asText()));
      assertThat(
              Stream.concat(event.path("inputs").valueStream(), event.path("outputs").valueStream())
                  .map(address))
          .isSubsetOf(agents);
    }
    assertThat(ok(call("POST", "lineage", exported.toString())).path("ignored").asInt())
        .isEqualTo(5);
  }
}
