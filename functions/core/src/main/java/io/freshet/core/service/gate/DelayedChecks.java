package io.freshet.core.service.gate;

import io.freshet.core.model.config.GateConfig;
import io.freshet.core.model.event.Message;
import io.freshet.core.port.Queues;
import io.freshet.core.port.StateStore;
import io.freshet.core.rules.gate.GateStatus;
import io.freshet.core.store.Partition;
import io.freshet.core.store.Rows;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.Objects;
import java.util.stream.Stream;

/** Asks for a gate to be checked at the moment something falls due, and not at the next pass. */
public record DelayedChecks(StateStore store, Queues queues) {
  /** A check that is further off than this is left to a later pass, which keeps the queue short. */
  private static final Duration HORIZON = Duration.ofDays(1);

  private static final int SLOT_SECONDS = 2;

  private record Asked(Instant due) {}

  /** The instants at which the clock alone changes where a gate stands. */
  static Stream<Instant> of(GateStatus status) {
    if (status.state() == GateStatus.State.READY) {
      return status.confirmBy().stream();
    }
    Instant deadline = status.gate().deadlineIn(status.period());
    boolean shut =
        status.state() == GateStatus.State.WAITING || status.state() == GateStatus.State.HELD;
    return shut
        ? Stream.of(status.decision().opensAt(), deadline == null ? null : deadline.plusMillis(1))
            .filter(Objects::nonNull)
        : Stream.empty();
  }

  /** Checks that begin at about the same time get the same instant, and so share one message. */
  static Instant soonAfter(Instant now) {
    return Instant.ofEpochSecond((now.getEpochSecond() / SLOT_SECONDS + 1) * SLOT_SECONDS);
  }

  /**
   * Asks for the first of the instants that is still to come.
   *
   * @param again whether to ask even if that was done, because the message is spent or may be lost
   */
  void ask(GateConfig gate, Stream<Instant> instants, Instant now, boolean again) {
    Instant due = instants.filter(now::isBefore).min(Comparator.naturalOrder()).orElse(null);
    if (due == null || due.isAfter(now.plus(HORIZON))) {
      return;
    }
    Rows<Asked> asked = Partition.WAKEUPS.open(store, Asked.class);
    if (again || asked.get(gate.name()).filter(last -> last.due().equals(due)).isEmpty()) {
      queues.send(new Message.GateCheck(gate.name(), due), Duration.between(now, due));
      asked.put(gate.name(), new Asked(due));
    }
  }
}
