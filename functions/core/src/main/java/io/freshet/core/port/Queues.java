package io.freshet.core.port;

import io.freshet.core.model.event.Message;
import io.freshet.core.model.event.MessageCodec;
import java.time.Duration;

/** The three work queues. It puts each message on the one that {@link Message#queue} names. */
public record Queues(WorkQueue events, WorkQueue gates, WorkQueue notifications) {
  public void send(Message message) {
    send(message, Duration.ZERO);
  }

  /** The message becomes visible no sooner than the delay. */
  public void send(Message message, Duration delay) {
    WorkQueue queue =
        switch (message.queue()) {
          case EVENTS -> events;
          case GATES -> gates;
          case NOTIFY -> notifications;
        };
    queue.send(MessageCodec.encode(message), delay);
  }
}
