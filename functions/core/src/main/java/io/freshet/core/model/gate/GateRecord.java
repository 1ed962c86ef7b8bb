package io.freshet.core.model.gate;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.freshet.core.model.calendar.Period;
import io.freshet.core.model.calendar.Window;
import io.freshet.core.model.common.Essential;
import io.freshet.core.model.common.Times;
import io.freshet.core.model.config.GateConfig;
import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What is stored about a gate apart from its days.
 *
 * @param firstSeen when the gate was first checked. No window that ended earlier gets a marker.
 * @param actions what people have done to it, oldest first
 * @param watched the assets that can change its state
 * @param departed the assets that it no longer watches, each with the date on which that ended
 * @param verifiedAt when its assets were last read because a deadline had passed
 * @param shadow whether it was a shadow gate when it was last checked
 * @param missed the last period that was seen to end without its sources
 * @param schedules its calendars and deadlines, oldest first. The last is the current one.
 * @param leftAt for a gate with {@code every}, when each asset of {@code departed} left
 */
public record GateRecord(
    Instant firstSeen,
    @Essential List<Action> actions,
    @Essential Set<String> watched,
    @Essential Map<String, LocalDate> departed,
    @Nullable Instant verifiedAt,
    boolean shadow,
    @Nullable Missed missed,
    List<Schedule> schedules,
    @Nullable Map<String, Instant> leftAt) {
  private static final int ACTIONS_KEPT = 200;

  /** What a person can do to a gate. */
  public enum Control {
    HOLD,
    RELEASE,
    FORCE,
    RESIGNAL
  }

  /** What a person did, with the period that it was for or during. */
  public record Action(
      Control control, LocalDate date, String reason, Instant at, @Nullable Instant periodStart) {
    public Action(Control control, Period period, String reason, Instant at) {
      this(control, period.date(), reason, at, period.start());
    }

    public Period period() {
      return new Period(date, periodStart);
    }
  }

  /** A period that ended without a marker, and the sources that had not landed. */
  public record Missed(
      LocalDate date, @Essential List<String> sources, @Nullable Instant periodStart) {
    public Missed(Period period, List<String> sources) {
      this(period.date(), sources, period.start());
    }

    public Period period() {
      return new Period(date, periodStart);
    }
  }

  public static GateRecord first(Instant now) {
    return new GateRecord(now, List.of(), Set.of(), Map.of(), null, false, null, List.of(), null);
  }

  /** A gate that stops being a shadow counts as new, so it writes no marker for a past day. */
  public GateRecord shadowing(boolean next, Instant now) {
    Instant seen = shadow && !next ? now : firstSeen;
    return new GateRecord(
        seen, actions, watched, departed, verifiedAt, next, missed, schedules, leftAt);
  }

  public GateRecord with(Missed next) {
    return new GateRecord(
        firstSeen, actions, watched, departed, verifiedAt, shadow, next, schedules, leftAt);
  }

  /**
   * Notes an edit of the calendar or the deadline. The days that are over keep what they had. A
   * gate whose days are cut up in a new way counts as new, since it never had those periods.
   */
  public GateRecord scheduled(GateConfig gate, Instant now) {
    Schedule current = Schedule.of(gate);
    List<Schedule> next = new ArrayList<>(schedules);
    if (!next.isEmpty()) {
      Schedule before = next.remove(next.size() - 1);
      if (before.equals(current)) {
        return this;
      }
      if (!before.periods().cutsDaysLike(gate.periods())) {
        return new GateRecord(
            now, actions, watched, departed, verifiedAt, shadow, null, List.of(current), leftAt);
      }
      LocalDate last =
          Collections.min(List.of(before.calendar().dateAt(now), gate.calendar().dateAt(now)))
              .minusDays(1);
      if (next.isEmpty() || requireNonNull(next.get(next.size() - 1).lastDate()).isBefore(last)) {
        next.add(before.until(last));
      }
      next.removeIf(
          old -> requireNonNull(old.lastDate()).isBefore(last.minusDays(Schedule.DAYS_KEPT)));
    }
    next.add(current);
    return new GateRecord(
        firstSeen,
        actions,
        watched,
        departed,
        verifiedAt,
        shadow,
        missed,
        List.copyOf(next),
        leftAt);
  }

  /** The gate with the calendar and the deadline that it has, or had, on a date. */
  public GateConfig on(LocalDate date, GateConfig gate) {
    return schedules.stream()
        .filter(old -> old.lastDate() != null && !date.isAfter(old.lastDate()))
        .findFirst()
        .map(old -> old.appliedTo(gate))
        .orElse(gate);
  }

  /** The current hold. It applies as soon as it is stored, even if a fast clock dated it. */
  public Optional<Action> hold() {
    return holdAt(Instant.MAX);
  }

  /** The hold that was in force at an instant in the past. */
  public Optional<Action> holdAt(Instant time) {
    return actions.stream()
        .filter(action -> !action.at().isAfter(time))
        .filter(action -> action.control() == Control.HOLD || action.control() == Control.RELEASE)
        .reduce((first, last) -> last)
        .filter(action -> action.control() == Control.HOLD);
  }

  /** Whether a hold was in force at any time from the start until before the end. */
  public boolean wasHeldBetween(Instant start, Instant end) {
    return holdAt(start).isPresent()
        || actions.stream()
            .anyMatch(
                action ->
                    action.control() == Control.HOLD
                        && action.at().isAfter(start)
                        && action.at().isBefore(end));
  }

  public @Nullable Instant releasedAt() {
    return actions.stream()
        .filter(action -> action.control() == Control.RELEASE)
        .map(Action::at)
        .reduce((first, last) -> last)
        .orElse(null);
  }

  /** The action that forced a period, unless the gate was since held or stopped being a shadow. */
  public Optional<Action> force(Period period) {
    return actions.stream()
        .filter(
            action ->
                action.control() == Control.HOLD
                    || (action.control() == Control.FORCE && action.period().equals(period)))
        .reduce((first, last) -> last)
        .filter(action -> action.control() == Control.FORCE && !action.at().isBefore(firstSeen));
  }

  public GateRecord with(Action action) {
    List<Action> next = new ArrayList<>(actions);
    next.add(action);
    if (next.size() > ACTIONS_KEPT) {
      next.remove(hold().filter(next.get(0)::equals).isPresent() ? 1 : 0);
    }
    return new GateRecord(
        firstSeen,
        List.copyOf(next),
        watched,
        departed,
        verifiedAt,
        shadow,
        missed,
        schedules,
        leftAt);
  }

  /** Records the watched assets, and forgets those that departed before the gate's live periods. */
  public GateRecord watching(Set<String> ids, GateConfig gate, Instant now) {
    LocalDate date = gate.current(now).date();
    LocalDate keepFrom = gate.livePeriods(now).get(0).date();
    Map<String, LocalDate> next = new TreeMap<>(departed);
    watched.forEach(id -> next.put(id, date));
    next.entrySet()
        .removeIf(entry -> ids.contains(entry.getKey()) || entry.getValue().isBefore(keepFrom));
    Map<String, Instant> times = new TreeMap<>(requireNonNullElse(leftAt, Map.of()));
    watched.forEach(id -> times.put(id, now));
    times.keySet().retainAll(next.keySet());
    return new GateRecord(
        firstSeen,
        actions,
        ids,
        next,
        verifiedAt,
        shadow,
        missed,
        schedules,
        gate.isDaily() ? null : times);
  }

  public GateRecord verified(Instant time) {
    Instant at = Times.latest(time, verifiedAt);
    return new GateRecord(
        firstSeen, actions, watched, departed, at, shadow, missed, schedules, leftAt);
  }

  public List<String> watchedIn(Window window) {
    return Stream.concat(
            watched.stream(),
            departed.entrySet().stream()
                .filter(entry -> !entry.getValue().isBefore(window.date()))
                .filter(
                    entry ->
                        leftAt == null
                            || !leftAt
                                .getOrDefault(entry.getKey(), Instant.MAX)
                                .isBefore(window.start()))
                .map(Map.Entry::getKey))
        .toList();
  }
}
