package io.freshet.simulation;

import io.freshet.core.model.gate.GateRecord.Control;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** What people have asked of the gates and what they were told, in true time. */
final class ControlLog {
  /** A write that timed out can still take effect for this long. */
  private static final Duration LATE_EFFECT = Duration.ofSeconds(30);

  /** What the person was told. */
  enum Answer {
    /** The call is still running or met a fault, so the act may or may not be stored. */
    NONE,
    DONE,
    REFUSED
  }

  /** One request. It takes effect, if at all, between {@link #began} and {@link #settled}. */
  static final class Request {
    final Control control;
    final String gate;
    final Instant began;
    LocalDate date;
    Answer answer = Answer.NONE;
    Instant settled = Instant.MAX;

    private Request(Control control, String gate, Instant began) {
      this.control = control;
      this.gate = gate;
      this.began = began;
    }

    void end(Instant now) {
      settled = answer == Answer.NONE ? now.plus(LATE_EFFECT) : now;
    }

    private boolean isSurelyBefore(Request other) {
      return settled.isBefore(other.began);
    }
  }

  private final List<Request> requests = new ArrayList<>();

  Request begin(Control control, Gate gate, Instant now) {
    Request request = new Request(control, gate.name(), now);
    requests.add(request);
    return request;
  }

  /** The requests of one kind that may have taken effect. */
  Stream<Request> possible(Gate gate, Control control) {
    return requests.stream()
        .filter(any -> any.gate.equals(gate.name()) && any.control == control)
        .filter(any -> any.answer != Answer.REFUSED);
  }

  Stream<Request> done(Gate gate, Control control) {
    return possible(gate, control).filter(any -> any.answer == Answer.DONE);
  }

  boolean anySince(Gate gate, Instant time) {
    return requests.stream()
        .anyMatch(any -> any.gate.equals(gate.name()) && !any.settled.isBefore(time));
  }

  /** Whether a hold was acknowledged before one instant, and cannot have ended by another. */
  boolean isSurelyHeld(Gate gate, Instant from, Instant to) {
    return done(gate, Control.HOLD)
        .filter(hold -> hold.settled.isBefore(from))
        .anyMatch(
            hold ->
                possible(gate, Control.RELEASE)
                    .allMatch(
                        release -> release.isSurelyBefore(hold) || release.began.isAfter(to)));
  }

  /** Whether a hold can have been in force at some moment between two instants. */
  boolean mayBeHeld(Gate gate, Instant from, Instant to) {
    // A release is refused only if there is no hold, so that answer also ends the doubt.
    List<Request> releases =
        requests.stream()
            .filter(any -> any.gate.equals(gate.name()) && any.control == Control.RELEASE)
            .filter(any -> any.answer != Answer.NONE && !any.settled.isAfter(from))
            .toList();
    return possible(gate, Control.HOLD)
        .filter(hold -> !hold.began.isAfter(to))
        .anyMatch(hold -> releases.stream().noneMatch(hold::isSurelyBefore));
  }

  /** Whether a date was forced, and no hold that was acknowledged by an instant cancelled that. */
  boolean mayBeForced(Gate gate, LocalDate date, Instant at) {
    return possible(gate, Control.FORCE)
        .filter(force -> date.equals(force.date))
        .anyMatch(
            force ->
                done(gate, Control.HOLD)
                    .noneMatch(hold -> force.isSurelyBefore(hold) && hold.settled.isBefore(at)));
  }

  boolean isSurelyForced(Gate gate, LocalDate date) {
    return done(gate, Control.FORCE)
        .filter(force -> date.equals(force.date))
        .anyMatch(
            force -> possible(gate, Control.HOLD).allMatch(hold -> hold.isSurelyBefore(force)));
  }

  /** How many repeats of a date's marker are owed. Requests that overlap can share one. */
  int resignalsOwed(Gate gate, LocalDate date) {
    int owed = 0;
    Request last = null;
    for (Request request : done(gate, Control.RESIGNAL).toList()) {
      if (date.equals(request.date) && (last == null || last.isSurelyBefore(request))) {
        owed++;
        last = request;
      }
    }
    return owed;
  }

  /** The last hold that was surely released before an instant ended no earlier than the result. */
  Instant releasedNotBefore(Gate gate, Instant before) {
    // Of two releases that overlap, the one that began later may have found nothing to end.
    return done(gate, Control.RELEASE)
        .filter(release -> release.settled.isBefore(before))
        .map(
            release ->
                possible(gate, Control.RELEASE)
                    .filter(other -> !other.isSurelyBefore(release))
                    .map(other -> other.began)
                    .reduce(release.began, Span::min))
        .reduce(Instant.EPOCH, Span::max);
  }

  /** No release so far took effect after the result. */
  Instant releasedBy(Gate gate, Instant now) {
    return possible(gate, Control.RELEASE)
        .map(release -> Span.min(release.settled, now))
        .reduce(Instant.EPOCH, Span::max);
  }
}
