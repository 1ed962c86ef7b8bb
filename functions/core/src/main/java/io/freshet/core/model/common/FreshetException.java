package io.freshet.core.model.common;

import static java.util.Objects.requireNonNull;

import org.jspecify.annotations.Nullable;

/** An expected failure. Its message names the thing, the cause and the fix, and is shown as is. */
public class FreshetException extends RuntimeException {
  public FreshetException(String message) {
    super(message);
  }

  public FreshetException(String message, @Nullable Throwable cause) {
    super(message, cause);
  }

  @Override
  public String getMessage() {
    return requireNonNull(super.getMessage());
  }
}
