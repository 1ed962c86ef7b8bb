package io.freshet.core.service.assessment;

import io.freshet.core.model.calendar.BusinessCalendar;
import io.freshet.core.model.calendar.Moment;
import io.freshet.core.model.calendar.Window;
import io.freshet.core.model.common.Hashes;
import io.freshet.core.model.common.StorageException;
import io.freshet.core.model.config.GateConfig;
import io.freshet.core.model.config.Rule;
import io.freshet.core.model.facts.Commit;
import io.freshet.core.model.facts.CommitSlice;
import io.freshet.core.model.facts.Expectation;
import io.freshet.core.model.facts.Landed;
import io.freshet.core.model.facts.TableFacts;
import io.freshet.core.rules.forecast.UsualArrival;
import io.freshet.core.rules.gate.GateSources;
import io.freshet.core.rules.landing.LandingRule;
import io.freshet.core.rules.staleness.Assessment;
import io.freshet.core.store.CommitHistory;
import io.freshet.core.store.FactStore;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Learns when each source with a deadline usually lands, and stores that once a day. */
public record Forecaster(FactStore facts, CommitHistory history) {
  private static final int DAYS_LEARNED = 56;
  private static final int VERSIONS_SEARCHED = 1_000;

  /** A deadline that a source has today, from a rule or a gate. */
  private record Due(BusinessCalendar calendar, LocalDate date, Instant deadline) {
    String basis() {
      return Hashes.brief(calendar.zone() + " " + calendar.window(date) + " " + deadline);
    }
  }

  /** Returns whether any facts changed. */
  boolean update(Assessment assessment, Searches searches) {
    Map<String, Set<Due>> dues = new TreeMap<>();
    assessment.facts().expectations().keySet().forEach(id -> dues.put(id, new LinkedHashSet<>()));
    for (String id : assessment.facts().tables().keySet()) {
      Rule rule = Rule.of(id, assessment.config());
      if (!assessment.lineage().node(id).isView() && assessment.config().file(id).isEmpty()) {
        note(dues, id, rule.calendar(), rule.dueBy(), assessment.asOf());
      }
    }
    for (GateConfig gate : assessment.config().gates()) {
      for (String id : GateSources.of(gate, assessment, List.of()).ids()) {
        if (!gate.shadow()
            && gate.require() == GateConfig.Require.ALL
            && gate.optional().of(id).isEmpty()
            && gate.waits().due().of(id).isEmpty()
            && assessment.config().file(id).isEmpty()
            && gate.deadline() instanceof Moment.At deadline) {
          note(dues, id, gate.calendar(), deadline.time(), assessment.asOf());
        }
      }
    }
    AtomicBoolean changed = new AtomicBoolean();
    searches.each(
        dues.entrySet(),
        (entry, backfill) -> {
          if (update(entry.getKey(), entry.getValue(), assessment, backfill)) {
            changed.set(true);
          }
        });
    return changed.get();
  }

  private static void note(
      Map<String, Set<Due>> dues,
      String id,
      BusinessCalendar calendar,
      @Nullable LocalTime deadline,
      Instant now) {
    if (deadline != null && calendar.isOpen(calendar.dateAt(now))) {
      LocalDate date = calendar.dateAt(now);
      dues.computeIfAbsent(id, key -> new LinkedHashSet<>())
          .add(new Due(calendar, date, calendar.occurrence(date, deadline)));
    }
  }

  private boolean update(
      String id, Set<Due> dues, Assessment assessment, CommitHistory.Backfill backfill) {
    List<Expectation> before = assessment.facts().expectations().getOrDefault(id, List.of());
    Optional<TableFacts> table =
        assessment.table(id).filter(known -> known.log() != null && known.failure() == null);
    List<Expectation> after = new ArrayList<>();
    for (Due due : dues) {
      before.stream()
          .filter(known -> known.basis().equals(due.basis()))
          .findFirst()
          .or(() -> table.flatMap(known -> learn(known, due, assessment, backfill)))
          .ifPresent(after::add);
    }
    if (after.equals(before)) {
      return false;
    }
    facts.expect(id, after);
    return true;
  }

  private Optional<Expectation> learn(
      TableFacts table, Due due, Assessment assessment, CommitHistory.Backfill backfill) {
    BusinessCalendar calendar = due.calendar();
    LocalDate first = due.date().minusDays(DAYS_LEARNED);
    CommitSlice slice;
    try {
      slice = history.since(table, calendar.window(first).start(), VERSIONS_SEARCHED, backfill);
    } catch (StorageException e) {
      // A forecast can wait for the next pass.
      return Optional.empty();
    }
    if (!slice.complete() && backfill.isSpent()) {
      return Optional.empty();
    }
    List<Instant> reports = assessment.facts().emptyLoads().getOrDefault(table.id(), List.of());
    Instant knownFrom = slice.commits().isEmpty() ? Instant.MAX : slice.commits().get(0).time();
    Map<LocalDate, Optional<Duration>> arrivals = new HashMap<>();
    for (Window window :
        first.datesUntil(due.date()).filter(calendar::isOpen).map(calendar::window).toList()) {
      // A day that is only partly in the log would show a later load as its first.
      if ((slice.complete() ? window.end() : window.start()).isAfter(knownFrom)) {
        arrivals.put(
            window.date(),
            arrival(window, slice.commits(), reports)
                .map(time -> calendar.wallTimeInto(window.date(), time)));
      }
    }
    Optional<UsualArrival> usual = UsualArrival.of(due.date(), arrivals);
    Function<Duration, Instant> today = time -> calendar.afterWallTime(due.date(), time);
    Instant usualAt = usual.map(UsualArrival::median).map(today).orElse(null);
    Instant atRiskFrom = usual.map(at -> at.median().plus(at.margin())).map(today).orElse(null);
    Instant start = calendar.window(due.date()).start();
    return Optional.of(new Expectation(due.basis(), start, due.deadline(), usualAt, atRiskFrom));
  }

  /** The first load that was not rolled back. Files are not read: a forecast is not worth it. */
  private static Optional<Instant> arrival(
      Window window, List<Commit> commits, List<Instant> reports) {
    List<Commit> own = commits.stream().filter(commit -> window.holds(commit.time())).toList();
    return LandingRule.anyLoad(window)
        .apply(own, Map.of(), reports, Instant.MAX)
        .stretches()
        .stream()
        .filter(stretch -> !stretch.restored())
        .map(Landed::from)
        .findFirst();
  }
}
