package io.freshet.process;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.freshet.core.model.common.Json;
import io.freshet.simulated.SimulatedEventhouse;
import io.freshet.simulated.SimulatedService;
import io.freshet.testkit.FaultyServer;
import io.freshet.testkit.TestTable;
import java.io.IOException;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** What is past a limit is refused in a small heap, and the rest goes on working. */
class LimitsIT {
  private static final int MIB = 1 << 20;
  private static final Instant TIME = Instant.parse("2026-03-01T00:00:00Z");

  @TempDir Path folder;

  private TestTable table(String name) {
    return new TestTable(folder.resolve("lake/Tables/" + name));
  }

  /** Only a view is unknown when its catalog file cannot be read. */
  private TestTable view(String name) {
    return table(name).property("fabric.mlv.refreshTimestamp", "1");
  }

  private void configure(String more) {
    TestTable.write(
        folder.resolve("freshet.yaml"), ("lakes: {s: {url: lake}}\n" + more).getBytes(UTF_8));
  }

  private static String list(int count, IntFunction<String> item) {
    return IntStream.range(0, count).mapToObj(item).collect(Collectors.joining(",", "[", "]"));
  }

  private static void assertRefused(HttpResponse<String> answer, int status, String because) {
    assertThat(answer.body()).contains(because);
    assertThat(answer.statusCode()).isEqualTo(status);
  }

  @Test
  void requests() {
    table("a").create(TIME);
    configure("");
    try (Child server = Child.serving(folder).awaitServing()) {
      HttpRequest.BodyPublisher overTheHeap =
          HttpRequest.BodyPublishers.ofByteArrays(Collections.nCopies(300, new byte[MIB]));
      assertRefused(server.send("POST", "events", overTheHeap).join(), 413, "8 MiB");
      assertRefused(server.send("POST", "events", "[]" + " ".repeat(8 * MIB - 1)), 413, "8 MiB");
      assertRefused(
          server.send("POST", "events", list(5_001, i -> "{\"type\":\"t\"}")),
          400,
          "the limit is 5000");
      assertRefused(
          server.send("POST", "events", "[".repeat(8 * MIB)), 400, "nested more than 64 deep");
      assertRefused(
          server.send("POST", "events", list(8 * MIB / 3 - 1, i -> "{}")), 400, "2,000,000 tokens");
      assertRefused(
          server.send(
              "PUT",
              "lineage",
              "{\"views\":[{\"id\":\"s.a\",\"sources\":" + list(20_000, i -> "\"s.a\"") + "}]}"),
          400,
          "100000 characters");

      assertThat(server.send("POST", "events", "[]" + " ".repeat(8 * MIB - 2)).statusCode())
          .isEqualTo(200);
      assertThat(server.send("POST", "events", list(5_000, i -> "{\"type\":\"t\"}")).body())
          .contains("\"ignored\":5000");
      assertThat(server.get("staleness").at("/summary/fresh").asInt()).isEqualTo(1);
    }
  }

  static Stream<Arguments> configs() {
    String laughs =
        "a0: &a0 [x]\n"
            + IntStream.range(1, 10)
                .mapToObj(i -> "a" + i + ": &a" + i + " " + list(10, j -> "*a" + (i - 1)) + "\n")
                .collect(Collectors.joining());
    // Unlike the classic, this one is a valid config, whose every alias would be followed.
    String wide =
        "views:\n  s.v: {sources: &all "
            + list(50_000, i -> "s.t" + i)
            + "}\n"
            + IntStream.range(0, 999)
                .mapToObj(i -> "  s.v" + i + ": {sources: *all}\n")
                .collect(Collectors.joining());
    return Stream.of(
            List.of("3 MiB", "#\n".repeat(2 * MIB)),
            List.of("Nesting Depth", "rules: " + "[".repeat(MIB)),
            List.of("aliases for non-scalar nodes", "a: &a []\nb: " + list(1_001, i -> "*a")),
            List.of("aliases written out", laughs),
            List.of("aliases written out", wide),
            List.of("300,000", "rules: " + list(MIB, i -> "x")))
        .map(pair -> Arguments.of(pair.get(0), pair.get(1)));
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("configs")
  void aConfig(String because, String yaml) {
    configure(yaml);
    try (Child status = new Child(folder, "status")) {
      assertThat(status.awaitExit()).as(status.out()).isEqualTo(2);
      assertThat(status.err()).contains("freshet.yaml", because);
    }
  }

  /** Each asset's status and reason, by id. */
  private Map<String, String> verdicts() {
    try (Child status = new Child(folder, "status", "--json")) {
      assertThat(status.awaitExit())
          .as(() -> "%.500s %.500s".formatted(status.out(), status.err()))
          .isZero();
      return Json.parse("The output", status.out())
          .path("assets")
          .valueStream()
          .collect(
              Collectors.toMap(
                  asset -> asset.path("id").asText(),
                  asset -> asset.path("status").asText() + ": " + asset.path("reason").asText()));
    }
  }

  @Test
  void filesAndAnswers() throws IOException {
    table("sound").create(TIME);
    // Members of a gzip file are unpacked one after the other: this is 1 GiB.
    byte[] member = TestTable.gzip(" ".repeat(MIB).getBytes(UTF_8));
    Path bomb = TestTable.write(view("bomb").create(TIME).path("_metadata/table.json.gz"), member);
    for (int i = 1; i < 1_024; i++) {
      Files.write(bomb, member, StandardOpenOption.APPEND);
    }
    view("dense").create(TIME).file("_metadata/table.json.gz", list(5 * MIB, i -> "{}"));
    view("deep").create(TIME).file("_metadata/table.json.gz", "[".repeat(MIB));
    table("nested").create(TIME).raw("{\"add\":" + "[".repeat(MIB));
    table("features")
        .create(TIME)
        .raw("{\"protocol\":{\"readerFeatures\":" + list(8 * MIB, i -> "1") + "}}");
    try (FaultyServer eventhouseServer = new FaultyServer(new SimulatedEventhouse())) {
      eventhouseServer.answerWith(
          "", 1, new SimulatedService.Answer(200, Map.of(), " ".repeat(64 * MIB + 1)));
      configure(
          "platforms: {k: {type: eventhouse, url: '"
              + eventhouseServer.url()
              + "', databases: [D]}}");
      try (Child status = new Child(folder, "status", "--json")) {
        assertThat(status.awaitExit()).as(status.out()).isZero();
        assertThat(status.out()).contains("an answer over the limit of 64 MiB");
      }
    }
    configure("");
    Map<String, String> verdicts = verdicts();

    assertThat(verdicts.remove("s.sound")).startsWith("fresh");
    assertThat(verdicts.values()).allMatch(verdict -> verdict.startsWith("unknown"));
    assertThat(verdicts.get("s.bomb")).contains("16 MiB unpacked");
    assertThat(verdicts.get("s.dense")).contains("2,000,000 tokens");
    assertThat(verdicts.get("s.deep")).contains("nested more than 64 deep");
    assertThat(verdicts.get("s.features")).contains("10,000 entries");
  }

  @Test
  void aLoadOfAMillionFilesIsFollowedToItsRemoval() throws IOException {
    TestTable big =
        table("big")
            .create(TIME)
            .commit(TIME.plusSeconds(90_000), "WRITE")
            .commit(TIME.plusSeconds(91_000), "DELETE");
    for (int version = 1; version <= 2; version++) {
      String kind = version == 1 ? "add" : "remove";
      Stream<String> actions =
          IntStream.range(0, 1_000_000)
              .mapToObj(i -> "{\"" + kind + "\":{\"path\":\"f" + i + "\"}}");
      Files.write(
          big.path(TestTable.commitFile(version)),
          (Iterable<String>) actions::iterator,
          StandardOpenOption.APPEND);
    }
    configure("gates: {g: {sources: [s.big]}}");

    try (Child run = new Child(folder, "run", "--json", "--now", "2026-03-02T03:00:00Z")) {
      assertThat(run.awaitExit()).as(run.out()).isZero();
      assertThat(run.out()).contains("Its load was removed at 01:16 UTC (DELETE, version 2)");
    }
  }

  @Test
  void theGraph() {
    IntStream.range(0, 1_000).forEach(i -> table("t" + i).create(TIME));
    String everyTable = list(1_000, i -> "\"s.t" + i + "\"");
    IntStream.range(0, 500)
        .forEach(
            i ->
                table("wide" + i)
                    .property("fabric.source.entities", everyTable)
                    .create(TIME.plusSeconds(1)));
    table("zSmall").from("t0").create(TIME.plusSeconds(1));
    configure("");
    Map<String, String> verdicts = verdicts();

    assertThat(verdicts.get("s.zSmall")).startsWith("fresh");
    assertThat(verdicts.values().stream().filter(verdict -> !verdict.startsWith("fresh")))
        .singleElement()
        .asString()
        .startsWith("unknown")
        .contains("500,000 links");
  }

  @Test
  void sourcesThatAreInNoLake() {
    IntStream.range(0, 500).forEach(i -> table("t" + i).create(TIME));
    IntStream.range(0, 50)
        .forEach(
            view ->
                table("v" + view)
                    .property(
                        "fabric.source.entities", list(7_000, i -> "\"s.x" + view + "_" + i + "\""))
                    .create(TIME));
    table("zSmall").from("t0").create(TIME.plusSeconds(1));
    configure("");
    Map<String, String> verdicts = verdicts();

    assertThat(verdicts.get("s.zSmall")).startsWith("fresh");
    assertThat(verdicts.values().stream().filter(verdict -> verdict.contains("20,000 external")))
        .hasSize(48);
    assertThat(verdicts).hasSize(551 + 14_000);
  }
}
