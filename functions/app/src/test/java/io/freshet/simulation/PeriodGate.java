package io.freshet.simulation;

import java.time.DayOfWeek;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * A gate that can have {@code every}, files among its sources, and gates before it.
 *
 * @param closedOn the one day of the week that is not among its {@code days}, or null
 * @param view the name of its one view, or null
 */
record PeriodGate(
    String name,
    Cut cut,
    DayOfWeek closedOn,
    boolean hasDeadline,
    boolean renames,
    List<String> tables,
    List<Drop> files,
    String view,
    List<String> after) {

  PeriodGate with(Cut other) {
    return new PeriodGate(name, other, closedOn, hasDeadline, renames, tables, files, view, after);
  }

  /** It leaves out the marker's path, which is then the default one. */
  String yaml() {
    List<String> days =
        Stream.of(DayOfWeek.values())
            .filter(day -> day != closedOn)
            .map(day -> day.name().substring(0, 3).toLowerCase(Locale.ROOT))
            .toList();
    return ("  " + name + ": {" + cut.yaml())
        + (ownSources().isEmpty() ? "" : ", sources: " + ownSources())
        + (view == null ? "" : ", views: [sales.dbo." + view + "]")
        + (after.isEmpty() ? "" : ", after: " + after)
        + (closedOn == null ? "" : ", days: " + days)
        + deadline().map(span -> ", deadline: " + span.toMinutes() + "m").orElse("")
        + (", publish: " + (renames ? "rename" : "put"))
        + "}\n";
  }

  /** The ids of its tables and files. */
  List<String> ownSources() {
    return Stream.concat(
            tables.stream().map(table -> "sales.dbo." + table), files.stream().map(Drop::id))
        .toList();
  }

  /**
   * Whether something else tells its periods apart, so that a file with a date is for all of that
   * date's.
   */
  boolean sharesDatedFiles() {
    return !tables.isEmpty() || !after.isEmpty() || !files.stream().allMatch(Drop::isDated);
  }

  /** The time from each period's start. */
  Optional<Duration> deadline() {
    return Optional.ofNullable(hasDeadline ? cut.every() : null)
        .map(every -> Duration.ofMinutes(every.toMinutes() / 3));
  }

  String folder() {
    return "Files/ready/" + name + "/";
  }

  String markerPath(Slot slot) {
    return markerPath(slot.id());
  }

  String markerPath(String period) {
    return folder() + period + ".json";
  }

  boolean isOpen(LocalDate date) {
    return date.getDayOfWeek() != closedOn;
  }

  /** The periods that can get a marker: the latest open one that has ended, and the current one. */
  List<Slot> dueAt(Instant time) {
    Slot current = cut.at(time);
    Slot ended = cut.at(current.start().minusMillis(1));
    if (!isOpen(ended.date())) {
      ended = cut.at(cut.start(ended.date()).minusMillis(1));
    }
    return isOpen(current.date()) ? List.of(ended, current) : List.of(ended);
  }

  /** A period is due for one stretch of time, which begins when the period does. */
  boolean mayBeDue(Slot slot, Span time) {
    Instant first = Span.max(slot.start(), time.earliest());
    return !first.isAfter(time.latest()) && dueAt(first).contains(slot);
  }

  List<Slot> surelyDue(Span time) {
    return dueAt(time.earliest()).stream().filter(dueAt(time.latest())::contains).toList();
  }

  /** Its period that a later gate waits for in one of its own. */
  Slot slotFor(Slot later) {
    return cut.every() == null ? cut.wholeOf(later.date()) : later;
  }
}
