package io.freshet.core.model.common;

import org.jspecify.annotations.Nullable;

/**
 * A lake, the state store or a queue did not do what was asked. The message holds no secret and
 * nothing that differs between two equal failures, such as a request id, because it is stored.
 */
public final class StorageException extends FreshetException {
  /** What the caller may conclude. */
  public enum Kind {
    /** Refused for a reason that a person must fix. A write did not take effect. */
    REFUSED,
    /** Down, slow, or the whole lake is missing. A write may or may not have taken effect. */
    UNAVAILABLE
  }

  private final Kind kind;

  private StorageException(Kind kind, String message, @Nullable Throwable cause) {
    super(message, cause);
    this.kind = kind;
  }

  public static StorageException refused(String message, @Nullable Throwable cause) {
    return new StorageException(Kind.REFUSED, message, cause);
  }

  public static StorageException unavailable(String message, @Nullable Throwable cause) {
    return new StorageException(Kind.UNAVAILABLE, message, cause);
  }

  public boolean isRefusal() {
    return kind == Kind.REFUSED;
  }
}
