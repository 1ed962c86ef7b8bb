package io.freshet.core.model.event;

/** The three queues. Each has its own workers, so that slow work of one kind delays no other. */
public enum QueueName {
  EVENTS,
  GATES,
  NOTIFY
}
