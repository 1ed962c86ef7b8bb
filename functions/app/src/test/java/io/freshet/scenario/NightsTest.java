package io.freshet.scenario;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.freshet.core.model.common.Json;
import io.freshet.testkit.Shared;
import io.freshet.testkit.TestTable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Nights that real engines played, with the truth counted from their rows. {@code
 * -Dfreshet.nights=FOLDER} takes others that the same tool wrote.
 */
class NightsTest extends Rig {
  @ParameterizedTest
  @CsvSource({"gate, ''", "gateWithMinRows50, ', minRows: 50'"})
  void noGateOpensFalselyAndNoneIsFalselyHeld(String answer, String setting) throws IOException {
    String other = System.getProperty("freshet.nights");
    Path nights = other == null ? Shared.path("corpus/nights") : Path.of(other);
    JsonNode expected =
        Json.parse("expected.json", Files.readString(nights.resolve("expected.json")));
    table("last").create(at("02-01 12:00")).commit(at("03-03 06:00"), "WRITE", TestTable.add(50));
    StringBuilder config =
        new StringBuilder(
            "lakes:\n  sales: {url: Sales.Lakehouse}\n  nights: {url: '" + nights + "'}\ngates:\n");
    expected
        .fieldNames()
        .forEachRemaining(
            night ->
                config.append(
                    "  %s: {sources: [nights.%s, sales.dbo.last], marker: 'sales:Files/{gate}/{date}.json'%s}\n"
                        .formatted(night, night, setting)));
    startWith(config.toString());
    assertThat(passAt("03-03 06:05")).isEmpty();

    Map<String, String> wrong = new TreeMap<>();
    expected.forEachEntry(
        (night, truth) -> {
          String state =
              Files.exists(lake().resolve("Files/" + night + "/2026-03-03.json"))
                  ? "ready"
                  : "waiting";
          if (!Set.of(state, "either").contains(truth.path(answer).asText())) {
            wrong.put(night, state + " after " + truth);
          }
        });
    assertThat(expected.findValuesAsText(answer)).contains("ready", "waiting");
    assertThat(wrong).isEmpty();
  }
}
