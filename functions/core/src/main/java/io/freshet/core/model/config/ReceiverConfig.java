package io.freshet.core.model.config;

import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * One entry of {@code notify}.
 *
 * @param secret signs what is sent to a webhook
 * @param kinds the kinds and types of change that it gets
 * @param owners if there are any, it gets only their changes
 */
public record ReceiverConfig(
    String name,
    Type type,
    Secret url,
    @Nullable Secret secret,
    Set<String> kinds,
    Set<String> owners) {
  /** Why nothing can be sent to it, if its address or its secret is missing. */
  public Optional<String> problem() {
    return url.problem().or(() -> Optional.ofNullable(secret).flatMap(Secret::problem));
  }

  public enum Type {
    TEAMS,
    SLACK,
    WEBHOOK
  }
}
