package io.freshet.core.model.common;

/** A request that is well formed, but does not fit the present state. */
public final class ConflictException extends FreshetException {
  public ConflictException(String message) {
    super(message);
  }
}
