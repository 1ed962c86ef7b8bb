package io.freshet.core.rules.gate;

import static io.freshet.core.rules.Steps.at;
import static java.util.Objects.requireNonNullElse;
import static org.assertj.core.api.Assertions.assertThat;

import io.freshet.core.model.calendar.BusinessCalendar;
import io.freshet.core.model.calendar.Holidays;
import io.freshet.core.model.calendar.Period;
import io.freshet.core.model.gate.GateRecord;
import io.freshet.core.rules.Given;
import io.freshet.core.rules.GivenGate;
import io.freshet.core.rules.GivenTable;
import io.freshet.core.rules.Steps;
import io.freshet.core.rules.StoredGate;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The sections "States" and "Control" of docs/gates.md, for a gate with a deadline of 07:00. */
class GateStatusTest {
  private final Given given = new Given();
  private final GivenTable orders = given.table("orders", "");
  private final GivenGate gate = given.gate("morning").sources("orders").deadline("07:00");
  private final StoredGate stored = new StoredGate(given, "morning");

  private void closeTuesday() {
    gate.calendar =
        new BusinessCalendar(
            ZoneOffset.UTC,
            LocalTime.MIDNIGHT,
            false,
            given.calendar.days(),
            new Holidays(Set.of(StoredGate.TUESDAY), List.of()),
            false,
            List.of());
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
                     |                                 | 06:00       | WAITING | false | Waiting for sales.orders.
          load 01:00 |                                 | 06:00       | WAITING | true  | The sources have landed, and the marker is about to be written.
          load 01:00 | hold 00:30                      | 06:00       | HELD    | false | Held: backfill
          load 01:00 | hold 00:30, release 02:00       | 06:00       | WAITING | true  | The sources have landed
                     | hold 00:30, force 02:00         | 06:00       | WAITING | true  | Waiting for sales.orders.
                     | force 00:30, hold 02:00         | 06:00       | HELD    | false | Held: backfill
                     |                                 | 03-04 00:00 | MISSED  | false | The window ended without sales.orders.
                     | force 03-04 01:00               | 03-04 02:00 | WAITING | true  | Waiting for sales.orders.
                     | force 03-04 01:00               | 03-05 02:00 | MISSED  | false | The window ended without sales.orders.
          load 01:00 |                                 | 03-04 23:59 | WAITING | true  | The sources have landed
          load 01:00 |                                 | 03-05 00:00 | MISSED  | false | No marker is on record, and the day is too old to get one.
          load 01:00 | hold 23:00, release 03-04 01:00 | 03-04 02:00 | MISSED  | false | The window ended while the gate was held.
          """)
  void aDayWithoutAMarker(
      String steps, String acts, String now, GateStatus.State state, boolean opens, String reason) {
    orders.then(requireNonNullElse(steps, ""));

    GateStatus status = stored.acts(acts).status(now);

    assertThat(status.state()).isEqualTo(state);
    assertThat(status.shouldOpen()).isEqualTo(opens);
    assertThat(status.reason()).startsWith(reason);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
                      |            | 06:00       | Opened at 01:00 UTC.
          force 01:30 |            | 06:00       | Forced open (backfill).
                      | hold 03:00 | 06:00       | Opened at 01:00 UTC. It is held for later dates: backfill.
                      | hold 03:00 | 03-04 06:00 | Opened at 2026-03-03 01:00 UTC.
          """)
  void aMarkerThatIsOutStays(String before, String after, String now, String reason) {
    orders.then("load 01:00");

    GateStatus status = stored.acts(before).open("02:00").acts(after).status(now);

    assertThat(status.state()).isEqualTo(GateStatus.State.READY);
    assertThat(status.shouldOpen()).isFalse();
    assertThat(status.isBeingForced()).isFalse();
    assertThat(status.reason()).isEqualTo(reason);
  }

  @Test
  void aShadowGateIsReadyWithoutAMarker() {
    gate.confirmWithin("1h", 0).shadow = true;
    orders.then("load 01:00");

    GateStatus status = stored.open("02:00").status("06:00");

    assertThat(status.reason())
        .isEqualTo("Opened at 01:00 UTC. It is a shadow gate, so no marker was written.");
    assertThat(status.confirmBy()).isEmpty();
  }

  @Test
  void aClosedDayLacksNothingAndOpensOnlyByForce() {
    closeTuesday();
    GateStatus status = stored.status("09:00");
    assertThat(status.reason()).isEqualTo("2026-03-03 is not a business day.");
    assertThat(status.missing()).isEmpty();
    assertThat(status.isLate()).isFalse();

    assertThat(stored.acts("force 09:00").status("09:00").shouldOpen()).isTrue();
  }

  @Test
  void aNewGateWritesNothingForAWindowThatHadEnded() {
    orders.then("load 01:00");
    stored.record = GateRecord.first(at("03-04 00:00"));

    assertThat(stored.status("03-04 01:00").reason())
        .isEqualTo("The window ended before this gate was first seen.");
  }

  @Test
  void aDayIsNotMissedWhileItsSourceMayHaveLandedUnseen() {
    given.scans.put(Given.LAKE, Given.checkedAt(at("23:59")));
    assertThat(stored.status("03-04 00:05").state()).isEqualTo(GateStatus.State.WAITING);

    given.scans.clear();
    orders.broken("Its log is corrupt.");
    assertThat(stored.status("03-04 00:05").reason())
        .isEqualTo("Waiting for sales.orders. sales.orders is unknown. Its log is corrupt.");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          3 | returns | MISSED  | The window ended without sales.returns.
          3 | orders  | WAITING | The sources have landed
          2 | returns | WAITING | The sources have landed
          """)
  void aMissedDayIsRevivedByItsSourceAndNotByAnEdit(
      int day, String lacked, GateStatus.State state, String reason) {
    orders.then("load 01:00");
    stored.record =
        stored.record.with(
            new GateRecord.Missed(Period.of(LocalDate.of(2026, 3, day)), Given.ids(lacked)));

    assertThat(stored.status("03-04 01:00").state()).isEqualTo(state);
    assertThat(stored.status("03-04 01:00").reason()).startsWith(reason);
  }

  @Test
  void aWaitingGateSaysWhatWentWrongOrWhenItWillOpen() {
    orders.then("load 01:00, truncate 02:00");
    String removed = "Its load was removed at 02:00 UTC (TRUNCATE, version 2).";
    assertThat(stored.status("06:00").reason()).isEqualTo("Waiting for sales.orders. " + removed);

    GivenTable returns = given.table("returns", "");
    gate.sources("returns", "orders");
    assertThat(stored.status("06:00").reason())
        .isEqualTo("Waiting for sales.returns and sales.orders. sales.orders: " + removed);

    orders.then("load 05:00");
    returns.then("load 05:55");
    gate.quietFor = Duration.ofMinutes(10);
    assertThat(stored.status("06:00").reason())
        .isEqualTo("The sources have landed. It opens at 06:05 UTC if they stay quiet.");
  }

  @Test
  void aGateWhoseMarkerCannotBeWrittenIsStillWaitingAndBecomesLate() {
    orders.then("load 01:00");
    stored.failToOpen("02:00", true);

    assertThat(stored.status("07:00").reason())
        .isEqualTo("The marker could not be written. The disk is full.");
    assertThat(stored.status("07:00").isLate()).isFalse();
    assertThat(stored.status("07:01").isLate()).isTrue();
  }

  @Test
  void aHoldCancelsAForceThatHasNotBeenPublished() {
    assertThat(
            stored.acts("force 01:00").failToOpen("01:00", true).status("02:00").publishProblem())
        .contains("The disk is full.");

    assertThat(stored.acts("hold 03:00").status("04:00").publishProblem()).isEmpty();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
                     |            | 07:00 | 07:00 | false | false
                     |            | 07:00 | 07:05 | true  | true
                     |            | 06:59 | 07:05 | true  | false
          load 01:00 |            | 07:05 | 07:05 | false | false
          load 01:00 | hold 00:30 | 07:05 | 07:05 | true  | true
          """)
  void latenessIsSureOnlyFromALogThatWasReadAfterTheDeadline(
      String steps, String acts, String readAt, String now, boolean late, boolean sure) {
    orders.then(requireNonNullElse(steps, ""));
    given.scans.put(Given.LAKE, Given.checkedAt(at(readAt)));

    GateStatus status = stored.acts(acts).status(now);

    assertThat(status.isLate()).isEqualTo(late);
    assertThat(status.isSurelyLate()).isEqualTo(sure);
    assertThat(status.isUnverified()).isEqualTo(late && !sure);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          load 01:00 | 02:00 | 09:00       | READY   | false | 01:00 | true
          load 08:00 | 08:00 | 09:00       | READY   | true  | 08:00 | true
                     |       | 06:00       | WAITING | false |       | false
                     |       | 09:00       | WAITING | true  |       | true
                     |       | 03-04 01:00 | MISSED  | true  |       | true
          """)
  void aSummaryCountsOnceTheDayIsKnownToBeOnTimeOrNot(
      String steps,
      String opened,
      String now,
      GateStatus.State state,
      boolean late,
      String readyAt,
      boolean counts) {
    if (steps != null) {
      orders.then(steps);
      stored.open(opened);
    }

    DaySummary summary = DaySummary.of(stored.status(now));

    assertThat(summary)
        .extracting(
            DaySummary::window,
            DaySummary::deadline,
            DaySummary::state,
            DaySummary::late,
            DaySummary::readyAt)
        .containsExactly(
            given.calendar.window(StoredGate.TUESDAY),
            at("07:00"),
            state,
            late,
            Steps.atOrNull(readyAt));
    assertThat(summary.counts()).isEqualTo(counts);
    assertThat(stored.status(now).isLate()).isEqualTo(late);
  }

  @Test
  void anOldDayIsSummarizedFromWhatWasStored() {
    assertThat(oldDay())
        .extracting(DaySummary::state, DaySummary::late)
        .containsExactly(GateStatus.State.MISSED, true);

    gate.deadline = null;
    assertThat(oldDay())
        .extracting(DaySummary::late, DaySummary::counts)
        .containsExactly(false, false);

    gate.deadline("07:00");
    closeTuesday();
    assertThat(oldDay())
        .extracting(DaySummary::state, DaySummary::deadline, DaySummary::counts)
        .containsExactly(GateStatus.State.CLOSED, null, false);

    stored.acts("force 01:00").open("01:00");
    assertThat(oldDay().state()).isEqualTo(GateStatus.State.READY);

    stored.confirmed("02:00");
    assertThat(oldDay().state()).isEqualTo(GateStatus.State.CONFIRMED);
  }

  private DaySummary oldDay() {
    return DaySummary.stored(
        stored.config(),
        Period.of(StoredGate.TUESDAY),
        stored.config().calendar().isOpen(StoredGate.TUESDAY),
        stored.days.get(StoredGate.TUESDAY),
        GateRecord.first(Instant.EPOCH));
  }

  @Test
  void aStatusTakesOnTheDayThatACheckHasStored() {
    orders.then("load 01:00");
    GateStatus before = stored.status("02:00");

    GateStatus after = before.with(stored.open("02:00").days.get(StoredGate.TUESDAY));

    assertThat(after.state()).isEqualTo(GateStatus.State.READY);
  }
}
