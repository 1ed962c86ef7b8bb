package io.freshet.connector.yaml;

import io.freshet.core.model.common.FreshetException;

/** A mistake in the config, with its file and line. */
final class ConfigException extends FreshetException {
  private final int line;

  ConfigException(String file, int line, String problem) {
    super(file + ", line " + line + ": " + problem);
    this.line = line;
  }

  int line() {
    return line;
  }
}
