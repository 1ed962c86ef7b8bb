package io.freshet.core.rules.staleness;

import io.freshet.core.model.asset.Follows;
import io.freshet.core.model.common.Times;
import io.freshet.core.model.verdict.Status;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.util.Optional;

/** The sentences that say why an asset is late or at risk, or why that is not known. */
record TimelinessWording(Instant now) {
  static final String LOG_UNKNOWN = "Its rule cannot be checked while its log is unknown.";
  static final String NO_CHANGE = "No change of it is on record.";
  static final String CHANGE_AGED_OUT = "Its last data change has aged out of its log.";
  static final String STATUS_UNKNOWN = "It is not known whether it is stale.";

  static final String LAG_UNKNOWN = "It is stale, and it is not known for how long.";

  String tooOld(Instant changed, Duration maxAge) {
    return "Its data has not changed since " + overLimit(changed, "maxAge", maxAge);
  }

  String staleTooLong(Instant since, boolean orEarlier, Duration targetLag) {
    return "It has been stale since "
        + (orEarlier ? "at least " : "")
        + overLimit(since, "targetLag", targetLag);
  }

  String notMaterialized(Instant since, Duration targetLag) {
    return "It has not materialized the rows from %s Queries of it still see every row."
        .formatted(overLimit(since, "targetLag", targetLag));
  }

  private String overLimit(Instant since, String setting, Duration limit) {
    return Times.spoken(since, now) + ", and " + setting + " is " + Times.spoken(limit) + ".";
  }

  String landingUnknown(LocalDate date) {
    return "It is not known whether it landed for " + date + ".";
  }

  String missed(Verdict verdict, LocalTime dueBy, LocalDate date, Optional<Instant> failedLoad) {
    String lead = "It was due by " + dueBy + " for " + date + ", and ";
    if (verdict.node().follows() != Follows.REFRESH) {
      String failed = " Its load was reported as failed at ";
      return lead
          + "has not landed."
          + failedLoad.map(time -> failed + Times.spoken(time, now) + ".").orElse("");
    }
    return verdict.status() == Status.FRESH && !verdict.node().sources().isEmpty()
        ? lead + "nothing under it has landed for that day."
        : lead + "has not been refreshed.";
  }

  String atRisk(Instant usualAt, Instant deadline) {
    return "It usually lands by %s and has not yet. It is due at %s."
        .formatted(Times.spoken(usualAt, now), Times.spoken(deadline, now));
  }
}
