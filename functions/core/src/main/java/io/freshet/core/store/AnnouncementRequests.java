package io.freshet.core.store;

import io.freshet.core.model.event.Message;
import io.freshet.core.port.Queues;
import io.freshet.core.port.StateStore;
import java.util.function.BooleanSupplier;

/** The one row that says that changes are waiting to be announced, however many have asked. */
public record AnnouncementRequests(StateStore store, Queues queues) {
  /** It is written anew for each request, so a worker can tell whether one came while it worked. */
  private record Request(String about) {}

  private Rows<Request> rows() {
    return Partition.META.open(store, Request.class);
  }

  public void add(String about) {
    rows().put(Partition.Meta.TO_ANNOUNCE, new Request(about));
    queues.send(new Message.Announcement());
  }

  /**
   * Announces if anyone has asked. The request stays unless {@code announce} says that it got
   * through all.
   */
  public void serve(BooleanSupplier announce) {
    rows()
        .stored(Partition.Meta.TO_ANNOUNCE)
        .filter(request -> announce.getAsBoolean())
        .ifPresent(rows()::deleteIf);
  }

  /** Wakes a worker if a request is waiting, and returns whether one is. */
  public boolean wakeIfWaiting() {
    boolean waiting = rows().stored(Partition.Meta.TO_ANNOUNCE).isPresent();
    if (waiting) {
      queues.send(new Message.Announcement());
    }
    return waiting;
  }
}
