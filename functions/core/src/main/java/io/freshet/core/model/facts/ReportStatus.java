package io.freshet.core.model.facts;

/** How a reported load or refresh ended. */
public enum ReportStatus {
  SUCCEEDED,
  /** It counts for nothing, and is kept only to explain why its asset is waiting or stale. */
  FAILED
}
