package io.freshet.core.model.alert;

import static java.util.Objects.requireNonNull;

import io.freshet.core.model.calendar.Period;
import io.freshet.core.model.common.Times;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One change in the feed.
 *
 * @param subject what changed, such as one asset's status. A later entry on it replaces this one.
 * @param about an asset's id, a gate's name, or an incident's root cause
 */
public record Entry(
    ChangeType type,
    String subject,
    Instant time,
    String about,
    String title,
    String reason,
    @Nullable String owner,
    @Nullable Day day,
    @Nullable Incident incident) {
  /** The state of a gate's period at the time of the change. */
  public record Day(
      LocalDate date, boolean late, List<String> missing, @Nullable Instant periodStart) {
    public Period period() {
      return new Period(date, periodStart);
    }
  }

  public static Entry of(ChangeType type, Incident incident, Instant now) {
    Problem problem = incident.problem();
    String title =
        switch (incident.state()) {
          case OPEN -> problem.title();
          case ACKNOWLEDGED -> "Acknowledged: " + problem.title();
          case RESOLVED -> "Resolved: " + problem.title();
        };
    String reason =
        switch (incident.state()) {
          case OPEN -> problem.reason();
          case ACKNOWLEDGED -> requireNonNull(incident.note());
          case RESOLVED ->
              "It was open for "
                  + Times.spoken(Duration.between(incident.openedAt(), now).abs())
                  + ".";
        };
    return new Entry(
        type,
        "incident:" + problem.key(),
        now,
        problem.rootCause(),
        title,
        reason,
        problem.owner(),
        null,
        incident);
  }
}
