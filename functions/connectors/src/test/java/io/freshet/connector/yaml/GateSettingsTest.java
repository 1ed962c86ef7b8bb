package io.freshet.connector.yaml;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.freshet.core.model.config.Config;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class GateSettingsTest {
  private static final String LAKE = "lakes: {s: {url: lake}}\n";

  private static Config read(String text) {
    return new ConfigReader(Map.of()).parse("freshet.yaml", text, Path.of("folder"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
              gates: {g: {sources: s.a, every: 7m}}                                | that divide a day
              gates: {g: {sources: s.a, every: 24h, deadline: 20m}}                | Leave the key out for a daily gate
              gates: {g: {sources: s.a, every: 1h, deadline: "07:00"}}             | like 20m
              gates: {g: {sources: s.a, every: 1h, deadline: 90m}}                 | at most 1h
              gates: {g: {sources: s.a, deadline: 20m}}                            | only a gate with every
              gates: {g: {sources: s.a, every: 1h, marker: "Files/r/{date}.json"}} | must hold {period}
              gates: {g: {sources: s.a, notBefore: "08:00", deadline: "07:00"}}    | always be late
              gates: {g: {sources: s.a, minRows: 150%}}                            | from 1 to 100
              gates: {g: {sources: s.a, due: {s.a: monthly}}}                      | last business day
              gates: {g: {sources: s.a, days: mon, due: {s.a: tue}}}               | never open on tue
              gates: {g: {sources: s.a, days: mon, onlyOn: business day 6}}        | never comes
              gates: {g: {sources: s.a, partition: [year, month]}}                 | [year, month, day]
              gates: {g: {sources: files.fx}}                                      | not one of the config's files
              gates: {g: {sources: s.a}, h: {sources: [s.a, gates.g]}}             | List its name under after
              gates: {silver: {sources: s.a}, h: {after: sliver}}                  | Did you mean silver?
              gates: {g: {after: g, sources: s.a}}                                 | g after g
              gates: {g: {after: h}, h: {after: i}, i: {after: h}}                 | h after i after h
              gates: {g: {sources: s.a, every: 1h}, h: {after: g}}                 | the same every
              gates: {g: {sources: s.a, every: 5m, quietFor: 10m}}                 | longer than a period
          gates: {g: {views: s.a, every: 1h, confirmWithin: 2h}}               | longer than a period
          gates: {g: {sources: s.a, every: 1h, due: {s.a: [mon, tue]}}}        | all of that weekday's periods
          gates: {g: {sources: s.a, quietFor: 15m, freshWithin: {s.a: 10m}}}   | never hold together
          gates: {g: {sources: s.a, shadow: true}, h: {after: g}}              | a shadow too
          gates: {g: {views: s.a, minRows: {files.fx: 5}}}                     | never opens a file
          files: {fx: "s:Files/fx_{date:MMdd}.csv"}                            | Give the year
          files: {fx: "s:Files/fx_{date:yyyy-M-d}*.csv"}                       | Give the year
          holidays: [XX]                                                       | the country 'XX'
              holidays: [DE-XX]                                                    | DE-BY
              holidays: [Germany]                                                  | ISO 3166
              holidays: [2026-12-31..2026-12-28]                                   | the earlier date first
              files: {fx: "s:Files/fx_{date:YYYYMMDD}.csv"}                        | in that letter case
              files: {fx: "s:Files/*/fx.csv"}                                      | only in the file's own name
              files: {fx: "s:../fx.csv"}                                           | inside the lake
              files: {fx: "x:Files/fx.csv"}                                        | there is no lake 'x'
              trustEmptyRuns: true                                                 | It belongs in a lake
              gates: {g: {sources: s.a, tags: x}}                                  | Remove it, or use one of
              gates: {g: {soruces: s.a}}                                           | nearest known key is sources
          """)
  void oneMistakeGivesOneMessage(String text, String message) {
    assertThatThrownBy(() -> read(LAKE + text))
        .message()
        .hasLineCount(1)
        .startsWith("freshet.yaml, line 2")
        .contains(message);
  }

  @Test
  void allMistakesAreReportedInOneRunInTheFilesOrder() {
    String text =
        """
        gates:
          g:
            sources: [s.a]
            dedline: "25:00"
            quietFor: soon
          h: {after: [g], require: most}
        timeZone: Berlin
        lakes:
          s: {uri: lake, pausedBetween: night}
        rules:
          - {match: s.*, maxAge: 3, dueBy: noon}
        """;

    assertThatThrownBy(() -> read(text))
        .satisfies(
            error ->
                assertThat(error.getMessage().lines().map(line -> line.split(": ", 3)[1]))
                    .containsExactly(
                        "gates.g.dedline",
                        "gates.g.dedline",
                        "gates.g.quietFor",
                        "gates.h.require",
                        "timeZone",
                        "lakes.s.uri",
                        "lakes.s.pausedBetween",
                        "rules.maxAge",
                        "rules.dueBy"));
  }

  @Test
  void aGateWithOnlyAFileOrAnotherGateHasItsMarkerInTheirLake() {
    Config config =
        read(
            "lakes: {s: {url: a}, t: {url: b}}\n"
                + "files: {fx: 't:Files/fx.csv'}\n"
                + "gates: {h: {after: G}, g: {sources: files.fx}}");

    assertThat(config.gates())
        .extracting(gate -> gate.name() + " " + gate.marker().lake().name() + " " + gate.after())
        .containsExactly("h t [g]", "g t []");
  }
}
