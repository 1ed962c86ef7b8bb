package io.freshet.connector.yaml;

import static org.assertj.core.api.Assertions.assertThat;

import io.freshet.core.model.common.FreshetException;
import io.freshet.core.model.config.Config;
import io.freshet.testkit.Fuzz;
import io.freshet.testkit.Shared;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** A damaged config is only read. Nothing opens the addresses in it. */
class ConfigFuzzTest {
  private static final String SECRET = "hush-0123456789-0123456789";
  private static final ConfigReader READER =
      new ConfigReader(
          Map.of(
              "X",
              SECRET,
              "TEAMS_WEBHOOK",
              "https://teams.example/" + SECRET,
              "SLACK_WEBHOOK",
              "https://slack.example/" + SECRET,
              "WEBHOOK_SECRET",
              SECRET));
  private static final String EVERY_SECTION =
      """
      {"timeZone": "Europe/Berlin", "dayStarts": "18:00 previous day", "days": ["mon", "tue"],
       "holidays": ["2026-12-25"], "carryOver": true, "retention": "30 days",
       "publicUrl": "https://freshet.example/api/v1", "fabricUrl": "http://127.0.0.1:1",
       "lakes": {
        "s": {"url": "lake", "aliases": ["abfss://c@a.dfs.core.windows.net/p", "Sales"],
              "exclude": ["*.tmp"], "pausedBetween": ["22:00", "6am"]},
        "w": {"url": "https://onelake.dfs.fabric.microsoft.com/W", "refreshJobs": "all"},
        "z": {"url": "http://127.0.0.1:1/account/c", "connectionString": "${X}"}},
       "platforms": {
        "k": {"type": "eventhouse", "url": "http://127.0.0.1:1", "databases": ["D"], "token": "${X}"},
        "d": {"type": "databricks", "url": "http://127.0.0.1:1", "catalogs": ["c.s"]}},
       "jobs": {"load": {"workspace": "W", "item": "Load"}},
       "views": {"s.v": {"sources": ["s.a", "s.`b.c`"]}},
       "rules": [{"match": "s.*", "maxAge": "1h30m", "targetLag": "PT1H", "dueBy": "07:00", "owner": "o"}],
       "gates": {"g": {"sources": ["s.a", "s.b"], "views": ["s.v"], "marker": "s:Files/{gate}/{date}.json",
        "publish": "rename", "deadline": "07:00", "require": "all", "optional": {"s.b": "05:30"},
        "quietFor": "5m", "minRows": {"s.a": 10}, "partition": {"column": "day", "offset": -1},
        "confirmWithin": "1h", "maxResignals": 2, "refresh": "load", "shadow": false}},
       "notify": {"n": {"type": "webhook", "url": "https://hook.example/x", "secret": "${X}", "kinds": ["gate"]}}}
      """;
  private static final String WITH_ALIASES =
      """
      lakes: {s: {url: lake}}
      gates:
        first: &a
          sources: &tables [s.a, s.b]
          deadline: 7am
        second: {<<: *a, days: [mon], views: *tables}
      """;

  @Test
  void yaml() throws IOException {
    List<String> samples = new ArrayList<>(List.of(WITH_ALIASES));
    for (String example : List.of("adls", "morning-report", "onelake")) {
      samples.add(Files.readString(Shared.ROOT.resolve("examples/" + example + ".yaml")));
    }
    assertThat(samples).allMatch(ConfigFuzzTest::isRead);

    Fuzz.run("YAML configs", 300, mutator -> isRead(mutator.text(mutator.oneOf(samples))));
  }

  @Test
  void json() {
    assertThat(READER.parse("freshet.json", EVERY_SECTION, Path.of("folder")).gates()).hasSize(1);

    Fuzz.run("JSON configs", 300, mutator -> isRead(mutator.json(EVERY_SECTION)));
  }

  private static boolean isRead(String text) {
    Config config;
    try {
      config = READER.parse("freshet.yaml", text, Path.of("folder"));
    } catch (FreshetException e) {
      assertThat(e.getMessage()).startsWith("freshet.yaml").doesNotContain(SECRET);
      assertThat(e.getMessage().length()).as("the length of the message").isLessThan(20_000);
      return false;
    }
    config
        .gates()
        .forEach(
            gate ->
                assertThat(gate.livePeriods(Instant.parse("2026-03-29T01:00:00Z")))
                    .hasSize(2)
                    .isSorted());
    return true;
  }
}
