package io.freshet.core.service.gate;

import io.freshet.core.model.calendar.Window;
import io.freshet.core.model.common.SoftCache;
import io.freshet.core.model.facts.Commit;
import io.freshet.core.model.facts.CommitSlice;
import io.freshet.core.model.facts.LogFacts;
import io.freshet.core.model.facts.TableFacts;
import io.freshet.core.port.Workers;
import io.freshet.core.rules.gate.SourceCommits;
import io.freshet.core.rules.landing.Landing;
import io.freshet.core.rules.landing.LandingRule;
import io.freshet.core.rules.landing.RunningLanding;
import io.freshet.core.store.CommitHistory;
import io.freshet.core.store.FileHistory;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Gives gates the commits of their windows, and keeps a running sum for each busy source and
 * window.
 */
public final class StoredEvidence {
  /**
   * A date that is over is looked for among this many commits, which bounds what one request reads.
   */
  private static final int PAST_VERSIONS = 100_000;

  private record Summed(String table, String epoch, LandingRule rule) {}

  private final CommitHistory history;
  private final Workers workers;
  private final SoftCache<Summed, RunningLanding> sums = new SoftCache<>();

  public StoredEvidence(CommitHistory history, Workers workers) {
    this.history = history;
    this.workers = workers;
  }

  /**
   * The evidence for one evaluation. Only on a live date will a check read what the store lacks.
   */
  SourceCommits in(Window window, boolean live, CommitHistory.Backfill backfill) {
    Map<String, CommitSlice> fetched = new ConcurrentHashMap<>();
    return new SourceCommits() {
      @Override
      public void prepare(List<TableFacts> tables) {
        workers.each(
            tables.stream()
                .filter(table -> table.log() != null && !table.log().reachesBackTo(window.start()))
                .toList(),
            table -> fetched.put(table.id(), of(table)));
      }

      @Override
      public CommitSlice of(TableFacts table) {
        return Optional.ofNullable(fetched.get(table.id()))
            .orElseGet(
                () ->
                    live
                        ? history.windows().since(table, window.start(), backfill)
                        : past(table, window, backfill));
      }

      @Override
      public Optional<Landing> landing(
          TableFacts table,
          LandingRule rule,
          List<Commit> commits,
          List<Instant> emptyReports,
          Instant until) {
        Summed key =
            new Summed(table.id(), table.log() == null ? "" : table.log().identity().epoch(), rule);
        RunningLanding sum =
            sums.get(key)
                .flatMap(earlier -> earlier.extendedTo(commits, emptyReports, until))
                .orElse(null);
        if (sum == null) {
          List<Commit> needed = rule.needingFiles(commits);
          FileHistory.Found files = history.files().of(table, needed, backfill);
          if (files.cutShort() && live && backfill != CommitHistory.Backfill.NONE) {
            return Optional.empty();
          }
          // A sum is not kept if it is quick to make again, or lacks files that may be read later.
          if (!live
              || commits.size() <= LogFacts.RECENT
              || files.byVersion().size() < needed.size()) {
            return Optional.of(rule.apply(commits, files.byVersion(), emptyReports, until));
          }
          sum = RunningLanding.of(rule, commits, files.byVersion(), emptyReports, until);
        }
        sums.put(key, sum);
        return Optional.of(sum.landing());
      }
    };
  }

  private CommitSlice past(TableFacts table, Window window, CommitHistory.Backfill backfill) {
    CommitSlice slice = history.since(table, window.start(), PAST_VERSIONS, backfill);
    return slice.complete() || slice.commits().size() < PAST_VERSIONS
        ? slice
        : new CommitSlice(List.of(), CommitSlice.Extent.TOO_FAR_BACK, false);
  }
}
