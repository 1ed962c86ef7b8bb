package io.freshet.core.service.tracking;

import io.freshet.core.model.config.Config;
import io.freshet.core.model.config.GateConfig;
import io.freshet.core.model.event.Message;
import io.freshet.core.port.Queues;
import io.freshet.core.port.Workers;
import io.freshet.core.store.GateStore;
import java.time.InstantSource;
import java.util.Collection;
import java.util.List;

/** Asks for a check of each gate that depends on an asset whose facts may have changed. */
public record GateCheckRequests(
    Config config, GateStore gates, Queues queues, InstantSource clock, Workers workers) {

  public void sendFor(Collection<String> ids) {
    send(gates.affectedBy(ids, config, clock.instant()));
  }

  /** This is for a change that can affect any asset of a lake. */
  void sendForLake(String lake) {
    send(gates.affectedByLake(lake, config));
  }

  private void send(List<GateConfig> affected) {
    workers.each(affected, gate -> queues.send(new Message.GateCheck(gate.name(), null)));
  }
}
