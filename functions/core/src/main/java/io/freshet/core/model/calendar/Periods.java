package io.freshet.core.model.calendar;

import static java.util.Objects.requireNonNullElseGet;

import io.freshet.core.model.common.FreshetException;
import io.freshet.core.model.common.Times;
import io.freshet.core.model.common.Words;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.format.DateTimeParseException;
import java.time.format.ResolverStyle;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Cuts a calendar's dates into periods. Parts are counted in real time from the day's start, so a
 * day of 25 hours has 25 hourly ones.
 *
 * @param every the length of a part, or null if each date is one period
 */
public record Periods(BusinessCalendar calendar, @Nullable Duration every) {
  /** The most periods that one answer lists. */
  private static final int MOST_LISTED = 10_000;

  /** The period, open or closed, whose own time holds the instant. */
  public Period at(Instant time) {
    LocalDate date = calendar.dateAt(time);
    if (every == null) {
      return Period.of(date);
    }
    Instant dayStart = calendar.startOf(date);
    return new Period(
        date, dayStart.plus(every.multipliedBy(Duration.between(dayStart, time).dividedBy(every))));
  }

  public Period firstOf(LocalDate date) {
    return new Period(date, every == null ? null : calendar.startOf(date));
  }

  public Period lastOf(LocalDate date) {
    return every == null ? Period.of(date) : at(calendar.startOf(date.plusDays(1)).minusMillis(1));
  }

  /** The period that stands for a date: the last that has begun, or the first if none has. */
  public Period latestOf(LocalDate date, Instant now) {
    return Collections.max(List.of(firstOf(date), Collections.min(List.of(lastOf(date), at(now)))));
  }

  public Period next(Period period) {
    return period.isWholeDay() ? Period.of(period.date().plusDays(1)) : at(endOf(period));
  }

  /** The last period of an open date before this one. */
  public Period previousOpen(Period period) {
    return calendar.isOpen(period.date()) && !isFirst(period)
        ? at(startOf(period).minusMillis(1))
        : lastOf(calendar.previousOpen(period.date()));
  }

  /** The periods of a range, with both its ends. */
  public List<Period> between(Period first, Period last) {
    List<Period> all =
        Stream.iterate(first, period -> period.compareTo(last) <= 0, this::next)
            .limit(MOST_LISTED + 1)
            .toList();
    if (all.size() > MOST_LISTED) {
      throw new FreshetException(
          "From " + first + " to " + last + " there are over 10,000 periods. Ask for fewer days.");
    }
    return all;
  }

  /** The period of another date that is at the same time of day, by the local clock. */
  public Period sameOn(LocalDate date, Period period) {
    return period.isWholeDay()
        ? Period.of(date)
        : latestOf(
            date,
            calendar.afterWallTime(date, calendar.wallTimeInto(period.date(), startOf(period))));
  }

  /** With {@code carryOver}, a date's first period reaches back over the closed dates before it. */
  public Window window(Period period) {
    return new Window(
        period,
        isFirst(period) ? calendar.window(period.date()).start() : startOf(period),
        endOf(period));
  }

  /** When a moment falls in a period. It is never past the period's end. */
  public Instant occurrence(Period period, Moment moment) {
    return moment instanceof Moment.At at
        ? calendar.occurrence(period.date(), at.time())
        : Collections.min(
            List.of(
                startOf(period).plus(((Moment.After) moment).span()),
                endOf(period).minusMillis(1)));
  }

  /**
   * Whether it is the hour or less that a change of the clocks leaves at the end of a day. A feed
   * that runs by the local clock has no load for it.
   */
  public boolean isLeftover(Period period) {
    if (every == null) {
      return false;
    }
    Duration length = Duration.between(startOf(period), endOf(period));
    return length.compareTo(every) < 0 && length.compareTo(Duration.ofHours(1)) <= 0;
  }

  /** Whether both give their periods the same ids. */
  public boolean cutsDaysLike(Periods other) {
    return Objects.equals(every, other.every)
        && (every == null
            || (calendar.zone().equals(other.calendar.zone())
                && calendar.dayStarts().equals(other.calendar.dayStarts())
                && calendar.startsDayBefore() == other.calendar.startsDayBefore()));
  }

  /** Reads a period's id. */
  public Period parse(String what, String text) {
    String id =
        text.strip()
            .toUpperCase(Locale.ROOT)
            .replaceFirst("(T\\d\\d):(\\d\\d)(:00(\\.0+)?)?Z$", "$1$2Z");
    if (every == null) {
      if (id.contains("T")) {
        throw new FreshetException(
            what
                + " is "
                + Words.quote(text)
                + ", but the gate opens once a day, so its periods are dates. Write it like"
                + " 2026-03-02.");
      }
      return Period.of(Times.parseDate(what, text));
    }
    Period period = at(startIn(what, id).plusSeconds(59));
    if (!period.id().equals(id)) {
      throw new FreshetException(
          "%s is %s, and no period of the gate starts then. That time is in %s."
              .formatted(what, Words.quote(text), period));
    }
    return period;
  }

  private static Instant startIn(String what, String id) {
    String problem =
        what
            + " is "
            + Words.quote(id)
            + ", which is not a period. Write its start in UTC, like 2026-03-03T0400Z.";
    if (!id.matches("[12]\\d{3}-.*")) {
      throw new FreshetException(problem);
    }
    try {
      return Period.PART_ID.withResolverStyle(ResolverStyle.STRICT).parse(id, Instant::from);
    } catch (DateTimeParseException e) {
      throw new FreshetException(problem, e);
    }
  }

  private boolean isFirst(Period period) {
    return startOf(period).equals(calendar.startOf(period.date()));
  }

  public Instant startOf(Period period) {
    return requireNonNullElseGet(period.start(), () -> calendar.startOf(period.date()));
  }

  private Instant endOf(Period period) {
    Instant dayEnd = calendar.startOf(period.date().plusDays(1));
    return every == null || period.isWholeDay()
        ? dayEnd
        : Collections.min(List.of(dayEnd, startOf(period).plus(every)));
  }
}
