package io.freshet.connector.yaml;

import io.freshet.core.model.common.FreshetException;

/** A mistake in the config, with its file and line. */
final class ConfigException extends FreshetException {
  ConfigException(String file, int line, String problem) {
    super(file + ", line " + line + ": " + problem);
  }
}
