package io.freshet.core.rules.alert;

import static java.util.Objects.requireNonNull;

import io.freshet.core.model.common.Times;
import io.freshet.core.model.common.Words;
import io.freshet.core.model.facts.JobRun;
import io.freshet.core.model.gate.RefreshProgress;
import io.freshet.core.rules.gate.GateStatus;
import io.freshet.core.rules.staleness.Assessment;
import java.time.Instant;
import java.util.Comparator;
import java.util.Optional;
import java.util.stream.Stream;

/** Says why a gate's views have not followed its marker, as far as that is known. */
final class IncidentWording {
  private IncidentWording() {}

  static String why(GateStatus status, Assessment assessment) {
    String known =
        status.confirmation().failure().isEmpty()
            ? ownRefresh(status).or(() -> lastJob(status, assessment)).orElse("")
            : status.confirmation().failure();
    if (!known.isEmpty()) {
      return "Its views have not consumed the marker's commits for " + status.date() + "." + known;
    }
    boolean reported =
        status.resolved().views().stream()
            .anyMatch(view -> !assessment.facts().runsOf(view).isEmpty());
    return "After "
        + Words.count(requireNonNull(status.day()).signals().size(), "signal")
        + " for "
        + status.date()
        + ", its views have not consumed the marker's commits. The refresh may have been skipped or"
        + " failed."
        + (reported
            ? ""
            : " No runs are reported for these views, so a refresh that had nothing to write looks"
                + " the same. Report runs to POST /reports/refresh to tell them apart.");
  }

  private static Optional<String> ownRefresh(GateStatus status) {
    return Optional.ofNullable(status.refresh())
        .filter(order -> order.state() != RefreshProgress.State.COMPLETED)
        .map(
            order ->
                order.isOver()
                    ? " Its refresh did not complete. " + order.note()
                    : " Its refresh is still under way in Fabric, after "
                        + Words.count(order.tries(), "request")
                        + "."
                        + (order.note() == null ? "" : " " + order.note()));
  }

  private static Optional<String> lastJob(GateStatus status, Assessment assessment) {
    Instant signalledAt = requireNonNull(status.day()).signalledAt();
    return status.viewsBehind().stream()
        .flatMap(
            view ->
                Stream.concat(
                    assessment.facts().jobsOf(view).stream()
                        .filter(job -> job.completed().isEmpty()),
                    assessment.facts().doubtfulJobsOf(view).stream()))
        .filter(job -> !job.time().isBefore(signalledAt))
        .max(Comparator.comparing(JobRun::time))
        .map(
            job ->
                " The refresh job that began at "
                    + Times.spoken(job.time(), assessment.asOf())
                    + " "
                    + (job.completed().isEmpty()
                        ? job.setback()
                        : "completed, but may have been for other views. Run the lineage notebook,"
                            + " which reports each view's own runs."));
  }
}
