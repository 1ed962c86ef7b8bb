package io.freshet.core.service.gate;

import io.freshet.core.model.calendar.Period;
import io.freshet.core.model.common.FreshetException;
import io.freshet.core.model.config.GateConfig;
import io.freshet.core.model.gate.GateDay;
import io.freshet.core.model.gate.GateRecord;
import io.freshet.core.rules.gate.DaySummary;
import io.freshet.core.rules.staleness.Assessment;
import io.freshet.core.rules.story.Story;
import io.freshet.core.rules.story.Timeline;
import io.freshet.core.rules.story.TimelineBuilder;
import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Tells the story of one period of a gate, from its sources' and views' logs and from what is
 * stored about it.
 */
public record Explainer(GateQueries gates, Supplier<Replay.Sources> sources) {
  /** Five weeks give each weekday enough of its own kind, even with a holiday. */
  private static final int DATES_COMPARED = 35;

  private static final int DAYS_SEARCHED = 200;

  /**
   * A period's story, with how it ended.
   *
   * @param story null if the gate is closed in that period
   */
  public record Explained(
      GateConfig gate, DaySummary summary, @Nullable Story story, boolean isOnRecord) {
    /** Whether neither the state nor the logs tell how it ended. */
    public boolean isUnknown() {
      return !isOnRecord && story != null && story.timeline().isUnknown();
    }
  }

  public Explained explain(GateConfig gate, Period period, Assessment assessment) {
    Instant now = assessment.asOf();
    if (period.compareTo(gate.current(now)) > 0) {
      throw new FreshetException(
          period
              + " has not begun: the gate is at "
              + gate.current(now)
              + ". Give that or an earlier one.");
    }
    GateRecord record = gates.record(gate, now);
    GateConfig then = record.on(period.date(), gate);
    List<Period> periods = new ArrayList<>();
    Stream.iterate(
            then.calendar().previousOpen(period.date()),
            date -> date.isAfter(period.date().minusDays(DAYS_SEARCHED)),
            then.calendar()::previousOpen)
        .limit(DATES_COMPARED)
        .forEach(date -> periods.add(0, then.periods().sameOn(date, period)));
    LocalDate first = periods.isEmpty() ? period.date() : periods.get(0).date();
    Replay replay = Replay.over(then, first, period.date(), assessment, sources.get());
    Map<Period, GateDay> days = gates.store().days(gate, first, period.date());
    Function<Period, Optional<Timeline>> timeline =
        each ->
            replay
                .decideIfOpen(each)
                .map(
                    decided ->
                        new TimelineBuilder(
                                decided.decision(),
                                decided.evidence(),
                                replay.sources(),
                                record,
                                days.get(each),
                                assessment)
                            .build());
    List<Timeline> earlier =
        periods.stream().flatMap(each -> timeline.apply(each).stream()).toList();
    Timeline today = timeline.apply(period).orElse(null);
    Optional<DaySummary> stored = gates.days(gate, period, period, assessment).stream().findFirst();
    return new Explained(
        then,
        stored.orElseGet(
            () ->
                today == null
                    ? DaySummary.stored(then, period, false, null, record)
                    : DaySummary.replayed(today.decision())),
        today == null ? null : Story.of(today, earlier, now),
        stored.isPresent());
  }
}
