package io.freshet.core.model.gate;

import static java.util.Objects.requireNonNullElse;

import io.freshet.core.model.calendar.Period;
import io.freshet.core.model.common.Essential;
import io.freshet.core.model.common.Fields;
import java.time.Instant;
import java.time.LocalDate;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * What a marker file says.
 *
 * @param usedFrom loads from this instant on count for no earlier date
 * @param usedUntil loads before this instant have been signalled, and count for no later date
 * @param windowEnd the end of the date's window when it opened
 * @param forcedBecause the reason that a person gave for opening the gate by force
 * @param periodStart null if the period is the whole date
 */
public record Marker(
    String gate,
    LocalDate date,
    Instant readyAt,
    @Nullable Instant usedFrom,
    Instant usedUntil,
    @Nullable Instant windowEnd,
    boolean late,
    @Essential List<Source> sources,
    @Nullable String forcedBecause,
    @Nullable Instant periodStart) {

  /**
   * One source. If it was updated, the table id, version and time are those of its last load. A
   * file has its path in place of an id and a version.
   */
  public record Source(
      String id,
      SourceState state,
      @Nullable String tableId,
      @Nullable Long version,
      @Nullable Instant time,
      @Nullable String path) {
    public Source(
        String id,
        SourceState state,
        @Nullable String tableId,
        @Nullable Long version,
        @Nullable Instant time) {
      this(id, state, tableId, version, time, null);
    }

    public Fields fields() {
      return new Fields()
          .text("id", id)
          .word("state", state)
          .text("tableId", tableId)
          .number("version", version)
          .time("time", time)
          .text("path", path);
    }
  }

  public Period period() {
    return new Period(date, periodStart);
  }

  /** Whether the other marker's file could stand for this one. */
  public boolean saysTheSame(Marker other) {
    return readyAt.equals(other.readyAt)
        && sources.equals(other.sources)
        && Objects.equals(forcedBecause, other.forcedBecause);
  }

  List<Source> sourcesOf(Signal signal) {
    return requireNonNullElse(signal.sources(), sources);
  }

  /** The file's content for one signal. */
  public String json(Signal signal) {
    return new Fields()
            .text("gate", gate)
            .text("date", date.toString())
            .text("period", periodStart == null ? null : period().id())
            .time("readyAt", readyAt)
            .time("writtenAt", signal.writtenAt())
            .flag("late", late)
            .flag("forced", forcedBecause != null)
            .number("attempt", signal.attempt())
            .text("reason", signal.reason() != null ? signal.reason() : forcedBecause)
            .objects("sources", sourcesOf(signal), Source::fields)
            .number("formatVersion", 1)
            .node()
            .toString()
        + "\n";
  }
}
