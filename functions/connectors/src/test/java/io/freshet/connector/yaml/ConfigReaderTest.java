package io.freshet.connector.yaml;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.freshet.core.model.calendar.BusinessCalendar;
import io.freshet.core.model.common.FreshetException;
import io.freshet.core.model.config.Config;
import io.freshet.core.model.config.GateConfig;
import io.freshet.core.model.config.LoadConfig;
import io.freshet.core.model.config.MarkerConfig;
import io.freshet.testkit.TestEvents;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.time.Duration;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ConfigReaderTest {
  private static final String LAKE = "lakes:\n  sales:\n    url: lake\n";
  private static final String GATE = LAKE + "gates:\n  morning:\n    sources: [sales.a, sales.b]\n";
  private static final String PLAIN =
      "timeZone: Europe/Berlin\n"
          + GATE
          + "    dayStarts: \"18:00 previous day\"\n"
          + "    deadline: \"07:00\"\n"
          + "    holidays: [\"2026-12-25\"]\n"
          + "    days: [mon, tue]\n";

  private static Config read(byte[] bytes) throws IOException {
    return new ConfigReader(Map.of("NAME", "lake"))
        .parse(
            "freshet.yaml",
            ConfigReader.text("freshet.yaml", new ByteArrayInputStream(bytes)),
            Path.of("/data"));
  }

  private static Config read(String text) throws IOException {
    return read(text.getBytes(UTF_8));
  }

  @Test
  void defaultsArePinned() throws IOException {
    Config config = read(GATE);
    GateConfig gate = config.gates().get(0);

    assertThat(config.retention()).isEqualTo(Duration.ofDays(90));
    assertThat(config.lakes().get(0).address().path())
        .isEqualTo(Path.of("/data/lake").toAbsolutePath().toString());
    assertThat(gate.calendar()).isEqualTo(BusinessCalendar.everyDay(ZoneOffset.UTC));
    assertThat(gate.marker().pathTemplate()).isEqualTo("Files/ready/morning/{period}.json");
    assertThat(gate.marker().publish()).isEqualTo(MarkerConfig.Publish.PUT);
    assertThat(gate.loads()).isEqualTo(LoadConfig.DEFAULT);
    assertThat(
            read(GATE.replace("url: lake", "url: " + TestEvents.ONE_LAKE_URL))
                .gates()
                .get(0)
                .marker()
                .publish())
        .isEqualTo(MarkerConfig.Publish.RENAME);
  }

  @Test
  void itReadsTheSameHoweverItWasSaved() throws IOException {
    Config expected = read(PLAIN);
    String json =
        """
        {
        \t"timeZone": "Europe\\/Berlin", "lakes": {"sales": {"url": "lake"}},
        \t"gates": {"morning": {"sources": ["sales.a", "sales.b"], "dayStarts": "18:00 previous day",
        \t\t"deadline": "07:00", "holidays": ["2026-12-25"], "days": ["mon", "tue"]}}
        }\
        """;

    for (String text :
        List.of(
            "\uFEFF" + PLAIN,
            PLAIN.replace("\n", "\r\n"),
            PLAIN.replace("\"", ""),
            PLAIN.replace("\"07:00\"", "7am"),
            PLAIN.replace("[mon, tue]", "Monday, TUES"),
            PLAIN.replace("url: lake", "url: ${NAME}"),
            PLAIN.replace("url: lake", "<<: {url: lake}"),
            "---\n" + PLAIN + "views:\n",
            json)) {
      assertThat(read(text)).as(text).isEqualTo(expected);
    }
    assertThat(read(PLAIN.getBytes(Charset.forName("UTF-16")))).isEqualTo(expected);
    assertThat(read(("# M\u00fcnchen\n" + PLAIN).getBytes(Charset.forName("windows-1252"))))
        .isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '^',
      textBlock =
          """
              dedline: 07:00                            | The nearest known key is deadline
              dayStarts:                                | this is empty
          timeZone: ${NAME}                         | '${NAME}' is not a time zone
          marker: S.Lakehouse/Tables/{date}.json    | under Tables/
          deadline: 24:00                           | not a time of day
              deadline: 7                               | like 07:00
              timeZone: Berlin                          | Did you mean Europe/Berlin?
              holidays: [2026-02-30]                    | not a date
              days: [mo]                                | not a day of the week
              days: []                                  | at least one day
              quietFor: 5                               | has no unit
              acceptDeletes: maybe                      | neither true nor false
              publish: copy                             | Use one of: put, rename
              marker: sales:Tables/x/{date}.json        | under Tables/
              marker: sales:x/_delta_log/{date}.json    | in a _delta_log
              marker: sales:Files/../other/{date}.json  | not a plain path
              marker: sales:Files/ready.json            | must hold {date}
              marker: hr:Files/{date}.json              | no lake 'hr'
              marker: ${UNSET}                          | variable UNSET is not set
              optional: {sales.c: 05:30}                | not one of the gate's sources
              minRows: -1                               | whole number
              maxResignals: 2                           | needs confirmWithin
              confirmWithin: 1h                         | List the views
              sources: [sales.c]                        | already on line 6
              views: [*.v]                              | quotes around a pattern
          """)
  void aMistakeInAGateNamesTheFileTheLineAndTheFix(String line, String fix) {
    assertThatThrownBy(() -> read(GATE + "    " + line + "\n"))
        .isInstanceOf(FreshetException.class)
        .hasMessageStartingWith("freshet.yaml, line 7: ")
        .hasMessageContaining(fix);
  }

  @Test
  void mistakesInTheWholeAreNamed() {
    assertThatThrownBy(() -> read("")).hasMessageContaining("empty");
    assertThatThrownBy(() -> read("timeZone: UTC")).hasMessageContaining("lakes is missing");
    assertThatThrownBy(() -> read("lakes:\n\tsales: {}"))
        .hasMessageContaining("line 2")
        .hasMessageContaining("not tabs");
    assertThatThrownBy(() -> read(LAKE + "gates:\n  g:\n    sources: []"))
        .hasMessageContaining("line 6")
        .hasMessageContaining("no sources");
    assertThatThrownBy(
            () ->
                read(
                    GATE
                        + "  other:\n"
                        + "    sources: sales.a\n"
                        + "    marker: Files/ready/morning/{period}.json"))
        .hasMessageContaining("same marker path");
    assertThatThrownBy(() -> read(GATE.replace("url: lake", "url: S.Lakehouse/Tables")))
        .hasMessageContaining("under Tables/");
    assertThatThrownBy(() -> read(LAKE.replace("url: lake", "url: https://example.org/lake")))
        .hasMessageContaining("not a container on Azure Storage");
    assertThatThrownBy(
            () -> read(LAKE + "notify:\n  x: {type: slack, url: 'http://example.org/hush'}"))
        .hasMessageContaining("only to https")
        .hasMessageNotContaining("hush");
    assertThatThrownBy(
            () -> read(LAKE + "notify:\n  x: {type: teams, url: 'https://example.org/hush'}"))
        .hasMessageContaining("environment variable");
    assertThatThrownBy(() -> read(LAKE + "rules:\n  - match: a\n    maxAge: 26"))
        .hasMessageContaining("line 6")
        .hasMessageContaining("no unit");
    assertThatThrownBy(() -> read("lakes: &a\n  <<: *a\n")).hasMessageContaining("merges itself");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "connectionString: AccountName=a;AccountKey=hush",
        "aliases: ['https://a.blob.core.windows.net/c?sig=hush']",
        "connectionString: \"hush"
      })
  void aSecretIsRefusedAndNeverRepeated(String line) {
    assertThatThrownBy(() -> read(LAKE + "    " + line))
        .isInstanceOf(FreshetException.class)
        .hasMessageNotContaining("hush");
  }

  @ParameterizedTest
  @ValueSource(strings = {"${KEY}: 1", "gates: {g: {sources: s.a, refresh: '${KEY}'}}"})
  void aVariableInAnyPlaceIsShownOnlyByItsName(String mistake) {
    assertThatThrownBy(
            () ->
                new ConfigReader(Map.of("KEY", "hush-hush"))
                    .parse("f", "lakes: {s: {url: x}}\n" + mistake, null))
        .hasMessageContaining("'${KEY}'")
        .hasMessageNotContaining("hush");
  }

  @Test
  void anOverlongValueIsRefusedAndNotQuoted() {
    assertThatThrownBy(() -> read("lakes: {s: {url: " + "x".repeat(4_097) + "}}"))
        .hasMessageContaining("4,096 characters")
        .hasMessageNotContaining("xxx");
  }
}
