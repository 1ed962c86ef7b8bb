package io.freshet.cli;

import io.freshet.core.Freshet;
import io.freshet.core.model.calendar.BusinessCalendar;
import io.freshet.core.model.calendar.Period;
import io.freshet.core.model.calendar.Periods;
import io.freshet.core.model.common.Words;
import io.freshet.core.model.facts.Commit;
import io.freshet.core.rules.forecast.Cadence;
import io.freshet.core.rules.forecast.Rhythm;
import io.freshet.core.rules.staleness.Assessment;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalTime;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Chooses the sources and the timing of the gate that {@code freshet init} writes, from how its
 * tables have loaded.
 */
final class FirstGate {
  /** This holds three month ends, if the logs do. */
  private static final Duration HISTORY = Duration.ofDays(100);

  private static final Duration RHYTHM_HISTORY = Duration.ofDays(28);

  private final ZoneId zone;
  private final Instant newest;
  private final Map<String, Cadence> tables = new LinkedHashMap<>();
  private final @Nullable Rhythm rhythm;
  private final Map<String, String> due = new LinkedHashMap<>();
  private final List<String> leftOut = new ArrayList<>();
  private boolean rareOnWeekdays;

  FirstGate(List<String> ids, Freshet freshet, Assessment assessment, ZoneId zone) {
    this.zone = zone;
    newest =
        ids.stream()
            .flatMap(id -> assessment.log(id).flatMap(log -> log.newest(Commit::isLoad)).stream())
            .map(Commit::time)
            .max(Comparator.naturalOrder())
            .orElse(assessment.asOf());
    List<List<Instant>> loads =
        freshet
            .workers()
            .map(
                ids,
                id ->
                    freshet
                        .history()
                        .loadTimes(assessment.table(id).orElseThrow(), newest.minus(HISTORY)));
    Instant oldest =
        loads.stream().flatMap(List::stream).min(Comparator.naturalOrder()).orElse(newest);
    for (int i = 0; i < ids.size(); i++) {
      boolean isOld =
          loads.get(i).isEmpty()
              && assessment.log(ids.get(i)).flatMap(log -> log.newest(Commit::isLoad)).isPresent();
      tables.put(
          ids.get(i),
          isOld
              ? new Cadence(Cadence.Kind.RARE, List.of(), Duration.ZERO)
              : Cadence.of(loads.get(i), oldest, newest, zone));
    }
    rhythm =
        Rhythm.of(
                ofKind(Cadence.Kind.DAILY)
                    .map(
                        table ->
                            table.loads().stream()
                                .filter(newest.minus(RHYTHM_HISTORY)::isBefore)
                                .toList())
                    .toList(),
                zone)
            .orElse(null);
    if (ofKind(Cadence.Kind.RARE).count() < tables.size()) {
      tables.forEach(this::findDueDates);
    } else {
      findOpenDates();
    }
  }

  /** With only rare tables there is no daily rhythm to fit, so any time of their dates will do. */
  private void findOpenDates() {
    for (boolean weekdays : List.of(false, true)) {
      BusinessCalendar calendar =
          new Rhythm(LocalTime.MIDNIGHT, false, LocalTime.MAX, weekdays, 0).calendar(zone);
      Map<String, String> found = new LinkedHashMap<>();
      tables.forEach(
          (id, table) ->
              table
                  .dueDates(calendar, LocalTime.MAX, newest)
                  .ifPresent(dates -> found.put(id, dates.spoken())));
      if (found.size() > due.size()) {
        due.clear();
        due.putAll(found);
        rareOnWeekdays = weekdays;
      }
    }
    tables.keySet().stream()
        .filter(id -> !due.isEmpty() && !due.containsKey(id))
        .forEach(leftOut::add);
  }

  private Stream<Cadence> ofKind(Cadence.Kind kind) {
    return tables.values().stream().filter(table -> table.kind() == kind);
  }

  private void findDueDates(String id, Cadence table) {
    if (table.kind() == Cadence.Kind.RARE) {
      Optional.ofNullable(rhythm)
          .flatMap(known -> table.dueDates(known.calendar(zone), known.deadline(), newest))
          .ifPresentOrElse(dates -> due.put(id, dates.spoken()), () -> leftOut.add(id));
    } else if (rhythm != null
        && !rhythm.weekdaysOnly()
        && table.skipsWeekends(rhythm.calendar(zone))) {
      due.put(id, "[mon, tue, wed, thu, fri]");
    }
  }

  /** Whether it opens once a day. It opens more often if every source loads round the clock. */
  boolean isDaily() {
    return ofKind(Cadence.Kind.DAILY).findAny().isPresent()
        || tables.values().stream().noneMatch(Cadence::isRoundTheClock);
  }

  List<String> sources() {
    return tables.keySet().stream().filter(id -> !leftOut.contains(id)).toList();
  }

  boolean takesEveryTable() {
    return leftOut.isEmpty();
  }

  /** The gate's keys after its sources and its marker, without their indentation. */
  List<String> lines() {
    List<String> lines = new ArrayList<>(isDaily() ? dailyCalendar() : periods());
    if (!due.isEmpty()) {
      lines.add("due:  # these have loaded only on such dates, and are not waited for on others");
      due.forEach((id, dates) -> lines.add("  " + FirstConfig.quoted(id) + ": " + dates));
    }
    List<Map.Entry<String, Cadence>> frequent =
        tables.entrySet().stream()
            .filter(
                table ->
                    isDaily()
                        ? table.getValue().isRoundTheClock()
                        : table.getValue().kind() == Cadence.Kind.STREAMING)
            .toList();
    if (!frequent.isEmpty()) {
      lines.add(
          "freshWithin:  # these load round the clock, so one that has stopped holds the gate");
      frequent.forEach(
          table ->
              lines.add(
                  "  "
                      + FirstConfig.quoted(table.getKey())
                      + ": "
                      + table.getValue().freshWithin().toMinutes()
                      + "m  # "
                      + Words.wire(table.getValue().kind())));
    }
    if (!leftOut.isEmpty()) {
      lines.add(
          "# These load rarely on no dates that fit, or have stopped, so they are left out. To wait"
              + " for");
      lines.add("# one, add it to sources, and give its dates under due.");
      leftOut.forEach(id -> lines.add("#   " + FirstConfig.quoted(id)));
    }
    return lines;
  }

  private List<String> dailyCalendar() {
    if (ofKind(Cadence.Kind.RARE).count() == tables.size()) {
      return due.isEmpty()
          ? List.of(
              "# No table loads daily, and their dates show no pattern. Say when it should open,"
                  + " like this.",
              "# onlyOn: [last day]",
              "# carryOver: true")
          : Stream.of("days: [mon, tue, wed, thu, fri]").filter(line -> rareOnWeekdays).toList();
    }
    if (rhythm == null) {
      return List.of(
          "# The loads show no daily rhythm yet, so set these two yourself.",
          "# dayStarts: 18:00 previous day  # loads count from this time; the default is 00:00",
          "# deadline: \"07:00\"              # late after this time");
    }
    return Stream.concat(
            Stream.of(
                "# Suggested by "
                    + Words.count(rhythm.daysSeen(), "day")
                    + " of loads. The day starts in their longest pause, and the",
                "# deadline is about an hour after they had landed on nine days in ten.",
                "dayStarts: \""
                    + rhythm.dayStarts()
                    + (rhythm.startsDayBefore() ? " previous day" : "")
                    + "\"",
                "deadline: \"" + rhythm.deadline() + "\""),
            Stream.of("days: [mon, tue, wed, thu, fri]").filter(line -> rhythm.weekdaysOnly()))
        .toList();
  }

  /** Takes the shortest period in which every source has nearly always loaded. */
  private List<String> periods() {
    for (int hours : List.of(1, 2, 3, 4, 6)) {
      Periods periods = new Periods(BusinessCalendar.everyDay(zone), Duration.ofHours(hours));
      long minutes =
          tables.values().stream()
              .filter(Cadence::isRoundTheClock)
              .mapToLong(table -> usualMinutesToLoad(table, periods))
              .max()
              .orElseThrow();
      if (minutes < hours * 60L) {
        return List.of(
            "every: " + hours + "h  # its tables load round the clock",
            "deadline: "
                + Math.min(hours * 60L, (minutes / 5 + 3) * 5)
                + "m  # from each period's start");
      }
    }
    return List.of("every: 12h  # its tables load round the clock");
  }

  /**
   * How far into a period the table's first load has come, in 19 periods of 20. One with no load
   * counts as longest.
   */
  private static long usualMinutesToLoad(Cadence table, Periods periods) {
    NavigableMap<Period, Long> minutes = new TreeMap<>();
    table
        .loads()
        .forEach(
            time ->
                minutes.putIfAbsent(
                    periods.at(time),
                    Duration.between(periods.startOf(periods.at(time)), time).toMinutes()));
    // The first period may be known only in part.
    List<Long> all =
        periods.between(minutes.firstKey(), minutes.lastKey()).stream()
            .skip(minutes.size() > 1 ? 1 : 0)
            .map(period -> minutes.getOrDefault(period, Long.MAX_VALUE))
            .sorted()
            .toList();
    return all.get(all.size() - 1 - all.size() / 20);
  }
}
