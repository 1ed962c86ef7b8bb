package io.freshet.core.rules.gate;

import static java.util.Objects.requireNonNull;

import io.freshet.core.model.common.Times;
import io.freshet.core.model.common.Words;
import io.freshet.core.model.config.GateConfig;
import io.freshet.core.model.gate.GateDay;
import io.freshet.core.model.gate.GateRecord;
import io.freshet.core.model.gate.Marker;
import io.freshet.core.model.gate.RefreshProgress;
import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A gate on one business date: what the facts say, joined with what has been published.
 *
 * @param day null until it opens
 * @param refresh what the date's newest signal has started
 * @param verifiedAt every log that it rests on has been read since this instant
 * @param liveDates the last business day that has ended, and today, by the gate's present calendar
 * @param warnings what its owner should know, though it holds nothing up
 */
public record GateStatus(
    GateDecision decision,
    GateSources resolved,
    GateRecord record,
    @Nullable GateDay day,
    Confirmation confirmation,
    @Nullable RefreshProgress refresh,
    Instant verifiedAt,
    List<LocalDate> liveDates,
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
     * Decides a day's state.
     *
     * @param live null for a date that can no longer change, which has only its stored day to go by
     */
    static State of(
        GateConfig gate, LocalDate date, @Nullable GateDay day, @Nullable GateStatus live) {
      if (day != null && day.isOpen()) {
        boolean confirmed = live == null ? day.confirmedAt() != null : live.haveViewsFollowed();
        return confirmed ? CONFIRMED : READY;
      }
      if (live != null && live.isBeingForced()) {
        return WAITING;
      }
      if (!gate.calendar().isOpen(date)) {
        return CLOSED;
      }
      if (live == null || live.canNoLongerOpen()) {
        return MISSED;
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

  public boolean isToday() {
    return date().equals(liveDates.get(1));
  }

  public List<String> viewsBehind() {
    return confirmation.viewsBehind();
  }

  /** Whether a person's force stands, and its marker is still to be published. */
  public boolean isBeingForced() {
    return (day == null ? liveDates.contains(date()) : !day.isOpen())
        && record.force(date()).isPresent();
  }

  /** The marker, if it is out. */
  public Optional<Marker> marker() {
    return Optional.ofNullable(day).filter(GateDay::isOpen).map(GateDay::marker);
  }

  public State state() {
    return State.of(gate(), date(), day, this);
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

  /** After an outage, only the latest business day that has ended still gets its marker. */
  public boolean isStillDue() {

    Instant end = decision.window().end();
    return !hasEnded()
        || (liveDates.contains(date())
            && end.isAfter(record.firstSeen())
            && record.holdAt(end.minusMillis(1)).isEmpty());
  }

  /**
   * Only a source that turns out to have landed revives a missed day. An edit of the gate does not.
   */
  private boolean staysMissed() {
    GateRecord.Missed missed = record.missed();
    if (missed == null || !missed.date().equals(date()) || day != null) {
      return false;
    }
    Set<String> lacked = Set.copyOf(missed.sources());
    return decision.sources().stream()
        .noneMatch(source -> source.landedAt() != null && lacked.contains(source.id()));
  }

  private boolean mayHaveLandedUnseen() {
    return decision.awaited().isEmpty() || !isVerifiedSince(decision.window().end());
  }

  public boolean isVerifiedSince(Instant time) {
    return !verifiedAt.isBefore(time);
  }

  /** Whether it is late by logs that were read after the deadline. Only that is worth an alert. */
  public boolean isSurelyLate() {
    return isLate()
        && (marker().isPresent() || isVerifiedSince(requireNonNull(gate().deadlineOn(date()))));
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
    return state() == State.WAITING && isLate() && !isSurelyLate();
  }

  /**
   * The undone loads that are worth an alert. A view may have read a table just before it was
   * emptied.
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
    Instant deadline = gate().deadlineOn(date());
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
   * No signal is repeated while Freshet's own refresh is under way, so that gets the time of those
   * left, and no more.
   */
  public boolean isOutOfSignals() {
    if (day == null || !isOverdue()) {
      return false;
    }
    long left = day.resignalsLeft(gate());
    Instant last =
        confirmBy()
            .orElseThrow()
            .plus(requireNonNull(gate().confirm()).within().multipliedBy(left));
    return left == 0 || (refresh != null && !refresh.isOver() && !decision.now().isBefore(last));
  }

  /** The state in one or two sentences. */
  public String reason() {
    return switch (state()) {
      case CLOSED -> date() + " is not a business day.";
      case HELD -> "Held: " + record.hold().orElseThrow().reason();
      case CONFIRMED -> "The views have consumed the commits in the marker.";
      case READY -> whyReady();
      case MISSED -> whyMissed();
      case WAITING ->
          publishProblem()
              .map(problem -> "The marker could not be written. " + problem)
              .orElseGet(this::whyWaiting);
    };
  }

  private String whyReady() {
    Marker marker = marker().orElseThrow();
    String opened =
        marker.forcedBecause() != null
            ? "Forced open (" + marker.forcedBecause() + ")."
            : "Opened at " + Times.spoken(marker.readyAt(), decision.now()) + ".";
    return opened
        + record
            .hold()
            .filter(hold -> isToday())
            .map(hold -> " It is held for later dates: " + Words.sentence(hold.reason()))
            .orElse("")
        + (gate().shadow() ? " It is a shadow gate, so no marker was written." : "")
        + confirmation.undone().stream()
            .findFirst()
            .map(
                load ->
                    " The load of "
                        + load.source()
                        + " was then "
                        + load.how()
                        + ", and has not landed again.")
            .orElse(
                viewsBehind().isEmpty()
                    ? ""
                    : " Still to refresh: "
                        + Words.list(viewsBehind())
                        + "."
                        + confirmation.failure());
  }

  private String whyMissed() {
    if (!decision.window().end().isAfter(record.firstSeen())) {
      return "The window ended before this gate was first seen.";
    }
    if (record.holdAt(decision.window().end().minusMillis(1)).isPresent()) {
      return "The window ended while the gate was held.";
    }
    if (missing().isEmpty() && staysMissed()) {
      return "The window ended without "
          + Words.list(requireNonNull(record.missed()).sources())
          + ".";
    }
    return missing().isEmpty()
        ? "No marker is on record, and the day is too old to get one."
        : "The window ended without " + Words.list(missing()) + ".";
  }

  private String whyWaiting() {
    if (decision.readyAt() != null) {
      return "The sources have landed, and the marker is about to be written.";
    }
    if (missing().isEmpty() && decision.opensAt() != null) {
      return "The sources have landed. It opens at "
          + Times.spoken(decision.opensAt(), decision.now())
          + " if they stay quiet.";
    }
    return "Waiting for "
        + Words.list(missing())
        + "."
        + decision.sources().stream()
            .filter(source -> source.problem() != null)
            .findFirst()
            .map(source -> " " + source.id() + " is unknown. " + source.problem())
            .or(
                () ->
                    decision.sources().stream()
                        .filter(source -> source.isSetBack() && missing().contains(source.id()))
                        .findFirst()
                        .map(
                            source ->
                                " "
                                    + (missing().size() == 1 ? "" : source.id() + ": ")
                                    + source.awaited()))
            .orElse("");
  }

  /** The same status with the day as it is stored after a check has acted on it. */
  public GateStatus with(GateDay next) {
    return new GateStatus(
        decision, resolved, record, next, confirmation, refresh, verifiedAt, liveDates, warnings);
  }

  /** Mistakes in the gate's config that only the lakes reveal. */
  public List<String> configProblems() {
    List<String> problems = new ArrayList<>();
    resolved
        .unresolved()
        .forEach(
            (id, problem) ->
                problems.add("The gate " + gate().name() + " is held by " + id + ". " + problem));
    resolved
        .missingViews()
        .forEach(
            (id, problem) ->
                problems.add(
                    "The gate "
                        + gate().name()
                        + " cannot be confirmed without "
                        + id
                        + ". "
                        + problem));
    Stream.of(
            gate().optional().keys(),
            gate().loads().minRows().keys(),
            gate().loads().partition().keys())
        .flatMap(List::stream)
        .filter(
            key ->
                resolved.unresolved().isEmpty() && resolved.ids().stream().noneMatch(key::matches))
        .forEach(
            key ->
                problems.add(
                    "The gate "
                        + gate().name()
                        + " has a setting for "
                        + key.pattern()
                        + ", which is not one of its sources."
                        + Words.suggestion(key.pattern(), resolved.ids())));
    return problems;
  }
}
