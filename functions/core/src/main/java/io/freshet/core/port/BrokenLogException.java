package io.freshet.core.port;

import io.freshet.core.model.common.FreshetException;

/** A Delta log was read, and is corrupt or incomplete. Trying again will not help. */
public final class BrokenLogException extends FreshetException {
  public BrokenLogException(String message) {
    super(message);
  }

  public BrokenLogException(String message, Throwable cause) {
    super(message, cause);
  }
}
