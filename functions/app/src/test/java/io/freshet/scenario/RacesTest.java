package io.freshet.scenario;

import static org.assertj.core.api.Assertions.assertThat;

import io.freshet.core.Freshet;
import io.freshet.core.model.event.Hint;
import io.freshet.testkit.TestEvents;
import io.freshet.testkit.TestTable;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Single orders of events, each of which once gave a wrong answer. */
class RacesTest extends GateRig {
  private static final String LOG = "Tables/dbo/a/_delta_log/";

  private void createAgainAfter(Predicate<String> call) {
    AtomicBoolean done = new AtomicBoolean();
    lakeCalls.afterEach(
        made -> {
          if (call.test(made) && !done.getAndSet(true)) {
            a.drop().createEmpty(at("03-02 11:00")).optimize(at("03-02 11:01"));
          }
        });
  }

  @Test
  void aTableCreatedAgainDuringAReadIsNotJoinedToTheOldOne() {
    start("");
    pass();
    createAgainAfter(call -> call.contains(LOG));
    pass();
    pass();

    assertThat(asset(A).path("tableId").asText()).isEqualTo(a.id());
  }

  @Test
  void aTableCreatedAgainAtFirstSightDoesNotGetTheOldOnesLoad() {
    a.append(at("03-02 10:00"));
    start("");
    createAgainAfter(("open Tables/dbo/a/" + TestTable.commitFile(1))::equals);
    pass();
    assertThat(status(A)).isEqualTo("unknown");

    pass();
    assertThat(asset(A).path("tableId").asText()).isEqualTo(a.id());
    assertThat(asset(A).has("lastDataChangeTime")).isFalse();
  }

  @Test
  void aBurstOfTheOldTableDoesNotHideAnEventOfTheNewOne() {
    start("");
    pass();
    announce("a", a.append(at("03-02 11:00")).append(at("03-02 11:01")).version() - 1);
    a.drop().create(at("03-02 11:30"));
    Freshet.wire(freshet.config(), ports)
        .trackCommits()
        .follow(Hint.commit("sales", "Tables/dbo/a", 0));

    announce("a", a.append(at("03-02 11:31")).append(at("03-02 11:32")).version());
    assertThat(asset(A).path("latestVersion").asInt()).isEqualTo(2);
  }

  @Test
  void aChangeThatIsSlowToReachTheJournalIsStillSeen() {
    start("");
    pass();
    Freshet other = Freshet.wire(freshet.config(), ports);
    other.assessor().current();
    AtomicBoolean stalled = new AtomicBoolean();
    // The filter runs just before the call takes effect, and fails nothing.
    stateCalls.failBefore(
        call -> {
          if (call.equals("putAll journal") && !stalled.getAndSet(true)) {
            clock.set(clock.instant().plusSeconds(45));
            other.assessor().current();
          }
          return false;
        },
        OUTAGE);
    announce("a", a.append(at("03-02 11:00")).version());

    assertThat(other.assessor().current().log(A).orElseThrow().head().version()).isEqualTo(1);
  }

  @Test
  void aBatchOfEventsDoesNotHideThatATableWasCreatedAgain() {
    start("");
    pass();
    announce("a", a.append(at("03-02 12:00")).append(at("03-02 12:00")).version() - 1);
    a.drop().create(at("03-02 12:00")).append(at("03-02 12:00")).append(at("03-02 12:00"));
    post(
        Stream.of(0, 2)
            .map(
                version ->
                    TestEvents.adls(
                        "BlobRenamed",
                        "RenameFile",
                        "Tables/dbo/a/" + TestTable.commitFile(version)))
            .toList());

    assertThat(asset(A).path("tableId").asText()).isEqualTo(a.id());
  }
}
