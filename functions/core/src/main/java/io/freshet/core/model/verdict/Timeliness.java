package io.freshet.core.model.verdict;

/** Whether an asset meets its rule. */
public enum Timeliness {
  LATE,
  AT_RISK,
  UNKNOWN,
  ON_TIME,
  NO_RULE
}
