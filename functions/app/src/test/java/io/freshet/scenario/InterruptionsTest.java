package io.freshet.scenario;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.freshet.app.host.Dispatcher;
import io.freshet.core.model.event.QueueName;
import io.freshet.testkit.TestEvents;
import java.io.File;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;

/** Rare orders of events that the simulation once found, each scripted so that it always plays. */
class InterruptionsTest extends GateRig {
  @Test
  void aDropIsPassedOnThoughTheWorkerThatDeletedTheRowDied() {
    startGate("");
    poll("03-03 01:00");
    b.drop();
    String event =
        TestEvents.adls("DirectoryDeleted", "DeleteDirectory", "Tables/dbo/b").toString();
    stateCalls.failAfter(call -> call.startsWith("delete") && call.contains("tables " + B), CRASH);
    assertThatThrownBy(() -> deliver(event)).isSameAs(CRASH);
    stateCalls.heal();
    queued.clear();

    startGate("");
    deliver(event);

    assertThat(queued).extracting(Queued::text).containsExactly("{\"gate\":\"morning\"}");
  }

  private void deliver(String event) {
    Dispatcher.fromQueue(QueueName.EVENTS, event, freshet, log::add);
  }

  @Test
  void aLogThatIsCleanedUpDuringAReadIsNotTakenForBroken() {
    startGate("");
    pass();
    a.append(at("03-03 00:10")).append(at("03-03 00:20")).checkpoint().cleanBelow(2);
    List<File> listed =
        List.of(
            a.path("_delta_log")
                .toFile()
                .listFiles((folder, name) -> name.contains(".checkpoint.")));
    AtomicBoolean cleaned = new AtomicBoolean();
    lakeCalls.afterEach(
        call -> {
          if (call.startsWith("list")
              && call.contains("a/_delta_log")
              && !cleaned.getAndSet(true)) {
            a.append(at("03-03 00:40")).checkpoint().cleanBelow(3);
            listed.forEach(File::delete);
          }
        });

    passAt("03-03 01:00");

    assertThat(cleaned).isTrue();
    assertThat(status(A)).isEqualTo("fresh");
  }

  @Test
  void withRequireAnyATableThatIsFoundLateStillOpensItsDay() {
    startGate("sources: [sales.dbo.*]; require: any");
    pass();
    passAt("03-03 19:00");
    assertThat(markers()).isEmpty();

    table("c").create(at("03-03 17:59"));
    passAt("03-03 20:10");

    assertThat(markers()).containsExactly(TUESDAY);
  }

  @Test
  void aDayIsNotGivenUpForAnOptionalSourceWhileARequiredOneIsUnknown() {
    startGate("optional: {sales.dbo.b: '05:30'}");
    pass();
    a.append(at("03-03 01:00"));
    lakeCalls.failBefore(call -> call.contains("Tables/dbo/a/"), OUTAGE);
    for (String time : new String[] {"01:10", "01:20", "01:30", "19:00"}) {
      passAt("03-03 " + time);
    }
    assertThat(status(A)).isEqualTo("unknown");
    assertThat(markers()).isEmpty();

    lakeCalls.heal();
    passAt("03-03 20:10");

    assertThat(markers()).containsExactly(TUESDAY);
  }
}
