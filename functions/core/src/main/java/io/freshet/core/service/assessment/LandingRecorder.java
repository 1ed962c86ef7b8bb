package io.freshet.core.service.assessment;

import static java.util.Objects.requireNonNull;

import io.freshet.core.model.calendar.BusinessCalendar;
import io.freshet.core.model.common.Hashes;
import io.freshet.core.model.common.StorageException;
import io.freshet.core.model.config.Rule;
import io.freshet.core.model.facts.Commit;
import io.freshet.core.model.facts.CommitSlice;
import io.freshet.core.model.facts.Expectation;
import io.freshet.core.model.facts.Landed;
import io.freshet.core.model.facts.LogFacts;
import io.freshet.core.model.facts.TableFacts;
import io.freshet.core.rules.landing.LandingRule;
import io.freshet.core.rules.lineage.Lineage;
import io.freshet.core.rules.staleness.Assessment;
import io.freshet.core.store.CommitHistory;
import io.freshet.core.store.FactStore;
import io.freshet.core.store.FileHistory;
import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/**
 * Stores when each table with a deadline counted as landed, where finding that out takes its files
 * or its older commits. Verdicts then need only the facts.
 */
public record LandingRecorder(FactStore facts, CommitHistory history, Signals signals) {

  private static final int STRETCHES_KEPT = 10;

  /** Knows whether a gate wrote a marker for a table's load while the load was there. */
  public interface Signals {
    boolean covered(String table, Instant from, Instant until);
  }

  void update(Assessment assessment, Searches searches) {
    Map<String, Set<Instant>> wanted = windowStarts(assessment);
    List<TableFacts> tables =
        assessment.facts().tables().entrySet().stream()
            .filter(row -> wanted.containsKey(row.getKey()) || !row.getValue().landings().isEmpty())
            .map(Map.Entry::getValue)
            .toList();
    searches.each(
        tables,
        (table, backfill) ->
            record(table, wanted.getOrDefault(table.id(), Set.of()), assessment, backfill));
  }

  /** For each table, the windows that its own deadline, or that of a view above it, asks about. */
  private static Map<String, Set<Instant>> windowStarts(Assessment assessment) {
    Map<Instant, List<String>> due = new HashMap<>();
    for (String id : assessment.facts().tables().keySet()) {
      Rule rule = Rule.of(id, assessment.config());
      if (rule.dueBy() != null) {
        BusinessCalendar calendar = rule.calendar();
        LocalDate today = calendar.dateAt(assessment.asOf());
        for (LocalDate date : List.of(calendar.previousOpen(today), today)) {
          due.computeIfAbsent(calendar.window(date).start(), start -> new ArrayList<>()).add(id);
        }
      }
    }
    for (Map.Entry<String, List<Expectation>> table :
        assessment.facts().expectations().entrySet()) {
      for (Expectation each : table.getValue()) {
        due.computeIfAbsent(each.windowStart(), start -> new ArrayList<>()).add(table.getKey());
      }
    }
    Map<String, Set<Instant>> starts = new HashMap<>();
    due.forEach(
        (start, ids) ->
            assessment.lineage().reachedFrom(ids, Lineage.Direction.UPSTREAM).stream()
                .filter(id -> assessment.lineage().node(id).isLoadedItself())
                .forEach(id -> starts.computeIfAbsent(id, key -> new TreeSet<>()).add(start)));
    return starts;
  }

  private void record(
      TableFacts table,
      Set<Instant> starts,
      Assessment assessment,
      CommitHistory.Backfill backfill) {
    List<TableFacts.LandedSince> landings =
        starts.stream()
            .flatMap(start -> find(table, start, assessment, backfill).stream())
            .toList();
    if (!landings.equals(table.landings())) {
      facts.annotate(table, known -> known.withLandings(landings));
    }
  }

  private Optional<TableFacts.LandedSince> find(
      TableFacts table, Instant start, Assessment assessment, CommitHistory.Backfill backfill) {
    Optional<TableFacts.LandedSince> known = table.landedSince(start);
    LogFacts log = table.log();
    if (log == null || table.failure() != null) {
      return known;
    }
    List<Instant> reports = assessment.facts().emptyLoads().getOrDefault(table.id(), List.of());
    String basis = Hashes.brief(log.head().version() + " " + reports);
    if (known
        .filter(found -> found.basis().equals(basis) || stillLasts(found.stretches(), log))
        .isPresent()) {
      return known;
    }
    LandingRule rule = LandingRule.anyLoadSince(start);
    List<Commit> recent = log.since(start);
    // A quiet table with plain loads needs no record. A busy one gets one before its first load
    // leaves the recent commits.
    if (log.reachesBackTo(start)
        && recent.size() < LogFacts.RECENT / 2
        && recent.stream()
            .dropWhile(commit -> !commit.isLoad())
            .noneMatch(commit -> commit.isData() && !commit.isLoad())
        && rule.needingFiles(recent).isEmpty()) {
      return Optional.empty();
    }
    try {
      CommitSlice slice = history.windows().since(table, start, backfill);
      if (slice.extent() == CommitSlice.Extent.BEING_READ) {
        return known;
      }
      FileHistory.Found files =
          history.files().of(table, rule.needingFiles(slice.commits()), backfill);
      if (files.cutShort()) {
        return known;
      }
      List<Landed> stretches =
          firstAndLast(
              rule.apply(slice.commits(), files.byVersion(), reports, Instant.MAX).stretches());
      boolean hasViews = !assessment.lineage().refreshedFrom(table.id()).isEmpty();
      List<Instant> signalled =
          stretches.stream()
              .filter(each -> !hasViews && !each.lasts())
              .filter(
                  each -> signals.covered(table.id(), each.from(), requireNonNull(each.until())))
              .map(Landed::from)
              .toList();
      return Optional.of(new TableFacts.LandedSince(start, basis, stretches, signalled));
    } catch (StorageException e) {
      // The next pass tries again.
      return known;
    }
  }

  /** A table that has landed, and whose last data change is a load, needs no new search. */
  private static boolean stillLasts(List<Landed> stretches, LogFacts log) {
    if (stretches.isEmpty()) {
      return false;
    }
    Landed last = stretches.get(stretches.size() - 1);
    return last.lasts()
        && !last.empty()
        && log.newest(Commit::isData).filter(Commit::isLoad).isPresent()
        && log.newest(commit -> commit.isRestore() && commit.time().isAfter(last.from())).isEmpty();
  }

  /** A table that is filled and cleared all day keeps only its first stretches and its last. */
  private static List<Landed> firstAndLast(List<Landed> stretches) {
    return stretches.size() <= STRETCHES_KEPT
        ? stretches
        : Stream.concat(
                stretches.stream().limit(STRETCHES_KEPT - 1),
                Stream.of(stretches.get(stretches.size() - 1)))
            .toList();
  }
}
