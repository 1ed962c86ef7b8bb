package io.freshet.core.model.verdict;

/** How many assets there are of each status, and how many are late. */
public record Summary(int assets, int fresh, int stale, int unknown, int late) {
  /** The counts once some assets have taken the place of others. */
  public Summary replacing(Summary gone, Summary come) {
    return new Summary(
        assets - gone.assets + come.assets,
        fresh - gone.fresh + come.fresh,
        stale - gone.stale + come.stale,
        unknown - gone.unknown + come.unknown,
        late - gone.late + come.late);
  }
}
