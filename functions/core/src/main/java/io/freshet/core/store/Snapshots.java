package io.freshet.core.store;

import io.freshet.core.model.common.Times;
import io.freshet.core.model.verdict.PastVerdict;
import io.freshet.core.model.verdict.Summary;
import io.freshet.core.port.StateStore;
import io.freshet.core.port.Workers;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Stores and reads the history. Keys count time backwards, so the newest row comes first. */
public final class Snapshots {
  /** The summary of one pass. */
  public record Pass(Instant time, Summary summary) {}

  private final StateStore store;
  private final Rows<Pass> passes;
  private final Rows<PastVerdict> latest;
  private final Workers workers;

  public Snapshots(StateStore store, Workers workers) {
    this.workers = workers;
    this.store = store;
    passes = Partition.SNAPSHOTS.open(store, Pass.class);
    latest = Partition.VERDICTS.open(store, PastVerdict.class).remembered();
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

  /**
   * Stores the summary of a pass, and each of its verdicts that differs from the last one stored.
   */
  public void record(Instant now, Summary summary, List<PastVerdict> verdicts) {
    Map<String, PastVerdict> before = latest.all();
    Map<String, PastVerdict> changed = new TreeMap<>();
    before.keySet().forEach(id -> changed.put(id, PastVerdict.gone(id, now)));
    verdicts.forEach(verdict -> changed.put(verdict.id(), verdict));
    changed
        .values()
        .removeIf(
            next ->
                Optional.ofNullable(before.get(next.id())).filter(next::saysTheSameAs).isPresent());
    // The history is written first, so a crash here repeats a row and never loses one.
    workers.each(
        changed.values(), verdict -> history(verdict.id()).put(Times.countdown(now), verdict));
    latest.putAll(changed);
    passes.put(Times.countdown(now), new Pass(now, summary));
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
    return latest.all().keySet();
  }

  /**
   * Deletes rows older than the cutoff, except each asset's newest: that one still says what held
   * at the cutoff.
   *
   * @param onGone is called for each asset that was dropped before the cutoff
   */
  public void prune(Instant cutoff, Consumer<String> onGone) {
    String old = Times.countdown(cutoff.minusMillis(1));
    passes.deleteRange(old, null);
    workers.each(
        latest.list(StateStore.Range.ALL),
        row -> {
          Rows<PastVerdict> history = history(row.key());
          if (row.value().status() == null && row.value().time().isBefore(cutoff)) {
            onGone.accept(row.key());
            history.deleteRange("", null);
            latest.deleteIf(row);
          } else {
            history.list(new StateStore.Range(old, null, 2)).stream()
                .skip(1)
                .forEach(second -> history.deleteRange(second.key(), null));
          }
        });
  }
}
