package io.freshet.functions;

import static org.assertj.core.api.Assertions.assertThat;

import io.freshet.app.api.Response;
import io.freshet.testkit.Azurite;
import io.freshet.testkit.TestTable;
import java.nio.file.Path;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Requests that the host or the worker changes on their way to the zip. */
class HttpWireIT {
  private static final String HOLD = "gates/morning/hold";

  @TempDir static Path folder;

  private static DeployedZip zip;
  private static Map<String, String> settings;
  private static FunctionsHost host;

  @BeforeAll
  static void deploy() throws Exception {
    Path lake = folder.resolve("lake");
    new TestTable(lake.resolve("a")).create(Instant.parse("2020-01-01T00:00:00Z"));
    new TestTable(lake.resolve("b")).create(Instant.parse("2020-01-01T00:00:00Z"));
    settings =
        Map.of(
            "AzureWebJobsStorage",
            Azurite.shared().newAccount().connectionString(),
            "FRESHET_ADMIN_KEYS",
            "key",
            "FRESHET_CONFIG",
            "{lakes: {sales: {url: '%s'}}, gates: {morning: {sources: sales.a}}}".formatted(lake));
    zip = new DeployedZip(folder.resolve("app"));
    host = new FunctionsHost(zip, settings);
    host.timer();
  }

  @AfterAll
  static void stop() {
    host.close();
  }

  private static Response post(FunctionsHost to, String route, String type, String body)
      throws Exception {
    return to.http("POST", route, Map.of("X-Api-Key", "key", "Content-Type", type), body);
  }

  @ParameterizedTest
  @CsvSource({"a|b, a|b", "{a}, {a}", "100%, 100%", "a^b, a^b", "a%7Cb%, a|b%"})
  void aQueryThatIsNotStrictlyValidReachesItsRoute(String sent, String meant) throws Exception {
    Response response = host.get("staleness?id=" + sent, "key");

    assertThat(response.status()).isEqualTo(404);
    assertThat(response.headers()).containsEntry("Content-Type", "application/problem+json");
    assertThat(response.body()).contains("'" + meant + "'");
  }

  @Test
  void suchAQueryGetsItsAnswerAndAValidLink() throws Exception {
    assertThat(host.json("staleness?limit=1&trace={a|b}", "key").path("nextLink").asText())
        .startsWith("https://freshet.example/api/v1/staleness?")
        .contains("trace=%7Ba%7Cb%7D");
  }

  @ParameterizedTest
  @CsvSource({"POST, events", "POST, " + HOLD, "PUT, lineage"})
  void aChunkedBodyIsRefusedForWantOfItsLength(String method, String route) throws Exception {
    Response response =
        host.http(method, route, Map.of("X-Api-Key", "key", "Transfer-Encoding", "chunked"), "{}");

    assertThat(response.status()).as(response.body()).isEqualTo(411);
    assertThat(response.body()).contains("Length Required", "Content-Length");
  }

  @Test
  void aReadNeedsNoLength() throws Exception {
    Map<String, String> headers = Map.of("X-Api-Key", "key", "Transfer-Encoding", "chunked");

    assertThat(host.http("GET", "gates", headers, "").status()).isEqualTo(200);
  }

  @Test
  void textInAJsonBodyIsKept() throws Exception {
    Response response = post(host, HOLD, "application/json", "{\"reason\": \"Prüfung 东\"}");

    assertThat(response.status()).as(response.body()).isEqualTo(200);
    assertThat(host.get("gates/morning", "key").body()).contains("Prüfung 东");
  }

  /** The worker turns these types into text itself, in the charset of its locale. */
  @ParameterizedTest
  @ValueSource(strings = {"application/octet-stream", "multipart/form-data; boundary=b"})
  void withTheTemplatesLocaleABodyOfBytesIsKept(String type) throws Exception {
    Map<String, String> withLocale = new HashMap<>(settings);
    withLocale.put("LANG", "C.UTF-8");
    try (FunctionsHost other = new FunctionsHost(zip, withLocale)) {
      assertThat(post(other, "reports/load", type, "{\"id\": \"sales.aufträge\"}").body())
          .contains("sales.aufträge");
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"application/octet-stream", "multipart/form-data; boundary=b"})
  void withNoLocaleSuchABodyIsRefusedAndNothingIsStored(String type) throws Exception {
    Response response = post(host, HOLD, type, "{\"reason\": \"Störung\"}");
    assertThat(response.status()).isEqualTo(415);
    assertThat(response.body()).contains("application/json");
    assertThat(host.get("gates/morning", "key").body()).doesNotContain("rung\"");
  }

  @Test
  void aBodyOfAsciiBytesNeedsNoLocale() throws Exception {
    assertThat(post(host, "events", "application/octet-stream", "[]").status()).isEqualTo(200);
  }
}
