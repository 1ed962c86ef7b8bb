package io.freshet.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.freshet.connector.azure.identity.SignIn;
import io.freshet.connector.azure.lake.Lakes;
import io.freshet.connector.delta.DeltaLogReader;
import io.freshet.core.model.asset.AssetIds;
import io.freshet.core.model.lake.LakeAddress;
import io.freshet.core.port.LakeFiles;
import io.freshet.core.port.ReadMode;
import io.freshet.core.port.WorkerPool;
import io.freshet.testkit.KnownAnswer;
import io.freshet.testkit.Shared;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The command line against logs that real engines wrote, and their known answers. */
class CorpusTest {

  private static Map<String, JsonNode> status(Path folder) {
    return Run.of("status", folder, "--json")
        .json()
        .path("assets")
        .valueStream()
        .collect(Collectors.toMap(asset -> asset.path("name").asText(), asset -> asset));
  }

  @ParameterizedTest
  @ValueSource(strings = {"public", "written"})
  void everyLogGivesItsKnownAnswer(String name) throws IOException {
    Path folder = Shared.path("corpus/" + name);
    Map<String, JsonNode> assets = status(folder);

    assertThat(assets).hasSize(KnownAnswer.allIn(folder).size());
    KnownAnswer.allIn(folder)
        .forEachEntry(
            (table, want) -> {
              boolean unknown = assets.get(table).path("status").asText().equals("unknown");
              if (!want.path("mayBeUnknown").asBoolean()) {
                assertThat(unknown).as("%s", assets.get(table)).isEqualTo(want.has("error"));
              }
              if (!unknown) {
                KnownAnswer answer = new KnownAnswer(table, want);
                answer.assertMatches(assets.get(table));
                LakeFiles files =
                    Lakes.open(LakeAddress.folder(folder.toString()), null, SignIn.of(Map.of()));
                answer.assertMatches(
                    new DeltaLogReader(new WorkerPool())
                        .read(files, table, null, ReadMode.NEXT_COMMITS, Instant.now())
                        .orElseThrow());
              }
            });
  }

  private static void assertLakeAgrees(Path folder, JsonNode want) {
    Map<String, JsonNode> assets = status(folder);
    List<String> stale = want.path("stale").valueStream().map(JsonNode::asText).toList();

    assertThat(assets).hasSize(want.path("tables").size());
    want.path("tables")
        .forEachEntry(
            (table, answer) -> {
              new KnownAnswer(table, answer).assertMatches(assets.get(table));
              assertThat(assets.get(table).path("status").asText())
                  .as(table)
                  .isEqualTo(stale.contains(table) ? "stale" : "fresh");
              assertThat(
                      assets
                          .get(table)
                          .path("sources")
                          .valueStream()
                          .map(id -> AssetIds.name(id.asText()))
                          .toList())
                  .isEqualTo(answer.path("sources").valueStream().map(JsonNode::asText).toList());
            });
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3, 4, 5})
  void eachStageOfTheLakehouseHasItsStaleViews(int stage) throws IOException {
    Path folder = Shared.path("corpus/lakehouse");
    assertLakeAgrees(
        folder.resolve("stage" + stage), KnownAnswer.allIn(folder).path("stage" + stage));
  }

  @Test
  void aGeneratedLakeOfAThousandTablesHasItsStaleViews(@TempDir Path folder) throws Exception {
    Run generator =
        Run.process(
            folder,
            "python3",
            "-B",
            Shared.path("tools/genlake.py"),
            "lake",
            "--tables",
            750,
            "--views",
            250,
            "--commits",
            30,
            "--depth",
            4);

    assertThat(generator.exit()).as(generator.err()).isZero();
    assertLakeAgrees(folder.resolve("lake"), KnownAnswer.allIn(folder.resolve("lake")));
  }
}
