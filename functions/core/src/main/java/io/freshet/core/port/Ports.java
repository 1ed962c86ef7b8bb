package io.freshet.core.port;

import java.time.InstantSource;

/** Everything outside that the use cases touch. */
public record Ports(
    OpenLakes lakes,
    Platforms platforms,
    DeltaLogs logs,
    StateStore state,
    Queues queues,
    Sender sender,
    InstantSource clock,
    Workers workers) {

  /** The same ports with another state store. */
  public Ports on(StateStore other) {
    return new Ports(lakes, platforms, logs, other, queues, sender, clock, workers);
  }
}
