package io.freshet.app.api;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import io.freshet.connector.yaml.ConfigReader;
import io.freshet.core.model.common.FreshetException;
import io.freshet.core.model.common.Json;
import io.freshet.testkit.JsonFiles;
import io.freshet.testkit.Schemas;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** An editor that uses the schema must agree with the reader on the forms of a gate's values. */
class ConfigSchemaTest {
  private static final String SCHEMA =
      "functions/app/src/main/resources/io/freshet/app/api/config.schema.json";
  private static final String CONFIG =
      """
      {'lakes': {'s': {'url': 'abfss://c@acme.dfs.core.windows.net'}},
       'holidays': ['DE-BY', '2026-12-28..2026-12-31'],
       'files': {'fx': 's:Files/drop/fx_{date:yyyyMMdd}*.csv'},
       'rules': [{'match': 'files.fx', 'dueBy': '07:00', 'onlyOn': 'last day'}],
       'gates': {'first': {'sources': ['s.t', 'files.fx'], %s}, 'second': {'after': 'first'}}}
      """;

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '^',
      textBlock =
          """
          true  | 'onlyOn': 15
          true  | 'onlyOn': [15, 'business day 3']
          false | 'onlyOn': 32
          true  | 'notBefore': '05:00', 'due': {'s.t': ['mon', 1]}
          false | 'due': 'mon'
          true  | 'quietFor': '5m', 'freshWithin': {'s.t': '10m'}
          true  | 'quietFor': {'s.t': '5m'}, 'freshWithin': '10m'
          true  | 'minRows': 10
          true  | 'minRows': '100%'
          true  | 'minRows': {'s.t': '50%'}
          false | 'minRows': '101%'
          true  | 'partition': 'day'
          true  | 'partition': ['year', 'month', 'day']
          true  | 'partition': {'s.t': {'column': ['y', 'm', 'd'], 'offsetIn': 'businessDays'}}
          false | 'partition': {'column': ['year', 'month']}
          false | 'partition': {'column': 'day', 'offsetIn': 'weeks'}
          """)
  void bothTakeOrRefuseASetting(boolean valid, String keys) {
    assertBoth(valid, CONFIG.formatted(keys));
  }

  @ParameterizedTest
  @CsvSource({"true, \"20m\"", "false, 20"})
  void bothTakeDurationsInAGateWithEvery(boolean valid, String value) {
    assertBoth(
        valid,
        CONFIG
            .formatted(
                "'every': '1h', 'deadline': %1$s, 'optional': {'s.t': %1$s}".formatted(value))
            .replace("{'after'", "{'every': '1h', 'after'"));
  }

  private static void assertBoth(boolean valid, String config) {
    String json = config.replace('\'', '"');
    FreshetException refusal =
        catchThrowableOfType(
            FreshetException.class, () -> new ConfigReader(Map.of()).parse("config", json, null));

    assertThat(refusal == null).as("whether the reader takes it: %s", refusal).isEqualTo(valid);
    assertThat(Schemas.errors(JsonFiles.read(SCHEMA), Json.parse("config", json)).isEmpty())
        .as("whether the schema takes it")
        .isEqualTo(valid);
  }
}
