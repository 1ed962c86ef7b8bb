package io.freshet.core.model.config;

import io.freshet.core.model.common.Hashes;
import org.jspecify.annotations.Nullable;

/**
 * One entry of {@code lineage}: a dbt manifest.
 *
 * @param name the file as the config names it
 * @param heldIn the lake that the file is in, or null if it is on this machine
 * @param path from that lake's root, or else absolute
 * @param defaultLake the lake of the relations whose database names no configured one
 */
public record ManifestConfig(
    String name, @Nullable LakeConfig heldIn, String path, @Nullable String defaultLake) {
  /** Tells one file's stored rows from another's, whatever its lake is called. */
  public String key() {
    return Hashes.brief(heldIn == null ? path : heldIn.address().child(path).toString());
  }
}
