package io.freshet.core.port;

import io.freshet.core.model.alert.Posted;
import io.freshet.core.model.config.ReceiverConfig;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The port through which a receiver is called. It makes one try, and never throws. */
public interface Sender {
  /**
   * Why a try failed. The cause never holds the address.
   *
   * @param rejected whether the receiver refused only this message, and so may take the next
   * @param retryAfter how long the receiver asked us to wait
   */
  record Failure(String cause, boolean rejected, Duration retryAfter) {}

  /** Sends one message: one change to a webhook, and one or more to a chat. Empty if it arrived. */
  Optional<Failure> send(
      ReceiverConfig receiver, List<Posted> changes, @Nullable String publicUrl, Instant now);
}
