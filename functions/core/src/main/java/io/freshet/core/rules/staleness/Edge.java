package io.freshet.core.rules.staleness;

import io.freshet.core.model.asset.AssetIds;
import io.freshet.core.model.facts.Commit;
import io.freshet.core.model.facts.Facts;
import io.freshet.core.model.facts.LogFacts;
import io.freshet.core.model.facts.TableFacts;
import io.freshet.core.rules.lineage.Node;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * How a view stands to the rows that it reads from one direct source.
 *
 * @param holder the asset that holds them: the source, or one behind it if the source is a query
 * @param consumedUntil the source's changes up to this instant are in the view
 * @param unconsumed the oldest known change that is not
 * @param doubt why aged-out history leaves the answer open
 */
public record Edge(
    String source,
    String holder,
    Instant consumedUntil,
    @Nullable Change unconsumed,
    @Nullable String doubt) {

  static Edge of(String direct, Node node, RefreshEvidence view, Facts facts) {
    String id = node.id();
    Instant until = view.consumedUntil(node, facts);
    TableFacts source = facts.tables().get(id);
    if (source == null || source.log() == null) {
      return new Edge(direct, id, until, null, null);
    }
    List<Change> later = changesAfter(until, id, source, source.log());
    Optional<Change> oldest =
        later.stream()
            .filter(change -> !view.mayHaveConsumed(change.time()))
            .min(Comparator.comparing(Change::time));
    if (oldest.isPresent()) {
      return new Edge(direct, id, until, oldest.get(), null);
    }
    String name = AssetIds.name(id);
    if (!later.isEmpty()) {
      return new Edge(
          direct,
          id,
          until,
          null,
          "Its last refresh has aged out of its log, and may be before or after the last change to "
              + name);
    }
    boolean open = source.log().hiddenUntil(Commit::isChange).filter(until::isBefore).isPresent();
    return new Edge(
        direct,
        id,
        until,
        null,
        open
            ? "The last change to "
                + name
                + " has aged out of its log, and may be before or after this view's last refresh"
            : null);
  }

  private static List<Change> changesAfter(
      Instant until, String id, TableFacts table, LogFacts log) {
    List<Change> later = new ArrayList<>();
    Consumer<Commit> take =
        commit -> {
          if (commit.time().isAfter(until) && commit.isChange()) {
            later.add(new Change(id, commit.time(), commit));
          }
        };
    log.commits().forEach(take);
    table.landmarks().forEach(mark -> take.accept(mark.change()));
    Instant swappedAt = log.identity().swappedAt();
    if (swappedAt != null && swappedAt.isAfter(until)) {
      later.add(new Change(id, swappedAt, null));
    }
    return later;
  }
}
