package io.freshet.testkit;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.freshet.core.model.common.Fields;
import io.freshet.core.model.common.Json;
import io.freshet.core.model.common.Times;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;

/**
 * Writes one morning's commits, takes the markers as a consumer would, and knows from its own
 * writes what must be true. Gate {@code gN} waits for {@code aN} and {@code bN}, which {@code vN}
 * reads. The last gate's tables are written only by {@link #backlog}.
 */
public final class Workload {
  private static final double NEVER = 2;

  private final Path lake;
  private final int gates;
  private final Random random;
  private final InstantSource clock;
  private final ZoneId zone;
  private final LocalDate date;
  private final Map<String, TestTable> tables = new TreeMap<>();
  private final List<String> busyTables = new ArrayList<>();

  /** How far into the run each source gets its first load. Past 1 is never. */
  private final Map<String, Double> landsAt = new TreeMap<>();

  private final Map<String, NavigableMap<Instant, Long>> loads = new TreeMap<>();
  private final Set<String> stale = new TreeSet<>();
  private final Map<String, String> markers = new TreeMap<>();
  private Instant time;

  /** Creates the tables of so many gates that get bursts, and of one more for a backlog. */
  public Workload(Path lake, int busyGates, Random random, InstantSource clock) {
    this.lake = lake;
    this.gates = busyGates + 1;
    this.random = random;
    this.clock = clock;
    time = now();
    // It is morning in this zone, so that no run crosses the end of a business day.
    zone =
        ZoneId.of(
            String.format(Locale.ROOT, "Etc/GMT%+d", time.atOffset(ZoneOffset.UTC).getHour() - 11));
    date = LocalDate.ofInstant(time, zone);
    Instant longAgo = time.minus(Duration.ofDays(29));
    for (int i = 0; i < gates; i++) {
      for (String name : List.of("a" + i, "b" + i)) {
        tables.put(name, new TestTable(lake.resolve("Tables/" + name)).create(longAgo));
        boolean never = i == busyGates || (name.startsWith("b") && i % 4 == 3);
        landsAt.put(name, never ? NEVER : random.nextDouble());
        loads.put(name, new TreeMap<>());
      }
      tables.put(
          "v" + i,
          new TestTable(lake.resolve("Tables/v" + i))
              .from("a" + i, "b" + i)
              .create(longAgo.plusSeconds(1)));
      if (i < busyGates) {
        busyTables.addAll(List.of("a" + i, "b" + i, "v" + i));
      }
    }
  }

  /**
   * The clock of the writers and the instances alike, or Freshet would correct the commits' times.
   */
  public Instant now() {
    return clock.instant().truncatedTo(ChronoUnit.MILLIS);
  }

  public String config(String hook) {
    StringBuilder yaml =
        new StringBuilder(
            """
            timeZone: '%s'
            lakes: {s: {url: '%s', aliases: ['%s']}}
            notify: {hook: {type: webhook, url: '%s', secret: '${HOOK_SECRET}', kinds: [gate, verdict, incident]}}
            gates:
            """
                .formatted(zone, lake, TestEvents.ADLS_URL, hook));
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
  public List<Fields> burst(int commits, double progress) {
    String name = busyTables.get(random.nextInt(busyTables.size()));
    return IntStream.range(0, commits).mapToObj(i -> commit(name, progress)).toList();
  }

  /** The id of the table that gets the backlog. Until then, it has only its first version. */
  public String backlogTable() {
    return "s.a" + (gates - 1);
  }

  /**
   * Writes so many commits to one source of the last gate, loads the other, and writes a hundred
   * more to the first. The marker must then name a version near the end, but not the newest.
   * Returns the event of the last commit.
   */
  public Fields backlog(int commits) {
    String first = "a" + (gates - 1);
    String second = "b" + (gates - 1);
    IntStream.range(0, commits).forEach(i -> commit(first, NEVER));
    while (loads.get(second).isEmpty()) {
      commit(second, NEVER);
    }
    IntStream.range(1, 100).forEach(i -> commit(first, NEVER));
    return commit(first, NEVER);
  }

  /** Loads the sources that are to land and have not. No event tells of these. */
  public void finish() {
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
    // A marker that is there now came before this commit.
    takeMarkers();
    // No two commits share a time, and none is ahead of the clock, which Freshet would correct.
    while (!now().isAfter(time)) {
      LockSupport.parkNanos(200_000);
    }
    time = now();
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
      loads.get(name).put(time, table.append(time).version());
      stale.add(view);
    }
    return TestEvents.adls(
        "BlobCreated",
        "FlushWithClose",
        "Tables/" + name + "/" + TestTable.commitFile(table.version()));
  }

  /** Checks each marker, and removes those that must not come again even then. */
  public void takeMarkers() {
    for (int i = 0; i < gates; i++) {
      Path folder = lake.resolve("Files/ready/g" + i);
      for (String name : Objects.requireNonNullElse(folder.toFile().list(), new String[0])) {
        String text = read(folder.resolve(name));
        String earlier = markers.putIfAbsent("g" + i, text);
        require(
            name.equals(date + ".json")
                && (earlier == null || (!isRenamed(i) && earlier.equals(text))),
            "A second marker",
            text);
        require(hasLanded(i), "A marker before its sources", text);
        if (isRenamed(i)) {
          TestTable.deleteTree(folder.resolve(name));
        }
      }
    }
  }

  private static String read(Path file) {
    try {
      return Files.readString(file);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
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

  public List<String> gates() {
    return IntStream.range(0, gates).mapToObj(i -> "g" + i).toList();
  }

  public List<String> openGates() {
    return IntStream.range(0, gates).filter(this::hasLanded).mapToObj(i -> "g" + i).toList();
  }

  /** Every gate whose sources have landed has its marker, which names the right commits. */
  public void checkMarkers() {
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

  public void checkVerdicts(JsonNode staleness) {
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
