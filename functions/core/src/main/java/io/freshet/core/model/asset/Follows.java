package io.freshet.core.model.asset;

/** How an asset keeps up with its sources. Verdicts depend on this, and not on its kind. */
public enum Follows {
  /** It has no sources, and is loaded from outside. */
  NOTHING,
  /** It holds a copy, which is behind until it is refreshed. */
  REFRESH,
  /** It holds a copy, which the platform writes as the sources' rows arrive. */
  INGESTION,
  /** A query of it sees the sources as they are. */
  QUERY
}
