package io.freshet.app.host;

import io.freshet.connector.azure.events.Delivery;
import io.freshet.core.Freshet;
import io.freshet.core.model.common.FreshetException;
import io.freshet.core.model.event.GateCheck;
import io.freshet.core.model.event.Hint;
import io.freshet.core.service.TrackCommits;
import io.freshet.core.service.gate.RefreshStarter;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;

/**
 * Handles queue and stream messages. One that can never work is logged and dropped. A passing
 * failure is thrown, so that the message comes again.
 */
public final class Messages {
  private Messages() {}

  /** Storage or job events, a hint that was put off, or a part of a pass. */
  public static void events(
      String message, Freshet freshet, TrackCommits.OnFailure onFailure, Consumer<String> log) {
    read(() -> Delivery.decode(message), log)
        .ifPresent(
            json -> {
              Optional<Hint> hint = Hint.fromMessage(json);
              if (hint.isPresent()) {
                freshet.trackCommits().follow(hint.get());
              } else if (!freshet.continuePass(json)) {
                read(() -> Delivery.of(json), log)
                    .ifPresent(
                        delivery ->
                            freshet
                                .trackCommits()
                                .accept(delivery.changes(), delivery.jobs(), onFailure));
              }
            });
  }

  /** A request to check a gate. */
  public static void gate(String message, Freshet freshet, Consumer<String> log) {
    read(() -> GateCheck.parse(Delivery.decode(message).toString()), log)
        .ifPresent(freshet::writeMarkers);
  }

  /** A request to send a receiver its changes, or to move a gate's refresh on. */
  public static void delivery(String message, Freshet freshet, Consumer<String> log) {
    read(() -> Delivery.decode(message), log)
        .ifPresent(
            json ->
                RefreshStarter.gateIn(json)
                    .ifPresentOrElse(
                        freshet::refresh,
                        () -> freshet.outbox().deliver(json.path("receiver").asText())));
  }

  private static <T> Optional<T> read(Supplier<T> parse, Consumer<String> log) {
    try {
      return Optional.of(parse.get());
    } catch (FreshetException e) {
      log.accept("Dropped a malformed message. " + e.getMessage());
      return Optional.empty();
    }
  }
}
