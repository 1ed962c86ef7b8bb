package io.freshet.core.model.config;

import io.freshet.core.model.calendar.BusinessCalendar;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One entry of {@code gates}.
 *
 * @param sources ids and patterns, as typed. With none, the base tables under the views are used.
 * @param views the ids and patterns of the views that are to be refreshed after the marker
 * @param optional the local time at which each optional source is waived
 * @param refresh what each signal starts: {@link #REFRESH_VIEWS}, or a job's id
 * @param shadow whether to decide as usual and write no marker
 */
public record GateConfig(
    String name,
    List<String> sources,
    List<String> views,
    MarkerConfig marker,
    BusinessCalendar calendar,
    @Nullable LocalTime deadline,
    Require require,
    PerSource<LocalTime> optional,
    Duration quietFor,
    LoadConfig loads,
    @Nullable Confirm confirm,
    @Nullable String refresh,
    boolean shadow,
    @Nullable String owner) {
  public static final String REFRESH_VIEWS = "views";

  /** How many of the sources must land. */
  public enum Require {
    ALL,
    ANY
  }

  /** How long the views get after each signal, and how often to signal again. */
  public record Confirm(Duration within, int maxResignals) {}

  /** Its sources and views, as typed. */
  public Stream<String> named() {
    return Stream.concat(sources.stream(), views.stream());
  }

  public @Nullable Instant deadlineOn(LocalDate date) {
    return deadline == null ? null : calendar.occurrence(date, deadline);
  }

  public GateConfig with(BusinessCalendar otherCalendar, @Nullable LocalTime otherDeadline) {
    return new GateConfig(
        name,
        sources,
        views,
        marker,
        otherCalendar,
        otherDeadline,
        require,
        optional,
        quietFor,
        loads,
        confirm,
        refresh,
        shadow,
        owner);
  }

  /** The business date that the gate is waiting on, or has opened for, now. */
  public LocalDate today(Instant now) {
    return calendar.dateAt(now);
  }

  /** The dates that can still change: the last business day that has ended, and today. */
  public List<LocalDate> liveDates(Instant now) {
    LocalDate today = today(now);
    return List.of(calendar.previousOpen(today), today);
  }

  /**
   * However short the retention, a day that can still get a marker must remember that it has one.
   */
  public LocalDate oldestKeptDate(Instant now) {
    return liveDates(now).get(0).minusDays(7);
  }
}
