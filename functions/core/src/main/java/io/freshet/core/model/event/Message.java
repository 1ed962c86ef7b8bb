package io.freshet.core.model.event;

import com.fasterxml.jackson.databind.JsonNode;
import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** What a queue can carry. {@link MessageCodec} holds the wire format of each kind. */
public sealed interface Message
    permits Hint,
        Message.OutsideEvents,
        Message.ScanBatch,
        Message.PlatformPoll,
        Message.PassEnd,
        Message.PassRest,
        Message.Announcement,
        Message.GateCheck,
        Message.RefreshStep,
        Message.Notification {

  /** Storage or job events, as Event Grid or an eventstream sent them. */
  record OutsideEvents(JsonNode body) implements Message {}

  /** Asks a worker to read one batch of a large lake's tables. */
  record ScanBatch(String lake, String key) implements Message {}

  /**
   * Asks a worker to poll one platform.
   *
   * @param name the platform's, or the id of an entry of {@code files} that an event has announced
   * @param passInterval the time between passes, or null if an event asked for the poll
   */
  record PlatformPoll(String name, @Nullable Duration passInterval) implements Message {}

  /** Asks a worker to conclude a pass whose last batch has been read. */
  record PassEnd(Instant start, Duration interval) implements Message {}

  /** Asks a worker to go on with what a pass had no time for, until the next pass takes it over. */
  record PassRest(Instant until) implements Message {}

  /** Asks a worker to add to the feed what has changed, unless another has done that since. */
  record Announcement() implements Message {}

  /**
   * Asks a worker to check one gate.
   *
   * @param due the moment that a delayed check is for, or null for a check that is wanted now
   */
  record GateCheck(String gate, @Nullable Instant due) implements Message {}

  /** Asks a worker to take the next step of the refresh that a gate has started. */
  record RefreshStep(String gate) implements Message {}

  /** Asks a worker to send a receiver the changes that it has not had. */
  record Notification(String receiver) implements Message {}

  /** The queue on which this message travels. */
  default QueueName queue() {
    if (this instanceof GateCheck) {
      return QueueName.GATES;
    }
    return this instanceof RefreshStep
            || this instanceof Announcement
            || this instanceof Notification
        ? QueueName.NOTIFY
        : QueueName.EVENTS;
  }
}
