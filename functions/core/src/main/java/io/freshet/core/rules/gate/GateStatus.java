package io.freshet.core.rules.gate;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.freshet.core.model.calendar.Period;
import io.freshet.core.model.common.Times;
import io.freshet.core.model.config.GateConfig;
import io.freshet.core.model.gate.GateDay;
import io.freshet.core.model.gate.GateRecord;
import io.freshet.core.model.gate.Marker;
import io.freshet.core.model.gate.RefreshProgress;
import io.freshet.core.rules.staleness.Trust;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A gate in one period: what the facts say, joined with what has been published.
 *
 * @param day null until the gate begins to publish its marker
 * @param refresh the refresh that the period's newest signal has started
 * @param verifiedAt every log that the gate rests on has been read since this instant
 * @param livePeriods the last open period that has ended, and the current one, by the gate's
 *     present calendar
 * @param warnings what the gate's owner should know, though it holds nothing up
 */
public record GateStatus(
    GateDecision decision,
    GateSources resolved,
    GateRecord record,
    @Nullable GateDay day,
    Confirmation confirmation,
    @Nullable RefreshProgress refresh,
    Instant verifiedAt,
    List<Period> livePeriods,
    List<String> warnings) {

  /** What a flow may act on. A gate is ready only once its marker is out. */
  public enum State {
    WAITING,
    READY,
    CONFIRMED,
    HELD,
    MISSED,
    CLOSED;

    /**
     * Decides a period's state.
     *
     * @param live null for a period that can no longer change, which has only its stored day to go
     *     by
     */
    static State of(
        GateConfig gate,
        Period period,
        boolean isOpenPeriod,
        @Nullable GateDay day,
        @Nullable GateStatus live) {
      if (day != null && day.isOpen()) {
        boolean confirmed = live == null ? day.confirmedAt() != null : live.haveViewsFollowed();
        return confirmed ? CONFIRMED : READY;
      }
      if (live != null && live.isBeingForced()) {
        return WAITING;
      }
      if (!isOpenPeriod) {
        return CLOSED;
      }
      if (live == null || live.canNoLongerOpen()) {
        return gate.periods().isLeftover(period) ? CLOSED : MISSED;
      }
      return live.record.hold().isPresent() ? HELD : WAITING;
    }
  }

  public GateConfig gate() {
    return decision.gate();
  }

  public LocalDate date() {
    return decision.window().date();
  }

  public Period period() {
    return decision.window().period();
  }

  public boolean isCurrent() {
    return period().equals(livePeriods.get(1));
  }

  /** The deadline, unless the gate has none or is closed in this period. */
  public Optional<Instant> deadline() {
    return Optional.ofNullable(gate().deadlineIn(period())).filter(any -> isOpenPeriod());
  }

  boolean isOpenPeriod() {
    return gate().calendar().isOpen(date()) && !decision.needsNothing();
  }

  public List<String> viewsBehind() {
    return confirmation.viewsBehind();
  }

  /** Whether a person's force stands, and its marker is still to be published. */
  public boolean isBeingForced() {
    return (day == null ? livePeriods.contains(period()) : !day.isOpen())
        && record.force(period()).isPresent();
  }

  /** The marker, if it is out. */
  public Optional<Marker> marker() {
    return Optional.ofNullable(day).filter(GateDay::isOpen).map(GateDay::marker);
  }

  public State state() {
    return State.of(gate(), period(), isOpenPeriod(), day, this);
  }

  /** An earlier confirmation stands. A new one needs every view, and every source, to be found. */
  private boolean haveViewsFollowed() {
    return confirmation.confirmedAt() != null
        || (!resolved.views().isEmpty()
            && viewsBehind().isEmpty()
            && confirmation.undone().isEmpty()
            && resolved.unresolved().isEmpty()
            && resolved.missingViews().isEmpty());
  }

  private boolean canNoLongerOpen() {
    return hasEnded()
        && (!isStillDue()
            || staysMissed()
            || (decision.opensAt() == null && !mayHaveLandedUnseen()));
  }

  private boolean hasEnded() {
    return !decision.now().isBefore(decision.window().end());
  }

  /** After an outage, only the latest open period that has ended still gets its marker. */
  public boolean isStillDue() {
    return !hasEnded()
        || (livePeriods.contains(period()) && !endedBeforeFirstSeen() && !endedWhileHeld());
  }

  public boolean endedBeforeFirstSeen() {
    return !decision.window().end().isAfter(record.firstSeen());
  }

  boolean endedWhileHeld() {
    return record.holdAt(decision.window().end().minusMillis(1)).isPresent();
  }

  /** A missed day can open if a source that it lacked did land, but not because of an edit. */
  boolean staysMissed() {
    GateRecord.Missed missed = record.missed();
    if (missed == null || !missed.period().equals(period()) || day != null) {
      return false;
    }
    Set<String> lacked = Set.copyOf(missed.sources());
    return decision.sources().stream()
        .noneMatch(source -> source.landedAt() != null && lacked.contains(source.id()));
  }

  private boolean mayHaveLandedUnseen() {
    return decision.waitsOnlyForGates() || !isVerifiedSince(decision.window().end());
  }

  /** Whether it lacks nothing but commits that Freshet is reading, and has not been at for long. */
  public boolean waitsOnlyForReading() {
    return verifiedAt.equals(Instant.MIN);
  }

  /** Whether a source whose window is still being read is not worth an alert yet. */
  public boolean hasTimeToRead() {
    return hasTimeToRead(decision, record);
  }

  static boolean hasTimeToRead(GateDecision decision, GateRecord record) {
    Instant due =
        requireNonNullElse(
            decision.gate().deadlineIn(decision.window().period()), decision.window().end());
    return !decision
        .now()
        .isAfter(Times.latest(due, record.firstSeen()).plus(Trust.TIME_TO_CATCH_UP));
  }

  public boolean isVerifiedSince(Instant time) {
    return !verifiedAt.isBefore(time);
  }

  /**
   * Whether logs that were read after the deadline show the gate late. Only then is it an alert.
   */
  public boolean isSurelyLate() {
    return isLate()
        && (marker().isPresent() || isVerifiedSince(requireNonNull(gate().deadlineIn(period()))));
  }

  /** Whether a deadline has passed since the logs were read, so that they must be read again. */
  public boolean isUnverified() {
    if (confirmation.undone().stream()
        .anyMatch(
            load -> !isSure(load) && !decision.now().isBefore(requireNonNull(load.sureFrom())))) {
      return true;
    }
    if (isOverdue()) {
      return !isVerifiedSince(confirmBy().orElseThrow());
    }
    // A short period can end between two passes, and is too old for a marker once the next has
    // ended.
    boolean endedUnseen =
        !gate().isDaily() && hasEnded() && !isVerifiedSince(decision.window().end());
    return state() == State.WAITING && (endedUnseen || (isLate() && !isSurelyLate()));
  }

  /**
   * The undone loads that are worth an alert: those that no view can still turn out to have read.
   */
  public List<UndoneLoad> surelyUndone() {
    return confirmation.undone().stream().filter(this::isSure).toList();
  }

  private boolean isSure(UndoneLoad load) {
    return load.sureFrom() == null || isVerifiedSince(load.sureFrom());
  }

  /** Whether the marker should be published now. */
  public boolean shouldOpen() {
    return state() == State.WAITING && (decision.readyAt() != null || isBeingForced());
  }

  public boolean isLate() {
    Instant deadline = gate().deadlineIn(period());
    if (marker().isPresent() || state() == State.CLOSED || deadline == null) {
      return marker().map(Marker::late).orElse(false);
    }
    boolean stuck = state() == State.HELD || publishProblem().isPresent();
    return decision.isLate() || (stuck && decision.now().isAfter(deadline));
  }

  public List<String> missing() {
    return marker().isPresent() || state() == State.CLOSED ? List.of() : decision.missing();
  }

  /** Why the last try at a marker file failed. */
  public Optional<String> publishProblem() {
    return Optional.ofNullable(day)
        .filter(
            begun -> begun.isOpen() || begun.marker().forcedBecause() == null || isBeingForced())
        .flatMap(GateDay::unpublished)
        .map(signal -> signal.progress().problem());
  }

  /**
   * When the views' time runs out, if they are being waited for. It runs from the last signal, and
   * starts again when a load that was undone comes back.
   */
  public Optional<Instant> confirmBy() {
    GateConfig.Confirm confirm = gate().confirm();
    if (confirm == null
        || day == null
        || day.isShadow()
        || state() != State.READY
        || !confirmation.undone().isEmpty()) {
      return Optional.empty();
    }
    return Optional.ofNullable(day.lastSignal().progress().publishedAt())
        .map(time -> Times.latest(time, confirmation.landedAgainAt()).plus(confirm.within()));
  }

  public boolean isOverdue() {
    return confirmBy().filter(time -> !decision.now().isBefore(time)).isPresent();
  }

  /**
   * Whether the gate has no repeats left. No signal is repeated while Freshet's own refresh is
   * under way, so that refresh gets as long as the remaining repeats would have taken.
   */
  public boolean isOutOfSignals() {
    if (day == null || !isOverdue()) {
      return false;
    }
    long left = day.resignalsLeft(gate());
    Duration timeOfThoseLeft = requireNonNull(gate().confirm()).within().multipliedBy(left);
    Instant last = confirmBy().orElseThrow().plus(timeOfThoseLeft);
    return left == 0 || (refresh != null && !refresh.isOver() && !decision.now().isBefore(last));
  }

  /** The state in one or two sentences. */
  public String reason() {
    return GateWording.reason(this);
  }

  /** The same status with the day as it is stored after a check has acted on it. */
  public GateStatus with(GateDay next) {
    return new GateStatus(
        decision, resolved, record, next, confirmation, refresh, verifiedAt, livePeriods, warnings);
  }

  /** Mistakes in the gate's config that only the lakes reveal. */
  public List<String> configProblems() {
    return GateWarnings.configProblems(gate(), resolved);
  }
}
