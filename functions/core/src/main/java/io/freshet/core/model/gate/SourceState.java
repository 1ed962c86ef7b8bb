package io.freshet.core.model.gate;

/** Where a source stands on a date. Only the first three states appear in a marker. */
public enum SourceState {
  UPDATED,
  REPORTED_EMPTY,
  WAIVED,
  AWAITED,
  UNKNOWN
}
