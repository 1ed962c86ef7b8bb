package io.freshet.connector.databricks;

import com.cronutils.model.CronType;
import com.cronutils.model.definition.CronDefinitionBuilder;
import com.cronutils.model.time.ExecutionTime;
import com.cronutils.parser.CronParser;
import io.freshet.core.model.common.Words;
import io.freshet.core.model.facts.PlatformRefreshes.Mode;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * What starts a pipeline.
 *
 * @param dueAfter when the next run is due, after one that began at a given time
 */
record Schedule(Mode mode, @Nullable String words, Function<Instant, Optional<Instant>> dueAfter) {
  static Schedule of(Mode mode) {
    return of(mode, null);
  }

  /** A schedule that sets no time, and so is never overdue. */
  static Schedule of(Mode mode, @Nullable String words) {
    return new Schedule(mode, words, last -> Optional.empty());
  }

  Schedule neverDue() {
    return of(mode, words);
  }

  /** A run is rightly skipped when its condition is false, so this schedule is never overdue. */
  Schedule onCondition() {
    return of(mode, spoken().map(text -> text + ", ").orElse("") + "if its SQL condition holds");
  }

  /** Combines several triggers, any of which starts a run. */
  static Schedule anyOf(List<Schedule> all) {
    if (all.stream().anyMatch(each -> each.mode == Mode.CONTINUOUS)) {
      return of(Mode.CONTINUOUS);
    } else if (all.size() == 1) {
      return all.get(0);
    }
    return new Schedule(
        all.stream()
            .map(Schedule::mode)
            .filter(mode -> mode != Mode.MANUAL)
            .findFirst()
            .orElse(Mode.MANUAL),
        all.stream()
            .flatMap(each -> each.spoken().stream())
            .reduce((first, next) -> first + "; " + next)
            .orElse(null),
        last ->
            all.stream()
                .flatMap(each -> each.dueAfter.apply(last).stream())
                .min(Comparator.naturalOrder()));
  }

  private Optional<String> spoken() {
    return Optional.ofNullable(
        words == null && mode == Mode.ON_UPDATE ? "when a table is updated" : words);
  }

  static Schedule every(long count, String unit) {
    String singular = unit.toLowerCase(Locale.ROOT).replaceFirst("s$", "");
    Duration one =
        switch (singular) {
          case "minute" -> Duration.ofMinutes(1);
          case "hour" -> Duration.ofHours(1);
          case "day" -> Duration.ofDays(1);
          case "week" -> Duration.ofDays(7);
          default -> null;
        };
    return new Schedule(
        Mode.INTERVAL,
        "every " + Words.count(count, singular),
        last -> Optional.ofNullable(one).map(span -> last.plus(span.multipliedBy(count))));
  }

  /** An expression that cannot be parsed is still shown, and is never overdue. */
  static Schedule cron(String quartz, String zone) {
    return new Schedule(
        Mode.CRON,
        quartz + " in " + zone,
        last -> {
          try {
            return ExecutionTime.forCron(
                    new CronParser(CronDefinitionBuilder.instanceDefinitionFor(CronType.QUARTZ))
                        .parse(quartz))
                .nextExecution(last.atZone(ZoneId.of(zone, ZoneId.SHORT_IDS)))
                .map(ZonedDateTime::toInstant);
          } catch (IllegalArgumentException | DateTimeException e) {
            return Optional.empty();
          }
        });
  }
}
