package io.freshet.core.model.verdict;

/** Whether an asset is behind its inputs. Problems sort first. */
public enum Status {
  STALE,
  UNKNOWN,
  FRESH
}
