package io.freshet.core.store;

import static org.assertj.core.api.Assertions.assertThat;

import io.freshet.core.model.gate.Marker;
import io.freshet.core.model.gate.SourceState;
import java.time.Instant;
import java.util.Random;
import java.util.UUID;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class PackedTest {
  @Test
  void theDayOfAGateWithTenThousandSourcesFitsARow() {
    Instant start = Instant.parse("2026-03-02T00:00:00Z");
    Random random = new Random(1);
    Marker.Source[] sources =
        IntStream.range(0, 10_000)
            .mapToObj(
                i ->
                    new Marker.Source(
                        "sales.dbo.table_" + i,
                        SourceState.UPDATED,
                        new UUID(random.nextLong(), random.nextLong()).toString(),
                        100L,
                        start.plusSeconds(i)))
            .toArray(Marker.Source[]::new);
    Rows<Marker.Source[]> rows =
        Partition.GATE_DAYS.open(new MemoryStore(), "g", Marker.Source[].class);
    rows.put("day", sources);

    assertThat(rows.get("day").orElseThrow()).containsExactly(sources);
  }
}
