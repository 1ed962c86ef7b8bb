package io.freshet.core.rules.staleness;

import static io.freshet.core.rules.Given.id;
import static io.freshet.core.rules.Steps.at;
import static io.freshet.core.rules.Steps.atOrNull;
import static org.assertj.core.api.Assertions.assertThat;

import io.freshet.core.model.asset.AssetKind;
import io.freshet.core.model.asset.Follows;
import io.freshet.core.model.facts.Health;
import io.freshet.core.model.verdict.Timeliness;
import io.freshet.core.rules.Given;
import io.freshet.core.rules.GivenTable;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** How the load of orders at 01:00 comes through the views middle and top. */
class PropagationTest {
  private final Given given = new Given();

  @BeforeEach
  void loadOrders() {
    given.table("orders", "load 01:00");
  }

  private Propagation follow(Map<String, Instant> loads) {
    Assessment assessment = given.assess("06:00");
    return Propagation.of(
        loads,
        assessment.lineage().ids(),
        assessment,
        id -> RefreshEvidence.of(id, assessment.facts(), assessment.lineage()));
  }

  private void assertCaughtUp(String view, String time) {
    Propagation propagation = follow(Map.of("sales.orders", at("01:00")));
    assertThat(propagation.caughtUpAt(id(view))).isEqualTo(Optional.ofNullable(atOrNull(time)));
    assertThat(propagation.isBehind(id(view))).isEqualTo(time == null);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          # middle                         | top                        | When each caught up
          load 02:00                       | load 03:00                 | 02:00 | 03:00
          load 01:00                       | load 01:00                 | 01:00 | 01:00
          load 00:30                       | load 03:00                 |       |
          load 01:05 took=10m              | load 03:00                 |       |
          load 02:00                       | load 01:30                 | 02:00 |
          load 00:30, load 02:00           | load 01:30                 | 02:00 |
          load 02:00                       | load 01:30, load 03:00, load 04:00 | 02:00 | 03:00
          # Top needs only the commit that brought the load into middle.
          load 02:00, load 04:00           | load 03:00                 | 02:00 | 03:00
          # A refresh that wrote nothing leaves top nothing new to consume.
          load 00:30, empty 02:00          | load 00:45                 | 02:00 | 02:00
          load 00:30, empty 02:00          | load 00:15                 | 02:00 |
          load 02:00, truncate 04:00       | load 03:00                 |       |
          """)
  void aViewHasCaughtUpOnceItHasConsumedTheCommitThatCarriedTheLoad(
      String middle, String top, String middleAt, String topAt) {
    given.view("middle", middle).from("orders");
    given.view("top", top).from("middle");

    assertCaughtUp("middle", middleAt);
    assertCaughtUp("top", topAt);
  }

  @ParameterizedTest
  @CsvSource({
    "load 02:05, 02:00, 02:10, 02:05",
    "'', 02:00, 02:10, 02:10",
    "load 01:05, 00:55, 01:10,",
    "load 01:05; load 03:00, 00:55, 01:10, 03:00"
  })
  void aReportedRunSaysWhenARefreshBegan(String log, String from, String to, String caughtUp) {
    given.view("middle", log).from("orders").ran(from, to);

    assertCaughtUp("middle", caughtUp);
  }

  @Test
  void theViewsOfOneRunHaveCaughtUpByItsEnd() {
    given.view("middle", "load 02:05").from("orders").ran("02:00", "02:10");
    given.view("top", "load 02:08").from("middle").ran("00:10", "00:20").ran("02:00", "02:10");

    assertCaughtUp("top", "02:10");
  }

  @ParameterizedTest
  @CsvSource({"load 03:00, 03:00", "load 01:30,"})
  void aPlainViewHasItsSourcesRowsAsSoonAsTheyDo(String top, String caughtUp) {
    given.view("middle", "load 02:00").from("orders");
    given.asset("dbx.main.plain", AssetKind.VIEW, Follows.QUERY, "middle", "orders");
    given.view("top", top).from("dbx.main.plain");

    assertCaughtUp("dbx.main.plain", "02:00");
    assertCaughtUp("top", caughtUp);
  }

  @ParameterizedTest
  @CsvSource({"load 03:00, 03:00", "load 00:30,"})
  void aLoadPassesThroughAnUpdatePolicyUnlessThatHasFailed(String top, String caughtUp) {
    GivenTable target = given.asset("kql.db.clean", AssetKind.TABLE, Follows.INGESTION, "orders");
    given.view("top", top).from("kql.db.clean");
    assertCaughtUp("top", caughtUp);

    Health.Trouble off = new Health.Trouble(at("00:30"), "its policy was disabled", "Enable it.");
    target.health(new Health(off, List.of(), null, null, null));
    assertCaughtUp("top", null);
  }

  @Test
  void aLoadCanBeGivenForAShortcutOrAView() {
    given.asset("dbx.main.link", AssetKind.TABLE, Follows.QUERY, "orders");
    given.view("middle", "load 00:30").from("dbx.main.link");

    assertThat(follow(Map.of("dbx.main.link", at("01:00"))).isBehind("sales.middle")).isTrue();
    assertThat(follow(Map.of("sales.middle", at("00:30"))).caughtUpAt("sales.middle"))
        .contains(at("00:30"));
  }

  @Test
  void aViewWithNoLoadUpstreamIsNeitherBehindNorCaughtUp() {
    given.view("middle", "").from("orders");

    assertThat(follow(Map.of()).isBehind("sales.middle")).isFalse();
    assertThat(follow(Map.of()).caughtUpAt("sales.middle")).isEmpty();
  }

  @Test
  void aViewWhoseLogIsUnreadIsBehind() {
    given.view("middle", "load 02:00").unread();
    given.declare("middle", "orders");

    assertCaughtUp("middle", null);
  }

  @Test
  void forDueByABusyViewIsTakenToHavePassedALoadOnAtOnce() {
    given.view("middle", "load 01:10, load 05:00").from("orders").editCommits(log -> log.remove(1));
    given.rule("top", "dueBy=06:00").view("top", "load 02:00").from("middle");

    assertThat(given.verdict("top", "07:00").timing().timeliness()).isEqualTo(Timeliness.ON_TIME);
  }
}
