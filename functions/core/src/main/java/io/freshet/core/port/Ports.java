package io.freshet.core.port;

import java.time.InstantSource;

/**
 * Everything outside that the use cases touch.
 *
 * @param events takes hints that could not be followed at once, and requests to ask a platform
 * @param checks takes requests to evaluate a gate
 * @param deliveries takes requests to send a receiver its changes, or to move a gate's refresh on
 */
public record Ports(
    OpenLakes lakes,
    Platforms platforms,
    DeltaLogs logs,
    StateStore state,
    WorkQueue events,
    WorkQueue checks,
    WorkQueue deliveries,
    Sender sender,
    InstantSource clock,
    Workers workers) {

  /** The same ports with another state store. */
  public Ports on(StateStore other) {
    return new Ports(
        lakes, platforms, logs, other, events, checks, deliveries, sender, clock, workers);
  }

  public Queues queues() {
    return new Queues(events, checks, deliveries);
  }
}
