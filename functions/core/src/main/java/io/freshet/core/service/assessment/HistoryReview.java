package io.freshet.core.service.assessment;

import io.freshet.core.rules.staleness.Assessment;
import io.freshet.core.store.FactStore;

/** Searches older commits and stores what it finds, so that verdicts need only the facts. */
public record HistoryReview(
    Assessor assessor,
    FactStore facts,
    StaleSinceFinder staleSince,
    Forecaster forecaster,
    LandingRecorder landings) {

  /** Returns the verdicts, with what was found. */
  public Assessment run() {
    Assessment assessment = assessor.current();
    boolean dated = staleSince.update(assessment);
    boolean learned = forecaster.update(assessment);
    boolean followed = landings.update(learned ? assessor.current() : assessment);
    facts.shareChanges();
    return dated || learned || followed ? assessor.current() : assessment;
  }
}
