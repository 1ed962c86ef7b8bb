package io.freshet.functions;

import io.freshet.core.port.StateStore;
import io.freshet.core.store.Partition;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.regex.Pattern;

/**
 * Moves the end of a killed worker's lease into the past. The zip runs on the real clock, so each
 * would otherwise stop a marker or a receiver for two minutes.
 */
final class DeadLeases {
  private static final Pattern END = Pattern.compile("\"(leaseUntil|notBefore)\":\"([^\"]+)\"");

  private record Lease(String partition, StateStore.Row row) {}

  private final StateStore state;
  private final List<String> partitions = new ArrayList<>(List.of(Partition.OUTBOX.storedName()));
  private final AtomicInteger aged = new AtomicInteger();

  DeadLeases(StateStore state, List<String> gates) {
    this.state = state;
    gates.forEach(gate -> partitions.add(Partition.GATE_DAYS.storedName() + gate));
  }

  /** A lease is dead if its row outlasts every invocation that could have written it. */
  void age(WorkerFleet fleet) {
    List<Lease> leases =
        partitions.stream()
            .flatMap(
                partition ->
                    state.list(partition, StateStore.Range.ALL).stream()
                        .filter(DeadLeases::isLeased)
                        .map(row -> new Lease(partition, row)))
            .toList();
    if (!leases.isEmpty()) {
      fleet.awaitRunning();
    }
    for (Lease lease : leases) {
      String ended =
          END.matcher(lease.row().value()).replaceAll("\"$1\":\"" + Instant.now() + "\"");
      state
          .putIf(lease.partition(), lease.row().key(), ended, lease.row().tag())
          .ifPresent(tag -> aged.incrementAndGet());
    }
  }

  private static boolean isLeased(StateStore.Row row) {
    return END.matcher(row.value())
        .results()
        .anyMatch(end -> Instant.parse(end.group(2)).isAfter(Instant.now()));
  }

  int aged() {
    return aged.get();
  }
}
