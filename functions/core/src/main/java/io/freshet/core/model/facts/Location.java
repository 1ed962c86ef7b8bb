package io.freshet.core.model.facts;

import io.freshet.core.model.asset.AssetIds;

/** Where an asset is, which decides how Freshet reads it and what is known of it. */
public sealed interface Location {
  /** The asset's id. */
  String id();

  /** A Delta table in a configured lake, whose log can be read at any time. */
  record InLake(String lake, String path) implements Location {
    @Override
    public String id() {
      return AssetIds.ofTable(lake, path);
    }
  }

  /** An asset that a platform lists. It can be read only by polling that platform. */
  record OnPlatform(String id, Description description) implements Location {}
}
