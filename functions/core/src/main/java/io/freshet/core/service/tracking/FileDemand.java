package io.freshet.core.service.tracking;

import io.freshet.core.model.calendar.BusinessCalendar;
import io.freshet.core.model.calendar.Window;
import io.freshet.core.model.config.Config;
import io.freshet.core.model.config.FileConfig;
import io.freshet.core.model.config.GateConfig;
import io.freshet.core.model.config.Rule;
import io.freshet.core.model.facts.DroppedFile;
import io.freshet.core.model.gate.GateDay;
import io.freshet.core.model.gate.GateRecord;
import io.freshet.core.rules.gate.DueDates;
import io.freshet.core.store.GateStore;
import java.time.Instant;
import java.time.LocalDate;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/** Decides whether an entry of {@code files} must be looked for now, and for which dates. */
public record FileDemand(Config config, GateStore gates) {
  /** Whether a gate or a rule is waiting for it, or a view's staleness depends on it. */
  boolean exists(FileConfig file, List<DroppedFile> known, Instant now) {
    Rule rule = Rule.of(file.id(), config);
    return rule.maxAge() != null
        || (rule.dueBy() != null && lacksDaysFile(rule.calendar(), known, now))
        || isReadByAView(file)
        || gatesOf(file).anyMatch(gate -> isWaiting(gate, file, now));
  }

  /** The dates of its rule, and those that its gates can still open for. */
  Set<LocalDate> dates(FileConfig file, Instant now) {
    BusinessCalendar calendar = Rule.of(file.id(), config).calendar();
    LocalDate today = calendar.dateAt(now);
    Set<LocalDate> dates = new TreeSet<>(List.of(calendar.previousOpen(today), today));
    gatesOf(file)
        .forEach(
            gate ->
                gate.livePeriods(now)
                    .forEach(
                        period -> dates.addAll(DueDates.matching(gate, file.id(), period.date()))));
    return dates;
  }

  /** The windows of its rule, and those in which its gates can still open. */
  Stream<Window> windows(FileConfig file, Instant now) {
    BusinessCalendar calendar = Rule.of(file.id(), config).calendar();
    return Stream.concat(
        Stream.of(calendar.window(calendar.dateAt(now))),
        gatesOf(file).flatMap(gate -> gate.livePeriods(now).stream().map(gate.periods()::window)));
  }

  private static boolean lacksDaysFile(
      BusinessCalendar calendar, List<DroppedFile> known, Instant now) {
    Window window = calendar.window(calendar.previousOpen(calendar.dateAt(now).plusDays(1)));
    return known.stream()
        .noneMatch(each -> each.isWhole() && each.isFor(window, List.of(window.date())));
  }

  private boolean isReadByAView(FileConfig file) {
    return config.views().values().stream().flatMap(List::stream).anyMatch(file::isNamedBy);
  }

  /** A gate with only views can reach a file that one of them reads. */
  private Stream<GateConfig> gatesOf(FileConfig file) {
    return config.gates().stream()
        .filter(
            gate ->
                gate.sources().stream().anyMatch(file::isNamedBy)
                    || (gate.waitsForBaseTables() && isReadByAView(file)));
  }

  private boolean isWaiting(GateConfig gate, FileConfig file, Instant now) {
    GateRecord record = gates.record(gate, now);
    return gate.livePeriods(now).stream()
        .filter(
            period ->
                gate.calendar().isOpen(period.date())
                    && gate.periods().window(period).end().isAfter(record.firstSeen()))
        .filter(period -> !DueDates.matching(gate, file.id(), period.date()).isEmpty())
        .filter(period -> record.missed() == null || !record.missed().period().equals(period))
        .anyMatch(period -> gates.day(gate, period).filter(GateDay::isOpen).isEmpty());
  }
}
