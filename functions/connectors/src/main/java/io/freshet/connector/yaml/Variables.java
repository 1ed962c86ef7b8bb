package io.freshet.connector.yaml;

import io.freshet.connector.azure.identity.SecretReferences;
import java.util.Map;
import java.util.Optional;

/**
 * The environment variables that fill in a config's <code>${NAME}</code>s.
 *
 * @param unattended whether the host starts with nobody there to see an error and fix it
 */
record Variables(Map<String, String> values, boolean unattended) {
  /** Says why, if the variable still holds a reference to a vault instead of the secret. */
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
