package io.freshet.core.model.gate;

/** Where a source stands. The marker uses the first three. */
public enum SourceState {
  UPDATED,
  REPORTED_EMPTY,
  WAIVED,
  AWAITED,
  UNKNOWN
}
