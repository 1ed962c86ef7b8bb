package io.freshet.core.model.config;

import io.freshet.core.model.common.StorageException;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Text that must not reach a log or a response, even inside another value's {@code toString}. A
 * secret that is missing from the environment holds the reason, so that only what needs it fails.
 */
public final class Secret {
  private final String text;
  private final @Nullable String problem;

  public Secret(String text) {
    this(text, null);
  }

  private Secret(String text, @Nullable String problem) {
    this.text = text;
    this.problem = problem;
  }

  /** Takes the cause and the fix, which are shown as they are. */
  public static Secret missing(String problem) {
    return new Secret("", problem);
  }

  /** Why there is no text to reveal, if so. */
  public Optional<String> problem() {
    return Optional.ofNullable(problem);
  }

  /** Returns the text. If it is missing, this fails as a wrong secret would at the service. */
  public String reveal() {
    if (problem != null) {
      throw StorageException.refused(problem, null);
    }
    return text;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Secret secret
        && text.equals(secret.text)
        && Objects.equals(problem, secret.problem);
  }

  @Override
  public int hashCode() {
    return Objects.hash(text, problem);
  }

  @Override
  public String toString() {
    return "(secret)";
  }
}
