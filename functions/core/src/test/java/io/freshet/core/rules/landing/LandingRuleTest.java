package io.freshet.core.rules.landing;

import static io.freshet.core.rules.Brief.clock;
import static io.freshet.core.rules.Brief.names;
import static io.freshet.core.rules.Steps.at;
import static java.util.Objects.requireNonNullElse;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.freshet.core.model.facts.Commit;
import io.freshet.core.model.facts.Landed;
import io.freshet.core.rules.Steps;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Since when a table counts as landed, by docs/landing.md. {@link GivenFiles} reads the logs. */
class LandingRuleTest {
  private static final LandingRule PLAIN = minRows(0);
  private static final LandingRule ANY_LOAD = LandingRule.anyLoad(GivenFiles.WINDOW);

  private static LandingRule minRows(long rows) {
    return new LandingRule(GivenFiles.WINDOW, rows, false, false, null);
  }

  private static Landing landing(String log, LandingRule rule) {
    return new GivenFiles(log).landing(rule);
  }

  private static @Nullable String versions(List<Commit> commits) {
    return names(commits.stream().map(commit -> String.valueOf(commit.version())).toList());
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          append +a:10; append +b:10                             | 01:00 |
          append +a:?                                            | 01:00 |
          merge -x +a:100 rows=10; delete -y; optimize -a +b:100 | 01:00 |
          append +a:10; overwrite -a +b:10                       | 01:00 |
          append +a:10; truncate -a; append +b:10                | 03:00 |
          append +a:10; truncate -a; optimize -x +y:1            |       | 2
          append +a:10; restore -a to=0                          |       | 2
          append +a:?; delete -a                                 |       | 2
          append +a:10; truncate -a tomorrow                     |       | 2
          delete -x                                              |       |
          append                                                 |       |
          append +a:10 yesterday                                 |       |
          """)
  void aTableHasLandedWhileALoadedRowCanBeInIt(String log, String since, Long takenBy) {
    Landing landing = landing(log, PLAIN);

    assertThat(clock(landing.landedAt())).isEqualTo(since);
    assertThat(landing.takenBy() == null ? null : landing.takenBy().version()).isEqualTo(takenBy);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          append +a:49                            |       | false
          append +a:50                            | 01:00 | false
          append +a:30; append +b:20              | 02:00 | false
          append +a:50; delete ~a:49              |       | false
          append +a:50; delete ~a:49; append +b:1 | 03:00 | false
          append +a:30; replace -a +b:30          |       | false
          append +a:?                             |       | true
          append +a:?; append +b:50               | 02:00 | true
          append +a:10; append +b:? tomorrow      |       | false
          """)
  void minRowsNeedsThatManyCountedRows(String log, String since, boolean uncounted) {
    Landing landing = landing(log, minRows(50));

    assertThat(clock(landing.landedAt())).isEqualTo(since);
    assertThat(landing.uncounted()).isEqualTo(uncounted);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          append                             | 01:00 |
          append; append +a:50               | 01:00 | 02:00
          append +a:50; append               | 01:00 | 01:00
          append; append +a:10               |       |
          append +a:10; append               |       |
          append; append +a:10; append +b:40 | 03:00 | 03:00
          append; append +a:50; truncate -a  |       |
          append +a:50; truncate -a; append  | 03:00 |
          append; create -x                  |       |
          append tomorrow                    |       |
          """)
  void aLoadWithNoRowsStandsInOnlyWhileThereAreNone(String log, String landed, String loaded) {
    Landing landing = landing(log, new LandingRule(GivenFiles.WINDOW, 50, false, true, null));

    assertThat(clock(landing.landedAt())).isEqualTo(landed);
    assertThat(clock(landing.loadedAt())).isEqualTo(loaded);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          00:30       | 06:00 | 03:00
          01:30       | 06:00 | 03:00
          02:30       | 06:00 | 02:30
          03-02 23:59 | 06:00 | 03:00
          04:00       | 02:45 |
          02:45       | 02:45 | 02:45
          """)
  void aReportOfNoRowsCountsInItsPlaceAmongTheCommits(String reported, String until, String since) {
    List<Commit> commits = new GivenFiles("append +a:10; truncate -a; append +b:10").commits;

    Landing landing = PLAIN.apply(commits, Map.of(), List.of(at(reported)), at(until));

    assertThat(clock(landing.landedAt())).isEqualTo(since);
  }

  @Test
  void aReportLandsATableThatHasNoCommits() {
    LandingRule rule = LandingRule.anyLoadSince(at("01:00"));

    assertThat(rule.apply(List.of(), Map.of(), List.of(at("03-09 02:00")), Instant.MAX).stretches())
        .containsExactly(new Landed(at("03-09 02:00"), true, null, false));
    assertThat(rule.apply(List.of(), Map.of(), List.of(), Instant.MAX).landedAt()).isNull();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          delete -x                 | false | 01:00 | 1
          append +a:10; truncate -a | false | 01:00 | 1 2
          optimize -x +a:10         | false |       |
          delete -x; create         | false |       | 1
          delete -x +a:5@3          | true  | 01:00 | 1
          delete ~x:5@3             | true  | 01:00 | 1
          delete ~x:5@2             | true  |       |
          delete -x +a:5@2          | true  |       |
          """)
  void withAcceptDeletesEveryDataCommitIsALoad(
      String log, boolean inPartition, String since, String loads) {
    Landing landing =
        landing(
            log,
            new LandingRule(
                GivenFiles.WINDOW, 0, true, false, inPartition ? GivenFiles.TODAY : null));

    assertThat(clock(landing.landedAt())).isEqualTo(since);
    assertThat(versions(landing.loads())).isEqualTo(loads);
  }

  @Test
  void itListsTheWindowsLoadsAndDataCommits() {
    Landing landing =
        landing(
            "append +a:1; delete -x; optimize -y +b:9; append +c:1; append +d:1 tomorrow", PLAIN);

    assertThat(versions(landing.loads())).isEqualTo("1 4");
    assertThat(versions(landing.dataCommits())).isEqualTo("1 2 4");
  }

  @Test
  void itRecordsEachStretchAndWhetherARestoreEndedIt() {
    Landing landing =
        landing("append; append +a:1; truncate -a; append +b:1; restore -b to=3", ANY_LOAD);

    assertThat(landing.stretches())
        .containsExactly(
            new Landed(at("01:00"), true, at("02:00"), false),
            new Landed(at("02:00"), false, at("03:00"), false),
            new Landed(at("04:00"), false, at("05:00"), true));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          append +a:10; append +b:10                                                         | 00:59 |
          append +a:10; append +b:10                                                         | 01:59 | 1
          append +a:10; append +b:10                                                         | 02:00 | 2
          append +a:10; append +b:10; restore -b to=1                                        | 02:30 | 1
          append +a:10; append +b:10; delete -b                                              | 06:00 | 1
          append +a:10; append +b:10; overwrite -a -b +c:5; restore -c ~a:10                 | 06:00 | 1
          append +a:10; append +b:10; optimize -a -b +c:20                                   | 06:00 | 2
          append +a:10; append +b:10; optimize -b -a +c:20                                   | 06:00 | 2
          append +a:10; merge -a +b:15 rows=5                                                | 06:00 | 2
          append +a:10; append +b:10; optimize -b +c:10; delete -c; restore ~c:10            | 06:00 | 2
          append +a:10; append +b:10; optimize -b +c:10; truncate -a -c; restore ~a:10 ~c:10 | 06:00 | 2
          """)
  void theNewestLoadIsOneWhoseRowsCanStillBeThere(String log, String time, Long version) {
    Landing landing = new GivenFiles(log).landingWithEveryFile(PLAIN);

    assertThat(landing.newestLoadAt(at(time)).map(Commit::version))
        .isEqualTo(Optional.ofNullable(version));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          0  | append +a:10; truncate -a                              | 02:00       | -1 | false |
          0  | append +a:10; truncate -a; append +b:10                | 02:00       | -1 | false | 03:00
          0  | append +a:10; truncate -a; append +b:1; append +c:1    | 02:00       | -1 | false | 03:00
          0  | append +a:10; truncate -a; restore ~a:10 to=1          | 02:00       | -1 | false | 03:00
          0  | append +a:10; append +b:10; restore -b to=1; delete -x | 03:00       | 1  | true  |
          0  | append +a:10; truncate -a tomorrow                     | 03-04 02:00 | -1 | false |
          0  | create -x                                              | 01:00       | -1 | false |
          15 | append +a:10; append +b:10; restore -b to=1            | 03:00       | 1  | false |
          15 | append +a:20; overwrite -a +b:10                       | 02:00       | -1 | false |
          15 | append +a:20; truncate -a; append +b:10; append +c:5   | 02:00       | -1 | false | 04:00
          """)
  void aLossIsNotedUntilALaterLoadMakesUpForIt(
      long minRows, String log, String time, long keeps, boolean stillLanded, String madeUp) {
    assertThat(landing(log, minRows(minRows)).losses())
        .extracting(
            loss -> clock(loss.time()),
            Loss::keeps,
            Loss::stillLanded,
            loss -> clock(loss.madeUpAt()))
        .containsExactly(tuple(time, keeps, stillLanded, madeUp));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          append +a:20; overwrite -a +b:20
          append +a:20; delete ~a:10
          append +a:20; merge -a +b:10 rows=10
          append +a:20; delete -x; restore ~x:5 to=1
          truncate -x
          """)
  void replacingOrThinningALoadIsNoLoss(String log) {
    assertThat(landing(log, minRows(15)).losses()).isEmpty();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          0  | append +a:10; append +b:10                              |
          0  | delete -x; append +a:10                                 |
          0  | merge -x +a:10                                          |
          0  | append +a:10; truncate -a                               |
          0  | append +a:10; restore -a to=0                           |
          0  | append +a:10; restore -a                                | 1 2
          0  | delete -x; append +a:10; append; delete -y; append +b:1 | 2 4
          0  | append +a:10; append +b:1; restore -b to=1; delete -a   | 1 2 4
          0  | append +a:10; replace -a +b:10                          |
          10 | append +a:10; replace -a +b:10                          |
          11 | append +a:10; replace -a +b:10                          | 1 2
          0  | append +a:10; replace -a +b:10 tomorrow                 | 1 2
          0  | merge -x +a:10 old                                      | 1
          """)
  void filesAreReadOnlyUpToARemovalThatFollowsALoad(long minRows, String log, String versions) {
    assertThat(versions(minRows(minRows).needingFiles(new GivenFiles(log).commits)))
        .isEqualTo(versions);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          append +a:10@3                     |
          append +a:10@3 instants            | 1
          append +a:10@3 old                 | 1
          append +a:10@3; replace -a +b:10@2 | 1 2
          """)
  void aPartitionAlsoNeedsTheFilesWhoseDateIsInDoubt(String log, String versions) {
    LandingRule rule = new LandingRule(GivenFiles.WINDOW, 0, false, false, GivenFiles.TODAY);

    assertThat(versions(rule.needingFiles(new GivenFiles(log).commits))).isEqualTo(versions);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          create 01:00, load 02:00, load 03:00 | 0 1
          create 01:00, load 09:00, load 02:00 | 0 1 2
          create 03:00                         |
          """)
  void aCommitThatIsDatedLaterStaysIfAnEarlierOneFollowsIt(String steps, String versions) {
    assertThat(versions(LandingRule.upTo(Steps.commits(steps), at("02:00")))).isEqualTo(versions);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          00:30 |       |                                |
          00:30 | 00:45 | 01:00-03:00 04:00-             | 04:00
          00:30 | 02:00 | 02:00-03:00 04:00-             | 04:00
          02:00 | 03:30 | 01:00-02:00 04:00-             | 04:00
          03:00 | 05:00 | 01:00-03:00 05:00-             | 05:00
          05:00 |       | 01:00-03:00 04:00-05:00        |
          05:00 | 06:00 | 01:00-03:00 04:00-05:00 06:00- | 06:00
          """)
  void aSuspensionIsCutOutOfTheStretches(
      String from, String until, String stretches, String loaded) {
    Landing landing =
        landing("append +a:1; append +b:1; truncate -a -b; append +c:1", PLAIN)
            .suspended(at(from), until == null ? null : at(until));

    assertThat(
            names(
                landing.stretches().stream()
                    .map(
                        each ->
                            clock(each.from()) + "-" + requireNonNullElse(clock(each.until()), ""))
                    .toList()))
        .isEqualTo(stretches);
    assertThat(clock(landing.loadedAt())).isEqualTo(loaded);
  }
}
