package io.freshet.core.store;

import io.freshet.core.model.common.IdMap;
import io.freshet.core.model.common.Times;
import io.freshet.core.model.verdict.PastVerdict;
import io.freshet.core.model.verdict.Summary;
import io.freshet.core.port.Budget;
import io.freshet.core.port.StateStore;
import io.freshet.core.port.StepSizes;
import io.freshet.core.port.Workers;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Stores and reads the history. Keys count time backwards, so the newest row comes first. */
public final class Snapshots {
  /** The summary of one pass. */
  public record Pass(Instant time, Summary summary) {}

  private final StateStore store;
  private final Rows<Pass> passes;
  private final Rows<PastVerdict> latest;
  private final CachingStateStore cache;
  private final Workers workers;
  private final StepSizes sizes;

  public Snapshots(StateStore store, InstantSource clock, Workers workers, StepSizes sizes) {
    this.workers = workers;
    this.store = store;
    this.sizes = sizes;
    passes = Partition.SNAPSHOTS.open(store, Pass.class);
    cache = new CachingStateStore(store, clock, workers, sizes);
    latest = cache.copying(Partition.VERDICTS.open(cache, PastVerdict.class).remembered());
  }

  private Rows<PastVerdict> history(String id) {
    return Partition.HISTORY.open(store, id, PastVerdict.class);
  }

  private static <T> List<T> between(Rows<T> rows, @Nullable Instant from, Instant to, int limit) {
    return rows
        .list(
            new StateStore.Range(
                Times.countdown(to),
                from == null ? null : Times.countdown(from.minusMillis(1)),
                limit))
        .stream()
        .map(Stored::value)
        .toList();
  }

  /** Stores the summary of a pass. */
  public void record(Instant now, Summary summary) {
    passes.put(Times.countdown(now), new Pass(now, summary));
  }

  /**
   * Stores each verdict that differs from the last one stored. Returns whether there was time for
   * all.
   *
   * @param exists whether an asset is still there, even if it is not among the verdicts
   */
  public boolean record(
      Instant now, Stream<PastVerdict> verdicts, Predicate<String> exists, Budget budget) {
    IdMap<Stored<PastVerdict>> before = latest.in(cache.audited(partition -> true));
    Stream<PastVerdict> gone =
        before.keySet().stream().filter(exists.negate()).map(id -> PastVerdict.gone(id, now));
    List<PastVerdict> changed =
        Stream.concat(verdicts, gone)
            .filter(
                next ->
                    Optional.ofNullable(before.get(next.id()))
                        .map(Stored::value)
                        .filter(next::saysTheSameAs)
                        .isEmpty())
            .toList();
    for (int from = 0; from < changed.size(); from += sizes.rows()) {
      if (from > 0 && budget.isSpent()) {
        return false;
      }
      List<PastVerdict> some = changed.subList(from, Math.min(changed.size(), from + sizes.rows()));
      // The history is written first, so a crash here repeats a row and never loses one.
      workers.each(some, verdict -> history(verdict.id()).put(Times.countdown(now), verdict));
      latest.putAll(some.stream().collect(Collectors.toMap(PastVerdict::id, verdict -> verdict)));
    }
    return true;
  }

  /** Newest first, both ends included. */
  public List<Pass> passes(@Nullable Instant from, Instant to, int limit) {
    return between(passes, from, to, limit);
  }

  /** Newest first, both ends included. */
  public List<PastVerdict> verdicts(String id, @Nullable Instant from, Instant to, int limit) {
    return between(history(id), from, to, limit);
  }

  /** Every asset that has a history, dropped ones too. */
  public Set<String> ids() {
    return newest().keySet();
  }

  /** Each asset's newest verdict, in the order of the ids. */
  public Map<String, Stored<PastVerdict>> newest() {
    return latest.in(cache.current());
  }

  /** Returns whether there was time to delete all that is older than the cutoff. */
  public boolean prunePasses(Instant cutoff, Budget budget) {
    return passes.deleteRange(Times.countdown(cutoff.minusMillis(1)), null, budget);
  }

  /** The newest of an asset's old rows stays, because it still says what held at the cutoff. */
  public boolean pruneHistory(String id, Instant cutoff, Budget budget) {
    Rows<PastVerdict> history = history(id);
    return history
        .list(new StateStore.Range(Times.countdown(cutoff.minusMillis(1)), null, 2))
        .stream()
        .skip(1)
        .allMatch(second -> history.deleteRange(second.key(), null, budget));
  }

  /** Deletes the history of an asset that is long gone. */
  public void forget(Stored<PastVerdict> newest) {
    history(newest.key()).deleteRange("", null);
    latest.deleteIf(newest);
  }
}
