package io.freshet.core.rules.staleness;

import static io.freshet.core.rules.Steps.at;
import static io.freshet.core.rules.Steps.span;
import static org.assertj.core.api.Assertions.assertThat;

import io.freshet.core.model.facts.Commit;
import io.freshet.core.model.facts.ScanStatus;
import io.freshet.core.model.facts.TableFacts;
import io.freshet.core.model.verdict.Status;
import io.freshet.core.rules.Given;
import io.freshet.core.rules.GivenTable;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The section "Commits" of docs/concepts.md: what is wrong with a log, and the result. */
class TrustTest {
  private final Given given = new Given();
  private final GivenTable orders = given.table("orders", "load 01:00, load 02:00");

  private Verdict verdict() {
    return given.verdict("orders", "06:00");
  }

  /** An unknown table gives its cause as the reason, and one that is still fresh as a warning. */
  private void assertOutcome(Status status, String cause) {
    assertThat(verdict().status()).isEqualTo(status);
    if (status == Status.UNKNOWN) {
      assertThat(verdict().reason()).contains(cause);
    } else if (cause == null) {
      assertThat(verdict().warnings()).isEmpty();
    } else {
      assertThat(verdict().warnings()).singleElement().asString().contains(cause);
    }
  }

  @ParameterizedTest
  @CsvSource({
    "0, 1, FRESH",
    "0, 2, FRESH",
    "0, 3, UNKNOWN",
    "2, 0, FRESH",
    "3, 0, UNKNOWN",
    "2, 1, UNKNOWN"
  })
  void factsStandThroughAnOutageUntilThreePassesHaveFailed(int ofLake, int ofTable, Status status) {
    String cause = "Storage is down.";
    given.scans.put(
        "sales",
        new ScanStatus(
            at("05:55"),
            null,
            span("1h"),
            ofLake,
            ofLake > 0 ? cause : null,
            null,
            List.of(),
            null,
            null));
    if (ofTable > 0) {
      orders.failure(new TableFacts.Failure(cause, true, false, ofTable, at("05:50")));
    }

    assertOutcome(status, cause);
    assertThat(verdict().trust().unverified()).isEqualTo(status == Status.UNKNOWN);
  }

  @ParameterizedTest
  @CsvSource({"05:44, FRESH,", "05:43, UNKNOWN, Passes have stopped"})
  void factsHoldOnlyForAWhileAfterTheLastPass(String checkedAt, Status status, String cause) {
    given.scans.put("sales", Given.checkedAt(at(checkedAt)));

    assertOutcome(status, cause);
    assertThat(verdict().trust().checkedAt()).isEqualTo(at(checkedAt));
  }

  @Test
  void aRefusalMakesATableUnknownAtOnce() {
    orders.broken("Grant the role.");

    assertOutcome(Status.UNKNOWN, "Grant the role.");
    assertThat(verdict().trust().unverified()).isFalse();
  }

  @Test
  void aTableThatHasNeverBeenReadIsUnknownWithTheCauseIfThereIsOne() {
    orders.unread();
    assertOutcome(Status.UNKNOWN, "has not been read");

    orders.failure(new TableFacts.Failure("Storage is down.", true, false, 1, null));
    assertOutcome(Status.UNKNOWN, "Storage is down.");
  }

  @Test
  void anUnknownReaderFeatureMakesATableUnknown() {
    orders.unsupported("It needs the feature v9.");

    assertOutcome(Status.UNKNOWN, "the feature v9");
  }

  @ParameterizedTest
  @CsvSource({"05:50:01, FRESH", "05:50, UNKNOWN"})
  void theFactsBeforeACommitThatIsCutOffStandForTenMinutes(String since, Status status) {
    orders.unfinishedSince(since);

    assertOutcome(status, "Commit 3 is empty or cut off");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          # First unread | Next read | Later OPTIMIZEs | Warning
          0 | 2 | 0  |
          1 | 2 | 0  | versions 1 to 1 could not be read.
          1 | 2 | 19 | versions 1 to 1 could not be read.
          1 | 2 | 20 |
          0 | 3 | 1  | 0 to 2 could not be read, so its last data change is known only
          """)
  void aGapGivesAWarningIfItIsRecentOrHidesTheLastChange(
      int from, int until, int later, String warning) {
    orders.then("optimize 03:00,".repeat(later)).gap(from, until, "02:00");

    assertOutcome(Status.FRESH, warning);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          # A commit says 02:00. It is moved to | By its file's time | Warning
          01:55    | false |
          02:05    | false |
          01:54:59 | true  | Commit 2 is dated in the future, so its file's time is used
          02:05:01 | false | before a check that did not find it, so the time of that check is used
          """)
  void aTimeThatWasOverFiveMinutesOffGivesAWarning(String time, boolean byFile, String warning) {
    orders.editCommits(
        commits -> {
          Commit stated = commits.remove(2);
          commits.add(byFile ? stated.datedByFile(at(time)) : stated.movedTo(at(time)));
        });

    assertOutcome(Status.FRESH, warning);
  }
}
