package io.freshet.core.rules.staleness;

import io.freshet.core.model.facts.Commit;
import io.freshet.core.model.facts.Facts;
import io.freshet.core.model.facts.LogFacts;
import io.freshet.core.model.facts.TableFacts;
import io.freshet.core.rules.lineage.Node;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * How far a view has consumed the rows that it reads from one direct source.
 *
 * @param holder the asset that stores those rows: the source, or a table behind a plain view
 * @param consumedUntil the holder's changes up to this instant are in the view
 * @param unconsumed the oldest known change that is not
 * @param doubt why it is not known whether there is such a change
 */
public record Edge(
    String source,
    String holder,
    Instant consumedUntil,
    @Nullable UnconsumedChange unconsumed,
    @Nullable Doubt doubt) {

  /** Which commit is no longer in its log: the view's last refresh or the source's last change. */
  public enum Doubt {
    REFRESH_AGED_OUT,
    CHANGE_AGED_OUT
  }

  static Edge of(String source, Node holder, RefreshEvidence view, Facts facts) {
    Instant until = view.consumedUntil(holder, facts);
    TableFacts table = facts.tables().get(holder.id());
    if (table == null || table.log() == null) {
      return new Edge(source, holder.id(), until, null, null);
    }
    List<UnconsumedChange> later = changesAfter(until, holder.id(), table, table.log());
    UnconsumedChange oldest =
        later.stream()
            .filter(change -> !view.mayHaveConsumed(change.time()))
            .min(Comparator.comparing(UnconsumedChange::time))
            .orElse(null);
    Doubt doubt = null;
    if (!later.isEmpty()) {
      doubt = oldest == null ? Doubt.REFRESH_AGED_OUT : null;
    } else if (table.log().hiddenUntil(Commit::isChange).filter(until::isBefore).isPresent()) {
      doubt = Doubt.CHANGE_AGED_OUT;
    }
    if (oldest != null && !hasFirstChangeAfter(until, table, table.log())) {
      oldest = oldest.orAsEarlyAs(until);
    }
    return new Edge(source, holder.id(), until, oldest, doubt);
  }

  private static boolean hasFirstChangeAfter(Instant until, TableFacts table, LogFacts log) {
    return log.reachesBackTo(until.plusNanos(1))
        || table.landmarks().stream()
            .anyMatch(
                mark ->
                    mark.isExactIn(log)
                        && !mark.after().isAfter(until)
                        && mark.change().time().isAfter(until));
  }

  /** Whether a refresh that began at this time would have had a change to consume. */
  boolean wasBehindAt(Instant time) {
    return unconsumed != null && !unconsumed.time().isAfter(time);
  }

  private static List<UnconsumedChange> changesAfter(
      Instant until, String id, TableFacts table, LogFacts log) {
    List<UnconsumedChange> later = new ArrayList<>();
    Stream.concat(
            log.commits().stream(), table.landmarks().stream().map(TableFacts.Landmark::change))
        .filter(commit -> commit.time().isAfter(until) && commit.isChange())
        .forEach(
            commit ->
                later.add(new UnconsumedChange(id, commit.time(), commit, null, commit.time())));
    Instant swappedAt = log.identity().swappedAt();
    if (swappedAt != null && swappedAt.isAfter(until)) {
      later.add(new UnconsumedChange(id, swappedAt, null, null, swappedAt));
    }
    return later;
  }
}
