package io.freshet.connector.yaml;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.freshet.core.model.common.FreshetException;
import io.freshet.core.model.config.Config;
import io.freshet.core.model.config.PlatformConfig;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PlatformConfigTest {
  private static Config read(String yaml) {
    return new ConfigReader(Map.of()).parse("freshet.yaml", yaml.replace("; ", "\n"), null);
  }

  @Test
  void aPlatformNeedsNoLakeAndTakesAnAddressAsCopied() {
    Config config =
        read(
            "platforms: {dbx: {type: Databricks, url: 'adb-1.2.azuredatabricks.net/?o=1', catalogs:"
                + " shop}}");

    assertThat(config.platforms())
        .singleElement()
        .extracting(PlatformConfig::url)
        .isEqualTo("https://adb-1.2.azuredatabricks.net");
  }

  @Test
  void aWorkspacesDefaultMarkerIsInTheFirstSourcesLakehouse() {
    Config config =
        read(
            "lakes: {ws: {url: 'https://onelake.dfs.fabric.microsoft.com/Analytics'}}; gates: {g:"
                + " {sources: ws.Sales.dbo.a}}");

    assertThat(config.gates().get(0).marker().pathTemplate())
        .isEqualTo("Sales.Lakehouse/Files/ready/g/{period}.json");
  }

  @Test
  void noBreakSpacesArePlainOnes() {
    assertThat(read("lakes:; \u00a0\u00a0s:\u00a0{url:\u00a0x}").lake("s")).isPresent();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '^',
      textBlock =
          """
          platforms: {p: {type: eventhouse, url: 'http://k.example', databases: D}} | https://
          platforms: {p: {type: eventhouse, url: k.example, catalogs: D}} | has databases
          platforms: {p: {type: eventhouse, url: k.example}} | databases is missing
          platforms: {p: {type: spark, url: k.example}} | eventhouse, kusto, databricks
          platforms: {p: {type: databricks, url: k.example, catalogs: a.b.c}} | CATALOG.SCHEMA
          platforms: {p: {type: databricks, url: k.example, catalogs: a, token: dapi1}} | environment variable
          lakes: {p: {url: x}}; platforms: {P: {type: databricks, url: k.example, catalogs: a}} | has this name
          platforms: {p: {type: kusto, url: k.example, databases: D}}; gates: {g: {sources: p.D.t}} | needs a lake
          lakes: {s: {url: x}}; gates: {g: {sources: s.a, refresh: views}} | nothing to refresh
          lakes: {s: {url: x}}; gates: {g: {sources: s.a, refresh: load}} | Add it under jobs
          lakes: {s: {url: x}}; jobs: {j: {workspace: w, item: i}}; gates: {g: {sources: jobs.j, refresh: j}} | cannot also start it
          lakes: {s: {url: 'https://onelake.dfs.fabric.microsoft.com/W'}}; gates: {g: {sources: s.L.a, marker: 'Files/{date}.json'}} | starts with a lakehouse
          lakes: {s: {url: 'https://onelake.dfs.fabric.microsoft.com/W'}}; gates: {g: {sources: s.L.a, marker: 'L.Lakehouse/Tables/{date}.json'}} | Tables
          """)
  void aMistakeNamesItsLineAndItsFix(String yaml, String fix) {
    assertThatThrownBy(() -> read(yaml))
        .isInstanceOf(FreshetException.class)
        .hasMessageContainingAll("freshet.yaml, line ", fix);
  }
}
