package io.freshet.core.service.assessment;

import io.freshet.core.rules.staleness.Assessment;
import io.freshet.core.store.FactStore;

/**
 * Works out what takes a look at the tables' older commits, and stores it so that verdicts need
 * only the facts.
 */
public record HistoryReview(
    Assessor assessor,
    FactStore facts,
    StaleSinceFinder staleSince,
    Forecaster forecaster,
    LandingRecorder landings) {

  /** Returns the verdicts, with what was found. */
  public Assessment run() {
    Assessment assessment = assessor.current();
    boolean dated = staleSince.place(assessment);
    boolean learned = forecaster.update(assessment);
    boolean followed = landings.record(learned ? assessor.current() : assessment);
    facts.shareChanges();
    return dated || learned || followed ? assessor.current() : assessment;
  }
}
