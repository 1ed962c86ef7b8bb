package io.freshet.core.rules.gate;

import static java.util.Objects.requireNonNullElse;

import io.freshet.core.model.calendar.Window;
import io.freshet.core.model.facts.Commit;
import io.freshet.core.model.facts.Restores;
import io.freshet.core.model.gate.GateDay;
import io.freshet.core.rules.landing.LandingRule;
import io.freshet.core.rules.landing.Loss;
import io.freshet.core.rules.staleness.Assessment;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Tells a signalled load that was undone from a staging table that was cleared after use. */
record UndoneLoadFinder(
    GateDay day,
    Window window,
    List<String> views,
    Set<String> upstream,
    Assessment assessment,
    GateEvidence evidence) {
  /** A job may clear its staging table before it reports the run that read it. */
  private static final Duration TIME_TO_REPORT = Duration.ofMinutes(30);

  /**
   * Finds the last time that a source's signalled load was undone.
   *
   * @param loadedAt the time of the load that was first signalled
   * @param acceptedUntil the time of the commit that the last signal names. A person who signals
   *     again after a RESTORE accepts the loads that it left, if they are enough.
   */
  Optional<UndoneLoad> lastOf(SourceDay source, Instant loadedAt, Instant acceptedUntil) {
    if (source.landing().losses().isEmpty()) {
      return Optional.empty();
    }
    Optional<Commit> load = loadAt(source, loadedAt);
    long version = load.map(Commit::version).orElse(0L);
    UndoneLoad last = null;
    Instant from = load.map(Commit::time).orElse(loadedAt);
    boolean wasRead = false;
    for (Loss loss : source.landing().losses()) {
      boolean after =
          load.isPresent() ? loss.commit().version() > version : loss.time().isAfter(loadedAt);
      if (!after
          || loss.keeps() >= version
          || (loss.stillLanded() && !loss.commit().time().isAfter(acceptedUntil))) {
        continue;
      }
      boolean restored = loss.commit().isRestore();
      if (restored || (!wasRead && wentUnread(source.id(), from, loss.time()))) {
        last =
            new UndoneLoad(
                source.id(),
                SourceWording.undoneBy(loss.commit(), assessment.asOf()),
                loss.stillLanded(),
                restored ? null : sureFrom(source.id(), loss.time()),
                loss.madeUpAt());
        from = requireNonNullElse(loss.madeUpAt(), from);
        wasRead = false;
      } else {
        wasRead = true;
      }
    }
    return Optional.ofNullable(last);
  }

  /**
   * Whether a load was rolled back, or removed unread, after its window. That keeps the day from
   * being confirmed. It is no incident, since the next day's job may begin by clearing the table.
   */
  boolean wentAfterWindow(SourceDay source, Instant loadedAt) {
    Commit last =
        assessment.log(source.id()).flatMap(log -> log.newest(Commit::isData)).orElse(null);
    if (last == null
        || !(last.isRestore() || last.empties())
        || last.time().isBefore(window.end())
        || last.time().isAfter(assessment.asOf())) {
      return false;
    }
    return loadAt(source, loadedAt)
        .filter(
            load ->
                last.isRestore()
                    ? Restores.undoes(last, load)
                    : wentUnread(source.id(), load.time(), last.time()))
        .isPresent();
  }

  private static Optional<Commit> loadAt(SourceDay source, Instant time) {
    List<Commit> loads = LandingRule.upTo(source.landing().loads(), time);
    return loads.isEmpty() ? Optional.empty() : Optional.of(loads.get(loads.size() - 1));
  }

  /** Whether a view of the gate needs the rows, and did not read them while they were there. */
  private boolean wentUnread(String source, Instant from, Instant until) {
    Instant confirmedAt = day.confirmedAt();
    if (confirmedAt != null && !confirmedAt.isBefore(from) && !confirmedAt.isAfter(until)) {
      return false;
    }
    return readersOf(source)
        .flatMap(view -> evidence.refreshesOf(view).stream())
        .anyMatch(refreshes -> !refreshes.mayHaveStartedBetween(from, until));
  }

  private Instant sureFrom(String source, Instant emptiedAt) {
    return readersOf(source).anyMatch(view -> !assessment.facts().runsOf(view).isEmpty())
        ? emptiedAt.plus(TIME_TO_REPORT)
        : emptiedAt;
  }

  /** The gate's views that read a source. A view with no lineage may read any source. */
  private Stream<String> readersOf(String source) {
    return Stream.concat(
        assessment.lineage().refreshedFrom(source).stream().filter(upstream::contains),
        views.stream()
            .filter(view -> !view.equals(source))
            .filter(view -> assessment.lineage().node(view).sources().isEmpty()));
  }
}
