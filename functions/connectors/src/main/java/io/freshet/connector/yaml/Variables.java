package io.freshet.connector.yaml;

import io.freshet.connector.azure.identity.SecretReferences;
import java.util.Map;
import java.util.Optional;

/**
 * What fills in a config's <code>${NAME}</code>s.
 *
 * @param unattended whether the config is read where no person would see an error and start again
 */
record Variables(Map<String, String> values, boolean unattended) {
  /** Why a variable that is set holds no real value, if so. */
  Optional<String> unresolved(String name) {
    return SecretReferences.problem(name, values.getOrDefault(name, ""));
  }

  /**
   * Whether a bad secret from this variable stops only what needs it. An unresolved reference
   * always does, because a vault can fail while the config is right.
   */
  boolean mayFail(String name) {
    return unattended || unresolved(name).isPresent();
  }
}
