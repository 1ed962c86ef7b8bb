package io.freshet.core.rules.lineage;

import java.util.Optional;

/** Keeps the graph to a size that fits in memory, by refusing the sources of single views. */
final class GraphBudget {
  private static final int MAX_LINKS = 500_000;
  private static final int MAX_EXTERNALS = 20_000;

  private int links;
  private int externals;

  /** Counts a view's links and the external assets that it adds, or says why there is no room. */
  Optional<String> refusal(int moreLinks, int moreExternals) {
    if (links + moreLinks > MAX_LINKS) {
      return Optional.of(LineageWording.TOO_MANY_LINKS);
    }
    if (externals + moreExternals > MAX_EXTERNALS) {
      return Optional.of(LineageWording.TOO_MANY_EXTERNALS);
    }
    links += moreLinks;
    externals += moreExternals;
    return Optional.empty();
  }
}
