package io.freshet.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.freshet.connector.azure.identity.SignIn;
import io.freshet.connector.azure.lake.Lakes;
import io.freshet.core.model.common.Json;
import io.freshet.testkit.DataLakeServer;
import io.freshet.testkit.Shared;
import io.freshet.testkit.TestTable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SetUpTest {
  private static final Instant NIGHT = Instant.parse("2026-03-02T01:00:00Z");

  @TempDir Path folder;

  private Path config(String text) {
    return TestTable.write(folder.resolve("freshet.yaml"), text.getBytes(UTF_8));
  }

  private static String failures(Run doctor) {
    assertThat(doctor.exit()).as(doctor.out()).isEqualTo(2);
    return Json.parse("report", doctor.out())
        .path("checks")
        .valueStream()
        .filter(check -> check.path("result").asText().equals("failed"))
        .map(JsonNode::toString)
        .collect(Collectors.joining("\n"));
  }

  @Test
  void initDoctorAndRunWorkOnTheCorpusLakehouseWithNoEdits() throws IOException {
    Path stage = Shared.path("corpus/lakehouse/stage3");
    try (Stream<Path> files = Files.walk(stage)) {
      for (Path file : files.filter(Files::isRegularFile).toList()) {
        TestTable.write(folder.resolve(stage.relativize(file)), Files.readAllBytes(file));
      }
    }
    Path config = folder.resolve("freshet.yaml");
    String lastCommit =
        Run.of("status", folder, "--json").json().findValuesAsText("lastDataChangeTime").stream()
            .max(Comparator.naturalOrder())
            .orElseThrow();

    assertThat(Run.of("init", folder, "--output", config, "--time-zone", "UTC").exit()).isZero();
    assertThat(Run.of("doctor", "--config", config, "--json").json().path("ok").asBoolean())
        .isTrue();
    assertThat(folder.resolve("Sales.Lakehouse/Files/ready")).doesNotExist();
    assertThat(
            Run.of("run", "--config", config, "--json", "--now", lastCommit)
                .json()
                .at("/gates/0/state")
                .asText())
        .isIn("ready", "confirmed");
  }

  @Test
  void initSuggestsACalendarFromTheLoadsAndNeverReplacesAFile() {
    TestTable orders = new TestTable(folder.resolve("my.lake/it's: #1")).create(NIGHT);
    IntStream.range(1, 10).forEach(day -> orders.append(NIGHT.plus(Duration.ofDays(day))));
    Path config = folder.resolve("freshet.yaml");
    Run.of("init", folder.resolve("my.lake"), "--output", config, "--time-zone", "europe/berlin");

    assertThat(config)
        .content()
        .contains(
            "timeZone: Europe/Berlin",
            "url: my.lake",
            "dayStarts: \"14:00 previous day\"",
            "deadline: \"03:30\"");
    assertThat(
            Run.of(
                    "replay",
                    "daily",
                    "--config",
                    config,
                    "--from",
                    "2026-03-02",
                    "--to",
                    "2026-03-11")
                .out())
        .contains("10 of 10 days");
    assertThat(Run.of("init", folder, "--output", config).err()).contains("already exists");
  }

  @Test
  void eachMistakeInAConfigHasALineOfItsOwn() {
    Path config = config("lakes: {s: {url: lake}}\ntimeZone: Berlin\nretention: 3");

    assertThat(Run.of("run", "--config", config).err().lines())
        .hasSize(2)
        .allMatch(line -> line.startsWith("error: "));
    assertThat(failures(Run.of("doctor", "--config", config, "--json"))).hasLineCount(2);
  }

  @Test
  void doctorNamesEveryFixInOneGo() {
    new TestTable(folder.resolve("lake/orders")).create(NIGHT);
    new TestTable(folder.resolve("lake/summary")).from("elsewhere").create(NIGHT);
    TestTable.write(folder.resolve("lake/Files"), new byte[0]);
    Path config =
        config("lakes: {s: {url: lake}, hr: {url: lkae}}\ngates: {g: {sources: [s.odrers]}}");

    assertThat(failures(Run.of("doctor", "--config", config, "--json", "--state", config)))
        .hasLineCount(5)
        .contains(
            "There is no folder",
            "Check the path",
            "Did you mean s.orders?",
            "in no configured lake",
            "Files is a file",
            "Give --state a folder");
    assertThat(failures(Run.of("doctor", "--config", config("lake: {}"), "--json")))
        .contains("line 1", "nearest known key is lakes");
  }

  @ParameterizedTest
  @CsvSource({"false, Storage Blob Data Reader", "true, Storage Blob Data Contributor"})
  void doctorNamesTheRoleForARefusedPermission(boolean onlyWrites, String role) {
    try (DataLakeServer server = DataLakeServer.adls()) {
      new TestTable(
              Lakes.open(server.address(), server.connectionString(), SignIn.of(Map.of())),
              "orders")
          .create(NIGHT);
      Path config =
          config(
              "lakes:\n  s:\n    url: abfss://%s@acme.dfs.core.windows.net/%s\n    connectionString: '%s'\ngates: {g: {sources: [s.orders]}}"
                  .formatted(
                      server.address().container(),
                      server.address().path(),
                      server.connectionString()));
      assertThat(Run.of("doctor", "--config", config).exit()).isZero();
      assertThat(server.requests())
          .noneMatch(request -> request.isWrite() && request.toString().contains("ready"));

      server.fail(
          request -> request.isWrite() || !onlyWrites, 403, "AuthorizationPermissionMismatch");
      assertThat(failures(Run.of("doctor", "--config", config, "--json"))).contains(role);
    }
  }

  @Test
  void initTakesAWarehouseBesideALakehouseAndPassesOverSystemTables() throws IOException {
    Stream.of(
            "Sales.Lakehouse/Tables/dbo/orders",
            "Sales.Lakehouse/Tables/_mlv_system/sys_run_metrics",
            "Shop.Datawarehouse/Tables/dbo/stock",
            "Sales.Datawarehouse/Tables/dbo/orders")
        .forEach(path -> new TestTable(folder.resolve(path)).create(NIGHT));
    Path config = folder.resolve("freshet.yaml");
    assertThat(Run.of("init", folder, "--output", config, "--time-zone", "UTC").exit()).isZero();
    assertThat(Files.readString(config))
        .contains("sales.dbo.orders")
        .doesNotContain("sys_run_metrics");
    assertThat(Run.of("status", "--config", config, "--json").json().findValuesAsText("id"))
        .contains(
            "shop.dbo.stock",
            "sales_datawarehouse.dbo.orders",
            "sales._mlv_system.sys_run_metrics");
  }
}
