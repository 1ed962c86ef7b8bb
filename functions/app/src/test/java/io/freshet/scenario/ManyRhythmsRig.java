package io.freshet.scenario;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.freshet.core.port.LakeFiles;
import io.freshet.testkit.Shared;
import io.freshet.testkit.TestTable;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/**
 * Plays a morning on examples/many-rhythms.yaml. The year has 2026's calendar, and lies ahead so
 * that a file that storage dates today has come in time.
 */
abstract class ManyRhythmsRig extends Rig {
  private static final LocalDate THIRD_BUSINESS_DAY = LocalDate.of(2082, 3, 4);

  /** Makes a lake, and returns its keys in the config. */
  abstract String createLake(String name) throws IOException;

  private static Instant on(LocalDate date, String time) {
    return date.atTime(LocalTime.parse(time)).toInstant(ZoneOffset.UTC);
  }

  private TestTable tableIn(String lake, String path) {
    return new TestTable(ports.lakes().files(lake), "Tables/" + path);
  }

  private void pollAt(String time) {
    clock.set(on(THIRD_BUSINESS_DAY, time));
    assertThat(pass()).isEmpty();
    drain();
  }

  private List<String> states() {
    return get("gates")
        .path("gates")
        .valueStream()
        .map(gate -> gate.path("name").asText() + " " + gate.path("state").asText())
        .toList();
  }

  private List<String> markersOf(String lake, String gate) {
    return ports.lakes().files(lake).list("Files/ready/" + gate, "").stream()
        .map(LakeFiles.Entry::name)
        .toList();
  }

  private void startExample() throws IOException {
    String yaml = Files.readString(Shared.ROOT.resolve("examples/many-rhythms.yaml"));
    for (String lake : List.of("Bronze", "Silver", "Gold")) {
      yaml = yaml.replace("url: " + lake + ".Lakehouse", createLake(lake));
    }
    startWith(
        yaml
            + """
            views:
              silver.dbo.sales: {sources: [bronze.dbo.orders, bronze.dbo.clicks, bronze.dbo.budget]}
              gold.finance.margin: {sources: [silver.dbo.sales]}
            """);
  }

  private static void loadOrders(TestTable orders, Instant time, LocalDate date, int rows) {
    orders.commit(
        time, "WRITE", TestTable.add(rows, "order_date", date.toString(), date.toString()));
  }

  @Test
  void everyGateOpensWhenItShould() throws IOException {
    startExample();
    LocalDate today = THIRD_BUSINESS_DAY;
    Instant longAgo = on(today.minusDays(60), "12:00");
    TestTable orders =
        tableIn("bronze", "dbo/orders").column("order_date", "date", "order_date").create(longAgo);
    Stream.of(28, 21, 14, 7)
        .map(today::minusDays)
        .forEach(date -> loadOrders(orders, on(date, "02:00"), date.minusDays(1), 1_000));
    TestTable clicks = tableIn("bronze", "dbo/clicks").create(longAgo);
    TestTable trades = tableIn("bronze", "dbo/trades").create(longAgo);
    TestTable budget = tableIn("bronze", "dbo/budget").create(longAgo);
    TestTable sales = tableIn("silver", "dbo/sales").create(longAgo);
    TestTable margin = tableIn("gold", "finance/margin").create(longAgo);

    clicks.append(on(today, "00:01"));
    loadOrders(orders, on(today, "02:00"), today.minusDays(1), 400);
    loadOrders(orders, on(today, "02:30"), today.minusDays(9), 5_000);
    trades.append(on(today, "04:05"));
    pollAt("04:10");
    assertThat(states())
        .containsExactly("close waiting", "gold waiting", "intraday ready", "silver waiting");
    assertThat(texts(get("gates/silver").path("missing")))
        .containsExactly("bronze.dbo.orders", "bronze.dbo.clicks", "files.fx");

    loadOrders(orders, on(today, "04:57"), today.minusDays(1), 100);
    clicks.append(on(today, "04:58"));
    ports
        .lakes()
        .files("bronze")
        .createIfAbsent("Files/drop/fx_20820304_ecb.csv", "EUR,1".getBytes(UTF_8));
    pollAt("05:01");
    assertThat(markersOf("bronze", "silver")).isEmpty();
    pollAt("05:03");
    assertThat(each(get("gates/silver").path("sources"), "state"))
        .containsExactly("updated", "updated", "notDue", "updated");
    assertThat(get("gates/silver").path("readyAt").asText()).isEqualTo("2082-03-04T05:02:00.000Z");

    budget.append(on(today, "05:04"));
    trades.append(on(today, "05:05"));
    sales.overwrite(on(today, "05:10"));
    clicks.append(on(today, "05:11"));
    pollAt("05:15");
    assertThat(states())
        .containsExactly("close ready", "gold ready", "intraday ready", "silver confirmed");

    margin.overwrite(on(today, "05:20"));
    pollAt("05:25");
    assertThat(states())
        .containsExactly("close confirmed", "gold confirmed", "intraday ready", "silver confirmed");
    assertThat(markersOf("bronze", "intraday"))
        .containsExactly("2082-03-04T0400Z.json", "2082-03-04T0500Z.json");
    assertThat(
            List.of(
                markersOf("bronze", "silver"),
                markersOf("gold", "gold"),
                markersOf("gold", "close")))
        .containsOnly(List.of("2082-03-04.json"));
    assertThat(get("incidents").path("incidents")).isEmpty();
    assertThat(checks("result", "failed")).isEqualTo("[]");
  }
}
