package io.freshet.core.model.common;

import org.jspecify.annotations.Nullable;

/**
 * A lake, the state store or a queue did not do what was asked. The message holds no secret and
 * nothing that differs between two equal failures, such as a request id, because it is stored.
 */
public final class StorageException extends FreshetException {
  private final boolean refusal;

  private StorageException(boolean refusal, String message, @Nullable Throwable cause) {
    super(message, cause);
    this.refusal = refusal;
  }

  /** The call was refused for a reason that a person must fix. A write did not take effect. */
  public static StorageException refused(String message, @Nullable Throwable cause) {
    return new StorageException(true, message, cause);
  }

  /** The service is down or slow, or the whole lake is missing. A write may have taken effect. */
  public static StorageException unavailable(String message, @Nullable Throwable cause) {
    return new StorageException(false, message, cause);
  }

  public boolean isRefusal() {
    return refusal;
  }
}
