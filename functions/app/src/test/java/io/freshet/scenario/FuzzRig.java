package io.freshet.scenario;

import static org.assertj.core.api.Assertions.assertThat;

import io.freshet.core.service.tracking.PassOptions;
import io.freshet.core.service.tracking.Progress;
import io.freshet.testkit.Fuzz;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;

/** A small lake with a view, a gate and a rule, which damaged input must leave in working order. */
abstract class FuzzRig extends GateRig {
  static final String SOUND = "sales.dbo.sound";
  static final String SOURCES =
      """
      [{"namespace": {"workspaceName": "W", "artifactName": "Sales", "schemaName": "dbo"}, "tableName": "a"},
       {"namespace": "W.Sales.dbo", "tableName": "b", "where": {"id": "Sales"}}, "sales.dbo.b"]\
      """;

  @BeforeEach
  void createOthers() {
    table("sound").create(at("03-02 08:00"));
    table("v").from("a", "b").create(at("02-02 12:00"));
  }

  @Override
  String moreConfig() {
    return "rules: [{match: '*', maxAge: 26h, targetLag: 1h, dueBy: '07:00'}]\n";
  }

  /** Runs a whole pass and what it queues, and reads what it stored. */
  void assertStillWorks() {
    assertThat(
            freshet
                .snapshotFreshness()
                .run(PassOptions.ofCommand(Duration.ofDays(1), Progress.NONE)))
        .isEmpty();
    drain();
    for (String route :
        List.of("staleness", "gates", "incidents", "advice", "refresh-plan", "health")) {
      Fuzz.assertNoBug(get(route).toString());
    }
    assertThat(status(SOUND)).isEqualTo("fresh");
    lakeCalls.take();
    stateCalls.take();
  }
}
