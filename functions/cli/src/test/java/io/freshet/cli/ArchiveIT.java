package io.freshet.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.freshet.connector.azure.identity.SignIn;
import io.freshet.connector.azure.state.TableStore;
import io.freshet.testkit.Azurite;
import io.freshet.testkit.Shared;
import io.freshet.testkit.TestTable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Map;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The command-line archive, unpacked away from the checkout. */
class ArchiveIT {
  @TempDir static Path folder;

  private static Path launcher;

  @BeforeAll
  static void install() throws IOException {
    try (ZipFile zip =
        new ZipFile(Shared.ROOT.resolve("functions/cli/target/freshet-cli.zip").toFile())) {
      for (ZipEntry entry : zip.stream().filter(candidate -> !candidate.isDirectory()).toList()) {
        TestTable.write(
            folder.resolve("my tools").resolve(entry.getName()),
            zip.getInputStream(entry).readAllBytes());
      }
    }
    launcher =
        Files.createSymbolicLink(
            folder.resolve("freshet"), Path.of("my tools/freshet/bin/freshet"));
  }

  @Test
  void theDemoRuns() throws Exception {
    Run demo = Run.process(folder, "sh", launcher, "demo", "--once", "--json", "--dir", "sample");

    assertThat(demo.json().at("/summary/fresh").asInt()).isEqualTo(6);
    assertThat(folder.resolve("my tools/freshet/bin/freshet.cmd"))
        .content()
        .contains("lib\\freshet.jar\" %*\r\n");
  }

  @Test
  void theLauncherStartsFromAClassArchiveThatItMakes() throws Exception {
    Path lib = folder.resolve("my tools/freshet/lib");
    // With this option, Java fails unless it can use the archive.
    Run run =
        Run.process(
            folder,
            "env",
            "FRESHET_OPTS=-Xshare:on -XX:+PrintCommandLineFlags",
            "sh",
            launcher,
            "--version");

    assertThat(run.out()).contains("-XX:SharedArchiveFile=", "\nfreshet ");
    assertThat(lib.toFile().list())
        .filteredOn(name -> !name.endsWith(".jar") && !name.equals("sample"))
        .singleElement()
        .asString()
        .endsWith(".jsa");
  }

  @Test
  void stateCanBeInTableStorageAndNamesSurviveAPlainLocale() throws Exception {
    new TestTable(folder.resolve("lake/売上")).create(Instant.parse("2026-03-02T01:00:00Z"));
    Files.writeString(
        folder.resolve("freshet.yaml"), "lakes: {s: {url: lake}}\ngates: {g: {sources: [s.売上]}}");
    String state = Azurite.shared().newAccount().connectionString();

    JsonNode gates =
        Run.process(
                folder,
                "sh",
                launcher,
                "run",
                "--json",
                "--state",
                state,
                "--now",
                "2026-03-02T06:00:00Z")
            .json();

    assertThat(gates.at("/gates/0/sources/0/id").asText()).isEqualTo("s.売上");
    assertThat(gates.at("/gates/0/state").asText()).isEqualTo("ready");
    assertThat(TableStore.open(state, SignIn.of(Map.of())).get("gate:g", "2026-03-02")).isPresent();
  }
}
