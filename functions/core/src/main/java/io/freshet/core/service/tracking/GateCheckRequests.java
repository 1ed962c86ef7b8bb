package io.freshet.core.service.tracking;

import io.freshet.core.model.config.Config;
import io.freshet.core.model.event.Message;
import io.freshet.core.port.Queues;
import io.freshet.core.store.FactStore;
import io.freshet.core.store.GateStore;
import java.time.InstantSource;
import java.util.Collection;

/** Asks for a check of each gate that depends on an asset whose facts may have changed. */
public record GateCheckRequests(
    Config config, FactStore facts, GateStore gates, Queues queues, InstantSource clock) {

  public void sendFor(Collection<String> ids) {
    // Another instance may take the check, so it must first be told which facts to read again.
    facts.shareChanges();
    gates
        .affectedBy(ids, config, clock.instant())
        .forEach(gate -> queues.send(new Message.GateCheck(gate.name(), null)));
  }
}
