package io.freshet.connector.delta;

import com.fasterxml.jackson.databind.JsonNode;
import io.freshet.connector.azure.identity.SignIn;
import io.freshet.connector.azure.lake.Lakes;
import io.freshet.core.model.lake.LakeAddress;
import io.freshet.core.port.LakeFiles;
import io.freshet.core.port.ReadMode;
import io.freshet.core.port.WorkerPool;
import io.freshet.testkit.KnownAnswer;
import io.freshet.testkit.Shared;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The log reader against the few logs from real engines that every checkout has. */
class RealLogsTest {
  private static final Path LOGS =
      Shared.ROOT.resolve("functions/connectors/src/test/resources/real-logs");

  /** This follows every commit, so the reader never falls back on file times, which Git loses. */
  private static final Instant NOW = Instant.parse("2026-12-26T00:00:00Z");

  static Stream<String> tables() throws IOException {
    return KnownAnswer.allIn(LOGS).propertyStream().map(Map.Entry::getKey);
  }

  @ParameterizedTest
  @MethodSource("tables")
  void aLogGivesItsKnownAnswer(String table) throws IOException {

    LakeFiles files = Lakes.open(LakeAddress.folder(LOGS.toString()), null, SignIn.of(Map.of()));
    JsonNode want = KnownAnswer.allIn(LOGS).get(table);

    new KnownAnswer(table, want)
        .assertMatches(
            new DeltaLogReader(new WorkerPool())
                .read(files, table, null, ReadMode.NEXT_COMMITS, NOW)
                .orElseThrow());
  }
}
