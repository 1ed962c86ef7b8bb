package io.freshet.core.store;

import io.freshet.core.model.event.Message;
import io.freshet.core.port.Queues;
import io.freshet.core.port.StateStore;
import java.time.Duration;
import java.util.Optional;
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
    wake(Duration.ZERO);
  }

  /**
   * Announces if anyone has asked. Returns whether it did and got through all, or else the request
   * stays.
   */
  public boolean serve(BooleanSupplier announce) {
    Optional<Stored<Request>> served =
        rows().stored(Partition.Meta.TO_ANNOUNCE).filter(request -> announce.getAsBoolean());
    served.ifPresent(rows()::deleteIf);
    return served.isPresent();
  }

  /** Whether anyone has asked since the last announcement began. */
  public boolean areWaiting() {
    return rows().stored(Partition.Meta.TO_ANNOUNCE).isPresent();
  }

  public void wake(Duration delay) {
    queues.send(new Message.Announcement(), delay);
  }
}
