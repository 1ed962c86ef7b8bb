package io.freshet.simulation;

import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The configs that a run has deployed, and which of them can govern a business date. */
final class Configs {
  private record Used(String gate, LocalDate date, Span span) {}

  private final Clocks clocks;
  private final List<Used> used = new ArrayList<>();
  private final List<List<Gate>> versions = new ArrayList<>();
  private final List<Instant> deployed = new ArrayList<>();

  /** By when a check had surely seen each version. The newest may not have been seen yet. */
  private final List<Instant> seen = new ArrayList<>();

  Configs(Plan plan) {
    clocks = plan.clocks();
    deploy(plan.gates(), Instant.EPOCH);
  }

  List<Gate> current() {
    return versions.get(versions.size() - 1);
  }

  void deploy(List<Gate> gates, Instant now) {
    versions.add(gates);
    deployed.add(now);
  }

  /** A pass without faults has checked every gate. */
  void seen(Instant now) {
    if (!isSeen()) {
      seen.add(now);
    }
  }

  boolean isSeen() {
    return seen.size() == versions.size();
  }

  private Gate version(Gate gate, int number) {
    return versions.get(number).stream()
        .filter(any -> any.name().equals(gate.name()))
        .findFirst()
        .orElseThrow();
  }

  /** Each version of a gate that was deployed at some moment from an instant on. */
  List<Gate> since(Gate gate, Instant from) {
    return IntStream.range(0, versions.size())
        .filter(i -> i == versions.size() - 1 || !deployed.get(i + 1).isBefore(from))
        .mapToObj(i -> version(gate, i))
        .toList();
  }

  /**
   * The versions whose calendar and deadline a date can have. It keeps those that it had if it is
   * over by both calendars when an edit takes effect, which is between the deployment and the first
   * pass without faults.
   */
  private List<Gate> governing(Gate gate, LocalDate date) {
    List<Gate> possible = new ArrayList<>();
    for (int i = 0; i < versions.size(); i++) {
      Gate version = version(gate, i);
      Span end = clocks.at(version.end(date));
      if (i + 1 >= seen.size() || !end.earliest().isAfter(seen.get(i + 1))) {
        possible.add(version);
      }
      if (i + 1 < versions.size()
          && !version.hasTimesOf(version(gate, i + 1))
          && end.latest().isBefore(deployed.get(i + 1))
          && clocks.at(version(gate, i + 1).end(date)).latest().isBefore(deployed.get(i + 1))) {
        break;
      }
    }
    return possible;
  }

  /** Notes a marker, whose part of the window no edit can give to another date. */
  void signalled(Gate gate, Day day, Instant usedUntil) {
    Span span = new Span(day.start().earliest(), Span.min(usedUntil, day.end().latest()));
    used.add(new Used(gate.name(), day.date(), span));
  }

  /**
   * Notes a repeat, which can use loads up to the end that the window had when it was first opened.
   */
  void repeated(Gate gate, Day day, Instant openedAt, Instant usedUntil) {
    Instant end =
        Span.over(
                since(gate, clocks.at(openedAt).earliest()).stream()
                    .map(version -> version.end(day.date()))
                    .toList())
            .latest();
    used.add(
        new Used(
            gate.name(), day.date(), new Span(day.start().earliest(), Span.min(usedUntil, end))));
  }

  /** Where an edit makes two neighbouring dates disagree, their border can be either one's. */
  Day day(Gate gate, LocalDate date) {
    List<Gate> own = governing(gate, date);
    Span start = border(gate, date);
    Span end =
        new Span(
            border(gate, date.plusDays(1)).earliest(),
            Span.over(own.stream().map(version -> version.end(date)).toList()).latest());
    for (Used other : used.stream().filter(any -> any.gate.equals(gate.name())).toList()) {
      if (other.date.isBefore(date)) {
        start = new Span(start.earliest(), Span.max(start.latest(), other.span.latest()));
      } else if (other.date.isAfter(date)) {
        end = new Span(Span.min(end.earliest(), other.span.earliest()), end.latest());
      }
    }
    return new Day(date, start, end, own);
  }

  private Span border(Gate gate, LocalDate date) {
    return Span.over(
        Stream.of(date.minusDays(1), date)
            .flatMap(side -> governing(gate, side).stream())
            .map(version -> version.start(date))
            .toList());
  }

  /** Whether a date could get its marker at some moment between two instants. */
  boolean mayBeDue(Gate gate, LocalDate date, Instant from, Instant to) {
    return day(gate, date).versions().stream().anyMatch(version -> version.isBusinessDay(date))
        && dueLists(gate, from, to).anyMatch(due -> due.contains(date));
  }

  /** The dates that could get their markers all the time between two instants, by any clock. */
  List<LocalDate> surelyDue(Gate gate, Instant from, Instant to) {
    return gate.dueAt(to).stream()
        .filter(date -> dueLists(gate, from, to).allMatch(due -> due.contains(date)))
        .toList();
  }

  private Stream<List<LocalDate>> dueLists(Gate gate, Instant from, Instant to) {
    LocalDate today = gate.dateAt(to);
    return today
        .minusDays(3)
        .datesUntil(today.plusDays(2))
        .flatMap(date -> governing(gate, date).stream())
        .distinct()
        .flatMap(
            version ->
                Stream.of(clocks.at(from).earliest(), clocks.at(to).latest()).map(version::dueAt));
  }
}
