package io.freshet.connector.delta;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.freshet.core.model.common.Fields;
import io.freshet.core.model.facts.Commit;
import io.freshet.testkit.TestTable;
import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.time.Instant;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ActionParserTest {
  private static final Instant NOW = Instant.parse("2026-03-02T06:00:00Z");

  private static Commit classify(String text) throws Exception {
    return ActionParser.parse(
            new ByteArrayInputStream(text.replace('\'', '"').getBytes(UTF_8)), null)
        .classify(3, NOW, NOW);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '^',
      textBlock =
          """
              OPTIMIZE          | {'add':{'dataChange':true}}     | DATA
              WRITE             | {'remove':{}}                   | DATA
              MERGE             | {'cdc':{'dataChange':false}}    | DATA
              WRITE             | {'add':{'dataChange':false}}    | MAINTENANCE
              WRITE             | {'add':null}                    | EMPTY_WRITE
              STREAMING UPDATE  | {'txn':{'appId':'x'}}           | EMPTY_WRITE
              DELETE            | {}                              | EMPTY_WRITE
              REPLACE COLUMNS   | {'metaData':{}}                 | MAINTENANCE
          UPDATE SCHEMA     | {'metaData':{}}                 | MAINTENANCE
              VACUUM END        | {'novel':{'add':{}}}            | MAINTENANCE
          """)
  void actionsDecideTheKind(String operation, String action, Commit.Kind kind) throws Exception {
    assertThat(classify(action + "\n{'commitInfo':{'operation':'" + operation + "'}}").kind())
        .isEqualTo(kind);
  }

  @Test
  void timeComesFromTheBestFieldThereIs() throws Exception {
    assertThat(classify("{'commitInfo':{'timestamp':5,'inCommitTimestamp':7}}").time())
        .isEqualTo(Instant.ofEpochMilli(7));
    assertThat(classify("{'commitInfo':{'timestamp':5}}").time())
        .isEqualTo(Instant.ofEpochMilli(5));
    assertThat(classify("{'commitInfo':{'timestamp':'Monday'}}").time()).isEqualTo(NOW);
  }

  @Test
  void rowsAreCountedOnlyWhereTheLogGivesThem() throws Exception {
    String counted = TestTable.add(4);

    assertThat(classify(counted + counted).rowsAdded()).isEqualTo(8);
    assertThat(
            classify(counted.replace("\"size\"", "'deletionVector':{'cardinality':3},'size'"))
                .rowsAdded())
        .isEqualTo(1);
    assertThat(classify(counted + "{'add':{'stats':'{oops'}}").rowsAdded()).isNull();
    assertThat(
            classify("{'add':{}}{'commitInfo':{'operationMetrics':{'numOutputRows':'9'}}}")
                .rowsAdded())
        .isEqualTo(9);
  }

  @Test
  void aLineCutAnywhereIsUnfinishedAndNotCorrupt() {
    byte[] line = TestTable.add(4, new Fields().text("name", "売上")).getBytes(UTF_8);
    for (int length = 0; length < line.length; length++) {
      InputStream cut = new ByteArrayInputStream(line, 0, length);
      assertThatThrownBy(() -> ActionParser.parse(cut, null))
          .as("cut at %d", length)
          .matches(error -> ((ActionParser.MalformedException) error).cutOff);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"garbage", "[1]", "{'add': nope}\n", "{} 5"})
  void otherTextIsCorrupt(String text) {
    assertThatThrownBy(() -> classify(text))
        .matches(error -> !((ActionParser.MalformedException) error).cutOff);
  }
}
