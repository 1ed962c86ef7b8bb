package io.freshet.core.model.facts;

/** How a reported load or refresh ended. */
public enum ReportStatus {
  SUCCEEDED,
  /** A failure changes no verdict. It is kept to explain why its asset is waiting or stale. */
  FAILED
}
