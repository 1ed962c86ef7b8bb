package io.freshet.core.rules.gate;

import static java.util.Objects.requireNonNullElse;

import io.freshet.core.model.calendar.Window;
import io.freshet.core.model.facts.Commit;
import io.freshet.core.model.facts.Restores;
import io.freshet.core.model.gate.GateDay;
import io.freshet.core.rules.landing.Loss;
import io.freshet.core.rules.staleness.Assessment;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Tells a signalled load that was undone from a staging table that was cleared after use. */
final class UndoneLoadFinder {
  /** A job may clear its staging table before it reports the run that read it. */
  private static final Duration TIME_TO_REPORT = Duration.ofMinutes(30);

  private final GateDay day;
  private final Window window;
  private final List<String> views;
  private final Set<String> upstream;
  private final Assessment assessment;
  private final GateEvidence evidence;

  UndoneLoadFinder(
      GateDay day,
      Window window,
      List<String> views,
      Set<String> upstream,
      Assessment assessment,
      GateEvidence evidence) {
    this.day = day;
    this.window = window;
    this.views = views;
    this.upstream = upstream;
    this.assessment = assessment;
    this.evidence = evidence;
  }

  /**
   * The last time that a source was undone, if it was.
   *
   * @param loadedAt the time of the load that was first signalled
   * @param acceptedUntil that of the commit that the last signal names. A person who signals again
   *     after a RESTORE accepts what it left, if that is enough.
   */
  Optional<UndoneLoad> lastOf(SourceDay source, Instant loadedAt, Instant acceptedUntil) {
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
      if (restored || (!wasRead && wasMissed(source.id(), from, loss.time()))) {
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
   * Whether a load has gone since its window ended, unread. A refresh that runs so late confirms
   * nothing. It is no incident, since the next day's job may well begin by clearing the table.
   */
  boolean wentAfterWindow(SourceDay source, Instant loadedAt) {
    Commit load = loadAt(source, loadedAt).orElse(null);
    return load != null
        && assessment
            .log(source.id())
            .flatMap(log -> log.newest(Commit::isData))
            .filter(
                commit ->
                    !commit.time().isBefore(window.end())
                        && !commit.time().isAfter(assessment.asOf()))
            .filter(
                commit ->
                    commit.isRestore()
                        ? Restores.undoes(commit, load)
                        : commit.empties() && wasMissed(source.id(), load.time(), commit.time()))
            .isPresent();
  }

  private static Optional<Commit> loadAt(SourceDay source, Instant time) {
    return source.landing().loads().stream()
        .filter(commit -> !commit.time().isAfter(time))
        .reduce((first, last) -> last);
  }

  /**
   * Whether one of the gate's views needs the rows, and did not read them while they were there.
   */
  private boolean wasMissed(String source, Instant from, Instant until) {
    Instant confirmedAt = day.confirmedAt();
    if (confirmedAt != null && !confirmedAt.isBefore(from) && !confirmedAt.isAfter(until)) {
      return false;
    }
    return readersOf(source)
        .flatMap(view -> evidence.refreshesOf(view).stream())
        .anyMatch(done -> !done.mayHaveStartedBetween(from, until));
  }

  private Instant sureFrom(String source, Instant emptiedAt) {
    return readersOf(source).anyMatch(view -> !assessment.facts().runsOf(view).isEmpty())
        ? emptiedAt.plus(TIME_TO_REPORT)
        : emptiedAt;
  }

  /** A view with no lineage may read any source. */
  private Stream<String> readersOf(String source) {
    return Stream.concat(
        assessment.lineage().refreshedFrom(source).stream().filter(upstream::contains),
        views.stream()
            .filter(
                view ->
                    !view.equals(source) && assessment.lineage().node(view).sources().isEmpty()));
  }
}
