package io.freshet.core.service.history;

import io.freshet.core.model.config.Config;
import io.freshet.core.model.config.GateConfig;
import io.freshet.core.port.Workers;
import io.freshet.core.rules.alert.ChangeDetector;
import io.freshet.core.rules.staleness.Assessment;
import io.freshet.core.service.alert.Outbox;
import io.freshet.core.store.CommitHistory;
import io.freshet.core.store.FactStore;
import io.freshet.core.store.Feed;
import io.freshet.core.store.GateStore;
import io.freshet.core.store.Snapshots;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.util.Collections;
import java.util.List;

/** Deletes what is older than the retention. */
public record Pruner(
    FactStore facts,
    CommitHistory commits,
    Snapshots snapshots,
    GateStore gates,
    Feed feed,
    Outbox outbox,
    Workers workers) {

  /** Prunes once a day, or once in each retention if that is shorter. Returns when it last did. */
  public Instant run(Assessment assessment, Instant now, Instant prunedAt) {
    Duration retention = assessment.config().retention();
    boolean due =
        !now.isBefore(prunedAt.plus(Collections.min(List.of(Duration.ofDays(1), retention))));
    if (due) {
      prune(assessment, now.minus(retention));
    }
    facts.pruneJournal();
    return due ? now : prunedAt;
  }

  private void prune(Assessment assessment, Instant cutoff) {
    Config config = assessment.config();
    snapshots.prune(
        cutoff,
        id -> {
          commits.forget(id);
          facts.forget(id);
        });
    feed.prune(cutoff, entry -> ChangeDetector.isSettled(entry, config, assessment.asOf()));
    outbox.prune();
    Instant commitCutoff = cutoff;
    for (GateConfig gate : config.gates()) {
      LocalDate live = gate.oldestKeptDate(assessment.asOf());
      LocalDate keepFrom = Collections.min(List.of(live, gate.calendar().dateAt(cutoff)));
      gates.days(gate).deleteRange("", keepFrom.toString());
      commitCutoff =
          Collections.min(List.of(commitCutoff, gate.calendar().window(keepFrom).start()));
    }
    Instant oldest = commitCutoff;
    workers.each(
        assessment.facts().tables().keySet(),
        id -> assessment.log(id).ifPresent(log -> commits.prune(id, log, oldest)));
  }
}
