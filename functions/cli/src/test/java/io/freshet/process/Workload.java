package io.freshet.process;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.freshet.core.model.common.Fields;
import io.freshet.core.model.common.Json;
import io.freshet.core.model.common.Times;
import io.freshet.testkit.TestEvents;
import io.freshet.testkit.TestTable;
import java.nio.file.Path;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.IntStream;

/**
 * Writes one morning's commits, takes the markers as a consumer would, and knows from its own
 * writes what must be true. Gate {@code gN} waits for {@code aN} and {@code bN}, which {@code vN}
 * reads.
 */
final class Workload {
  private static final Instant START = Instant.parse("2026-03-02T08:00:00Z");

  private static final Instant LONG_AGO = Instant.parse("2026-02-01T00:00:00Z");
  private static final String MARKER = "2026-03-02.json";

  private final Path lake;
  private final int gates;
  private final Random random;
  private final Map<String, TestTable> tables = new TreeMap<>();

  /** How far into the run each source gets its first load. Past 1 is never. */
  private final Map<String, Double> landsAt = new TreeMap<>();

  private final Map<String, NavigableMap<Instant, Long>> loads = new TreeMap<>();
  private final Set<String> stale = new TreeSet<>();
  private final Map<String, String> markers = new TreeMap<>();
  private final long began = System.nanoTime();
  private Instant time = START;

  Workload(Path lake, int gates, Random random) {
    this.lake = lake;
    this.gates = gates;
    this.random = random;
    for (int i = 0; i < gates; i++) {
      for (String name : List.of("a" + i, "b" + i)) {
        tables.put(name, new TestTable(lake.resolve("Tables/" + name)).create(LONG_AGO));
        landsAt.put(name, name.startsWith("b") && i % 4 == 3 ? 2 : random.nextDouble());
        loads.put(name, new TreeMap<>());
      }
      tables.put(
          "v" + i,
          new TestTable(lake.resolve("Tables/v" + i))
              .from("a" + i, "b" + i)
              .create(LONG_AGO.plusSeconds(1)));
    }
  }

  /**
   * The clock of the writers and the instances alike, or Freshet would correct the commits' times.
   */
  Instant now() {
    return START.plusNanos(System.nanoTime() - began).truncatedTo(ChronoUnit.MILLIS);
  }

  String config(String hook) {
    StringBuilder yaml =
        new StringBuilder(
            """
            lakes: {s: {url: '%s', aliases: ['%s']}}
            notify: {hook: {type: webhook, url: '%s', secret: '${HOOK_SECRET}', kinds: [gate, verdict, incident]}}
            gates:
            """
                .formatted(lake, TestEvents.ADLS_URL, hook));
    for (int i = 0; i < gates; i++) {
      yaml.append(
          "  g%d: {sources: [s.a%1$d, s.b%1$d], publish: %s}\n"
              .formatted(i, isRenamed(i) ? "rename" : "put"));
    }
    return yaml.toString();
  }

  private static boolean isRenamed(int gate) {
    return gate % 3 != 2;
  }

  /** Writes some commits to one table, and returns their events. */
  List<Fields> burst(int commits, double progress) {
    String name = List.copyOf(tables.keySet()).get(random.nextInt(tables.size()));
    return IntStream.range(0, commits).mapToObj(i -> commit(name, progress)).toList();
  }

  /** Loads the sources that are to land and have not. No event tells of these. */
  void finish() {
    landsAt.forEach(
        (name, at) -> {
          while (at <= 1 && loads.get(name).isEmpty()) {
            commit(name, 1);
          }
        });
  }

  private Fields commit(String name, double progress) {
    TestTable table = tables.get(name);
    String view = "s.v" + name.substring(1);
    time = Times.latest(time.plusMillis(1), now());
    int choice = random.nextInt(4);
    if (choice == 0) {
      table.optimize(time);
    } else if (name.startsWith("v")) {
      table.overwrite(time);
      stale.remove(view);
    } else if (choice == 1 || progress < landsAt.get(name)) {
      table.delete(time);
      stale.add(view);
    } else {
      // A marker that is there now came before this load.
      takeMarkers();
      loads.get(name).put(time, table.append(time).version());
      stale.add(view);
    }
    return TestEvents.adls(
        "BlobCreated",
        "FlushWithClose",
        "Tables/" + name + "/" + TestTable.commitFile(table.version()));
  }

  /** Checks each marker, and removes those that must not come again even then. */
  void takeMarkers() {
    for (int i = 0; i < gates; i++) {
      Path folder = lake.resolve("Files/ready/g" + i);
      for (String name : Objects.requireNonNullElse(folder.toFile().list(), new String[0])) {
        String text = Child.read(folder.resolve(name));
        String earlier = markers.putIfAbsent("g" + i, text);
        require(
            name.equals(MARKER) && (earlier == null || (!isRenamed(i) && earlier.equals(text))),
            "A second marker",
            text);
        require(hasLanded(i), "A marker before its sources", text);
        if (isRenamed(i)) {
          TestTable.deleteTree(folder.resolve(name));
        }
      }
    }
  }

  /** Not an assertion error, which a wait would take for "not yet". */
  private static void require(boolean holds, String otherwise, String marker) {
    if (!holds) {
      throw new IllegalStateException(otherwise + ": " + marker);
    }
  }

  private boolean hasLanded(int gate) {
    return !loads.get("a" + gate).isEmpty() && !loads.get("b" + gate).isEmpty();
  }

  List<String> openGates() {
    return IntStream.range(0, gates).filter(this::hasLanded).mapToObj(i -> "g" + i).toList();
  }

  /** Every gate whose sources have landed has its marker, which names the right commits. */
  void checkMarkers() {
    takeMarkers();
    assertThat(markers.keySet()).containsExactlyInAnyOrderElementsOf(openGates());
    markers.forEach(
        (gate, text) -> {
          List<String> sources = List.of("a" + gate.substring(1), "b" + gate.substring(1));
          Instant readyAt =
              Collections.max(sources.stream().map(name -> loads.get(name).firstKey()).toList());
          JsonNode marker = Json.parse(gate, text);
          assertThat(marker.path("readyAt").asText()).as(text).isEqualTo(Times.wire(readyAt));
          assertThat(marker.path("sources").findValuesAsText("version"))
              .as(text)
              .isEqualTo(
                  sources.stream()
                      .map(name -> loads.get(name).floorEntry(readyAt).getValue().toString())
                      .toList());
        });
  }

  Set<String> staleViews() {
    return stale;
  }

  void checkVerdicts(JsonNode staleness) {
    assertThat(
            staleness
                .path("assets")
                .valueStream()
                .map(
                    asset ->
                        asset.path("id").asText()
                            + " "
                            + asset.path("status").asText()
                            + " "
                            + asset.path("latestVersion")))
        .containsExactlyInAnyOrderElementsOf(
            tables.entrySet().stream()
                .map(
                    table ->
                        "s."
                            + table.getKey()
                            + (stale.contains("s." + table.getKey()) ? " stale " : " fresh ")
                            + table.getValue().version())
                .toList());
  }
}
