package io.freshet.core.model.verdict;

/** How many assets there are, by verdict. */
public record Summary(int assets, int fresh, int stale, int unknown, int late) {}
