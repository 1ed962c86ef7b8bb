package io.freshet.core.rules.landing;

import static org.assertj.core.api.Assertions.assertThat;

import io.freshet.core.model.facts.Commit;
import io.freshet.core.model.facts.DayPartition;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** How many loaded rows can still be in a table, by the tables in docs/landing.md. */
class LandedRowsTest {
  private static long rows(String log, @Nullable DayPartition partition) {
    LandingRule rule = new LandingRule(GivenFiles.WINDOW, 1_000, false, false, partition);
    return new GivenFiles(log).landing(rule).rows();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          append +a:10 +b:5       | 15
          overwrite -x +a:10      | 10
          replace -x +a:10 rows=4 | 4
          merge -x +a:100 rows=7  | 7
          merge -x +a:100 rows=0  | 0
          update -x +a:100 rows=3 | 3
          delete -x +a:90         | 0
          delete ~x:90            | 0
          optimize -x -y +a:100   | 0
          restore ~x:100 to=0     | 0
          append +a:?             | 0
          append +a:10 yesterday  | 0
          append +a:10 tomorrow   | 0
          """)
  void aCommitBringsTheRowsThatItInsertedOrUpdated(String log, long rows) {
    assertThat(rows(log, null)).isEqualTo(rows);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          append +a:10; append +b:5              | 15
          append +a:10@2; replace -x +b:5@3      | 15
          append +a:10@3; replace -a +b:5@3      | 5
          append +a:10; overwrite -a +b:5        | 5
          append +a:10; append +b:5; delete -a   | 5
          append +a:10 +b:5; delete -b           | 10
          append +a:10; delete -x                | 10
          append +a:10; delete -x +b:90          | 10
          append +a:10; truncate -a              | 0
          append +a:10; create -a                | 0
          append +a:10; delete ~a:4              | 4
          append +a:10; delete ~a:4; delete ~a:1 | 1
          append +a:10; append +b:5 tomorrow     | 10
          append +a:10; replace -a +b:5 tomorrow | 0
          append +a:10 old; delete -a old        | 0
          """)
  void laterCommitsAddRowsOrTakeThemAway(String log, long rows) {
    assertThat(rows(log, null)).isEqualTo(rows);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          append +a:10; delete -a +b:4                                              | 4
          append +a:10; delete -a +b:4; delete -b                                   | 0
          append +a:10; optimize -a -x +b:110; delete -y                            | 10
          append +a:10; optimize -a -x +b:110; delete -b                            | 0
          append +a:10; optimize -a -x +b:110; delete -b +c:50                      | 10
          append +a:10; optimize -a -x +b:110; delete -b +c:3                       | 3
          append +a:10; merge -a -x +b:115 rows=5                                   | 15
          append +a:10; append +b:5; merge -a -b -x +c:120 rows=2                   | 17
          append +a:10 +b:5; delete -a -x +c:50; delete -b                          | 10
          merge -x -y +a:50 +b:50 rows=10; delete -a +c:40                          | 10
          merge -x +a:100 rows=10; delete -y +b:7; optimize -a -b +c:107; delete -z | 10
          append +a:10@3; delete -a -x +b:50@2                                      | 0
          append +a:10@3; delete -a -x +b:50@2 +c:4@3                               | 4
          append +a:10@3 +b:5@2; optimize -a -b -x +c:50@3 +d:50@2; delete -c       | 5
          append +a:10@3; optimize -a -x +b:50@4; delete -y                         | 10
          """)
  void aRewritePassesRowsToTheNewFilesOfTheSamePartition(String log, long rows) {
    assertThat(rows(log, null)).isEqualTo(rows);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          append +a:10; restore -a to=0                                  | 0
          append +a:10; append +b:5; restore -b to=1                     | 10
          append +a:10; truncate -a; restore ~a:10 to=1                  | 10
          append +a:10; restore -a to=0; restore ~a:10 to=1              | 10
          append +a:10; restore -a to=0; append +b:5                     | 5
          append +a:10; append +b:5; restore -b                          | 10
          append +a:10; delete -a +b:4; restore -b ~a:10                 | 10
          append +a:10 +b:5; truncate -a -b; restore ~a:10               | 10
          append +a:10; overwrite -a +b:5; restore -b ~a:10; delete ~a:3 | 3
          """)
  void aRestoreLeavesWhatItsVersionHeld(String log, long rows) {
    assertThat(rows(log, null)).isEqualTo(rows);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          append +a:10 +b:10 more=80; delete -x                        | 100
          append +a:10 +b:10 more=80; delete -a                        | 90
          append +a:10 +b:10 more=80; delete -a -b                     | 0
          append +a:10 +b:10 more=80; optimize -a -b +c:500; delete -x | 100
          append +a:10 +b:10 more=80; optimize -a +c:500; delete -b    | 90
          append +a:10; merge -a +b:20 more=200 rows=5                 | 15
          """)
  void rowsOutsideASampleStandUntilTheWholeSampleHasGone(String log, long rows) {
    assertThat(rows(log, null)).isEqualTo(rows);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          append +a:10@3 +b:5@2              | 10
          append +a:10@2                     | 0
          append +a:10@3 +b:5@3              | 15
          append +a:10@3 +b:5@2; delete -a   | 0
          append +a:10@3 +b:5@2; delete -b   | 10
          append +a:10@3; replace -a +b:50@2 | 0
          merge -x +a:4@3 +b:90@2 rows=20    | 4
          merge -x +a:?@3 +b:?@2 rows=20     | 0
          """)
  void withAPartitionOnlyItsFilesCount(String log, long rows) {
    assertThat(rows(log, GivenFiles.TODAY)).isEqualTo(rows);
  }

  @Test
  void rowsStandWhereTheFilesOfALaterCommitAreMissing() {
    LandingRule rule = new LandingRule(GivenFiles.WINDOW, 5, false, false, null);
    List<Commit> commits = new GivenFiles("append +a:10; delete -a").commits;

    assertThat(rule.apply(commits, Map.of(), List.of(), Instant.MAX).rows()).isEqualTo(10);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          day   | 2026-03-02T23:30:00Z | Europe/Oslo | 10
          day   | 2026-03-02T23:30:00Z | UTC         | 0
          DAY   | 2026-03-03T12:00:00Z | UTC         | 10
          other | 2026-03-03T12:00:00Z | UTC         | 0
          """)
  void aTimestampPartitionHasItsDateInTheGatesZone(
      String column, Instant value, ZoneId zone, long rows) {
    Commit.Partition written =
        new Commit.Partition(column, LocalDate.ofInstant(value, ZoneOffset.UTC), 10L, value);

    assertThat(
            new DayPartition(
                    DayPartition.Kind.VALUE, List.of("day"), GivenFiles.WINDOW.date(), zone)
                .rowsIn(List.of(written)))
        .isEqualTo(rows);
  }
}
