package io.freshet.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.freshet.core.model.common.Fields;
import io.freshet.testkit.TestTable;
import java.io.IOException;
import java.net.http.HttpRequest;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * OpenLineage events over a real socket, and the commands that read what they left in the state.
 */
class LearnedLineageTest {
  private static final Map<String, String> KEYS =
      Map.of("FRESHET_READ_KEYS", "read", "FRESHET_REPORT_KEYS", "report");
  private static final String NOW = "2026-03-02T06:00:00Z";

  @TempDir Path folder;
  private Path config;

  @BeforeEach
  void aViewThatOnlyAnEventExplains() {
    new TestTable(folder.resolve("lake/orders"))
        .create(Instant.parse("2026-03-01T01:00:00Z"))
        .append(Instant.parse("2026-03-02T01:00:00Z"));
    new TestTable(folder.resolve("lake/summary")).create(Instant.parse("2026-03-01T02:00:00Z"));
    config =
        TestTable.write(
            folder.resolve("freshet.yaml"),
            "lakes: {s: {url: lake}}\ngates: {g: {views: [s.summary], shadow: true}}"
                .getBytes(UTF_8));
  }

  private byte[] event() {
    Function<String, Fields> dataset =
        name ->
            new Fields()
                .text("namespace", "file")
                .text("name", folder.resolve("lake/" + name).toString());
    return new Fields()
        .text("eventType", "COMPLETE")
        .text("eventTime", "2026-03-01T02:00:01Z")
        .object("run", new Fields().text("runId", "1"))
        .objects("inputs", List.of("orders"), dataset)
        .objects("outputs", List.of("summary"), dataset)
        .toString()
        .getBytes(UTF_8);
  }

  private static int post(Served served, String key, byte[] packed) {
    return served
        .send(
            served
                .to("lineage")
                .header("Authorization", "Bearer " + key)
                .header("Content-Encoding", "gzip")
                .POST(HttpRequest.BodyPublishers.ofByteArray(packed)))
        .statusCode();
  }

  @Test
  void aGzippedEventNeedsTheReportKeyAndMustBeWholeAndSmall() throws InterruptedException {
    byte[] packed = TestTable.gzip(event());
    try (Served served = new Served(KEYS, "--config", config, "--now", NOW)) {
      assertThat(post(served, "wrong", packed)).isEqualTo(401);
      assertThat(post(served, "read", packed)).isEqualTo(403);
      assertThat(post(served, "report", Arrays.copyOf(packed, 30))).isEqualTo(400);
      assertThat(post(served, "report", TestTable.gzip(new byte[9 << 20]))).isEqualTo(413);
      assertThat(served.get("staleness").at("/summary/stale").asInt()).isZero();
      assertThat(post(served, "report", packed)).isEqualTo(200);
      assertThat(served.get("staleness").at("/summary/stale").asInt()).isOne();
    }
  }

  @Test
  void everyCommandSeesTheStoredGraphAndChangesNothing() throws InterruptedException, IOException {
    try (Served served = new Served(KEYS, "--config", config, "--now", NOW)) {
      post(served, "report", TestTable.gzip(event()));
    }
    Path state = folder.resolve(".freshet");
    byte[] before = Files.readAllBytes(state.resolve("state.db"));

    assertThat(Run.of("status", "--config", config, "--now", NOW, "--fail-on", "stale").exit())
        .isOne();
    assertThat(
            Run.of("lineage", "--config", config, "--format", "openlineage")
                .json()
                .at("/0/job/name")
                .asText())
        .isEqualTo("s.summary");
    assertThat(
            Run.of("replay", "g", "--config", config, "--now", NOW, "--json")
                .json()
                .path("daysOnTime")
                .asInt())
        .isEqualTo(2);
    assertThat(
            Run.of("status", folder.resolve("lake"), "--state", state, "--json")
                .json()
                .at("/summary/stale")
                .asInt())
        .isOne();
    assertThat(state.resolve("state.db")).hasBinaryContent(before);
  }

  @Test
  void aStateThatIsNotThereIsNotCreated() {
    Run usual = Run.of("status", "--config", config);
    Run named = Run.of("status", "--config", config, "--state", folder.resolve("typo"));

    assertThat(usual.err()).doesNotContain("no state");
    assertThat(named.exit()).isEqualTo(2);
    assertThat(named.err()).contains("There is no state in");
    assertThat(folder.toFile().list()).containsExactlyInAnyOrder("lake", "freshet.yaml");
  }
}
