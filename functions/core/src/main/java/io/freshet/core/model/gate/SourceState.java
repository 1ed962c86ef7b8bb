package io.freshet.core.model.gate;

/** Where a source stands in a period. A marker has no source that is awaited or unknown. */
public enum SourceState {
  UPDATED,
  REPORTED_EMPTY,
  WAIVED,
  NOT_DUE,
  AWAITED,
  UNKNOWN
}
