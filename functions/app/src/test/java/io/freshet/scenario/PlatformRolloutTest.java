package io.freshet.scenario;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import org.junit.jupiter.api.Test;

/** What an instance does with a platform's asset that a later release stored. */
class PlatformRolloutTest extends DatabricksRig {
  @Test
  void anUnknownKindMakesOnlyItsAssetUnknownAndAPollKeepsIt() {
    poll("03-02 12:00");
    String row = state.get("tables", ROLLUP).orElseThrow().value();
    String later = row.replace("MATERIALIZED_VIEW", "METRIC_VIEW");
    state.putAll("tables", Map.of(ROLLUP, later));

    refresh("03-02 12:01", "ROW_BASED");
    poll("03-02 12:05");

    assertThat(status(ROLLUP)).isEqualTo("unknown");
    assertThat(status(A)).isEqualTo("fresh");
    assertThat(state.get("tables", ROLLUP).orElseThrow().value())
        .startsWith(later.substring(0, later.length() - 1) + ",\"failure\":");
  }
}
